"""The rule that builds the demo's table of meanings and rhymes."""

import pytest
from rhyme_table import Entry, entries, last_sound, read_definitions, read_last_sounds, spelling_of


def synset(words: list[str], gloss: str) -> str:
    """A line in the form of WordNet's data files, with one pointer."""
    listed = " ".join(f"{word} 0" for word in words)
    return f"00000001 03 n {len(words):02x} {listed} 001 @ 00000002 n 0000 | {gloss}  \n"


@pytest.mark.parametrize(
    ("word", "phones", "spelling"),
    [
        ("toast", "T OW S T", "oast"),
        ("almost", "AO L M OW S T", "ost"),
        ("dough", "D OW", "ough"),
        ("whale", "W EY L", "ale"),
        ("dosed", "D OW S T", "osed"),
        ("vogue", "V OW G", "ogue"),
        ("above", "AH B AH V", "ove"),
        ("castle", "K AE S AH L", "le"),
        ("wanted", "W AA N T IH D", "ed"),
        ("recipe", "R EH S AH P IY", "e"),
        ("bed", "B EH D", "ed"),
        ("nth", "EH N TH", "nth"),
    ],
)
def test_the_last_sound_is_spelt_from_its_vowel(word: str, phones: str, spelling: str) -> None:
    assert spelling_of(last_sound(phones.split()), word) == spelling


def test_only_first_pronunciations_of_plain_words_with_a_vowel_are_read() -> None:
    lines = ["read R EH D", "read(2) R IY D", "o'er AO R", "shh SH", ""]
    assert read_last_sounds(lines) == {"read": ("EH", "D")}


def test_definitions_gather_every_sense_without_examples_or_names() -> None:
    lines = [
        "  1 A licence comes first.\n",
        synset(["kite", "Kite", "box_kite"], 'a toy flown on a string; "her kite rose"'),
        synset(["kite", "aloft(p)"], "a hawk; often seen soaring"),
    ]
    assert read_definitions(lines) == {
        "kite": ["a toy flown on a string", "a hawk; often seen soaring"],
        "aloft": ["a hawk; often seen soaring"],
    }


def test_the_count_of_words_in_a_synset_is_hexadecimal() -> None:
    words = list("abcdefghijklmnopq")
    assert list(read_definitions([synset(words, "a letter")])) == words


def test_rhymes_follow_sound_and_come_from_words_with_no_meaning_too() -> None:
    synsets = [synset(["post"], "mail"), synset(["cost"], "price"), synset(["unsaid"], "not spoken")]
    sounds = ["post P OW S T", "cost K AA S T", "toast T OW S T", "roast R OW S T"]
    assert list(entries(synsets, sounds)) == [
        Entry("cost", "price", "ost"),
        Entry("post", "mail", "oast ost"),
    ]


def test_a_freak_spelling_stays_with_its_own_word() -> None:
    sounds = [f"{'b' * length}ot B AA T" for length in range(1, 101)] + ["watt W AA T"]
    table = entries([synset(["bot", "watt"], "a thing")], sounds)
    assert {entry.word: entry.rhyme for entry in table} == {"bot": "ot", "watt": "ot att"}

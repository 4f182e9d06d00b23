"""A table of words with their meanings and rhymes, for questions like "haunting, and rhymes with -oast".

Meanings are from Princeton University's WordNet, and sounds from Carnegie Mellon University's pronouncing
dictionary. A word's rhyme lists the ways that its last sound is spelt, in any word: "ost oast" for ghost.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

WORDNET = [Path(f"/usr/share/wordnet/data.{part}") for part in ("noun", "verb", "adj", "adv")]
PRONUNCIATIONS = Path("/usr/share/pocketsphinx/model/en-us/cmudict-en-us.dict")

Sound = tuple[str, ...]  # ARPAbet phones, such as ("OW", "S", "T")

VOWEL_PHONES = frozenset(
    ["AA", "AE", "AH", "AO", "AW", "AY", "EH", "ER", "EY", "IH", "IY", "OW", "OY", "UH", "UW"]
)
WEAK_VOWEL_PHONES = frozenset(("AH", "IH"))

# Names and loan words give nearly every sound some freak spellings. One counts if this share of words has it.
LEAST_SHARE_OF_A_SPELLING = 0.02

FROM_LAST_VOWELS = re.compile(r"[aeiouy]+[^aeiouy]*$")
FROM_VOWELS_BEFORE_FINAL_E = re.compile(r"[aeiouy]+[^aeiouy]+(?:(?<=[gq])u)?e[ds]?$")  # ale, ogue, osed
SYLLABIC_L = re.compile(r"(?<=[^aeiouy])le[ds]?$")  # castle
PLAIN_WORD = re.compile(r"[a-z]+")


class Entry(NamedTuple):
    word: str
    meaning: str
    rhyme: str


def last_sound(phones: list[str]) -> Sound:
    """From the last vowel on. Empty if there is no vowel."""
    vowels = [at for at, phone in enumerate(phones) if phone in VOWEL_PHONES]
    return tuple(phones[vowels[-1] :]) if vowels else ()


def spelling_of(sound: Sound, word: str) -> str:
    """The letters that spell a word's last sound: from its last vowels, not counting a silent e."""
    vowel, *consonants = sound
    is_weak = vowel in WEAK_VOWEL_PHONES
    if is_weak and consonants[:1] == ["L"] and (ending := SYLLABIC_L.search(word)):
        return ending[0]
    e_is_spoken = not consonants or (is_weak and len(consonants) == 1 and word.endswith(("ed", "es")))
    if not e_is_spoken and (ending := FROM_VOWELS_BEFORE_FINAL_E.search(word)):
        return ending[0]
    ending = FROM_LAST_VOWELS.search(word)
    return ending[0] if ending else word


def read_last_sounds(pronunciations: Iterable[str]) -> dict[str, Sound]:
    """From lines like "ghost G OW S T". Other pronunciations, as in "read(2)", are passed over."""
    sounds = {}
    for word, *phones in filter(None, map(str.split, pronunciations)):
        if PLAIN_WORD.fullmatch(word) and (sound := last_sound(phones)):
            sounds[word] = sound
    return sounds


def common_spellings(sounds: Mapping[str, Sound]) -> dict[Sound, list[str]]:
    """For each sound, the commonest spelling first."""
    counts: defaultdict[Sound, Counter[str]] = defaultdict(Counter)
    for word, sound in sounds.items():
        counts[sound][spelling_of(sound, word)] += 1
    common = {}
    for sound, spellings in counts.items():
        least = LEAST_SHARE_OF_A_SPELLING * spellings.total()
        common[sound] = [spelling for spelling, count in spellings.most_common() if count >= least]
    return common


def read_definitions(synsets: Iterable[str]) -> dict[str, list[str]]:
    """From the lines of WordNet's data files, without their example sentences, and without proper names."""
    definitions = defaultdict(list)
    for line in synsets:
        fields, bar, gloss = line.partition(" | ")
        if not bar:  # the licence at the top of each file
            continue
        _offset, _topic, _part_of_speech, word_count, *rest = fields.split()
        definition = gloss.partition('"')[0].strip(" ;:\n")
        for marked_word in rest[: 2 * int(word_count, 16) : 2]:
            word = marked_word.partition("(")[0]  # An adjective may carry its position: "galore(ip)".
            if PLAIN_WORD.fullmatch(word):
                definitions[word].append(definition)
    return definitions


def entries(synsets: Iterable[str], pronunciations: Iterable[str]) -> Iterator[Entry]:
    """A row for each word that both sources know, in alphabetical order."""
    definitions = read_definitions(synsets)
    sounds = read_last_sounds(pronunciations)
    spellings = common_spellings(sounds)
    for word in sorted(definitions.keys() & sounds.keys()):
        sound = sounds[word]
        rhymes = dict.fromkeys([*spellings[sound], spelling_of(sound, word)])
        yield Entry(word, "; ".join(definitions[word]), " ".join(rhymes))


def from_debian() -> list[Entry]:
    """From the packages wordnet-base and pocketsphinx-en-us."""
    synsets = (line for path in WORDNET for line in path.read_text(encoding="utf-8").splitlines())
    return list(entries(synsets, PRONUNCIATIONS.read_text(encoding="utf-8").splitlines()))

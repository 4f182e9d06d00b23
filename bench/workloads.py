"""Lists and their cues, built from public data with fixed seeds.

Each right answer belongs to one of two samples, so that tuning on one says nothing about the other.
"""

import csv
import hashlib
import random
import re
import string
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from bench.setting import Setting, existing

SAMPLES = ("tune", "report")
CUES = 15_000  # at most: enough that starting the command weighs little
SPELLING_LISTS = ("aspell", "wikipedia")

WORD_LIST = Path("/usr/share/dict/american-english-insane")
CODESPELL_DICTIONARY = Path("/usr/lib/python3/dist-packages/codespell_lib/data/dictionary.txt")
WORDNET = [Path("/usr/share/wordnet") / f"data.{kind}" for kind in ("noun", "verb", "adj", "adv")]
IEEE_REGISTERS = [Path("/usr/share/ieee-data") / f"{name}.csv" for name in ("oui", "mam", "oui36", "iab")]

WORDS_IN_A_CUE = 4
CHARACTERS_PER_TYPO = 10

Misspelling = tuple[str, str]  # wrong, right


@dataclass(frozen=True)
class Workload:
    """Distinct rows, and cues that each have one right row."""

    name: str
    rows: Sequence[str]
    cues: Sequence[str]
    answers: Sequence[int]  # for each cue, an index into `rows`

    def first_cues(self, count: int) -> "Workload":
        return Workload(self.name, self.rows, self.cues[:count], self.answers[:count])


def sample_of(answer: str) -> str:
    """The sample that owns a right answer. A hash keeps the split the same when a list gains entries."""
    return SAMPLES[hashlib.sha256(answer.encode()).digest()[0] % len(SAMPLES)]


def read_lines(path: Path, package: str) -> list[str]:
    with existing(path, package).open(encoding="utf-8", newline="") as file:
        return file.readlines()


@cache
def dictionary_words() -> list[str]:
    return sorted({line.strip().lower() for line in read_lines(WORD_LIST, "wamerican-insane")})


def codespell_misspellings(words: Sequence[str], sample: str) -> list[Misspelling]:
    """A sample's misspellings whose only correction is among `words`, in a seeded random order."""
    known = set(words)
    entries = (line.strip().lower().partition("->") for line in read_lines(CODESPELL_DICTIONARY, "codespell"))
    # An entry with several corrections, or with a remark, has a comma and so is never a known word.
    pairs = sorted({(wrong, right) for wrong, _, right in entries if right in known and wrong != right})
    pairs = [(wrong, right) for wrong, right in pairs if sample_of(right) == sample]
    random.Random(f"misspellings {sample}").shuffle(pairs)
    return pairs


def spelling_workload(name: str, words: Sequence[str], pairs: Iterable[Misspelling]) -> Workload:
    """Keeps the pairs whose right word is among `words`."""
    row_of = {word: row for row, word in enumerate(words)}
    kept = [(wrong, row_of[right]) for wrong, right in pairs if right in row_of]
    return Workload(name, words, [wrong for wrong, _ in kept], [row for _, row in kept])


def words(setting: Setting, size: int | None = None) -> Workload:
    """The whole list. Or `size` words: the cues' right ones, up to half of it, and others at random."""
    rows = dictionary_words()
    pairs = codespell_misspellings(rows, setting.sample)
    size = setting.size(size or len(rows))
    if size < len(rows):
        chosen = set(list(dict.fromkeys(right for _, right in pairs))[: size // 2])
        chance, others = random.Random(f"few words {size}"), [word for word in rows if word not in chosen]
        pairs = [(wrong, right) for wrong, right in pairs if right in chosen]
        chance.shuffle(pairs)
        rows = sorted([*chosen, *chance.sample(others, size - len(chosen))])
    return spelling_workload(f"{size:,} words", rows, pairs[: setting.size(CUES)])


def spelling_list(setting: Setting, name: str) -> Workload:
    """One of SPELLING_LISTS, whole, against the whole word list."""
    with existing(setting.in_data("spelling", name, "pairs.csv")).open(encoding="utf-8", newline="") as file:
        pairs = [(record["wrong"].lower(), record["right"].lower()) for record in csv.DictReader(file)]
    return spelling_workload(f"The {name} list", dictionary_words(), pairs)


def long_rows(texts: Iterable[str]) -> list[str]:
    """As lower-case words: texts that differ only in punctuation are one row."""
    worded = (re.findall(r"[^\W_]+", text.lower()) for text in texts)
    return sorted({" ".join(each) for each in worded if len(each) >= WORDS_IN_A_CUE})


def registered() -> list[dict[str, str]]:
    return [record for path in IEEE_REGISTERS for record in csv.DictReader(read_lines(path, "ieee-data"))]


def organisations() -> list[str]:
    return long_rows(f"{each['Organization Name']} {each['Organization Address']}" for each in registered())


def definitions() -> list[str]:
    lines = (line for path in WORDNET for line in read_lines(path, "wordnet-base"))
    return long_rows(line.partition(" | ")[2].partition(";")[0] for line in lines)


def with_typo(text: str, chance: random.Random) -> str:
    """Drops, adds, replaces or swaps a character, anywhere, spaces included."""
    at = chance.randrange(len(text) - 1)
    letter = chance.choice(string.ascii_lowercase)
    this, following = text[at], text[at + 1]
    slips = (following, letter + this + following, letter + following, following + this)
    return text[:at] + chance.choice(slips) + text[at + 2 :]


def partial_cue(row: str, chance: random.Random) -> str:
    first, *rest = row.split()
    remembered = [first, *chance.sample(rest, WORDS_IN_A_CUE - 1)]
    chance.shuffle(remembered)
    cue = " ".join(remembered)
    for _ in range(len(cue) // CHARACTERS_PER_TYPO):
        cue = with_typo(cue, chance)
    return cue


def half_remembered(setting: Setting, noun: str, rows: list[str], size: int | None = None) -> Workload:
    chance = random.Random(f"{noun} {setting.sample}")
    rows = sorted(chance.sample(rows, setting.size(size or len(rows))))
    owned = [row for row, text in enumerate(rows) if sample_of(text) == setting.sample]
    answers = chance.choices(owned, k=setting.size(CUES))
    return Workload(
        f"{len(rows):,} {noun}", rows, [partial_cue(rows[row], chance) for row in answers], answers
    )

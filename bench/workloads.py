"""The benchmark's rows and cues, built from public data with fixed seeds.

Each right answer belongs to one of two samples, so that tuning on one says nothing about the other.
"""

import csv
import hashlib
import random
import re
import string
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

SAMPLES = ("tune", "report")
CUES_IN_A_SAMPLE = 2000
SPELLING_LISTS = ("aspell", "wikipedia")

WORD_LIST = Path("/usr/share/dict/american-english-insane")
CODESPELL_DICTIONARY = Path("/usr/lib/python3/dist-packages/codespell_lib/data/dictionary.txt")
IEEE_REGISTERS = [Path("/usr/share/ieee-data") / f"{name}.csv" for name in ("oui", "mam", "oui36", "iab")]

WORDS_IN_AN_ORGANISATION_CUE = 4
CHARACTERS_PER_TYPO = 10

Misspelling = tuple[str, str]  # wrong, right


class MissingDataError(Exception):
    """A workload's source is not installed."""


@dataclass(frozen=True)
class Workload:
    """Distinct rows, and cues that each have one right row."""

    name: str
    rows: Sequence[str]
    cues: Sequence[str]
    answers: Sequence[int]  # for each cue, an index into `rows`


def sample_of(answer: str) -> str:
    """The sample that owns a right answer. A hash keeps the split the same when a list gains entries."""
    return SAMPLES[hashlib.sha256(answer.encode()).digest()[0] % len(SAMPLES)]


def read_lines(path: Path, package: str) -> list[str]:
    if not path.is_file():
        raise MissingDataError(f"{path} is missing: install Debian's {package}")
    with path.open(encoding="utf-8", newline="") as file:
        return file.readlines()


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


def words(sample: str, cues: int | None = CUES_IN_A_SAMPLE) -> Workload:
    """The whole word list. `cues=None` takes every misspelling that the sample owns."""
    rows = dictionary_words()
    return spelling_workload("Words", rows, codespell_misspellings(rows, sample)[:cues])


def few_words(sample: str, size: int, cues: int = CUES_IN_A_SAMPLE) -> Workload:
    """A list of `size` words: the cues' right words, up to half of it, and the rest drawn at random."""
    every_word = dictionary_words()
    chosen: set[str] = set()
    pairs: list[Misspelling] = []
    for wrong, right in codespell_misspellings(every_word, sample):
        if len(pairs) < cues and (right in chosen or len(chosen) < size // 2):
            chosen.add(right)
            pairs.append((wrong, right))
    others = [word for word in every_word if word not in chosen]
    chosen.update(random.Random(f"few words {sample} {size}").sample(others, size - len(chosen)))
    return spelling_workload(f"{size:,} words", sorted(chosen), pairs)


def spelling_list(data: Path, name: str) -> Workload:
    """One of SPELLING_LISTS, whole, against the whole word list."""
    path = data / "spelling" / name / "pairs.csv"
    if not path.is_file():
        raise MissingDataError(f"{path} is missing")
    with path.open(encoding="utf-8", newline="") as file:
        pairs = [(record["wrong"].lower(), record["right"].lower()) for record in csv.DictReader(file)]
    return spelling_workload(f"The {name} list", dictionary_words(), pairs)


def organisation_rows() -> list[str]:
    """Names with addresses, as lower-case words: entries that differ only in punctuation are one row."""
    rows = set()
    for path in IEEE_REGISTERS:
        for record in csv.DictReader(read_lines(path, "ieee-data")):
            text = f"{record['Organization Name']} {record['Organization Address']}"
            row_words = re.findall(r"[^\W_]+", text.lower())
            if len(row_words) >= WORDS_IN_AN_ORGANISATION_CUE:
                rows.add(" ".join(row_words))
    return sorted(rows)


def with_typo(text: str, chance: random.Random) -> str:
    """Drops, adds, replaces or swaps a character, anywhere, spaces included."""
    at = chance.randrange(len(text) - 1)
    letter = chance.choice(string.ascii_lowercase)
    this, following = text[at], text[at + 1]
    slips = (following, letter + this + following, letter + following, following + this)
    return text[:at] + chance.choice(slips) + text[at + 2 :]


def organisation_cue(row: str, chance: random.Random) -> str:
    first, *rest = row.split()
    remembered = [first, *chance.sample(rest, WORDS_IN_AN_ORGANISATION_CUE - 1)]
    chance.shuffle(remembered)
    cue = " ".join(remembered)
    for _ in range(len(cue) // CHARACTERS_PER_TYPO):
        cue = with_typo(cue, chance)
    return cue


def organisations(sample: str, cues: int = CUES_IN_A_SAMPLE) -> Workload:
    rows = organisation_rows()
    chance = random.Random(f"organisations {sample}")
    answers = chance.sample([row for row, text in enumerate(rows) if sample_of(text) == sample], cues)
    return Workload("Organisations", rows, [organisation_cue(rows[row], chance) for row in answers], answers)

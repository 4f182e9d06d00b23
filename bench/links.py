"""Workloads for the cue memory: people's word associations, and generated links."""

import csv
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from bench.workloads import MissingDataError

GENERATED_WORDS = 100_000
GENERATED_LINKS = 10_000_000
QUERIES = 20_000

Words: TypeAlias = NDArray[np.uint32]


@dataclass(frozen=True)
class Links:
    name: str
    words: list[str]
    strengths: sparse.csr_array  # a row for each cue
    queries: Words  # three cues a row

    def write(self, path: Path) -> Path:
        """Links of strength 0 come first, so that a memory numbers the words as we do."""
        links = self.strengths.tocoo()
        names = np.array(self.words, dtype=object)
        with path.open("w", encoding="utf-8", newline="") as file:
            rows = csv.writer(file)
            rows.writerow(("cue", "target", "strength"))
            rows.writerows((word, word, 0) for word in self.words)
            rows.writerows(zip(names[links.row], names[links.col], map(float, links.data), strict=True))
        return path


def read_rows(path: Path) -> list[list[str]]:
    if not path.is_file():
        raise MissingDataError(f"{path} is missing")
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.reader(file))[1:]


def associations(data: Path) -> tuple[Links, Words]:
    """Each link is taken both ways. Also gives the problems, each three cues and then the answer."""
    rows = read_rows(data / "associations" / "links.csv")
    words = list(dict.fromkeys(word for row in rows for word in row[:2]))
    number = {word: place for place, word in enumerate(words)}
    ends = np.array([[number[cue], number[target]] for cue, target, _ in rows], dtype=np.int32)
    forward = sparse.csr_array(([float(row[2]) for row in rows], tuple(ends.T)), shape=(len(words),) * 2)
    posed = read_rows(data / "associations" / "problems.csv")
    problems = np.array([[number[word] for word in row] for row in posed], dtype=np.uint32)
    # New triples of the problems' cues: so few queries, repeated, would all stay in the caches.
    queries = np.random.default_rng(1).choice(np.unique(problems[:, :3]), (QUERIES, 3))
    return Links("Associations", words, forward.maximum(forward.T).tocsr(), queries), problems


def generated() -> Links:
    """Targets are as unevenly popular as words are, and most links are weak."""
    chance, words = np.random.default_rng(2), GENERATED_WORDS
    popularity = chance.permutation(1 / (np.arange(words) + 10))
    drawn = GENERATED_LINKS * 5 // 4
    pairs = chance.integers(words, size=drawn) * words + chance.choice(
        words, drawn, p=popularity / popularity.sum()
    )
    pairs = chance.choice(np.unique(pairs), GENERATED_LINKS, replace=False)
    strengths = np.ceil(1000 * (1 - chance.random(GENERATED_LINKS)) ** 3) / 1000
    ends = ((pairs // words).astype(np.int32), (pairs % words).astype(np.int32))
    matrix = sparse.csr_array((strengths, ends), shape=(words, words))
    queries = chance.integers(words, size=(QUERIES, 3), dtype=np.uint32)
    return Links("Ten million links", [f"w{word}" for word in range(words)], matrix, queries)

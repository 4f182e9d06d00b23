"""Answers in the one form that every contender gives, and how right they are."""

import csv
from collections.abc import Callable, Iterable, Sequence
from itertools import takewhile
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

RESULTS = 10  # asked for each cue, unless a row says otherwise
MARKED = 2000  # Everyone's quality is that on the first queries, which are all that a slow peer is asked.

Array: TypeAlias = NDArray[Any]
Answers: TypeAlias = NDArray[np.int64]  # lines of a query and an answer, both from 0; by query, best first
Mark: TypeAlias = Callable[[Answers], str]


def from_pairs(pairs: Iterable[tuple[int, int]]) -> Answers:
    return np.array(list(pairs), np.int64).reshape(-1, 2)


def from_lists(lists: Iterable[Iterable[int]]) -> Answers:
    return from_pairs((query, answer) for query, each in enumerate(lists) for answer in each)


def from_sparse(starts: Array, answers: Array) -> Answers:
    queries = np.repeat(np.arange(len(starts) - 1), np.diff(starts).astype(np.int64))
    return np.column_stack([queries, answers[: len(queries)]]).astype(np.int64)


def from_rows(matrix: Any) -> Answers:
    """Of anything laid out as SciPy's CSR matrices are."""
    return from_sparse(matrix.indptr, matrix.indices)


def from_padded(answers: Array) -> Answers:
    return np.column_stack([np.nonzero(answers >= 0)[0], answers[answers >= 0]]).astype(np.int64)


def row_of(key: str) -> int:
    return int(key) - 1


def from_csv(path: Path, number_of: Callable[[str], int] = row_of, queries: int = MARKED) -> Answers:
    """The command's results for its first queries."""
    with path.open(encoding="utf-8", newline="") as file:
        hits = takewhile(lambda hit: int(hit["query"]) <= queries, csv.DictReader(file))
        return from_pairs((row_of(hit["query"]), number_of(hit["id"])) for hit in hits if hit["id"])


def by_query(answers: Answers, queries: int) -> list[Array]:
    return np.split(answers[:, 1], np.searchsorted(answers[:, 0], np.arange(1, queries + 1)))[:queries]


def percents_right(answers: Answers, truth: Sequence[int], places: Iterable[int]) -> list[float]:
    """For each number of places, how many queries have their right answer within them."""
    found = list(zip(truth, by_query(answers, len(truth)), strict=True))
    return [100 * sum(right in given[:within] for right, given in found) / len(truth) for within in places]


def ranking(truth: Sequence[int], results: int = RESULTS) -> Mark:
    """Percent right first / in the first ten."""
    places = (1, RESULTS) if results >= RESULTS else (1,)
    return lambda answers: " / ".join(
        f"{each:.1f}" for each in percents_right(answers, truth[:MARKED], places)
    )


def noise(truth: Array) -> Mark:
    """False and missing ones, for each true one. `truth` has a row of positions for each query."""

    def mark(answers: Answers) -> str:
        wanted = truth[:MARKED]
        queries, positions = answers[answers[:, 0] < len(wanted)].T
        right = (wanted[queries] == positions[:, None]).sum()
        return f"noise {(len(positions) + wanted.size - 2 * right) / wanted.size:.1%}"

    return mark


def exactness(scores: Array) -> Mark:
    """The queries whose answers are ten best, in order. `scores` has a row for each; -inf is no answer."""
    best = -np.sort(-scores)[:, :RESULTS]
    slack = 1e-5 * np.abs(best[np.isfinite(best)]).mean()

    def is_exact(query: int, given: Array) -> bool:
        wanted = best[query][np.isfinite(best[query])]
        return len(given) == len(wanted) and np.allclose(scores[query, given], wanted, 1e-3, slack)

    return lambda answers: (
        f"{np.mean([is_exact(*each) for each in enumerate(by_query(answers, len(best)))]):.1%} exact"
    )

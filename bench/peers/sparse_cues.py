"""The cue methods, and the ranking of categories, on sparse matrices: in sparse_dot_topn and in SciPy."""

from collections.abc import Callable, Iterable, Mapping
from itertools import chain
from typing import Any

import numpy as np
from scipy import sparse
from sparse_dot_topn import sp_matmul_topn

from bench import answers
from bench.answers import RESULTS, Answers, Array
from bench.laps import Laps
from bench.links import CUES, FLOOR, Links
from bench.sheets import Columns, rows_in

NAME = "sparse_dot_topn"
LEFT_OUT = -1000
PRESENT = 30  # more than the logarithms of all of a target's links can take away

# Each method as a sum over the links that exist, and the sum that an answer must pass.
AS_SUMS: dict[str, tuple[Callable[[Array], Array], float]] = {
    "sum": (lambda s: s, 0),
    "scaled": (lambda s: (CUES - 1 + s) / CUES, 0),
    "log": (lambda s: np.log(1 + (1 - FLOOR) / FLOOR * s), 0),
    "product": (lambda s: PRESENT + np.log(s), (CUES - 1) * PRESENT),
}


def numbers_of(number: Mapping[str, int], queries: list[Any]) -> Array:
    return np.fromiter(map(number.__getitem__, chain.from_iterable(queries)), np.int32).reshape(
        len(queries), -1
    )


def best_columns(queries: Array, matrix: Any, threshold: float = 0) -> Any:
    starts = np.arange(0, queries.size + 1, queries.shape[1], dtype=np.int32)
    parts = (np.ones(queries.size, np.float32), queries.ravel(), starts)
    chosen = sparse.csr_matrix(parts, shape=(len(queries), matrix.shape[0]))
    return sp_matmul_topn(chosen, matrix, RESULTS, threshold, sort=True)


def summands(strengths: Any, method: str) -> Any:
    """Worked out beforehand. A negative diagonal leaves the cues out at no cost."""
    matrix = strengths.copy()
    matrix.eliminate_zeros()
    matrix.data = AS_SUMS[method][0](matrix.data)
    return sparse.csr_matrix(matrix + LEFT_OUT * sparse.eye_array(matrix.shape[0]), dtype=np.float32)


def recall(laps: Laps, links: Links, queries: list[list[str]], method: str) -> Answers:
    number, matrix, threshold = links.numbers, summands(links.strengths, method), AS_SUMS[method][1]
    return answers.from_rows(laps.time(lambda: best_columns(numbers_of(number, queries), matrix, threshold)))


def multiply_rows(laps: Laps, links: Links, queries: list[list[str]]) -> Answers:
    """The product method in SciPy alone. So few targets are left that one sort ranks them."""
    number, matrix = links.numbers, links.strengths.astype(np.float32)

    def batch() -> Answers:
        cues = numbers_of(number, queries)
        shared = (matrix[cues[:, 0]] * matrix[cues[:, 1]] * matrix[cues[:, 2]]).tocoo()
        order = np.lexsort((-shared.data, shared.row))
        order = order[(shared.col[order, None] != cues[shared.row[order]]).all(axis=1)]
        rows = shared.row[order]
        order = order[np.arange(len(rows)) - np.searchsorted(rows, rows) < RESULTS]
        return np.column_stack([shared.row[order], shared.col[order]])

    return laps.time(batch)


def numbering(words: Iterable[str]) -> dict[str, int]:
    return {word: number for number, word in enumerate(dict.fromkeys(words))}


def learn(laps: Laps, links: Columns, queries: Columns) -> Answers:
    def work() -> tuple[dict[str, int], Any]:
        number = numbering(chain(links["cue"], links["target"]))
        ends = numbers_of(number, [links["cue"], links["target"]])
        strengths = np.array(links["strength"], np.float32)
        return number, sparse.csr_array((strengths, tuple(ends)), shape=(len(number),) * 2)

    number, strengths = laps.time(work)
    return answers.from_rows(
        best_columns(numbers_of(number, list(rows_in(queries))), summands(strengths, "scaled"))
    )


def rank_features(laps: Laps, categories: list[list[str]], objects: list[list[str]]) -> Answers:
    number = numbering(chain.from_iterable(categories))
    features = numbers_of(number, categories)
    owners, shares = np.indices(features.shape)[0], np.full(features.size, 1 / features.shape[1], np.float32)
    matrix = sparse.csr_matrix((shares, (features.ravel(), owners.ravel())))
    return answers.from_rows(laps.time(lambda: best_columns(numbers_of(number, objects), matrix)))

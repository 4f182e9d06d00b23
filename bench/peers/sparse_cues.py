"""The scaled method for three cues as a sparse matrix product: in SciPy, and in sparse_dot_topn."""

import time

import numpy as np
from scipy import sparse
from sparse_dot_topn import sp_matmul_topn

from bench.links import Links, Words
from bench.measures import RESULTS
from bench.our_cues import Answers
from bench.timing import sweep_caches

QUERIES_AT_ONCE = 500  # keeps the padded rows in the cache
LEFT_OUT = -100


class SparseCues:
    """Strengths are scaled beforehand, and a negative diagonal leaves the cues out at no cost."""

    def __init__(self, links: Links) -> None:
        scaled = links.strengths.copy()
        scaled.data = (2 + scaled.data) / 3
        self._matrix = sparse.csr_matrix(
            scaled + LEFT_OUT * sparse.eye_array(len(links.words)), dtype=np.float32
        )
        self._queries = links.queries

    def _as_matrix(self, queries: Words) -> sparse.csr_matrix:
        starts = np.arange(0, queries.size + 1, 3, dtype=np.int32)
        parts = (np.ones(queries.size, np.float32), queries.ravel().astype(np.int32), starts)
        return sparse.csr_matrix(parts, shape=(len(queries), self._matrix.shape[0]))

    def by_scipy(self) -> Answers:
        """SciPy has no top k for sparse rows. Padding them for `argpartition` beats a loop, or one sort."""
        scores, words = (
            np.empty((len(self._queries), RESULTS)),
            np.empty((len(self._queries), RESULTS), np.int64),
        )
        sweep_caches()
        start = time.process_time()
        for first in range(0, len(self._queries), QUERIES_AT_ONCE):
            part = slice(first, first + QUERIES_AT_ONCE)
            blends = self._as_matrix(self._queries[part]) @ self._matrix
            lengths = np.diff(blends.indptr)
            padded = np.zeros((len(lengths), max(lengths.max(), RESULTS + 1)), np.float32)
            padded[np.arange(padded.shape[1]) < lengths[:, None]] = -blends.data
            best = np.argpartition(padded, RESULTS)[:, :RESULTS]
            best = np.take_along_axis(best, np.take_along_axis(padded, best, 1).argsort(), 1)
            scores[part] = -np.take_along_axis(padded, best, 1)
            words[part] = blends.indices.take(blends.indptr[:-1, None] + best, mode="clip")
        return Answers(time.process_time() - start, scores, words)

    def by_sparse_dot_topn(self) -> Answers:
        sweep_caches()
        start = time.process_time()
        best = sp_matmul_topn(self._as_matrix(self._queries), self._matrix, RESULTS, threshold=0, sort=True)
        seconds = time.process_time() - start
        found = np.arange(RESULTS) < np.diff(best.indptr)[:, None]
        scores, words = np.zeros(found.shape), np.full(found.shape, -1)
        scores[found], words[found] = best.data, best.indices
        return Answers(seconds, scores, words)

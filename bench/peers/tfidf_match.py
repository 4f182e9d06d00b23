"""Matching as string_grouper does it: TF-IDF cosines of whole rows' letter triples, by sparse_dot_topn."""

import re
import time
from dataclasses import dataclass
from itertools import islice, pairwise
from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sparse_dot_topn import sp_matmul_topn

from bench.marking import Link
from bench.measures import RESULTS
from bench.tables import Pair, rows_of
from bench.timing import sweep_caches

NAME = "TF-IDF"
LEAST_COSINE = 0.1
SEPARATORS = re.compile(r"[,\-./\s]")


@dataclass(frozen=True)
class Search:
    seconds: float
    queries: frozenset[str]
    links: list[Link]

    def among_its_queries(self, pairs: frozenset[Pair]) -> frozenset[Pair]:
        return frozenset(pair for pair in pairs if pair[0] in self.queries)


def read(path: Path, count: int | None = None) -> tuple[list[str], list[str]]:
    """The ids, and each row's other cells as one text."""
    ids, texts = [], []
    for key, *cells in islice(rows_of(path), count):
        ids.append(key)
        texts.append(SEPARATORS.sub("", "".join(cells)))
    return ids, texts


class TfidfMatch:
    def __init__(self, table: Path) -> None:
        start = time.perf_counter()
        self._ids, texts = read(table)
        self._vectorizer = TfidfVectorizer(analyzer="char", ngram_range=(3, 3), dtype=np.float32)
        self._rows_by_triple = self._vectorizer.fit_transform(texts).T.tocsr()
        self.learning_seconds = time.perf_counter() - start

    def search(self, queries: Path, count: int | None = None) -> Search:
        """For the first `count` queries, or all."""
        sweep_caches()
        start = time.perf_counter()
        ids, texts = read(queries, count)
        vectors = self._vectorizer.transform(texts)
        best = sp_matmul_topn(vectors, self._rows_by_triple, RESULTS, threshold=LEAST_COSINE, sort=True)
        seconds = time.perf_counter() - start
        links = [
            Link((query, self._ids[best.indices[at]]), rank, float(best.data[at]))
            for query, (begin, end) in zip(ids, pairwise(best.indptr), strict=True)
            for rank, at in enumerate(range(begin, end), 1)
        ]
        return Search(seconds, frozenset(ids), links)

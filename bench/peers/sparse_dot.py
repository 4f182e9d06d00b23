"""sparse_dot_topn on TF-IDF vectors of letter triples."""

import time
from itertools import pairwise

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sparse_dot_topn import sp_matmul_topn

from bench.measures import RESULTS, Recall
from bench.timing import sweep_caches
from bench.workloads import Workload

LEAST_COSINE = 0.1  # saves a quarter of the time and loses no right row; 0.2 loses some


class SparseDot:
    def __init__(self, workload: Workload) -> None:
        # Binary triples within padded words rank 7 points more organisations first than plain counts do.
        self._vectorizer = TfidfVectorizer(
            analyzer="char_wb", ngram_range=(3, 3), binary=True, dtype=np.float32
        )
        self._rows_by_triple = self._vectorizer.fit_transform(workload.rows).T.tocsr()
        self._cues = workload.cues

    def recall(self) -> Recall:
        sweep_caches()
        start = time.perf_counter()
        cues = self._vectorizer.transform(self._cues)
        best = sp_matmul_topn(cues, self._rows_by_triple, RESULTS, threshold=LEAST_COSINE, sort=True)
        seconds = time.perf_counter() - start
        return Recall(seconds, [best.indices[begin:end].tolist() for begin, end in pairwise(best.indptr)])

"""Distributed recall in NumPy. Usage: numpy_cues.py INPUT.npz METHOD RESULTS OUTPUT.npz

The system's Python runs this, as its NumPy uses the system's OpenBLAS, as we do. Wheels bring their own.
"""

import sys
import time
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

QUERIES_AT_ONCE = 256

Floats: TypeAlias = NDArray[np.float32]


def outputs_for(cues: Floats, matrix: Floats, vectors: Floats, method: str) -> Floats:
    if method == "sum":
        return np.asarray(cues.sum(axis=1) @ matrix)
    matches = (cues.reshape(-1, cues.shape[2]) @ matrix @ vectors.T).reshape(len(cues), 3, -1)
    products = matches[:, 0] * matches[:, 1]
    products *= matches[:, 2]
    return np.asarray(products @ vectors)


def main() -> None:
    """Every word is a target, and its vector has length 1."""
    given, method, results = np.load(sys.argv[1]), sys.argv[2], int(sys.argv[3])
    vectors, matrix, queries = given["vectors"], given["matrix"], given["queries"]
    scores, words = np.empty((len(queries), results)), np.empty((len(queries), results), np.int64)
    start = time.process_time()
    for first in range(0, len(queries), QUERIES_AT_ONCE):
        part = slice(first, first + QUERIES_AT_ONCE)
        losses = -outputs_for(vectors[queries[part]], matrix, vectors, method) @ vectors.T
        np.put_along_axis(losses, queries[part], np.inf, 1)
        best = np.argpartition(losses, results)[:, :results]
        words[part] = np.take_along_axis(best, np.take_along_axis(losses, best, 1).argsort(), 1)
        scores[part] = -np.take_along_axis(losses, words[part], 1)
    np.savez(sys.argv[4], seconds=time.process_time() - start, scores=scores, words=words)


if __name__ == "__main__":
    main()

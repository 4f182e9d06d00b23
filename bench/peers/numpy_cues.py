"""Distributed recall in NumPy. Every word is a target, and its vector has length 1."""

from collections.abc import Callable
from pathlib import Path

import numpy as np

from bench import answers
from bench.answers import RESULTS, Answers, Array
from bench.laps import Laps
from bench.links import CUES, Links
from bench.peers.sparse_cues import numbers_of

QUERIES_AT_ONCE = 256


def matrix_of(links: Links, vectors: Array) -> Array:
    return np.asarray(vectors.T @ (links.strengths.astype(np.float32) @ vectors))


def scores_for(
    queries: Array,
    matrix: Array,
    vectors: Array,
    method: str,
    dot: Callable[[Array, Array], Array] = np.matmul,
) -> Array:
    cues = vectors[queries]
    if method == "sum":
        outputs = dot(cues.sum(axis=1), matrix)
    else:
        matches = dot(dot(cues.reshape(-1, len(matrix)), matrix), vectors.T).reshape(len(cues), CUES, -1)
        products = matches[:, 0] * matches[:, 1]
        products *= matches[:, 2]
        outputs = dot(products, vectors)
    scores = dot(outputs, vectors.T)
    np.put_along_axis(scores, queries, -np.inf, 1)
    return scores


def in_batches(queries: Array) -> list[Array]:
    return np.split(queries, range(QUERIES_AT_ONCE, len(queries), QUERIES_AT_ONCE))


def best_words(queries: Array, matrix: Array, vectors: Array, method: str) -> Array:
    found = []
    for batch in in_batches(queries):
        scores = scores_for(batch, matrix, vectors, method)
        best = np.argpartition(scores, -RESULTS)[:, -RESULTS:]
        found.append(np.take_along_axis(best, np.argsort(-np.take_along_axis(scores, best, 1)), 1))
    return np.concatenate(found)


def recall(laps: Laps, links: Links, vectors: Array, queries: list[list[str]], method: str) -> Answers:
    number, matrix = links.numbers, matrix_of(links, vectors)
    return answers.from_padded(
        laps.time(lambda: best_words(numbers_of(number, queries), matrix, vectors, method))
    )


def read_and_recall(laps: Laps, links: Links, path: Path, queries: list[list[str]], method: str) -> Answers:
    """As the command must, since vectors are not saved."""

    def work() -> Array:
        read = np.loadtxt(path, np.float32, delimiter=",", skiprows=1, converters={0: lambda _: 0})
        vectors = np.ascontiguousarray(read[:, 1:])
        return best_words(numbers_of(links.numbers, queries), matrix_of(links, vectors), vectors, method)

    return answers.from_padded(laps.time(work))


def only_multiply(laps: Laps, links: Links, vectors: Array, queries: Array, method: str) -> Answers:
    def timed_dot(left: Array, right: Array) -> Array:
        with laps.clock():
            return np.asarray(left @ right)

    matrix = matrix_of(links, vectors)
    for _ in laps:
        for batch in in_batches(queries):
            scores_for(batch, matrix, vectors, method, timed_dot)
    return answers.from_pairs([])

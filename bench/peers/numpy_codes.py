"""Masks by scikit-learn's k-means and by NumPy, and scenes by plain Python."""

from typing import Any

import numpy as np
from sklearn.cluster import KMeans

from bench import answers
from bench.answers import Answers, Array
from bench.laps import Laps

MOST_PATCHES, ROUNDS = 65_536, 8  # as ours
PATCHES_AT_ONCE = 256  # keeps their distances in the cache


def patches_of(images: Array, side: int) -> Array:
    count, height, width = images.shape
    tiles = images.reshape(count, height // side, side, width // side, side)
    return tiles.swapaxes(2, 3).reshape(-1, side * side)


def nearest_cells(patches: Array, cells: Array) -> Array:
    """One product gives each distance but for a constant, and 32-bit floats hold these sums exactly."""
    flat = cells.reshape(len(cells), -1).astype(np.float32)
    weights = np.vstack([2 * flat.T, -(flat**2).sum(axis=1)])
    extended = np.ones((len(patches), len(weights)), np.float32)
    extended[:, :-1] = patches
    batches = np.split(extended, range(PATCHES_AT_ONCE, len(patches), PATCHES_AT_ONCE))
    return np.concatenate([(batch @ weights).argmax(axis=1) for batch in batches])


def positions_of(images: Array, cells: Array) -> Array:
    nearest = nearest_cells(patches_of(images, cells.shape[1]), cells).reshape(len(images), -1)
    return nearest + len(cells) * np.arange(nearest.shape[1])


def learn_masks(laps: Laps, images: Array, side: int, cells: int) -> Answers:
    def work() -> Any:
        patches = patches_of(images, side)
        sample = np.random.default_rng(0).choice(patches, min(len(patches), MOST_PATCHES), replace=False)
        means = KMeans(cells, init="random", n_init=1, max_iter=ROUNDS, random_state=0)
        return means.fit(sample.astype(np.float32)).cluster_centers_

    return answers.from_lists(np.rint(laps.time(work)).astype(int))


def encode_masks(laps: Laps, images: Array, cells: Array) -> Answers:
    return answers.from_padded(laps.time(lambda: positions_of(images, cells)))


def encode_scenes(laps: Laps, scenes: list[Any], kinds: int, side: int) -> Answers:
    def encode(scene: Any) -> Array:
        return np.array(
            [((at * kinds + kind) * side + y) * side + x for at, (kind, x, y) in enumerate(scene)]
        )

    return answers.from_padded(np.array(laps.time(lambda: [encode(scene) for scene in scenes])))

"""Letter triples, masks, named features and scenes. Only the first has a command."""

import gzip
import random
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from bench import answers, package, workloads
from bench.answers import Answers, Array
from bench.contest import Contest, InC, InPython
from bench.features.cues import CHECKED
from bench.features.recall import Recall
from bench.peers import numpy_codes, sparse_cues
from bench.setting import Setting, existing
from bench.sheets import columns_of

IMAGES = Path("/usr/share/datasets/fashion-mnist/t10k-images-idx3-ubyte.gz")
HEADER_BYTES, IMAGE_SIDE, MASK_SIDE = 16, 28, 4
CATEGORY_FEATURES, OBJECT_FEATURES, OBJECTS = 12, 6, 5000
SCENES, KINDS, SCENE_SIDE = 5000, 20, 32


def agreement(wanted: Array) -> answers.Mark:
    return lambda found: f"{np.mean(found[: wanted.size, 1] == wanted.ravel()):.1%} exact"


def of_triples(setting: Setting, size: int | None) -> Contest:
    recall = Recall.of(setting, workloads.words(setting, size))
    return recall.contest("Codes: triples by `jaccard`", recall.by_tfidf(), code="triples", measure="jaccard")


def of_masks(setting: Setting, count: int, cells: int) -> Iterator[Contest]:
    pixels = gzip.decompress(existing(IMAGES, "dataset-fashion-mnist").read_bytes())[HEADER_BYTES:]
    images = np.frombuffer(pixels, np.uint8).reshape(-1, IMAGE_SIDE, IMAGE_SIDE)[: setting.size(count)].copy()
    name, path = f"{len(images):,} images, {cells:,} cells", setting.array(images)
    patches = numpy_codes.patches_of(images[:500], MASK_SIDE)

    def error(found: Answers) -> str:
        learnt = found[:, 1].reshape(-1, MASK_SIDE * MASK_SIDE)
        decoded = learnt[numpy_codes.nearest_cells(patches, learnt)]
        return f"RMS error {np.sqrt(np.mean((decoded - patches) ** 2)):.1f}"

    yield Contest(
        *("Codes: learning masks", name, "job", 1, error),
        c=InC("learn-masks", path, MASK_SIDE, cells),
        python=InPython(package.learn_masks, images, MASK_SIDE, cells),
        peers=[InPython(numpy_codes.learn_masks, images, MASK_SIDE, cells).named("scikit-learn")],
    )
    pictures = package.Masks(images, MASK_SIDE, cells, rounds=1, threads=1).pictures
    mark = agreement(numpy_codes.positions_of(images[:CHECKED], pictures))
    yield Contest(
        *("Codes: images by masks", name, "image", len(images), mark),
        c=InC("encode-masks", path, setting.array(pictures)),
        python=InPython(package.encode_masks, images, pictures),
        peers=[InPython(numpy_codes.encode_masks, images, pictures).named("NumPy")],
    )


def of_features(setting: Setting, count: int) -> Contest:
    """An object has half of some category's features."""
    chance, count = random.Random(count), setting.size(count)
    names = chance.sample([word for word in workloads.dictionary_words() if word.isascii()], count // 5 + 100)
    categories = [chance.sample(names, CATEGORY_FEATURES) for _ in range(count)]
    truth = chance.choices(range(count), k=setting.size(OBJECTS))
    objects = [chance.sample(categories[category], OBJECT_FEATURES) for category in truth]
    paths = (
        setting.table(columns_of(map(str, range(len(rows[0]))), rows)).path for rows in (categories, objects)
    )
    return Contest(
        *(
            "Codes: ranking by features",
            f"{count:,} categories",
            "object",
            len(objects),
            answers.ranking(truth),
        ),
        c=InC("rank-features", *paths),
        python=InPython(package.rank_features, categories, objects),
        peers=[InPython(sparse_cues.rank_features, categories, objects).named(sparse_cues.NAME)],
    )


def of_scenes(setting: Setting, objects: int) -> Contest:
    shape = (setting.size(SCENES), objects, 3)
    places = np.random.default_rng(objects).integers(
        (KINDS, SCENE_SIDE, SCENE_SIDE), size=shape, dtype=np.uint32
    )
    kinds, columns, rows = places.transpose(2, 0, 1)
    wanted = np.ravel_multi_index(
        (np.arange(objects), kinds, rows, columns), (objects, KINDS, SCENE_SIDE, SCENE_SIDE)
    )
    scenes = [[tuple(place) for place in scene] for scene in places.tolist()]
    return Contest(
        *("Codes: scenes", f"{objects} objects", "scene", len(scenes), agreement(wanted)),
        c=InC("encode-scenes", setting.array(places), KINDS, SCENE_SIDE),
        python=InPython(package.encode_scenes, scenes, KINDS, SCENE_SIDE),
        peers=[InPython(numpy_codes.encode_scenes, scenes, KINDS, SCENE_SIDE).named("plain Python")],
    )


def run(setting: Setting) -> Iterator[Contest]:
    yield from (of_triples(setting, size) for size in (1000, 200_000))
    yield from of_masks(setting, 500, 64)
    yield from of_masks(setting, 10_000, 1024)
    yield from (of_features(setting, count) for count in (200, 50_000))
    yield from (of_scenes(setting, objects) for objects in (10, 100))

"""A few shuffled, mistyped words against rows of many."""

from collections.abc import Iterator

from bench import workloads
from bench.contest import Contest
from bench.features.recall import Recall
from bench.setting import Setting


def run(setting: Setting) -> Iterator[Contest]:
    definitions = workloads.definitions()
    for noun, rows, size in (
        ("definitions", definitions, 2000),
        ("organisations", workloads.organisations(), None),
        ("definitions", definitions, None),
    ):
        recall = Recall.of(setting, workloads.half_remembered(setting, noun, rows, size))
        yield recall.contest("Long rows", recall.by_tfidf())

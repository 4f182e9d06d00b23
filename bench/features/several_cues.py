"""Three cues, each aimed at a column of a table."""

from collections.abc import Iterator

from bench import customers
from bench.contest import Contest
from bench.features.recall import Recall
from bench.setting import Setting

SIZES = (2000, 200_000)
QUERIES = 10_000


def customer_recall(setting: Setting, size: int, queries: int) -> Recall:
    known = customers.customers(setting.size(size), setting.sample)
    cues, truth = customers.three_cues(known, setting.size(queries), setting.sample)
    return Recall(
        setting, f"{setting.size(size):,} customers", setting.table(known), setting.table(cues), truth
    )


def run(setting: Setting) -> Iterator[Contest]:
    for size in SIZES:
        recall = customer_recall(setting, size, QUERIES)
        yield recall.contest("Several cues", recall.by_tfidf())

"""How right a contender's links between rows are."""

from collections.abc import Collection, Iterable, Sequence
from itertools import groupby
from typing import NamedTuple

from bench.measures import RESULTS, Quality
from bench.tables import Pair


class Link(NamedTuple):
    pair: Pair
    rank: int  # among its query's, from 1
    score: float


def quality(links: Sequence[Link], truth: frozenset[Pair], results: int = RESULTS) -> Quality:
    """Among the queries that have a partner."""
    partnered = len({query for query, _ in truth})

    def percent_within(places: int) -> float:
        found = {link.pair[0] for link in links if link.rank <= places and link.pair in truth}
        return 100 * len(found) / partnered

    return Quality(percent_within(1), percent_within(RESULTS) if results >= RESULTS else None)


def f1_of_counts(right: int, given: int, true: int) -> float:
    return 200 * right / (given + true)


def f1(pairs: Collection[Pair], truth: frozenset[Pair]) -> float:
    return f1_of_counts(len(truth.intersection(pairs)), len(pairs), len(truth))


def best_first(links: Iterable[Link]) -> list[Link]:
    return sorted(links, key=lambda link: -link.score)


def one_to_one(links: Iterable[Link]) -> list[Link]:
    queries: set[str] = set()
    rows: set[str] = set()
    kept = []
    for link in best_first(links):
        query, row = link.pair
        if query not in queries and row not in rows:
            queries.add(query)
            rows.add(row)
            kept.append(link)
    return kept


def best_f1(links: Iterable[Link], truth: frozenset[Pair]) -> float:
    """At the threshold that only the labels can find."""
    best, right, given = 0.0, 0, 0
    for _, tied in groupby(best_first(links), key=lambda link: link.score):
        for link in tied:
            right += link.pair in truth
            given += 1
        best = max(best, f1_of_counts(right, given, len(truth)))
    return best

"""How right a contender's links between rows are."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from itertools import groupby, permutations
from typing import NamedTuple

from bench.answers import RESULTS

Pair = tuple[str, str]  # a query's id, and a row's


class Link(NamedTuple):
    pair: Pair
    rank: int  # among its query's, from 1
    score: float


def quality(links: Sequence[Link], truth: frozenset[Pair]) -> tuple[float, float]:
    """Percent right first and in the first ten, among the queries that have a partner."""
    partnered = len({query for query, _ in truth})

    def percent_within(places: int) -> float:
        found = {link.pair[0] for link in links if link.rank <= places and link.pair in truth}
        return 100 * len(found) / partnered

    return percent_within(1), percent_within(RESULTS)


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


def above_best_threshold(links: Iterable[Link], truth: frozenset[Pair]) -> list[Pair]:
    """That of the highest F1, which only the labels can find."""
    ordered, best, right, given = best_first(links), (0.0, 0), 0, 0
    for _, tied in groupby(ordered, key=lambda link: link.score):
        for link in tied:
            right += link.pair in truth
            given += 1
        best = max(best, (f1_of_counts(right, given, len(truth)), given))
    return [link.pair for link in ordered[: best[1]]]


def pairs_within(members: Iterable[tuple[str, object]]) -> list[Pair]:
    """From each row's id and group. Every pair comes both ways round."""
    groups = defaultdict(list)
    for key, group in members:
        groups[group].append(key)
    return [pair for keys in groups.values() for pair in permutations(keys, 2)]

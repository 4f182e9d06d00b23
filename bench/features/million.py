"""A million of everything, which takes many minutes. So only one interface is timed."""

from collections.abc import Iterator
from dataclasses import replace

from bench import answers, tables
from bench.answers import MARKED
from bench.contest import Contest, InC
from bench.features import changes, learning, match, patterns, several_cues
from bench.setting import Setting
from bench.tables import MILLION

ONES = 18  # the paper's, for a million units


def of_patterns(setting: Setting) -> Iterator[Contest]:
    """They have no peer, as a dense matrix would take 125 GB."""
    count = setting.size(MILLION)
    pairs = patterns.random_pairs(setting, MILLION, ONES, count)
    name, mark = f"{count:,} pairs in {pairs.name}", answers.noise(pairs.answers)
    paths = map(setting.array, (pairs.questions, pairs.answers, pairs.half_cues(MARKED)))
    yield Contest("Learning patterns", name, "pair", count, mark, InC("learn-patterns", pairs.units, *paths))
    recall = patterns.in_c(setting, pairs, pairs.half_cues(count), "max", count)
    yield Contest("Patterns: `max`", name, "query", count, mark, recall)


def run(setting: Setting) -> Iterator[Contest]:
    yield from of_patterns(setting)
    for change in changes.contests(several_cues.customer_recall(setting, MILLION, learning.CUES)):
        yield replace(change, command=None, python=None, own_peers={"C": change.own_peers["C"]})
    for size in tables.PEOPLE, MILLION:
        people = match.from_files(tables.people(setting, size))
        yield replace(match.contest(setting, "people", *people), c=None, python=None)

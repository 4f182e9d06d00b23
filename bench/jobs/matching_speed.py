"""A whole `lern match` process on two large tables of people."""

from collections.abc import Iterator
from dataclasses import dataclass

from bench import marking, matcher, tables
from bench.measures import Quality
from bench.peers.tfidf_match import NAME, TfidfMatch
from bench.report import Line, figure
from bench.setting import Setting, needs_data
from bench.timing import medians

MILLION = 1_000_000
PEER_QUERIES = 3_000  # whose time is scaled up
MOST_ROUNDS = 3
LEAST_FIRST_IN_A_MILLION = 89
MOST_BYTES_FOR_A_MILLION = 2e9


@dataclass(frozen=True)
class Lap:
    seconds: float
    quality: Quality
    peak_bytes: int = 0


def race(setting: Setting, rows: int, rounds: int) -> tuple[Line, Lap]:
    people = tables.people(setting, rows)
    tfidf = TfidfMatch(people.left)

    def our_lap() -> Lap:
        matching = matcher.best_rows(setting, people)
        quality = marking.quality(matching.links(), people.truth, results=1)
        return Lap(matching.seconds, quality, matching.peak_bytes)

    def peer_lap() -> Lap:
        search = tfidf.search(people.right, PEER_QUERIES)
        quality = marking.quality(search.links, search.among_its_queries(people.truth), results=1)
        return Lap(tfidf.learning_seconds + search.seconds * rows / PEER_QUERIES, quality)

    ours, peer = medians(rounds, our_lap, peer_lap)
    line = Line(
        f"Matching {rows:,} x {rows:,} people",
        f"{figure(ours.seconds)} s",
        f"{NAME}: {figure(peer.seconds)} s",
        peer.seconds / ours.seconds,
        ours.quality,
        peer.quality,
    )
    return line, ours


@needs_data("Matching 100,000 people")
def run(setting: Setting) -> Iterator[Line]:
    yield race(setting, tables.PEOPLE, min(setting.rounds, MOST_ROUNDS))[0].at_least(10)


@needs_data("Matching a million people")
def run_million(setting: Setting) -> Iterator[Line]:
    line, ours = race(setting, MILLION, rounds=1)
    yield line.at_least(30)
    first = Line("The same, right first", our_quality=ours.quality)
    yield first.judged(f"{LEAST_FIRST_IN_A_MILLION}", ours.quality.first >= LEAST_FIRST_IN_A_MILLION)
    memory = Line("The same, peak memory", f"{figure(ours.peak_bytes / 1e6)} MB")
    yield memory.judged(
        f"under {MOST_BYTES_FOR_A_MILLION / 1e9:g} GB", ours.peak_bytes < MOST_BYTES_FOR_A_MILLION
    )

"""How often `lern match` is right, with no labels and one set of defaults."""

import csv
from collections.abc import Iterator

from bench import marking, tables
from bench.answers import RESULTS
from bench.marking import Link, Pair
from bench.peers import tfidf
from bench.report import Line, percents
from bench.setting import Setting
from bench.sheets import read_columns
from bench.tables import Tables

FLOORS = {  # right first, in the first ten, and F1
    "abt-buy": (90.5, 99, 92),
    "amazon-google": (62, 90.5, 58),
    "dblp-acm": (98.5, 99.8, 98),
    "febrl4": (99.8, 100, 99.5),
    "people": (94, 97, 92),
}
MOST_POINTS_LOST = 4  # against the best threshold, with half of the left rows removed
DUPLICATE_FLOORS = {"febrl4": 99, "people": 90}
PEER_DUPLICATE_ROWS = 5_000


def matched(setting: Setting, *arguments: object) -> list[dict[str, str]]:
    with setting.output_of("match", *arguments, "--id", "id").open(encoding="utf-8", newline="") as file:
        return [record for record in csv.DictReader(file) if record["id"]]


def our_links(setting: Setting, *arguments: object) -> list[Link]:
    records = matched(setting, *arguments)
    return [Link((each["query"], each["id"]), int(each["rank"]), float(each["score"])) for each in records]


def f1_line(work: str, ours: str, peer: float) -> Line:
    return Line(f"{work}, F1", ours, f"{tfidf.NAME}, best threshold: {peer:.2f}")


class Comparison:
    def __init__(self, setting: Setting, pair: Tables) -> None:
        left, right = read_columns(pair.left), read_columns(pair.right)
        ours = our_links(setting, pair.left, pair.right, "-k", RESULTS)
        peer = list(tfidf.links_in(tfidf.ByRow(left).search(right), right["id"], left["id"]))
        partners = [link.pair for link in our_links(setting, pair.left, pair.right, "--one-to-one")]
        self.quality, self.peer_quality = (marking.quality(each, pair.truth) for each in (ours, peer))
        self.f1 = marking.f1(partners, pair.truth)
        self.best_f1, self.peer_f1 = (
            marking.f1(marking.above_best_threshold(marking.one_to_one(each), pair.truth), pair.truth)
            for each in (ours, peer)
        )

    def line(self, work: str) -> Line:
        return f1_line(work, f"{self.f1:.2f} (best threshold: {self.best_f1:.2f})", self.peer_f1)


def pair_lines(setting: Setting, pair: Tables) -> Iterator[Line]:
    whole, (first, first_ten, f1) = Comparison(setting, pair), FLOORS[pair.name]
    line = Line(
        f"{pair.name}, quality", percents(whole.quality), f"{tfidf.NAME}: {percents(whole.peer_quality)}"
    )
    yield line.judged(f"{first} / {first_ten}", whole.quality[0] >= first and whole.quality[1] >= first_ten)
    yield whole.line(pair.name).judged(f"{f1:g}", whole.f1 >= f1)
    half = Comparison(setting, tables.thinned(setting, pair, 50))
    near_best = half.f1 >= half.best_f1 - MOST_POINTS_LOST
    yield half.line(f"{pair.name}, 50% removed").judged(f"within {MOST_POINTS_LOST} of our best", near_best)
    yield Comparison(setting, tables.thinned(setting, pair, 90)).line(f"{pair.name}, 90% removed")


def peer_duplicate_f1(table: Tables) -> float:
    rows = read_columns(table.left)
    index, sampled = tfidf.ByRow(rows), set(rows["id"][:PEER_DUPLICATE_ROWS])
    truth = frozenset(pair for pair in table.truth if pair[0] in sampled)
    best = index.nearest(index.vectors[:PEER_DUPLICATE_ROWS])
    return marking.f1(tfidf.duplicates_in(best, rows["id"], truth), truth)


def duplicate_lines(setting: Setting, table: Tables) -> Iterator[Line]:
    floor, peer = DUPLICATE_FLOORS[table.name], peer_duplicate_f1(table)
    pairs: list[Pair] = [
        pair for link in our_links(setting, table.left) for pair in (link.pair, link.pair[::-1])
    ]
    grouped = marking.pairs_within(
        (each["id"], each["group"]) for each in matched(setting, table.left, "--groups")
    )
    for how, found in ("pairs", pairs), ("`--groups`", grouped):
        f1 = marking.f1(found, table.truth)
        yield f1_line(f"Duplicates in {table.name}, {how}", f"{f1:.2f}", peer).judged(f"{floor}", f1 >= floor)


def run(setting: Setting) -> Iterator[Line]:
    for pair in tables.for_quality(setting):
        yield from pair_lines(setting, pair)
    for pair in tables.public(setting, "febrl4"), tables.people(setting):
        yield from duplicate_lines(setting, tables.joined(setting, pair))

"""How often `lern match` is right, with no labels and one set of defaults."""

from collections.abc import Iterator

from bench import marking, matcher, tables
from bench.measures import Quality
from bench.peers.tfidf_match import NAME, TfidfMatch
from bench.report import Line
from bench.setting import Setting, needs_data
from bench.tables import Tables

FLOORS = {  # quality, and F1
    "abt-buy": (Quality(90.5, 99), 92),
    "amazon-google": (Quality(62, 90.5), 58),
    "dblp-acm": (Quality(98.5, 99.8), 98),
    "febrl4": (Quality(99.8, 100), 99.5),
    "people": (Quality(94, 97), 92),
}
MOST_POINTS_LOST = 4  # against the best threshold, with half of the left rows removed
DUPLICATE_FLOORS = {"febrl4": 99, "people": 90}
PEER_DUPLICATE_ROWS = 5_000


def f1_line(work: str, ours: str, peer: float) -> Line:
    return Line(work, ours, f"{NAME}, best threshold: {peer:.2f}")


def compare(setting: Setting, pair: Tables, work: str) -> tuple[Line, Line, float, float]:
    """The lines for quality and for F1, then our F1 and that of our best threshold."""
    ours, peer = matcher.candidates(setting, pair), TfidfMatch(pair.left).search(pair.right).links
    our_quality, peer_quality = marking.quality(ours, pair.truth), marking.quality(peer, pair.truth)
    f1 = marking.f1(matcher.partners(setting, pair), pair.truth)
    best, peer_best = (marking.best_f1(marking.one_to_one(each), pair.truth) for each in (ours, peer))
    return (
        Line(f"{work}, quality", peer=NAME, our_quality=our_quality, peer_quality=peer_quality),
        f1_line(f"{work}, F1", f"{f1:.2f} (best threshold: {best:.2f})", peer_best),
        f1,
        best,
    )


@needs_data("Matching")
def run(setting: Setting) -> Iterator[Line]:
    for pair in tables.for_quality(setting):
        least_quality, least_f1 = FLOORS[pair.name]
        quality, decisions, f1, _ = compare(setting, pair, f"Matching {pair.name}")
        assert quality.our_quality
        yield quality.judged(str(least_quality), quality.our_quality.reaches(least_quality))
        yield decisions.judged(f"{least_f1:g}", f1 >= least_f1)


@needs_data("Matching with few partners")
def run_few_partners(setting: Setting) -> Iterator[Line]:
    for pair in tables.for_quality(setting):
        _, line, f1, best = compare(setting, tables.thinned(setting, pair, 50), f"{pair.name}, 50% removed")
        yield line.judged(f"within {MOST_POINTS_LOST} of our best", f1 >= best - MOST_POINTS_LOST)
        yield compare(setting, tables.thinned(setting, pair, 90), f"{pair.name}, 90% removed")[1]


def peer_duplicate_f1(table: Tables) -> float:
    search = TfidfMatch(table.left).search(table.left, PEER_DUPLICATE_ROWS)
    others = (link for link in search.links if link.pair[0] != link.pair[1])
    return marking.best_f1(others, search.among_its_queries(table.truth))


@needs_data("Duplicates")
def run_duplicates(setting: Setting) -> Iterator[Line]:
    for pair in tables.public(setting, "febrl4"), tables.people(setting):
        table, floor = tables.joined(setting, pair), DUPLICATE_FLOORS[pair.name]
        peer = peer_duplicate_f1(table)
        for how, find in ("pairs", matcher.duplicate_pairs), ("`--groups`", matcher.grouped_pairs):
            f1 = marking.f1(find(setting, table.left), table.truth)
            yield f1_line(f"Duplicates in {pair.name}, {how}, F1", f"{f1:.2f}", peer).judged(
                f"{floor}", f1 >= floor
            )

"""Each row of one table finds its best row in another, from the text of both: learning is included."""

from collections.abc import Collection, Iterator

from bench import answers, customers, package, tables
from bench.answers import MARKED, Answers
from bench.contest import Commands, Contest, InC, InPython
from bench.features.recall import ONE_THREAD, rows_found
from bench.peers import tfidf
from bench.setting import Setting
from bench.sheets import Columns, numbered, read_columns

SIZES = (2000, 100_000)
MOST_UNSAMPLED = 5000  # queries

Truth = Collection[tuple[int, int]]


def peer_queries(count: int) -> int:
    return count if count <= MOST_UNSAMPLED else MARKED


def right_first(truth: Truth) -> answers.Mark:
    """In percent, among the queries that have a partner."""
    marked = {pair for pair in truth if pair[0] < MARKED}

    def mark(found: Answers) -> str:
        right = sum((query, row) in marked for query, row in found.tolist())
        return f"{100 * right / len({query for query, _ in marked}):.1f}"

    return mark


def contest(setting: Setting, name: str, left: Columns, right: Columns, truth: Truth) -> Contest:
    rows, queries = setting.table(left), setting.table(right)
    command = (setting.lern, "match", rows.path, queries.path, "--id", "id", "--min-score", 0, *ONE_THREAD)
    return Contest(
        *("Match", f"{name}, {len(queries):,} x {len(rows):,}", "job", 1, right_first(truth)),
        c=InC("match", rows.path, queries.path),
        command=Commands([command], rows_found),
        python=InPython(package.match, rows, queries),
        peers=[InPython(tfidf.match, left, right, peer_queries(len(queries))).named(tfidf.NAME)],
    )


def from_files(given: tables.Tables) -> tuple[Columns, Columns, Truth]:
    left, right = read_columns(given.left), read_columns(given.right)
    row_of, query_of = ({key: place for place, key in enumerate(side["id"])} for side in (left, right))
    return numbered(left), numbered(right), {(query_of[query], row_of[row]) for query, row in given.truth}


def generated(setting: Setting, size: int) -> tuple[Columns, Columns, Truth]:
    known = customers.customers(setting.size(size), setting.sample)
    return known, *customers.copies(known, setting.sample)


def run(setting: Setting) -> Iterator[Contest]:
    for size in SIZES:
        yield contest(setting, "customers", *generated(setting, size))
    for name in tables.PUBLIC[: 1 if setting.quick else None]:
        yield contest(setting, name, *from_files(tables.public(setting, name)))

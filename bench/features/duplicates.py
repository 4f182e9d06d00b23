"""The groups of duplicates in one table, from its text: learning is included."""

import random
from collections.abc import Iterator
from pathlib import Path

from bench import answers, marking, package, tables
from bench.answers import Answers
from bench.contest import Commands, Contest, InC, InPython
from bench.features import match
from bench.features.recall import ONE_THREAD
from bench.peers import tfidf
from bench.setting import Setting
from bench.sheets import Columns, columns_of, numbered, read_columns, rows_in

SIZES = (1000, 50_000)  # of each half


def groups_found(outputs: list[Path]) -> Answers:
    written = read_columns(outputs[0])
    return answers.from_pairs(
        zip(map(answers.row_of, written["id"]), map(int, written["group"]), strict=True)
    )


def contest(setting: Setting, name: str, left: Columns, right: Columns, partners: match.Truth) -> Contest:
    both = [*rows_in(left), *rows_in(right)]
    order = random.Random(0).sample(range(len(both)), len(both))
    rows = setting.table(numbered(columns_of(left, (both[row] for row in order))))
    id_of = dict(zip(order, rows.columns["id"], strict=True))
    pairs = [(id_of[len(left["id"]) + query], id_of[row]) for query, row in partners]
    truth = frozenset([*pairs, *((other, one) for one, other in pairs)])
    sampled = match.peer_queries(len(rows))
    sampled_truth = frozenset(pair for pair in truth if int(pair[0]) <= sampled)

    def of_groups(found: Answers) -> str:
        members = ((str(row + 1), group) for row, group in found.tolist())
        return f"F1 {marking.f1(marking.pairs_within(members), truth):.1f}"

    def of_pairs(found: Answers) -> str:
        return (
            f"F1 {marking.f1([(str(one), str(other)) for one, other in found.tolist()], sampled_truth):.1f}"
        )

    command = (setting.lern, "match", rows.path, "--id", "id", "--groups", *ONE_THREAD)
    return Contest(
        *("Duplicates", f"{name}, {len(rows):,} rows", "job", 1, of_groups),
        c=InC("group", rows.path),
        command=Commands([command], groups_found),
        python=InPython(package.group, rows),
        peers=[
            InPython(tfidf.duplicates, rows.columns, sampled, sampled_truth).named(tfidf.NAME, mark=of_pairs)
        ],
    )


def run(setting: Setting) -> Iterator[Contest]:
    for size in SIZES:
        yield contest(setting, "customers", *match.generated(setting, size))
    if not setting.quick:
        yield contest(setting, "dblp-acm", *match.from_files(tables.public(setting, "dblp-acm")))

"""Adding to a table of a million people, against learning it again."""

import shutil
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path

from bench import tables
from bench.ours import API_TIMER, COMMAND, Process, output_of, time_process
from bench.report import Line, figure
from bench.setting import Setting, needs_data
from bench.timing import medians

ROWS = 1_000_000
SINGLE_ROWS = 1_000  # Most cost less than their mean, and a few relearn the rows added before them.
MOST_ROUNDS = 3


def in_memory(setting: Setting, header: list[str], whole: Path) -> Line:
    rows = islice(tables.rows_of(whole), ROWS + SINGLE_ROWS)
    path = tables.write_table(setting.scratch / "whole.tsv", header, rows, separator="\t")
    learning, appending = map(float, output_of(setting.build / API_TIMER, "append", path, ROWS).split())
    one_row = appending / SINGLE_ROWS
    return Line(
        "Adding a row to a million, in memory",
        f"{figure(one_row * 1e6)} µs",
        f"relearning: {figure(learning)} s",
        learning / one_row,
    ).at_least(1000)


def on_file(setting: Setting, old: Path, added: Path, whole: Path) -> Line:
    learnt, changed = setting.scratch / "people.lern", setting.scratch / "changed.lern"

    def learn(source: Path, target: Path, *options: str) -> Process:
        command = (setting.build / COMMAND, "learn", source, "-o", target, "--id", "id", "--threads", "1")
        return time_process(*command, *options)

    def append() -> Process:
        shutil.copyfile(learnt, changed)
        return learn(added, changed, "--append")

    learn(old, learnt)
    appending, learning = medians(min(setting.rounds, MOST_ROUNDS), append, lambda: learn(whole, changed))
    return Line(
        "Appending 1% to a million, on file",
        f"{figure(appending.seconds)} s",
        f"relearning: {figure(learning.seconds)} s",
        learning.seconds / appending.seconds,
    ).at_least(2)


@needs_data("Appending")
def run(setting: Setting) -> Iterator[Line]:
    people = tables.people(setting, ROWS)
    header = tables.header_of(people.left)
    rows = [[f"new{key}", *cells] for key, *cells in islice(tables.rows_of(people.right), ROWS // 100)]
    added = tables.write_table(setting.scratch / "added.csv", header, rows)
    whole = tables.write_table(
        setting.scratch / "whole.csv", header, chain(tables.rows_of(people.left), rows)
    )
    yield in_memory(setting, header, whole)
    yield on_file(setting, people.left, added, whole)

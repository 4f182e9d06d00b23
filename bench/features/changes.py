"""Changes that all end in one table. The baseline is to learn that afresh, through the same interface."""

import random
import shutil
from collections.abc import Iterator

from bench import customers, package
from bench.contest import Contest, InC, InPython
from bench.features import learning, several_cues
from bench.features.recall import ONE_THREAD, Recall
from bench.setting import Setting
from bench.sheets import Sheet, columns_of, part, rows_in


def with_strangers(setting: Setting, table: Sheet, count: int) -> tuple[Sheet, Sheet]:
    """The table with more rows scattered through it, and their ids."""
    rows, chance = list(rows_in(table.columns)), random.Random(count)
    strangers = [(f"x{key}", *cells) for key, *cells in rows_in(customers.customers(count, "forgotten"))]
    for stranger in strangers:
        rows.insert(chance.randrange(len(rows)), stranger)
    return setting.table(columns_of(table.columns, rows)), setting.listed([row[0] for row in strangers])


def contests(recall: Recall) -> Iterator[Contest]:
    setting, whole, cues = recall.setting, recall.rows, recall.cues
    afresh = learning.of_rows(recall)
    baselines = {interface: each.named("relearning") for interface, each in afresh.interfaces.items()}

    def split(at: int) -> tuple[Sheet, Sheet]:
        return setting.table(part(whole.columns, 0, at)), setting.table(part(whole.columns, at, None))

    def contest(how: str, amount: str, rows: Sheet, other: Sheet) -> Contest:
        before, changed = setting.learnt(rows), setting.new_path(".lern")
        arguments: tuple[object, ...]
        if how == "append":
            arguments = ("learn", other.path, "-o", changed, "--append", *ONE_THREAD)
        elif how == "merge":
            arguments = ("merge", changed, setting.learnt(other), "-o", changed, *ONE_THREAD)
        else:
            arguments = ("forget", changed, *other.as_given, *ONE_THREAD)
        command = learning.saving(setting, changed, arguments, cues.path)
        command.prepare = lambda: shutil.copyfile(before, changed)
        return Contest(
            *(f"Changes: {how} {amount}", recall.name, "job", 1, afresh.mark),
            c=InC("change", how, rows.path, other.path, cues.path),
            command=command,
            python=InPython(package.change, how, rows, other, cues),
            own_peers=baselines,
        )

    yield contest("append", "a row", *split(-1))
    yield contest("append", "1%", *split(-len(whole) // 100))
    yield contest("forget", "1%", *with_strangers(setting, whole, len(whole) // 100))
    yield contest("merge", "halves", *split(len(whole) // 2))


def run(setting: Setting) -> Iterator[Contest]:
    for size in several_cues.SIZES:
        yield from contests(several_cues.customer_recall(setting, size, learning.CUES))

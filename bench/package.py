"""The Python package as a contender: a function for each subject of timer/main.c."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import lernmatrix as lm
import numpy as np

from bench import answers
from bench.answers import MARKED, RESULTS, Answers, Array
from bench.laps import Laps, call_each
from bench.sheets import Columns, Sheet, rows_in

# Loaded on first use, which is not what is timed.
Memory, CueMemory, Masks, Features, Scenes = lm.Memory, lm.CueMemory, lm.Masks, lm.Features, lm.Scenes


def table_of(rows: Sheet, code: str = "auto") -> lm.Table:
    return lm.Table(rows.as_given, id=rows.id, code=code, threads=1)


def answers_of(table: lm.Table, cues: Sheet) -> Answers:
    return answers.from_padded(table.recall_many(cues.as_given, RESULTS, threads=1)[0])


def indices(found: Sequence[Any]) -> Answers:
    return answers.from_lists([hit.index for hit in hits] for hits in found)


def recall(laps: Laps, rows: Sheet, cues: Sheet, k: int, code: str, measure: str) -> Answers:
    table = table_of(rows, code)
    index, _ = laps.time(lambda: table.recall_many(cues.as_given, k, method=measure, threads=1))
    return answers.from_padded(index)


def recall_singly(laps: Laps, rows: Sheet, cues: Sheet) -> Answers:
    table = table_of(rows)
    laps.time(lambda: call_each(table.recall, cues.as_given))
    return indices([table.recall(cue) for cue in cues.as_given[:MARKED]])


def learn(laps: Laps, rows: Sheet, cues: Sheet) -> Answers:
    return answers_of(laps.time(lambda: table_of(rows)), cues)


def change(laps: Laps, how: str, rows: Sheet, other: Sheet, cues: Sheet) -> Answers:
    given = table_of(other) if how == "merge" else other.as_given
    for _ in laps:
        table = table_of(rows)
        with laps.clock():
            getattr(table, how)(given, threads=1)
    return answers_of(table, cues)


def open_and_recall(laps: Laps, path: Path, cues: Sheet) -> Answers:
    def first_answer(cue: str) -> Any:
        table: Any
        with lm.open(path) as table:
            return table.recall(cue)

    return indices(laps.time(lambda: [first_answer(cue) for cue in cues.as_given]))


def match(laps: Laps, rows: Sheet, queries: Sheet) -> Answers:
    found = laps.time(lambda: table_of(rows).match(queries.as_given, threshold=0, threads=1))
    return answers.from_lists([] if each["index"] is None else [each["index"]] for each in found)


def group(laps: Laps, rows: Sheet) -> Answers:
    return answers.from_lists([each["group"]] for each in laps.time(lambda: table_of(rows).groups(threads=1)))


def memory_of(units: int, questions: Array, wanted: Array | None) -> Any:
    memory = Memory(units)
    memory.learn(questions, wanted, threads=1)
    return memory


def learn_patterns(laps: Laps, units: int, questions: Array, wanted: Array, cues: Array) -> Answers:
    found = laps.time(lambda: memory_of(units, questions, wanted)).recall_many(cues, threads=1)
    return answers.from_rows(found)


def recall_patterns(
    laps: Laps, units: int, questions: Array, wanted: Array | None, cues: Array, rule: str, options: Any
) -> Answers:
    memory = memory_of(units, questions, wanted)
    memory.recall(cues[0], rule, **options)  # builds the transpose, if the rule needs it
    found = laps.time(lambda: memory.recall_many(cues, rule, threads=1, **options))
    return answers.from_rows(found)


def recall_patterns_singly(laps: Laps, units: int, questions: Array, wanted: Array, cues: Array) -> Answers:
    memory, each = memory_of(units, questions, wanted), list(cues)
    laps.time(lambda: call_each(memory.recall, each))
    return answers.from_lists(map(memory.recall, each[:MARKED]))


def learn_links(laps: Laps, links: Columns, queries: Columns) -> Answers:
    memory = laps.time(lambda: CueMemory(links, threads=1))
    return answers.from_padded(memory.recall_many(list(rows_in(queries)), RESULTS, threads=1)[0])


def recall_links(laps: Laps, path: Path, queries: list[list[str]], method: str) -> Answers:
    memory: Any = lm.open(path)

    def batch() -> Any:
        return memory.recall_many(queries, RESULTS, method=method, threads=1)

    batch()  # brings the file into memory, where the peers' links are
    return answers.from_padded(laps.time(batch)[0])


def learn_masks(laps: Laps, images: Array, side: int, cells: int) -> Answers:
    masks = laps.time(lambda: Masks(images, side, cells, threads=1))
    return answers.from_lists(masks.pictures.reshape(masks.cells, -1))


def encode_masks(laps: Laps, images: Array, cells: Array) -> Answers:
    masks = Masks.from_pictures(cells, *images.shape[1:])
    return answers.from_padded(laps.time(lambda: masks.encode(images, threads=1)))


def rank_features(laps: Laps, categories: list[list[str]], objects: list[list[str]]) -> Answers:
    features = Features({str(number): names for number, names in enumerate(categories)})
    laps.time(lambda: call_each(features.rank, objects))
    return indices([features.rank(names) for names in objects[:MARKED]])


def encode_scenes(laps: Laps, scenes: list[Any], kinds: int, side: int) -> Answers:
    code = Scenes(len(scenes[0]), kinds, side, side)
    return answers.from_padded(np.array(laps.time(lambda: [code.encode(scene) for scene in scenes])))


def solve(laps: Laps, problems: list[tuple[Path, Path]], seconds: float) -> Answers:
    solver = lm.solve
    plans = laps.time(lambda: [solver(*paths, time_limit=seconds) for paths in problems])
    return answers.from_lists([int(plan.cost)] if plan.solved else [] for plan in plans)

"""Each recall rule of the pattern memory, on random pairs that set a quarter of the weights."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import lernmatrix as lm
import numpy as np

from bench import answers, package
from bench.answers import MARKED, Answers, Array
from bench.contest import Commands, Contest, InC, InPython
from bench.features.recall import ONE_THREAD
from bench.peers import numba_willshaw
from bench.setting import Setting

SIZES = ((3000, 10), (21_000, 14))  # units, and ones
LOAD = 0.25
CUES, PEER_CUES = 40_000, 10_000
MOVED = 2


@dataclass(frozen=True)
class Pairs:
    units: int
    questions: Array
    answers: Array

    @property
    def name(self) -> str:
        return f"{self.units:,} units"

    @property
    def ones(self) -> int:
        return int(self.questions.shape[1])

    def whole_cues(self, count: int) -> Array:
        return np.resize(self.questions, (count, self.ones))

    def half_cues(self, count: int) -> Array:
        return self.whole_cues(count)[:, : self.ones // 2].copy()

    def moved_cues(self, count: int) -> Array:
        """A cue that would then repeat a position is left whole."""
        whole = self.whole_cues(count)
        moved = np.hstack([whole[:, MOVED:], lm.random_patterns(count, self.units, MOVED, seed=3)])
        return np.where(np.diff(np.sort(moved)).all(axis=1, keepdims=True), moved, whole).astype(whole.dtype)

    def as_text(self, setting: Setting) -> Path:
        path, side = setting.new_path(".txt"), " ".join(["%d"] * self.ones)
        np.savetxt(
            path, np.hstack([self.questions, self.answers]), f"{side} -> {side}", header=f"units {self.units}"
        )
        return path


def random_pairs(setting: Setting, units: int, ones: int, count: int | None = None) -> Pairs:
    units = setting.size(units, least=100 * ones)
    count = count or round(math.log1p(-LOAD) / math.log1p(-((ones / units) ** 2)))
    return Pairs(units, *(lm.random_patterns(count, units, ones, seed=seed << 40) for seed in (1, 2)))


def as_text(setting: Setting, cues: Array) -> Path:
    np.savetxt(path := setting.new_path(".txt"), cues, "%d")
    return path


def positions_found(outputs: list[Path]) -> Answers:
    return answers.from_csv(outputs[0], int)


def in_c(setting: Setting, pairs: Pairs, cues: Array, rule: str, batch: int, **options: int) -> InC:
    wanted = "-" if pairs.answers is pairs.questions else setting.array(pairs.answers)
    settings = (rule, options.get("threshold", 0), options.get("cells", 0), batch)
    return InC(
        "recall-patterns", pairs.units, setting.array(pairs.questions), wanted, setting.array(cues), *settings
    )


def contest(
    setting: Setting, pairs: Pairs, cues: Array, rule: str, remark: str = "", **options: int
) -> Contest:
    wanted, learnt = None if pairs.answers is pairs.questions else pairs.answers, setting.new_path(".lern")
    package.memory_of(pairs.units, pairs.questions, wanted).save(learnt)
    flags = [f"--{name}={value}" for name, value in options.items()]
    command = (setting.lern, "recall", learnt, "--each", as_text(setting, cues), "--method", rule, *flags)
    sample, number = cues[:PEER_CUES], next(iter(options.values()), pairs.ones)
    peer = InPython(numba_willshaw.recall, pairs.units, pairs.questions, pairs.answers, sample, rule, number)
    mark = answers.noise(np.resize(pairs.answers, (min(MARKED, len(cues)), pairs.ones)))
    return Contest(
        *(f"Patterns: `{rule}`{remark}", pairs.name, "query", len(cues), mark),
        c=in_c(setting, pairs, cues, rule, len(cues), **options),
        command=Commands([(*command, *ONE_THREAD)], positions_found),
        python=InPython(package.recall_patterns, pairs.units, pairs.questions, wanted, cues, rule, options),
        peers=[peer.named(numba_willshaw.NAME, len(sample))],
    )


def contests(setting: Setting, pairs: Pairs, large: bool) -> Iterator[Contest]:
    count, cells = setting.size(CUES), pairs.units // pairs.ones
    half = pairs.half_cues(count)
    by_max = contest(setting, pairs, half, "max")
    reading = InPython(numba_willshaw.only_read, pairs.units, half).named("reading the rows alone")
    yield replace(by_max, floor=reading if large else None)
    given = (pairs.units, pairs.questions, pairs.answers, half)
    yield Contest(
        *("Patterns: `max`, a call for each", pairs.name, "query", count, by_max.mark),
        c=in_c(setting, pairs, half, "max", batch=1),
        python=InPython(package.recall_patterns_singly, *given),
        peers=[InPython(numba_willshaw.recall_singly, *given).named(numba_willshaw.NAME)],
    )
    moved = pairs.moved_cues(count)
    yield contest(setting, pairs, moved, "max", ", two ones moved")
    yield contest(setting, pairs, moved, "threshold", ", two ones moved", threshold=pairs.ones - MOVED)
    yield contest(setting, pairs, half, "top")
    yield contest(setting, replace(pairs, answers=pairs.questions), half, "iterative")
    yield contest(setting, pairs, half, "bidirectional")
    one_in_each = (pairs.answers % cells + cells * np.arange(pairs.ones)).astype(pairs.answers.dtype)
    yield contest(setting, replace(pairs, answers=one_in_each), half, "winners", cells=cells)


def run(setting: Setting) -> Iterator[Contest]:
    for size in SIZES:
        yield from contests(setting, random_pairs(setting, *size), large=size == SIZES[-1])

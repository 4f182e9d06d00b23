"""The pattern memory against numba, with 29% of the weights set; and the paper's million units."""

import math
import multiprocessing
import resource
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from bench.pattern_memory import Array, Library, Memory, noise
from bench.peers import numba_willshaw
from bench.report import Line, figure
from bench.setting import Setting
from bench.timing import medians, sweep_caches

SIZES = ((4096, 10, 7), (16384, 12, 10), (65536, 14, 10))  # units, ones, and the ratio wanted of recall
LOAD = 0.29
CUES = 20_000
LEARNING_RATIO = 2
MOST_OVER_READING = 1.3
MILLION, MILLION_ONES, MILLION_BYTES = 1_000_000, 18, 2e9

Recalled = tuple[Array, Array]


@dataclass(frozen=True)
class Timing:
    seconds: float


def timed(work: Callable[[], object]) -> Timing:
    """In CPU time, as everything here runs on one thread. The result is freed after the clock stops."""
    sweep_caches()
    start = time.process_time()
    result = work()
    timing = Timing(time.process_time() - start)
    del result
    return timing


def microseconds(rounds: int, count: int, *works: Callable[[], object]) -> list[float]:
    return [run.seconds * 1e6 / count for run in medians(rounds, *(partial(timed, work) for work in works))]


def against(work: str, ours: float, peer_name: str, peer: float) -> Line:
    return Line(work, f"{figure(ours)} µs", f"{peer_name}: {figure(peer)} µs", peer / ours)


def max_rule_line(
    work: str, rounds: int, ours: Memory, peer: numba_willshaw.Memory, cues: Array, answers: Array
) -> Line:
    recalled = ours.recall(cues)
    if not all(map(np.array_equal, recalled, peer.recall(cues))):
        raise RuntimeError(f"{work}: the two memories' answers differ")
    work += f" (noise {noise(recalled, answers):.1%} for both)"
    our_time, peer_time = microseconds(rounds, CUES, partial(ours.recall, cues), partial(peer.recall, cues))
    return against(work, our_time, "numba", peer_time)


def rule_line(work: str, rounds: int, recall: Callable[[], Recalled], answers: Array) -> Line:
    work += f" (noise {noise(recall(), answers):.1%})"
    return Line(work, f"{figure(microseconds(rounds, CUES, recall)[0])} µs")


def reading_line(work: str, rounds: int, ours: Memory, cues: Array, units: int) -> Line:
    assert cues.shape[1] == 7
    words = np.ones(units * units // 64 + 8, np.uint64)
    first = -words.ctypes.data % 64 // 8  # so that rows start on cache lines, as ours do
    bits = words[first : first + units * units // 64].reshape(units, -1)
    numba_willshaw.read_seven_rows(bits, cues[:1])
    our_time, reading = microseconds(
        rounds, CUES, partial(ours.recall, cues), partial(numba_willshaw.read_seven_rows, bits, cues)
    )
    return against(work, our_time, "only reading the rows", reading)


def size_lines(setting: Setting, library: Library, units: int, ones: int, ratio: int) -> Iterator[Line]:
    name, rounds, largest = f"{units:,} units", setting.rounds, units == SIZES[-1][0]
    count = round(math.log1p(-LOAD) / math.log1p(-((ones / units) ** 2)))
    questions, answers = (library.random(count, units, ones, seed << 40) for seed in (1, 2))
    learn_ours = partial(Memory, library, units, questions, answers)
    learn_peer = partial(numba_willshaw.Memory, units, questions, answers)
    numba_willshaw.Memory(units, questions[:1], answers[:1])  # compiles it
    our_time, peer_time = microseconds(1 if largest else rounds, count, learn_ours, learn_peer)
    yield against(f"{name}: learning a pair", our_time, "numba", peer_time).at_least(LEARNING_RATIO)

    ours, peer = learn_ours(), learn_peer()
    cues = questions[:CUES, : ones // 2].copy()
    yield max_rule_line(f"{name}: half a cue", rounds, ours, peer, cues, answers).at_least(ratio)
    noisy = np.hstack([questions[:CUES, : ones - 2], library.random(CUES, units, 2, 3 << 40)])
    noisy = np.array(
        [cue if len(set(cue)) == ones else whole for cue, whole in zip(noisy, questions, strict=False)]
    )
    yield max_rule_line(f"{name}: a whole cue with two ones moved", rounds, ours, peer, noisy, answers)
    del peer
    if largest:
        line = reading_line(f"{name}: half a cue", rounds, ours, cues, units)
        yield line.judged(f"within {MOST_OVER_READING}x", (line.ratio or 0) * MOST_OVER_READING >= 1)
    yield rule_line(
        f"{name}: threshold, all but one",
        rounds,
        partial(ours.recall, cues, "threshold", ones // 2 - 1),
        answers,
    )
    for rule in ("top", "bidirectional"):
        yield rule_line(f"{name}: {rule}", rounds, partial(ours.recall, cues, rule), answers)
    ours = Memory(library, units, questions, questions)
    yield rule_line(f"{name}: iterative", rounds, partial(ours.recall, cues, "iterative"), questions)


def run(setting: Setting) -> Iterator[Line]:
    library = Library(setting.build)
    for units, ones, ratio in SIZES:
        yield from size_lines(setting, library, units, ones, ratio)


def million_lines(build: Path) -> list[Line]:
    library = Library(build)
    questions, answers = (library.random(MILLION, MILLION, MILLION_ONES, seed << 40) for seed in (1, 2))
    start = time.process_time()
    memory = Memory(library, MILLION, questions, answers)
    learning, recalling, wrong = time.process_time() - start, 0.0, 0.0
    for first in range(0, MILLION, CUES):
        cues = questions[first : first + CUES, : MILLION_ONES // 2].copy()
        start = time.process_time()
        recalled = memory.recall(cues)
        recalling += time.process_time() - start
        wrong += noise(recalled, answers[first:]) * CUES / MILLION
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024
    name = "A million pairs in a million units"
    return [
        Line(f"{name}: learning a pair", f"{figure(learning * 1e6 / MILLION)} µs"),
        Line(f"{name}: half a cue (noise {wrong:.1%})", f"{figure(recalling * 1e6 / MILLION)} µs"),
        Line(f"{name}: the whole process", f"{peak / 1e9:.2f} GB").judged("2 GB", peak <= MILLION_BYTES),
    ]


def run_million(setting: Setting) -> Iterator[Line]:
    # A child of the fork server inherits no peak of memory from earlier jobs.
    with ProcessPoolExecutor(1, multiprocessing.get_context("forkserver")) as fresh:
        yield from fresh.submit(million_lines, setting.build).result()

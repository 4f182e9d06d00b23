"""Two threads against one, by the clock on the wall."""

from collections.abc import Iterator

import numpy as np

from bench import driver, workloads
from bench.contest import InC
from bench.features.recall import Recall
from bench.report import Line, duration
from bench.setting import Setting, UnmeasurableError

TARGET = 1.7


def compare(words: Recall, work: str, one: InC, other: InC, target: float) -> Line:
    first, second = driver.measure(words.setting, [one, other])
    ours, peer = (duration(each.wall_seconds / len(words.cues)) for each in (first, second))
    line = Line(
        f"{words.name}, {work}", ours, f"{other.name}: {peer}", second.wall_seconds / first.wall_seconds
    )
    same = np.array_equal(first.answers, second.answers)
    return line.at_least(target) if same else line.judged("the same answers", met=False)


def run(setting: Setting) -> Iterator[Line]:
    if setting.cpus < 2:
        raise UnmeasurableError("needs two CPUs")
    words = Recall.of(setting, workloads.words(setting))
    yield compare(words, "two threads", words.in_c(threads=2), words.in_c().named("one thread"), TARGET)

"""A whole `lern recall` process for one cue, against one that only prints its help."""

from collections.abc import Iterator
from itertools import cycle

from bench import workloads
from bench.ours import time_process
from bench.report import Line, figure
from bench.setting import Setting
from bench.timing import medians

PROCESSES_A_ROUND = 40
MOST_TIMES_SLOWER = 5


def run(setting: Setting) -> Iterator[Line]:
    words = workloads.words(setting.sample)
    ours = setting.ours(words)
    learnt_file, cues = ours.learnt_file, cycle(words.cues)
    recall, usage = medians(
        setting.rounds * PROCESSES_A_ROUND,
        lambda: time_process(ours.command, "recall", learnt_file, next(cues)),
        lambda: time_process(ours.command, "--help"),
    )
    yield Line(
        "A whole `lern recall` process, one cue",
        f"{figure(recall.seconds * 1e3)} ms",
        f"`lern --help`: {figure(usage.seconds * 1e3)} ms",
        usage.seconds / recall.seconds,
    ).at_least(1 / MOST_TIMES_SLOWER, f" (within {MOST_TIMES_SLOWER}x)")

"""Two threads against one, on every misspelling in the sample."""

from collections.abc import Iterator

from bench import workloads
from bench.report import Line, recall_line
from bench.setting import Setting
from bench.timing import medians

TARGET = 1.7


def run(setting: Setting) -> Iterator[Line]:
    if setting.cpus < 2:
        yield Line("Two threads", target=f"{TARGET}x", result="not measurable: one CPU")
        return
    words = workloads.words(setting.sample, cues=None)
    ours = setting.ours(words)
    two, one = medians(setting.rounds, lambda: ours.recall(threads=2), ours.recall)
    line = recall_line(f"Two threads, {len(words.cues):,} cues", words, two, "one thread", one)
    yield (
        line.at_least(TARGET) if two.rankings == one.rankings else line.judged("the same answers", met=False)
    )

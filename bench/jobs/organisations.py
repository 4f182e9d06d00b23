"""A few shuffled, mistyped words against long names with addresses."""

from collections.abc import Iterator

from bench import workloads
from bench.measures import Quality
from bench.peers.sparse_dot import SparseDot
from bench.report import Line, quality_line, recall_line
from bench.setting import Setting
from bench.timing import medians

QUALITY_TARGET = Quality(90, 96.5)
PEER = "sparse_dot_topn"


def run(setting: Setting) -> Iterator[Line]:
    names = workloads.organisations(setting.sample)
    ours = setting.ours(names)
    batch, peer, by_command = medians(
        setting.rounds, ours.recall, SparseDot(names).recall, ours.recall_by_command
    )
    line = quality_line("Organisations, quality", names, batch, PEER, peer)
    yield line.judged(str(QUALITY_TARGET), batch.quality(names.answers).reaches(QUALITY_TARGET))
    yield recall_line("Organisations, in a batch", names, batch, PEER, peer).at_least(5)
    yield recall_line("Organisations, `lern recall --each`", names, by_command, PEER, peer)

"""What every job is given."""

import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from bench.ours import Ours
from bench.report import Line
from bench.workloads import Workload


@dataclass(frozen=True)
class Setting:
    build: Path
    scratch: Path  # removed after the run
    data: Path | None  # data sets that Debian does not package
    sample: str
    rounds: int

    @property
    def cpus(self) -> int:
        return len(os.sched_getaffinity(0))

    def ours(self, workload: Workload) -> Ours:
        return Ours(self.build, self.scratch, workload)


Job = Callable[[Setting], Iterator[Line]]


def needs_data(work: str) -> Callable[[Job], Job]:
    """Without `--data`, the job gives one line that says so."""
    skipped = [Line(work, result="skipped: needs `--data`")]
    return lambda job: lambda setting: job(setting) if setting.data else iter(skipped)

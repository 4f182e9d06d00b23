"""What every job is given."""

import os
from dataclasses import dataclass
from pathlib import Path

from bench.ours import Ours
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

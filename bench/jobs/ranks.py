"""`lern-mpi match` on a million people, beside one `lern` process."""

import filecmp
import os
import subprocess
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from bench import tables
from bench.report import Line, figure
from bench.setting import Setting

GNU_TIME = "/usr/bin/time"
QUERIES = 300_000  # Fewer than all make learning, which each rank repeats, weigh more.
LEAST_SPEEDUP = 1.7
MOST_MEMORY_PERCENT = 35


@dataclass(frozen=True)
class Job:
    seconds: float
    peak_bytes: int  # of the largest process
    output: Path


def match(setting: Setting, people: tables.Tables, ranks: int = 0, division: str = "") -> Job:
    output, peaks = (setting.scratch / f"{name}-{ranks}{division}" for name in ("matches", "peaks"))
    as_root = ("--allow-run-as-root",) if os.geteuid() == 0 else ()
    launcher = ("mpirun", *as_root, "--oversubscribe", "--bind-to", "none", "-n", str(ranks)) if ranks else ()
    measured = (GNU_TIME, "--quiet", "--format", "%M", "--append", "--output", peaks)
    together = (setting.build / "lern-mpi", "--divide", division, "--scratch", setting.scratch)
    program = together if ranks else (setting.lern,)
    arguments = ("match", people.left, people.right, "--id", "id", "--threads", "1")
    start = time.perf_counter()
    with output.open("wb") as file:
        subprocess.run([*map(str, (*launcher, *measured, *program, *arguments))], stdout=file, check=True)
    seconds = time.perf_counter() - start
    return Job(seconds, max(map(int, peaks.read_text().split())) * 1024, output)


def checked(line: Line, job: Job, alone: Job) -> Line:
    return (
        line if filecmp.cmp(job.output, alone.output, shallow=False) else line.judged("the same bytes", False)
    )


def run(setting: Setting) -> Iterator[Line]:
    people = tables.first_queries(setting, tables.people(setting, tables.MILLION), QUERIES)
    alone = match(setting, people)
    pair = match(setting, people, 2, "queries")
    peer = f"one process: {figure(alone.seconds)} s"
    speed = Line(
        "Two ranks, sharing the queries", f"{figure(pair.seconds)} s", peer, alone.seconds / pair.seconds
    )
    yield checked(speed.at_least(LEAST_SPEEDUP), pair, alone)

    four = match(setting, people, 4, "matrix")
    work = f"Four ranks on {setting.cpus} CPUs, dividing the matrix"
    yield checked(Line(work, f"{figure(four.seconds)} s", peer, alone.seconds / four.seconds), four, alone)
    percent = 100 * four.peak_bytes / alone.peak_bytes
    memory = Line(
        "The same, the largest rank's peak memory",
        f"{figure(four.peak_bytes / 1e6)} MB ({percent:.0f}%)",
        f"one process: {figure(alone.peak_bytes / 1e6)} MB",
    )
    yield memory.judged(f"at most {MOST_MEMORY_PERCENT}%", percent <= MOST_MEMORY_PERCENT)

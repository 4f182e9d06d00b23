"""Lernmatrix as a contender: through the C API (time_table.c), and through the `lern` command."""

import csv
import os
import subprocess
import tempfile
import time
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from bench.measures import RESULTS, Learning, Recall
from bench.timing import sweep_caches
from bench.workloads import Workload

COMMAND = "lern"
API_TIMER = "lern-bench-table"
NOTHING_FOUND = 1  # the command's exit status for an empty answer


@dataclass(frozen=True)
class Process:
    seconds: float


def write_lines(path: Path, lines: Iterable[str]) -> Path:
    path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
    return path


def output_of(*command: str | Path | int, kernel: str | None = None) -> str:
    environment = os.environ | ({"LERN_KERNEL": kernel} if kernel else {})
    arguments = [str(argument) for argument in command]
    return subprocess.run(
        arguments, env=environment, stdout=subprocess.PIPE, encoding="utf-8", check=True
    ).stdout


def kernel_in_use(build: Path, wanted: str | None = None) -> str:
    return output_of(build / API_TIMER, "kernel", kernel=wanted).strip()


def time_process(*command: str | Path, output: Path = Path(os.devnull)) -> Process:
    """From spawn to exit. The subprocess module's own overhead would pull short times together."""
    arguments = [str(argument) for argument in command]
    environment = dict(os.environb)
    with output.open("wb") as file:
        redirect = [(os.POSIX_SPAWN_DUP2, file.fileno(), 1)]
        start = time.perf_counter()
        _, wait_status = os.waitpid(
            os.posix_spawn(arguments[0], arguments, environment, file_actions=redirect), 0
        )
        seconds = time.perf_counter() - start
    status = os.waitstatus_to_exitcode(wait_status)
    if status not in (0, NOTHING_FOUND):
        raise subprocess.CalledProcessError(status, arguments)
    return Process(seconds)


class Ours:
    """Every measurement is a fresh process, with default settings."""

    def __init__(self, build: Path, scratch: Path, workload: Workload) -> None:
        self.command = build / COMMAND
        self._timer = build / API_TIMER
        self._cue_count = len(workload.cues)
        self._folder = Path(tempfile.mkdtemp(dir=scratch))
        self._rows = write_lines(self._folder / "rows.txt", workload.rows)
        self._cues = write_lines(self._folder / "cues.txt", workload.cues)

    @cached_property
    def learnt_file(self) -> Path:
        path = self._folder / "rows.lern"
        output_of(self.command, "learn", self._rows, "-o", path)
        return path

    def learn(self) -> Learning:
        return Learning.parse(output_of(self._timer, "learn", self._rows))

    def recall(
        self, results: int = RESULTS, *, threads: int = 1, batch: int | None = None, kernel: str | None = None
    ) -> Recall:
        """Through the C API, all cues in one call unless `batch` says fewer."""
        settings = (results, threads, batch or self._cue_count)
        output = output_of(self._timer, "recall", self._rows, self._cues, *settings, kernel=kernel)
        seconds, *lines = output.splitlines()
        return Recall(float(seconds), [[int(row) for row in line.split()] for line in lines], results)

    def recall_by_command(self) -> Recall:
        """A whole `lern recall --each` process: opening the learnt file, recalling, and writing CSV."""
        options = ("-k", str(RESULTS), "--threads", "1", "--format", "csv")
        command = (self.command, "recall", self.learnt_file, "--each", self._cues, *options)
        output = self._folder / "hits.csv"
        sweep_caches()
        process = time_process(*command, output=output)
        rankings: list[list[int]] = [[] for _ in range(self._cue_count)]
        with output.open(encoding="utf-8", newline="") as file:
            for hit in csv.DictReader(file):
                if hit["id"]:
                    rankings[int(hit["query"]) - 1].append(int(hit["id"]) - 1)
        return Recall(process.seconds, rankings)

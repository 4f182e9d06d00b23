"""`lern match` as a contender: whole processes, from text files to CSV, with default settings."""

import csv
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import permutations
from pathlib import Path

from bench.marking import Link
from bench.measures import RESULTS
from bench.ours import COMMAND, time_process
from bench.setting import Setting
from bench.tables import Pair, Tables
from bench.timing import sweep_caches

GNU_TIME = "/usr/bin/time"  # A child of our own would start with this process's peak memory as its own.


@dataclass(frozen=True)
class Matching:
    seconds: float
    peak_bytes: int
    output: Path  # until the next run

    def records(self) -> Iterator[dict[str, str]]:
        with self.output.open(encoding="utf-8", newline="") as file:
            yield from csv.DictReader(file)

    def links(self) -> list[Link]:
        found = (record for record in self.records() if record["id"])
        return [Link((each["query"], each["id"]), int(each["rank"]), float(each["score"])) for each in found]


def match(setting: Setting, *arguments: str | Path) -> Matching:
    output, peak = setting.scratch / "matches.csv", setting.scratch / "peak"
    measured = (GNU_TIME, "--quiet", "--format", "%M", "--output", peak)
    command = (setting.build / COMMAND, "match", *arguments, "--id", "id", "--threads", "1")
    seconds = time_process(*measured, *command, output=output).seconds
    return Matching(seconds, int(peak.read_text()) * 1024, output)


def best_rows(setting: Setting, tables: Tables) -> Matching:
    """The work of a plain `lern match`, but with every query's best row written, to be marked."""
    sweep_caches()
    return match(setting, tables.left, tables.right, "--min-score", "0")


def candidates(setting: Setting, tables: Tables) -> list[Link]:
    return match(setting, tables.left, tables.right, "-k", str(RESULTS)).links()


def partners(setting: Setting, tables: Tables) -> list[Pair]:
    return [link.pair for link in match(setting, tables.left, tables.right, "--one-to-one").links()]


def duplicate_pairs(setting: Setting, table: Path) -> list[Pair]:
    """Both ways round, as are those of the next."""
    return [pair for link in match(setting, table).links() for pair in (link.pair, link.pair[::-1])]


def grouped_pairs(setting: Setting, table: Path) -> list[Pair]:
    groups = defaultdict(list)
    for record in match(setting, table, "--groups").records():
        groups[record["group"]].append(record["id"])
    return [pair for members in groups.values() for pair in permutations(members, 2)]

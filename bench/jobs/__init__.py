"""The benchmark's jobs. Each is a module whose `run` yields lines of the table; list a new one here."""

from collections.abc import Callable, Iterator

from bench.jobs import (
    appending,
    cues,
    kernels,
    learning,
    matching,
    matching_speed,
    organisations,
    patterns,
    pictures,
    planning,
    python,
    ranks,
    small_lists,
    spelling,
    start,
    threads,
    words,
)
from bench.report import Line
from bench.setting import Setting

JOBS: dict[str, Callable[[Setting], Iterator[Line]]] = {
    "words": words.run,
    "spelling": spelling.run,
    "learning": learning.run,
    "organisations": organisations.run,
    "threads": threads.run,
    "start": start.run,
    "kernels": kernels.run,
    "small-lists": small_lists.run,
    "cues": cues.run,
    "matching": matching.run,
    "few-partners": matching.run_few_partners,
    "duplicates": matching.run_duplicates,
    "matching-speed": matching_speed.run,
    "matching-million": matching_speed.run_million,
    "appending": appending.run,
    "ranks": ranks.run,
    "patterns": patterns.run,
    "million-pairs": patterns.run_million,
    "planning": planning.run,
    "pictures": pictures.run,
    "python": python.run,
}

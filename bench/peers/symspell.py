"""SymSpell in C++, at distance 2. Run as a module, it measures learning in a process of its own."""

import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import SymSpellCppPy

from bench.measures import RESULTS, Learning, Recall
from bench.ours import output_of, write_lines
from bench.timing import sweep_caches
from bench.workloads import Workload

MAX_DISTANCE = 2


def write_dictionary(scratch: Path, workload: Workload) -> Path:
    """SymSpell wants a count beside each word. The workloads have none, so all are equal."""
    folder = Path(tempfile.mkdtemp(dir=scratch))
    return write_lines(folder / "dictionary.txt", (f"{word} 1" for word in workload.rows))


def load(dictionary: Path, words: int) -> Any:
    """The bulk loader, which is faster than adding words one by one."""
    index = SymSpellCppPy.SymSpell(max_dictionary_edit_distance=MAX_DISTANCE, initial_capacity=words)
    index.load_dictionary(str(dictionary), term_index=0, count_index=1)
    if index.word_count() != words:
        raise RuntimeError(f"SymSpell loaded {index.word_count()} of the {words} words in {dictionary}")
    return index


def learn(dictionary: Path, words: int) -> Learning:
    return Learning.parse(output_of(sys.executable, "-m", __name__, dictionary, words))


class SymSpell:
    def __init__(self, scratch: Path, workload: Workload) -> None:
        self._index = load(write_dictionary(scratch, workload), len(workload.rows))
        self._cues = workload.cues
        self._row_of = {word: row for row, word in enumerate(workload.rows)}

    def recall_all(self, clock: Callable[[], float] = time.perf_counter) -> Recall:
        return self._recall(SymSpellCppPy.Verbosity.ALL, RESULTS, clock)

    def recall_top(self) -> Recall:
        return self._recall(SymSpellCppPy.Verbosity.TOP, 1, time.perf_counter)

    def _recall(self, verbosity: object, results: int, clock: Callable[[], float]) -> Recall:
        lookup = self._index.lookup
        sweep_caches()
        start = clock()
        for cue in self._cues:
            lookup(cue, verbosity)  # Keeping the suggestions would charge SymSpell for Python's heap.
        seconds = clock() - start
        rankings = [
            [self._row_of[hit.term] for hit in lookup(cue, verbosity)[:results]] for cue in self._cues
        ]
        return Recall(seconds, rankings, results)


def peak_resident_bytes() -> int:
    """Not getrusage, whose peak starts at the parent process's."""
    _, _, after_label = Path("/proc/self/status").read_text().partition("VmHWM:")
    return int(after_label.split()[0]) * 1024


def print_learning(dictionary: Path, words: int) -> None:
    bytes_before = peak_resident_bytes()
    start = time.perf_counter()
    index = load(dictionary, words)
    print(time.perf_counter() - start, peak_resident_bytes() - bytes_before)
    del index  # only now, so that freeing it is not timed


if __name__ == "__main__":
    print_learning(Path(sys.argv[1]), int(sys.argv[2]))

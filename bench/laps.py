"""A contender written in Python, in a process of its own. Usage: python -m bench.laps CALL.pickle

The call is a function and its arguments. The function takes `Laps` first, prepares, runs a lap whenever the
driver sends a byte, and returns its answers once the driver's input ends. timer/laps.c speaks the same way.
"""

import gc
import pickle
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

Result = TypeVar("Result")


def peak_resident_bytes() -> int:
    """Not getrusage, whose peak starts at the parent process's."""
    _, _, after_label = Path("/proc/self/status").read_text().partition("VmHWM:")
    return int(after_label.split()[0]) * 1024


class Laps:
    def __init__(self) -> None:
        self._cpu = self._wall = 0.0
        self.excuse_memory()

    def excuse_memory(self) -> None:
        """What is resident now, such as the imports and the inputs, is left out of the peak."""
        Path("/proc/self/clear_refs").write_text("5")
        self._bytes_before = peak_resident_bytes()

    def __iter__(self) -> Iterator[None]:
        gc.freeze()  # Nobody is charged for sweeping the inputs.
        while sys.stdin.buffer.read(1):
            self._cpu = self._wall = 0.0
            yield
            print(self._cpu, self._wall, peak_resident_bytes() - self._bytes_before, flush=True)

    @contextmanager
    def clock(self, scale: float = 1) -> Iterator[None]:
        """Adds to the lap. `scale` is how many times larger the whole work is than the sample inside."""
        wall, cpu = time.perf_counter(), time.process_time()
        yield
        self._cpu += (time.process_time() - cpu) * scale
        self._wall += (time.perf_counter() - wall) * scale

    def time(self, work: Callable[[], Result]) -> Result:
        """Gives the last lap's result. The others are freed off the clock."""
        results: list[Result] = []
        for _ in self:
            results.clear()
            with self.clock():
                results.append(work())
        return results[0]


def call_each(function: Callable[[Any], object], inputs: Iterable[object]) -> None:
    """Keeping the results would charge the contender for Python's heap."""
    for each in inputs:
        function(each)


if __name__ == "__main__":
    function, arguments = pickle.loads(Path(sys.argv[1]).read_bytes())
    sys.stdout.buffer.write(np.asarray(function(Laps(), *arguments), np.int64).tobytes())

"""How a long call runs: its threads, and its reports of progress."""

import operator
import sys
from collections.abc import Callable

Report = Callable[[int, int], object]
Progress = bool | Report | None
Run = tuple[int, Report | None]

QUIETLY: Run = (0, None)
MOST_THREADS = 1 << 16


class Running:
    """Gives the extension module's `run`, and ends the line that `progress=True` draws."""

    def __init__(self, doing: str, threads: int | None, progress: Progress) -> None:
        count = 0 if threads is None or threads == -1 else operator.index(threads)
        if count < 0:
            raise ValueError(f"threads must be 1 or more, or None for every core, not {threads}")
        if not (progress is None or isinstance(progress, bool) or callable(progress)):
            raise TypeError("progress must be True, or a function of (done, total)")
        self._doing, self._line = doing, ""
        self._run = (min(count, MOST_THREADS), self._draw if progress is True else progress or None)

    def _draw(self, done: int, total: int) -> None:
        line = f"{self._doing}: {100 * done // total}%" if total else f"{self._doing}: {done:,}"
        if line != self._line:
            print(f"\r{line:{len(self._line)}}", end="", file=sys.stderr, flush=True)
            self._line = line

    def __enter__(self) -> Run:
        return self._run

    def __exit__(self, *_: object) -> None:
        if self._line:
            print(file=sys.stderr)

"""RapidFuzz's `cdist` with `ratio`: every cue against every row. Only the `cdist` calls are timed."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import fuzz, process

from bench import answers
from bench.answers import RESULTS, Answers
from bench.laps import Laps

NAME = "RapidFuzz"

# The whole matrix of scores would take gigabytes. Blocks of rows as the first argument, scored as floats into
# one reused buffer, are also the fastest way found: about twice the speed of a plain cdist(cues, rows).
ROWS_IN_A_BLOCK = 1024


class Leaders:
    """The best rows so far for each cue. Ties go to the earlier row."""

    def __init__(self, cues: int) -> None:
        self.rows = np.full((RESULTS, cues), -1, dtype=np.int64)
        self._scores = np.full((RESULTS, cues), -1, dtype=np.float32)

    def consider(self, first_row: int, scores: NDArray[np.float32]) -> None:
        """`scores` has a line for each row from `first_row` on, and a column for each cue."""
        for cue in np.flatnonzero(scores.max(axis=0) > self._scores[-1]):
            better = np.flatnonzero(scores[:, cue] > self._scores[-1, cue])
            merged_rows = np.concatenate([self.rows[:, cue], first_row + better])
            merged_scores = np.concatenate([self._scores[:, cue], scores[better, cue]])
            best = np.argsort(-merged_scores, kind="stable")[:RESULTS]
            self.rows[:, cue], self._scores[:, cue] = merged_rows[best], merged_scores[best]


def recall(laps: Laps, rows: Sequence[str], cues: Sequence[str]) -> Answers:
    buffer = np.ones((ROWS_IN_A_BLOCK, len(cues)), dtype=np.float32)
    for _ in laps:
        leaders = Leaders(len(cues))
        for first_row in range(0, len(rows), ROWS_IN_A_BLOCK):
            block = rows[first_row : first_row + ROWS_IN_A_BLOCK]
            scores = buffer[: len(block)]
            with laps.clock():
                process.cdist(block, cues, scorer=fuzz.ratio, workers=1, out=scores)
            leaders.consider(first_row, scores)
    return answers.from_padded(leaders.rows.T)

"""What is measured of an engine, whether ours or a peer."""

from collections.abc import Sequence
from dataclasses import dataclass

RESULTS = 10  # asked for each cue, unless a job says otherwise

Rankings = Sequence[Sequence[int]]  # for each cue, its rows, best first


@dataclass(frozen=True)
class Quality:
    """Percent of cues whose right row comes first, and within the first ten."""

    first: float
    first_ten: float | None  # None when one result was asked for

    def reaches(self, floor: "Quality") -> bool:
        return self.first >= floor.first and (self.first_ten or 0) >= (floor.first_ten or 0)

    def beats(self, other: "Quality") -> bool:
        return self.first > other.first and (self.first_ten or 0) > (other.first_ten or 0)

    def __str__(self) -> str:
        # Two places, so that a figure just under a target never rounds up to it.
        return f"{self.first:.2f} / " + ("-" if self.first_ten is None else f"{self.first_ten:.2f}")


@dataclass(frozen=True)
class Recall:
    """One pass over a workload's cues."""

    seconds: float
    rankings: Rankings
    results: int = RESULTS

    @property
    def seconds_a_cue(self) -> float:
        return self.seconds / len(self.rankings)

    def quality(self, answers: Sequence[int]) -> Quality:
        def percent_within(places: int) -> float:
            found = sum(answer in rows[:places] for answer, rows in zip(answers, self.rankings, strict=True))
            return 100 * found / len(answers)

        return Quality(percent_within(1), percent_within(RESULTS) if self.results >= RESULTS else None)


@dataclass(frozen=True)
class Learning:
    """From a file of rows to an index ready for recall, in a process of its own."""

    seconds: float
    peak_bytes: int  # how far the process's peak resident memory rose

    @staticmethod
    def parse(line: str) -> "Learning":
        seconds, peak_bytes = line.split()
        return Learning(float(seconds), int(peak_bytes))

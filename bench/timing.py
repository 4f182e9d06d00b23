"""Repeats that treat every contender alike on a noisy machine."""

from collections.abc import Callable
from typing import Protocol, TypeVar

CACHE_SWEEP_BYTES = 256 << 20  # as in time_table.c


class Timed(Protocol):
    @property
    def seconds(self) -> float: ...


Result = TypeVar("Result", bound=Timed)


def sweep_caches() -> None:
    """Pushes an earlier pass's data out of the CPU's caches, so that a repeat starts no warmer."""
    ballast = b"\1" * CACHE_SWEEP_BYTES
    ballast.find(0)  # Large fills may bypass the caches; reading cannot.


def medians(rounds: int, *contenders: Callable[[], Result]) -> list[Result]:
    """Each contender's run of median time. They take turns, so a slow spell falls on all of them."""
    turns = [[contender() for contender in contenders] for _ in range(rounds)]
    return [sorted(runs, key=lambda run: run.seconds)[rounds // 2] for runs in zip(*turns, strict=True)]

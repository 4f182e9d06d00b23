"""A row of the table, as a feature declares it: one piece of work, and who does it."""

from collections.abc import Callable, Container, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from bench.answers import Answers, Mark


@dataclass(eq=False)
class Contender:
    """One that stands in several contests is measured only once."""

    name: str = field(default="", init=False)
    count: int | None = field(default=None, init=False)  # of the units that it does, if not all
    mark: Mark | None = field(default=None, init=False)  # if its answers have a form of their own

    def named(self, name: str, count: int | None = None, mark: Mark | None = None) -> Self:
        self.name, self.count, self.mark = name, count, mark
        return self


class InC(Contender):
    """A subject of timer/main.c, and its arguments."""

    def __init__(self, *arguments: object, kernel: str | None = None) -> None:
        self.arguments, self.kernel = arguments, kernel


class InPython(Contender):
    """A function as laps.py describes, and its arguments."""

    def __init__(self, function: Callable[..., Answers], *arguments: object) -> None:
        self.function, self.arguments = function, arguments


@dataclass(eq=False)
class Commands(Contender):
    """Whole processes, one after another."""

    lines: Sequence[Sequence[object]]
    answers: Callable[[list[Path]], Answers]  # from what each wrote
    prepare: Callable[[], object] = lambda: None  # before each lap, off the clock
    statuses: Container[int] = (0, 1)  # that are no failure


@dataclass(frozen=True)
class Contest:
    work: str
    input: str
    unit: str  # Times are for one of these,
    count: int  # of which a lap does this many.
    mark: Mark
    c: Contender | None = None
    command: Contender | None = None
    python: Contender | None = None
    peers: Sequence[Contender] = ()  # The fastest is the one to beat.
    own_peers: Mapping[str, Contender] = field(default_factory=dict)  # for an interface, in their place
    floor: Contender | None = None  # the memory traffic or the BLAS calls alone

    @property
    def interfaces(self) -> dict[str, Contender]:
        every = {"C": self.c, "Command": self.command, "Python": self.python}
        return {name: contender for name, contender in every.items() if contender}

    @property
    def contenders(self) -> list[Contender]:
        floors = [self.floor] if self.floor else []
        return [*self.interfaces.values(), *self.peers, *self.own_peers.values(), *floors]

"""The tables, in Markdown: the features' and the other jobs'."""

import platform
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from importlib import metadata
from pathlib import Path

from bench.contest import Contender, Contest
from bench.driver import Measurement

INTERFACES = ("C", "Command", "Python")
FEATURE_HEADINGS = ("Work", "Input", "Per", *INTERFACES, "Peer", "Quality", "Peer's", "Peak MB", "Also")
JOB_HEADINGS = ("Work", "Ours", "Peer", "Ratio", "Target", "Result")
TARGET = 2
LEGEND = f"""\
Times are CPU time on one thread. A ratio is the peer's time over ours, in bold if under {TARGET}x.
A dash is an interface that lacks that work. Peak MB is for C / command / Python / peer."""

Cells = Sequence[str]


def figure(value: float) -> str:
    """At least three significant digits for values from 1 up, and never an exponent."""
    places = 0 if value >= 100 else 1 if value >= 10 else 2
    return f"{value:,.{places}f}"


def duration(seconds: float) -> str:
    units = (("s", 1), ("ms", 1e-3), ("µs", 1e-6))
    name, size = next((unit for unit in units if seconds >= unit[1]), ("ns", 1e-9))
    return f"{figure(seconds / size)} {name}"


def percents(values: Iterable[float]) -> str:
    """Two places, so that a figure just under a target never rounds up to it."""
    return " / ".join(f"{value:.2f}" for value in values)


def times(ratio: float) -> str:
    """Rounded down, so that a ratio just under the target never shows as reaching it."""
    places = 0 if ratio >= 10 else 1 if ratio >= 1 else 2 if ratio >= 0.1 else 3
    text = f"{int(ratio * 10**places) / 10**places:,.{places}f}x"
    return text if ratio >= TARGET else f"**{text}**"


def feature_cells(contest: Contest, measured: Mapping[Contender, Measurement]) -> Cells:
    def cost(contender: Contender) -> float:
        return measured[contender].seconds / (contender.count or contest.count)

    def quality(contender: Contender) -> str:
        return (contender.mark or contest.mark)(measured[contender].answers)

    def timed(contender: Contender) -> str:
        return f"{contender.name} {duration(cost(contender))}"

    def megabytes(contender: Contender | None) -> str:
        return f"{max(1, measured[contender].peak_bytes / 1e6):,.0f}" if contender else "-"

    peers = sorted(contest.peers, key=cost) or [*contest.own_peers.values()]
    peer = peers[0] if peers else None

    def against_peer(interface: str) -> str:
        ours, rival = contest.interfaces.get(interface), contest.own_peers.get(interface, peer)
        if ours is None:
            return "-"
        return duration(cost(ours)) + (f", {times(cost(rival) / cost(ours))}" if rival else "")

    qualities = dict.fromkeys(map(quality, contest.interfaces.values()))
    also = [f"{timed(other)} ({quality(other)})" for other in peers[1:] if other in contest.peers]
    also += [f"for {name}: {timed(own)}" for name, own in contest.own_peers.items() if own is not peer]
    also += [timed(contest.floor)] if contest.floor else []
    return (
        *(contest.work, contest.input, contest.unit, *map(against_peer, INTERFACES)),
        timed(peer) if peer else "none",
        " **but** ".join(qualities),
        quality(peer) if peer else "",
        " / ".join(map(megabytes, (contest.c, contest.command, contest.python, peer))),
        "; ".join(also),
    )


@dataclass(frozen=True)
class Line:
    """Of a job's table."""

    work: str
    ours: str = ""
    peer: str = ""
    ratio: float | None = None  # the peer's cost over ours, so more is better
    target: str = ""
    result: str = ""

    def judged(self, target: str, met: bool) -> "Line":
        return replace(self, target=target, result="met" if met else "**missed**")

    def at_least(self, ratio: float) -> "Line":
        return self.judged(f"{ratio:g}x", self.ratio is not None and self.ratio >= ratio)

    def cells(self) -> Cells:
        ratio = "" if self.ratio is None else f"{figure(self.ratio)}x"
        return (self.work, self.ours, self.peer, ratio, self.target, self.result)


def row(cells: Cells) -> str:
    return "| " + " | ".join(cells) + " |"


def table(headings: Cells, rows: Iterable[Cells]) -> str:
    return "\n".join(map(row, [headings, ["---"] * len(headings), *rows]))


def cpu_name() -> str:
    for line in Path("/proc/cpuinfo").read_text().splitlines():
        label, _, value = line.partition(":")
        if label.strip() == "model name":
            return value.strip()
    return platform.machine()  # Arm kernels give no model name.


def conditions(kernel: str, cpus: int, distributions: Iterable[str]) -> str:
    versions = ", ".join(f"{name} {metadata.version(name)}" for name in distributions)
    return f"{cpu_name()}, {cpus} CPUs, {kernel} kernel; Python {platform.python_version()}, {versions}."

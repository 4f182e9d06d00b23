"""The benchmark's one table, in Markdown."""

import platform
from collections.abc import Iterable
from dataclasses import dataclass, replace
from importlib import metadata
from pathlib import Path

from bench.measures import Quality, Recall
from bench.workloads import Workload

HEADINGS = ("Work", "Ours", "Peer", "Ratio", "Our quality", "Peer's quality", "Target", "Result")


@dataclass(frozen=True)
class Line:
    work: str
    ours: str = ""
    peer: str = ""
    ratio: float | None = None  # the peer's cost over ours, so more is better
    our_quality: Quality | None = None
    peer_quality: Quality | None = None
    target: str = ""
    result: str = ""

    def judged(self, target: str, met: bool) -> "Line":
        return replace(self, target=target, result="met" if met else "**missed**")

    def at_least(self, ratio: float, note: str = "") -> "Line":
        return self.judged(f"{ratio:g}x{note}", self.ratio is not None and self.ratio >= ratio)

    def cells(self) -> tuple[str, ...]:
        ratio = "" if self.ratio is None else f"{figure(self.ratio)}x"
        qualities = (str(quality or "") for quality in (self.our_quality, self.peer_quality))
        return (self.work, self.ours, self.peer, ratio, *qualities, self.target, self.result)


def figure(value: float) -> str:
    """At least three significant digits for values from 1 up, and never an exponent."""
    places = 0 if value >= 100 else 1 if value >= 10 else 2
    return f"{value:,.{places}f}"


def recall_line(work: str, workload: Workload, ours: Recall, peer_name: str, peer: Recall) -> Line:
    return Line(
        work,
        f"{figure(ours.seconds_a_cue * 1e6)} µs",
        f"{peer_name}: {figure(peer.seconds_a_cue * 1e6)} µs",
        peer.seconds / ours.seconds,
        ours.quality(workload.answers),
        peer.quality(workload.answers),
    )


def quality_line(work: str, workload: Workload, ours: Recall, peer_name: str, peer: Recall) -> Line:
    ours_quality, peer_quality = ours.quality(workload.answers), peer.quality(workload.answers)
    return Line(work, peer=peer_name, our_quality=ours_quality, peer_quality=peer_quality)


def table(lines: Iterable[Line]) -> str:
    rows = [HEADINGS, ("---",) * len(HEADINGS), *(line.cells() for line in lines)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("| " + " | ".join(map(str.ljust, row, widths)) + " |" for row in rows)


def cpu_name() -> str:
    for line in Path("/proc/cpuinfo").read_text().splitlines():
        label, _, value = line.partition(":")
        if label.strip() == "model name":
            return value.strip()
    return platform.machine()  # Arm kernels give no model name.


def conditions(kernel: str, cpus: int, distributions: Iterable[str]) -> str:
    versions = ", ".join(f"{name} {metadata.version(name)}" for name in distributions)
    return f"{cpu_name()}, {cpus} CPUs, {kernel} kernel; Python {platform.python_version()}, {versions}."

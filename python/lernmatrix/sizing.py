"""How much a pattern memory holds, and how large it must be."""

from typing import NamedTuple

from lernmatrix import _core


class Size(NamedTuple):
    units: int
    ones: int
    cue_ones: int
    capacity: int
    """The most patterns that are recalled within the allowed noise."""
    patterns: int
    """How many the three figures below are for."""
    load: float
    noise: float
    bytes: int
    paper_pairs: int
    """Wichert's estimate of the capacity, which is an upper one."""


def size(
    units: int | None = None,
    ones: int | None = None,
    *,
    patterns: int | None = None,
    noise: float = 0.01,
    cue_ones: int | None = None,
    symmetric: bool = False,
) -> Size:
    """The exact forecast for random patterns, recalled by "max" from `cue_ones`, by default half.

    `noise` is the false ones allowed for each true one. Without `units`, it finds the fewest that hold
    `patterns`. `ones` is by default the paper's. `symmetric` is for patterns that are stored with themselves.

    >>> needed = size(patterns=10_000)
    >>> needed.capacity >= 10_000 and needed.noise <= 0.01
    True
    """
    if units is None:
        if patterns is None:
            raise ValueError("size needs units, patterns or both")
        units, ones = _core.design_fit(
            (0, 0, ones or 0, ones or 0, cue_ones or 0, symmetric), patterns, noise
        )
    ones = _core.paper_ones(units) if ones is None else ones
    design = (units, units, ones, ones, cue_ones or 0, symmetric)
    capacity = _core.design_capacity(design, noise)
    patterns = capacity if patterns is None else patterns
    cue_ones, expected, load, room = _core.design_forecast(design, patterns)
    return Size(
        units, ones, cue_ones, capacity, patterns, load, expected, room, _core.paper_pairs(units, ones)
    )

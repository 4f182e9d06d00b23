"""Random picture worlds, each through a whole `lern solve` process. There is no peer that reads them."""

import random
import time
from collections.abc import Iterator
from importlib import import_module
from statistics import fmean

from bench.report import Line, figure
from bench.setting import Setting

# The examples are scripts, which type checking knows by their bare names.
random_worlds = import_module("examples.random_worlds")

PUZZLES, COMPARED, LARGE, MOST_SHARE = 1000, 200, 10, 0.1


def run(setting: Setting) -> Iterator[Line]:
    lern, chance = setting.lern, random.Random(setting.sample)
    puzzles = [random_worlds.puzzle(chance) for _ in range(setting.size(PUZZLES, least=5))]
    worlds = {
        "8-puzzles": puzzles,
        "100 x 100 mazes": [random_worlds.maze(chance, 100) for _ in range(LARGE)],
        "heaps of 20 blocks in 6 columns": [random_worlds.blocks(chance, 20, 6) for _ in range(LARGE)],
    }
    for name, scenes in worlds.items():
        start = time.perf_counter()
        rows = [random_worlds.solve(lern, scene, "--time-limit", "10")[0] for scene in scenes]
        milliseconds = (time.perf_counter() - start) * 1e3 / len(scenes)
        solved = sum(row["outcome"] == "solved" for row in rows)
        steps = fmean(row["length"] for row in rows)
        summary = f"{solved} solved, {figure(milliseconds)} ms and {steps:.0f} steps each"
        yield Line(f"{len(scenes):,} random {name}", summary).judged("all", solved == len(scenes))

    guided, blind = (
        fmean(
            random_worlds.solve(lern, scene, "--search", search)[0]["expanded"]
            for scene in puzzles[:COMPARED]
        )
        for search in ("similarity", "breadth")
    )
    work = f"States expanded by `similarity`, mean of {COMPARED} 8-puzzles"
    yield Line(work, figure(guided), f"`breadth`: {figure(blind)}", blind / guided).at_least(1 / MOST_SHARE)

"""Measures Wichert's claim that distance in the problem space follows the similarity of the pictures.

For each of the paper's three worlds it sets every state's similarity to the goal beside its true distance,
and counts the states that each search expands from random starts. It prints a table and draws an SVG.
"""

import argparse
import math
import random
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

import random_worlds

WORLDS: dict[str, Callable[[random.Random], str]] = {
    "Maze, 31 x 31": lambda chance: random_worlds.maze(chance, 31, loops=20),
    "6 blocks, 4 columns": lambda chance: random_worlds.blocks(chance, 6, 4),
    "8-puzzle": random_worlds.puzzle,
}
SEARCHES = ("breadth", "similarity", "climb")
SURVEYS = 10  # of each world; the first is drawn
PANEL, PLOT_WIDTH, PLOT_HEIGHT, LEFT, TOP = 350, 260, 210, 70, 60

States = Counter[tuple[float, float]]  # by distance and similarity


@dataclass(frozen=True)
class Effort:
    expanded: float  # the mean
    solved: int
    length: float | None  # the mean, of those solved


@dataclass(frozen=True)
class Finding:
    world: str
    code: str
    states: States
    correlation: float | None  # the mean
    efforts: dict[str, Effort]


def correlation(states: States) -> float | None:
    """Pearson's, over the states that are not the goal. None if they all look alike."""
    others = {pair: count for pair, count in states.items() if pair[0] > 0}
    if len({similarity for _, similarity in others}) < 2:
        return None
    weights = list(others.values())
    x, y = ([value - fmean(axis, weights) for value in axis] for axis in zip(*others, strict=True))
    xy, xx, yy = (
        fmean([a * b for a, b in zip(*two, strict=True)], weights) for two in ((x, y), (x, x), (y, y))
    )
    return xy / math.sqrt(xx * yy)


def survey(lern: Path, scene: str) -> States:
    rows = random_worlds.solve(lern, scene, "--survey")
    return Counter({(row["distance"], row["similarity"]): row["states"] for row in rows})


def effort(lern: Path, scenes: list[str], search: str) -> Effort:
    rows = [random_worlds.solve(lern, scene, "--search", search)[0] for scene in scenes]
    lengths = [row["length"] for row in rows if row["outcome"] == "solved"]
    return Effort(fmean(row["expanded"] for row in rows), len(lengths), fmean(lengths) if lengths else None)


def measure(lern: Path, trials: int) -> Iterator[Finding]:
    for world, make in WORLDS.items():
        chance = random.Random(1)
        pictures = [make(chance) for _ in range(trials)]
        blind = effort(lern, pictures, "breadth")
        for code in ("near", "exact"):
            scenes = [f"similarity: {code}\n{picture}" for picture in pictures]
            surveys = [survey(lern, scene) for scene in scenes[:SURVEYS]]
            found = [value for value in map(correlation, surveys) if value is not None]
            efforts = {search: effort(lern, scenes, search) for search in SEARCHES[1:]}
            yield Finding(
                world, code, surveys[0], fmean(found) if found else None, {"breadth": blind, **efforts}
            )


def shown(value: float | None, places: int = 0) -> str:
    return "none" if value is None else f"{value:,.{places}f}"


def table(findings: list[Finding], trials: int) -> Iterator[str]:
    yield "| World | Similarity | Correlation | " + " | ".join(f"`{name}`" for name in SEARCHES) + " |"
    yield "| --- " * (3 + len(SEARCHES)) + "|"
    for each in findings:
        breadth, best_first, climb = (each.efforts[name] for name in SEARCHES)
        cells = [f"{shown(one.expanded)} ({shown(one.length)} steps)" for one in (breadth, best_first)]
        cells.append(f"{shown(climb.expanded)} (solves {climb.solved} of {trials})")
        yield f"| {each.world} | {each.code} | {shown(each.correlation, 2)} | {' | '.join(cells)} |"


def label(x: float, y: float, words: str, anchor: str = "middle", style: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}" {style}>{words}</text>'


def scatter(finding: Finding) -> Iterator[str]:
    states = finding.states
    farthest, least, most = max(d for d, _ in states), min(s for _, s in states), max(states.values())

    def place(distance: float, similarity: float) -> tuple[float, float]:
        return LEFT + PLOT_WIDTH * distance / farthest, TOP + PLOT_HEIGHT * (1 - similarity) / (1 - least)

    middle, bottom = LEFT + PLOT_WIDTH / 2, TOP + PLOT_HEIGHT + 10
    yield label(middle, 22, finding.world, style='font-weight="bold" font-size="14"')
    yield label(middle, 40, f"{states.total():,} states, r = {shown(correlation(states), 2)}")
    yield f'<path d="M{LEFT - 10} {TOP}V{bottom}H{LEFT + PLOT_WIDTH}" fill="none" stroke="#888"/>'
    for share in (0, 0.5, 1):
        distance, similarity = round(farthest * share), least + (1 - least) * share
        x, y = place(distance, similarity)
        yield label(x, bottom + 15, str(distance)) + label(LEFT - 14, y + 4, f"{similarity:.2f}", "end")
    yield label(middle, bottom + 32, "true distance, in steps")
    yield label(-TOP - PLOT_HEIGHT / 2, 16, "similarity to the goal", style='transform="rotate(-90)"')
    for pair, count in states.items():
        x, y = place(*pair)
        radius = 1 + 3.5 * math.sqrt(count / most)
        yield f'<circle cx="{x:.0f}" cy="{y:.0f}" r="{radius:.1f}" fill="#2a6fb0" opacity=".45"/>'


def bars(finding: Finding, trials: int) -> Iterator[str]:
    top = TOP + PLOT_HEIGHT + 80
    yield label(LEFT + PLOT_WIDTH / 2, top, "states expanded (mean, log scale)")
    for row, (name, one) in enumerate(finding.efforts.items()):
        y, width = top + 10 + 22 * row, 28 * math.log10(1 + one.expanded)
        colour = "#2a6fb0" if one.solved == trials else "#d08a2e"
        yield label(LEFT - 4, y + 12, name, "end")
        yield f'<rect x="{LEFT}" y="{y}" width="{width:.1f}" height="16" fill="{colour}"/>'
        yield label(LEFT + width + 5, y + 12, f"{shown(one.expanded)}; solves {one.solved}/{trials}", "start")


def plot(findings: list[Finding], trials: int) -> Iterator[str]:
    size = f'width="{PANEL * len(findings) + 20}" height="{TOP + PLOT_HEIGHT + 170}"'
    yield f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="12">'
    yield f'<rect {size} fill="#fff"/>'
    for number, finding in enumerate(findings):
        shapes = "".join([*scatter(finding), *bars(finding, trials)])
        yield f'<g transform="translate({PANEL * number} 0)">{shapes}</g>'
    yield "</svg>\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("svg", type=Path, help="where to draw")
    parser.add_argument("--lern", type=Path, default=Path("build/lern"), help="(default: build/lern)")
    parser.add_argument(
        "--trials", type=int, default=100, help="random problems of each world (default: 100)"
    )
    arguments = parser.parse_args()
    if arguments.trials < 1:
        parser.error("--trials must be at least 1")
    findings = list(measure(arguments.lern, arguments.trials))
    print("\n".join(table(findings, arguments.trials)))
    arguments.svg.write_text(
        "\n".join(plot([each for each in findings if each.code == "near"], arguments.trials))
    )


if __name__ == "__main__":
    main()

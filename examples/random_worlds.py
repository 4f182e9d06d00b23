"""Random starts and goals for the rules of the scenes in worlds/."""

import json
import random
import string
import subprocess
from pathlib import Path
from typing import Any

WORLDS = Path(__file__).parent / "worlds"
Picture = list[list[str]]


def rules_of(world: str) -> str:
    """All that follows the goal in a shipped scene."""
    return (WORLDS / f"{world}.scene").read_text().split("goal:\n")[1].split("\n\n", 1)[1]


def scene(start: Picture, goal: Picture, rules: str) -> str:
    start_text, goal_text = ("\n".join(map(" ".join, picture)) for picture in (start, goal))
    return f"start:\n{start_text}\n\ngoal:\n{goal_text}\n\n{rules}"


def puzzle_picture(tiles: str) -> Picture:
    return [list(tiles[row : row + 3]) for row in (0, 3, 6)]


def puzzle(chance: random.Random) -> str:
    """Any of the solvable 8-puzzles, which are those with an even number of tiles out of order."""
    while True:
        tiles = "".join(chance.sample("12345678.", 9))
        numbers = tiles.replace(".", "")
        if sum(a > b for i, a in enumerate(numbers) for b in numbers[i:]) % 2 == 0:
            return scene(puzzle_picture(tiles), puzzle_picture("12345678."), rules_of("8-puzzle"))


def maze(chance: random.Random, side: int, loops: int = 0) -> str:
    """Dug depth first, so that there is one way between two places until `loops` more walls come down."""
    grid = [["#"] * side for _ in range(side)]
    grid[1][1] = "."
    trail = [(1, 1)]
    while trail:
        y, x = trail[-1]
        near = [(y, x + 2), (y + 2, x), (y, x - 2), (y - 2, x)]
        solid = [(v, u) for v, u in near if 0 < v < side and 0 < u < side and grid[v][u] == "#"]
        if not solid:
            trail.pop()
            continue
        v, u = chance.choice(solid)
        grid[v][u] = grid[(y + v) // 2][(x + u) // 2] = "."
        trail.append((v, u))
    inner = [(y, x) for y in range(1, side - 1) for x in range(1, side - 1)]
    for y, x in chance.sample([(y, x) for y, x in inner if (y + x) % 2 and grid[y][x] == "#"], loops):
        grid[y][x] = "."
    start, goal = ([row.copy() for row in grid] for _ in range(2))
    last = side - 1 - side % 2
    start[1][1] = goal[last][last] = "R"
    return scene(start, goal, rules_of("maze"))


def blocks(chance: random.Random, count: int, columns: int) -> str:
    """Two random heaps of the same blocks, under a crane high enough to pile them all in one column."""
    names = string.ascii_uppercase[:count]

    def heap() -> Picture:
        piles: Picture = [[] for _ in range(columns)]
        for name in chance.sample(names, count):
            chance.choice(piles).append(name)
        rows = [[pile[level] if level < len(pile) else "." for pile in piles] for level in range(count + 1)]
        wall = ["#"] * (columns - 1)
        return [["^", *wall], [".", *wall], *reversed(rows), ["="] * columns]

    return scene(heap(), heap(), rules_of("blocks").replace("A B C D E", " ".join(names)))


def solve(lern: Path, text: str, *options: str) -> list[dict[str, Any]]:
    """The rows that `lern solve` gives for a scene, whether or not it finds a plan."""
    command = [str(lern), "solve", "-", "--format", "json", *options]
    done = subprocess.run(command, input=text, capture_output=True, text=True, check=False)
    if not done.stdout:
        raise SystemExit(done.stderr)
    return [json.loads(line) for line in done.stdout.splitlines()]

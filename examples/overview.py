"""Draws the README's picture from what Lernmatrix answers to a riddle, to half of an image, and in a maze.

The words are from Princeton University's WordNet and Carnegie Mellon University's pronouncing dictionary. The
images are from Fashion-MNIST, by Xiao, Rasul and Vollgraf of Zalando Research. Needs Debian's wordnet-base,
pocketsphinx-en-us and dataset-fashion-mnist.
"""

import argparse
import gzip
import itertools
import re
from collections.abc import Iterable, Iterator, Sequence
from html import escape
from pathlib import Path

import lernmatrix as lm
import numpy as np
import rhyme_table
from numpy.typing import NDArray

IMAGES = Path("/usr/share/datasets/fashion-mnist/train-images-idx3-ubyte.gz")
MAZE = Path(__file__).parent / "worlds" / "maze.scene"
MEANING, RHYME = "haunting", "oast"
IMAGES_STORED, IMAGES_SHOWN, IMAGE_SIDE = 2000, 4, 28
GREYS = 8  # Few, to keep the file small.

PANEL, MARGIN, TOP, HEIGHT = 270, 20, 66, 236
INK, FAINT, PAPER, ACCENT, WALL, HIDDEN = "#1f2328", "#59636e", "#f6f8fa", "#0b62a4", "#b6bec8", "#9cc4ea"

Pixels = NDArray[np.uint8]


def label(x: float, y: float, words: str, style: str = "") -> str:
    return f'<text x="{x:g}" y="{y:g}" {style}>{escape(words)}</text>'


def heading(title: str, caption: str) -> str:
    return label(0, 30, title, 'font-size="16" font-weight="bold"') + label(0, 49, caption, f'fill="{FAINT}"')


def squares(filled: Iterable[Iterable[bool]], colour: str) -> str:
    """A unit square for each true cell, joined along the rows."""
    runs = ""
    for y, row in enumerate(filled):
        x = 0
        for is_filled, run in itertools.groupby(row):
            length = len(list(run))
            runs += f"M{x} {y}h{length}v1h-{length}z" if is_filled else ""
            x += length
    return f'<path d="{runs}" fill="{colour}" shape-rendering="crispEdges"/>'


def riddle_panel(entries: Sequence[rhyme_table.Entry]) -> Iterator[str]:
    table = lm.Table([entry._asdict() for entry in entries])
    yield heading("A row, from vague cues", f"Among {len(table):,} dictionary entries")
    asked = {
        f"“{MEANING}” in its definition": {"meaning": MEANING},
        f"rhymes with “-{RHYME}”": {"rhyme": RHYME},
        "both together": {"meaning": MEANING, "rhyme": RHYME},
    }
    for place, (question, cues) in enumerate(asked.items()):
        y = TOP + 52 * place
        yield f'<rect y="{y}" width="{PANEL}" height="46" rx="5" fill="#fff" stroke="{WALL}"/>'
        yield label(10, y + 17, question, f'fill="{FAINT}"')
        if len(cues) == 1:
            words = ", ".join(hit.row["word"] for hit in table.recall(cues, k=3))
            yield label(10, y + 36, f"{words} …", 'font-size="14"')
        else:
            best = table.recall(cues)[0].row["word"]
            yield label(10, y + 37, best, f'font-size="18" font-weight="bold" fill="{ACCENT}"')


def image(x: float, y: float, pixels: Pixels, known: NDArray[np.bool_]) -> str:
    shades = (round(255 * level / (GREYS - 1)) for level in range(1, GREYS))
    layers = (squares(pixels >= shade - 128 // GREYS, "#" + f"{shade:02x}" * 3) for shade in shades)
    ground = squares(~known, HIDDEN) + squares(known, "#000")
    return f'<g transform="translate({x:g} {y:g}) scale(2)">{ground}{"".join(layers)}</g>'


def image_panel(images: Pixels) -> Iterator[str]:
    masks = lm.Masks(images)
    patterns = masks.encode(images)
    memory = lm.Memory(masks.units)
    memory.learn(patterns)
    yield heading("A pattern, from half of it", f"Among {len(images):,} images in one matrix")
    yield label(0, TOP + 12, "cue", f'fill="{FAINT}"') + label(0, TOP + 89, "recalled", f'fill="{FAINT}"')
    white = lm.Masks.from_pictures(np.ones_like(masks.pictures), *masks.shape)  # shows which masks are known
    pitch = (PANEL - 2 * IMAGE_SIDE) // (IMAGES_SHOWN - 1)
    for place, pattern in enumerate(patterns[:IMAGES_SHOWN]):
        cue = pattern[: masks.ones // 2]
        recalled = memory.recall(cue, method="winners", cells=masks.cells)
        for y, shown in ((TOP + 17, cue), (TOP + 94, recalled)):
            yield image(pitch * place, y, masks.decode(shown), white.decode(shown) > 0)


def maze_panel(scene: str) -> Iterator[str]:
    plan = lm.solve(scene)
    start, goal = (scene.split(part)[1].split("\n\n")[0].split() for part in ("start:", "goal:"))
    # A step names the top left cell that it changes, so the route is followed by the directions.
    headings = {"right": "h1", "left": "h-1", "down": "v1", "up": "v-1"}
    route = "".join(headings[re.findall(r"\w+", step)[1]] for step in plan.steps)
    (from_y, from_x), (to_y, to_x) = (
        divmod("".join(rows).index("R"), len(rows[0])) for rows in (start, goal)
    )
    yield heading("A plan, from its goal", f"{len(plan.steps)} steps here; it reads PDDL too")
    yield f'<g transform="translate(0 {TOP}) scale({150 / len(start):.3f})">'
    yield squares(([cell == "#" for cell in row] for row in start), WALL)
    yield f'<g transform="translate(.5 .5)" stroke="{ACCENT}" stroke-width=".2" stroke-linejoin="round">'
    yield f'<path d="M{from_x} {from_y}{route}" fill="none"/>'
    yield f'<circle cx="{from_x}" cy="{from_y}" r=".28" fill="#fff"/>'
    yield f'<circle cx="{to_x}" cy="{to_y}" r=".28" fill="{ACCENT}"/></g></g>'


def picture(*panels: Iterable[str]) -> Iterator[str]:
    """On a card of its own, so that it reads on light and dark pages alike."""
    pitch = PANEL + 3 * MARGIN // 2
    width = pitch * len(panels) - MARGIN // 2
    yield (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" viewBox="0 0 {width} {HEIGHT}" '
        f'font-family="Helvetica, Arial, sans-serif" font-size="13" fill="{INK}">'
    )
    yield f'<rect width="{width}" height="{HEIGHT}" rx="10" fill="{PAPER}"/>'
    for place, panel in enumerate(panels):
        yield from (f'<g transform="translate({MARGIN + pitch * place} 0)">', *panel, "</g>")
    yield "</svg>\n"


def read_images(count: int) -> Pixels:
    with gzip.open(IMAGES) as file:
        file.read(16)  # the header
        return np.frombuffer(file.read(count * IMAGE_SIDE**2), np.uint8).reshape(
            count, IMAGE_SIDE, IMAGE_SIDE
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("svg", type=Path, help="where to draw")
    svg = parser.parse_args().svg
    try:
        entries, images = rhyme_table.from_debian(), read_images(IMAGES_STORED)
    except FileNotFoundError as error:
        parser.error(f"{error.filename} is missing; --help names the packages")
    drawn = picture(riddle_panel(entries), image_panel(images), maze_panel(MAZE.read_text(encoding="utf-8")))
    svg.write_text("\n".join(drawn), encoding="utf-8")


if __name__ == "__main__":
    main()

"""Wiles's question, "a mythical being that rhymes with -oast", and twenty more like it.

The meaning is a cue through a sentence embedding, and the rhyme is a cue through the pronouncing dictionary.
Either alone fits many words. Needs: pip install huggingface_hub safetensors scipy 'tokenizers>=1'
"""

import argparse
import csv
import sys
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import lernmatrix as lm
import numpy as np
import rhyme_table
from numpy.typing import NDArray

RIDDLES = Path(__file__).with_suffix(".csv")  # Wiles's comes first
WAYS = ("meaning", "rhyme", "sum", "sum of shares", "intersection")

Embed = Callable[[Sequence[str]], NDArray[np.float32]]


class Riddle(NamedTuple):
    meaning: str
    ending: str
    answer: str


class Riddler:
    """Links each spelling of an ending to the words that end with its sound."""

    def __init__(self, entries: Iterable[rhyme_table.Entry], embed: Embed) -> None:
        links = [(f"-{ending}", entry.word) for entry in entries for ending in entry.rhyme.split()]
        self._rhymes = lm.CueMemory(links)
        self._shares = lm.CueMemory(links, counts=True)  # Each of an ending's n rhymes has 1 / n.
        self._words = np.array(self._rhymes.words)
        self._is_ending = np.char.startswith(self._words, "-")
        self._embed, self._vectors = embed, embed(self._rhymes.words)

    def guesses(self, meaning: str, ending: str) -> dict[str, str]:
        """The first word by each of WAYS. The riddle's own words are never the answer."""
        similarity = (self._vectors @ self._embed([meaning])[0]).clip(0, 1)
        similarity[self._is_ending | np.isin(self._words, meaning.split())] = 0
        rhyme = f"-{ending}"
        recalled = (
            self._rhymes.recall([], outside=similarity),
            self._rhymes.recall(rhyme),
            self._rhymes.recall(rhyme, outside=similarity, method="sum"),
            self._shares.recall(rhyme, outside=similarity, method="sum"),
            self._rhymes.recall(rhyme, outside=similarity, method="product"),
        )
        return {way: hits[0].text if hits else "" for way, hits in zip(WAYS, recalled, strict=True)}


def read_riddles() -> list[Riddle]:
    with RIDDLES.open(encoding="utf-8", newline="") as file:
        return [Riddle(**row) for row in csv.DictReader(file)]


def read_entries() -> Iterable[rhyme_table.Entry]:
    try:
        return rhyme_table.from_debian()
    except FileNotFoundError as error:
        sys.exit(f"{error.filename} is missing: install Debian's wordnet-base and pocketsphinx-en-us")


def report(riddler: Riddler, riddles: Sequence[Riddle]) -> None:
    def show(riddle: str, cells: Iterable[object]) -> None:
        print(f"{riddle:46}" + "".join(f"{cell:15}" for cell in map(str, cells)).rstrip())

    guessed = [riddler.guesses(riddle.meaning, riddle.ending) for riddle in riddles]
    show("riddle", WAYS)
    for riddle, guesses in zip(riddles, guessed, strict=True):
        show(f"{riddle.meaning}, -{riddle.ending} ({riddle.answer})", guesses.values())
    ours = list(zip(riddles, guessed, strict=True))[1:]
    right = (sum(guesses[way] == riddle.answer for riddle, guesses in ours) for way in WAYS)
    show(f"right, of the {len(ours)} after Wiles's", right)


def main() -> None:
    import mini_lm

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--model", default=mini_lm.NAME, help="its name, or its folder (default: %(default)s)"
    )
    model = mini_lm.MiniLM(parser.parse_args().model)
    print("Embedding the dictionary's words, which takes about a minute", file=sys.stderr)
    report(Riddler(read_entries(), model.embed), read_riddles())


if __name__ == "__main__":
    main()

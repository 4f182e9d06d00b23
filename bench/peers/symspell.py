"""SymSpell in C++, at distance 2."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import SymSpellCppPy

from bench import answers
from bench.answers import RESULTS, Answers
from bench.laps import Laps
from bench.setting import Setting

MAX_DISTANCE = 2


def dictionary(setting: Setting, words: Sequence[str]) -> Path:
    """SymSpell wants a count beside each word. The workloads have none, so all are equal."""
    return setting.listed([f"{word} 1" for word in words]).path


def load(path: Path, words: int) -> Any:
    """The bulk loader, which is faster than adding words one by one."""
    index = SymSpellCppPy.SymSpell(max_dictionary_edit_distance=MAX_DISTANCE, initial_capacity=words)
    index.load_dictionary(str(path), term_index=0, count_index=1)
    if index.word_count() != words:
        raise RuntimeError(f"SymSpell loaded {index.word_count()} of the {words} words in {path}")
    return index


def answers_of(index: Any, words: Sequence[str], cues: Sequence[str], verbosity: object) -> Answers:
    row_of = {word: row for row, word in enumerate(words)}
    return answers.from_lists(
        [row_of[hit.term] for hit in index.lookup(cue, verbosity)[:RESULTS]] for cue in cues
    )


def recall(laps: Laps, path: Path, words: Sequence[str], cues: Sequence[str], mode: str) -> Answers:
    index, verbosity = load(path, len(words)), getattr(SymSpellCppPy.Verbosity, mode.upper())
    # First, as the first pass takes twice as long: malloc is then tidying what the loader freed.
    found, lookup = answers_of(index, words, cues, verbosity), index.lookup
    for _ in laps:
        with laps.clock():
            for cue in cues:
                lookup(cue, verbosity)  # Keeping the suggestions would charge SymSpell for Python's heap.
    return found


def learn(laps: Laps, path: Path, words: Sequence[str], cues: Sequence[str]) -> Answers:
    return answers_of(laps.time(lambda: load(path, len(words))), words, cues, SymSpellCppPy.Verbosity.ALL)

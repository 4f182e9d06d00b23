"""Misspellings against lists of words."""

from collections.abc import Iterator

from bench import answers, package, workloads
from bench.answers import MARKED
from bench.contest import Contest, InPython
from bench.features.recall import Recall
from bench.peers import rapidfuzz_cdist, symspell
from bench.setting import Setting

SIZES = (1000, 30_000, None)


def contests(setting: Setting, words: workloads.Workload) -> Iterator[Contest]:
    recall, sample = Recall.of(setting, words), words.cues[:MARKED]
    dictionary = symspell.dictionary(setting, words.rows)
    every, top = (
        InPython(symspell.recall, dictionary, words.rows, sample, mode).named(
            f"SymSpell `{mode}`", len(sample)
        )
        for mode in ("All", "Top")
    )
    rapidfuzz = InPython(rapidfuzz_cdist.recall, words.rows, sample).named(rapidfuzz_cdist.NAME, len(sample))
    yield recall.contest("Words, ten results", every, rapidfuzz)
    yield recall.contest("Words, one result", top, rapidfuzz, k=1)
    yield Contest(
        *("Words, a call for each", words.name, "query", len(words.cues), answers.ranking(words.answers)),
        c=recall.in_c(batch=1),
        python=InPython(package.recall_singly, recall.rows, recall.cues),
        peers=[every],
    )


def run(setting: Setting) -> Iterator[Contest]:
    for size in SIZES:
        yield from contests(setting, workloads.words(setting, size))

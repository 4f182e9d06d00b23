"""Short word lists. They have no target and are not for tuning: they show how far the rest carries over."""

from collections.abc import Iterator
from functools import partial

from bench import workloads
from bench.peers import rapidfuzz_cdist
from bench.peers.symspell import SymSpell
from bench.report import Line, recall_line
from bench.setting import Setting
from bench.timing import medians

SIZES = (1_000, 30_000)


def run(setting: Setting) -> Iterator[Line]:
    for size in SIZES:
        words = workloads.few_words(setting.sample, size)
        ours, symspell = setting.ours(words), SymSpell(setting.scratch, words)
        ten, symspell_all, rapidfuzz, one, symspell_top = medians(
            setting.rounds,
            ours.recall,
            symspell.recall_all,
            partial(rapidfuzz_cdist.recall, words),
            partial(ours.recall, results=1),
            symspell.recall_top,
        )
        yield recall_line(f"{words.name}, ten results", words, ten, "SymSpell `All`", symspell_all)
        yield recall_line(f"{words.name}, ten results", words, ten, "RapidFuzz `cdist`", rapidfuzz)
        yield recall_line(f"{words.name}, one result", words, one, "SymSpell `Top`", symspell_top)

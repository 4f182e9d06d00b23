"""Misspellings against the whole word list."""

from collections.abc import Iterator

from bench import workloads
from bench.measures import Quality
from bench.peers import rapidfuzz_cdist
from bench.peers.symspell import SymSpell
from bench.report import Line, quality_line, recall_line
from bench.setting import Setting
from bench.timing import medians

QUALITY_TARGET = Quality(79, 97)


def run(setting: Setting) -> Iterator[Line]:
    words = workloads.words(setting.sample)
    ours, symspell = setting.ours(words), SymSpell(setting.scratch, words)
    batch, symspell_all, one_by_one, by_command, best_only, symspell_top = medians(
        setting.rounds,
        ours.recall,
        symspell.recall_all,
        lambda: ours.recall(batch=1),
        ours.recall_by_command,
        lambda: ours.recall(results=1),
        symspell.recall_top,
    )
    rapidfuzz = rapidfuzz_cdist.recall(words)  # once: its pass takes seconds, which evens out the noise

    line = quality_line("Words, quality", words, batch, "RapidFuzz `cdist`", rapidfuzz)
    yield line.judged(str(QUALITY_TARGET), batch.quality(words.answers).reaches(QUALITY_TARGET))
    work = "Words, ten results"
    yield recall_line(f"{work}, in a batch", words, batch, "SymSpell `All`", symspell_all).at_least(4)
    yield recall_line(f"{work}, in a batch", words, batch, "RapidFuzz `cdist`", rapidfuzz).at_least(200)
    yield recall_line(f"{work}, one cue a call", words, one_by_one, "SymSpell `All`", symspell_all).at_least(
        2
    )
    yield recall_line(f"{work}, `lern recall --each`", words, by_command, "SymSpell `All`", symspell_all)
    line = recall_line("Words, one result, in a batch", words, best_only, "SymSpell `Top`", symspell_top)
    yield line.at_least(1, " (stretch: 2x)")

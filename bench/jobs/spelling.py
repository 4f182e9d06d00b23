"""Quality on lists of misspellings from other sources than codespell."""

from collections.abc import Iterator

from bench import workloads
from bench.peers import rapidfuzz_cdist
from bench.report import Line, recall_line
from bench.setting import Setting


def run(setting: Setting) -> Iterator[Line]:
    if setting.data is None:
        yield Line("The spelling lists", target="ahead in quality", result="skipped: needs `--data`")
        return
    for name in workloads.SPELLING_LISTS:
        pairs = workloads.spelling_list(setting.data, name)
        ours, rapidfuzz = setting.ours(pairs).recall(), rapidfuzz_cdist.recall(pairs)
        line = recall_line(
            f"{pairs.name}, {len(pairs.cues):,} cues", pairs, ours, "RapidFuzz `cdist`", rapidfuzz
        )
        yield line.judged(
            "ahead in quality", ours.quality(pairs.answers).beats(rapidfuzz.quality(pairs.answers))
        )

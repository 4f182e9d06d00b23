"""Quality on lists of misspellings from other sources than codespell."""

from collections.abc import Iterator

from bench import answers, driver, workloads
from bench.answers import RESULTS
from bench.contest import InPython
from bench.features.recall import Recall
from bench.peers import rapidfuzz_cdist
from bench.report import Line, percents
from bench.setting import Setting


def run(setting: Setting) -> Iterator[Line]:
    for name in workloads.SPELLING_LISTS:
        pairs = workloads.spelling_list(setting, name)
        pairs = pairs.first_cues(setting.size(len(pairs.cues), least=20))
        contenders = (
            Recall.of(setting, pairs).in_c(),
            InPython(rapidfuzz_cdist.recall, pairs.rows, pairs.cues),
        )
        ours, peer = driver.measure(setting, contenders)
        right, peer_right = (
            answers.percents_right(each.answers, pairs.answers, (1, RESULTS)) for each in (ours, peer)
        )
        yield Line(
            f"{pairs.name}, {len(pairs.cues):,} cues",
            percents(right),
            f"{rapidfuzz_cdist.NAME}: {percents(peer_right)}",
            peer.seconds / ours.seconds,
        ).judged("ahead in quality", all(map(float.__gt__, right, peer_right)))

"""The AVX2 kernel against the AVX-512 one, on a CPU that has both."""

from collections.abc import Iterator

from bench import workloads
from bench.ours import kernel_in_use
from bench.report import Line, recall_line
from bench.setting import Setting
from bench.timing import medians

MOST_TIMES_SLOWER = 2
WORK = "Words on AVX2"


def run(setting: Setting) -> Iterator[Line]:
    within = f"within {MOST_TIMES_SLOWER}x"
    if any(kernel_in_use(setting.build, wanted) != wanted for wanted in ("avx2", "avx512")):
        yield Line(WORK, peer="AVX-512", target=within, result="not measurable: no AVX-512")
        return
    words = workloads.words(setting.sample)
    ours = setting.ours(words)
    avx2, avx512 = medians(
        setting.rounds, lambda: ours.recall(kernel="avx2"), lambda: ours.recall(kernel="avx512")
    )
    line = recall_line(WORK, words, avx2, "AVX-512", avx512)
    if avx2.rankings == avx512.rankings:
        yield line.at_least(1 / MOST_TIMES_SLOWER, f" ({within})")
    else:
        yield line.judged("the same answers", met=False)

"""The AVX2 kernel against the AVX-512 one, on a CPU that has both."""

from collections.abc import Iterator

from bench import workloads
from bench.features.recall import Recall
from bench.jobs.threads import compare
from bench.report import Line
from bench.setting import Setting, UnmeasurableError

TARGET = 0.5


def run(setting: Setting) -> Iterator[Line]:
    if any(setting.kernel(wanted) != wanted for wanted in ("avx2", "avx512")):
        raise UnmeasurableError("needs AVX-512")
    words = Recall.of(setting, workloads.words(setting))
    yield compare(
        words, "AVX2", words.in_c(kernel="avx2"), words.in_c(kernel="avx512").named("AVX-512"), TARGET
    )

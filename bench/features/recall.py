"""Recall from a table through each interface, which several features share."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from bench import answers, package
from bench.answers import MARKED, RESULTS, Answers
from bench.contest import Commands, Contender, Contest, InC, InPython
from bench.peers import tfidf
from bench.setting import Setting
from bench.sheets import Sheet, part
from bench.workloads import Workload

ONE_THREAD = ("--threads", 1)


def rows_found(outputs: list[Path]) -> Answers:
    return answers.from_csv(outputs[0])


@dataclass(frozen=True)
class Recall:
    setting: Setting
    name: str
    rows: Sheet
    cues: Sheet
    truth: Sequence[int]

    @classmethod
    def of(cls, setting: Setting, workload: Workload) -> Self:
        rows, cues = setting.listed(workload.rows), setting.listed(workload.cues)
        return cls(setting, workload.name, rows, cues, workload.answers)

    @property
    def sampled(self) -> int:
        """The queries that a peer is asked."""
        return min(MARKED, len(self.cues))

    def in_c(
        self,
        k: int = RESULTS,
        code: str = "auto",
        measure: str = "align",
        *,
        batch: int | None = None,
        threads: int = 1,
        kernel: str | None = None,
    ) -> InC:
        settings = (k, batch or len(self.cues), threads, code, measure)
        return InC("recall", self.rows.path, self.cues.path, *settings, kernel=kernel)

    def by_tfidf(self) -> Contender:
        sample = part(self.cues.columns, 0, MARKED)
        return InPython(tfidf.recall, self.rows.columns, sample).named(tfidf.NAME, self.sampled)

    def contest(
        self, work: str, *peers: Contender, k: int = RESULTS, code: str = "auto", measure: str = "align"
    ) -> Contest:
        learnt = self.setting.learnt(self.rows, "--code", code)
        options = ("--each", self.cues.path, "-k", k, "--method", measure, *ONE_THREAD)
        return Contest(
            *(work, self.name, "query", len(self.cues), answers.ranking(self.truth, k)),
            c=self.in_c(k, code, measure),
            command=Commands([(self.setting.lern, "recall", learnt, *options)], rows_found),
            python=InPython(package.recall, self.rows, self.cues, k, code, measure),
            peers=peers,
        )

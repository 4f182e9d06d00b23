"""Our cue memory as a contender, through the C API of the shared library."""

import ctypes
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from bench.links import Links, Words
from bench.measures import RESULTS
from bench.ours import COMMAND, output_of
from bench.pattern_memory import Run
from bench.timing import sweep_caches

METHODS = ("scaled", "product", "tensor", "log", "sum")
QUERY = np.dtype(
    [("words", np.uintp), ("count", np.uintp), ("outside", np.uintp), ("outside_count", np.uintp)]
)
HIT = np.dtype([("word", np.int64), ("score", np.float64)])


@dataclass(frozen=True)
class Answers:
    """A row of each query's best hits."""

    seconds: float
    scores: NDArray[np.float64]
    words: NDArray[np.int64]


class CueOptions(ctypes.Structure):
    _fields_ = (
        ("version", ctypes.c_uint32),
        ("k", ctypes.c_size_t),
        ("method", ctypes.c_int),
        ("floor", ctypes.c_double),
        ("spread", ctypes.c_double),
        ("keep_cues", ctypes.c_bool),
        ("run", Run),
    )


class VectorOptions(ctypes.Structure):
    _fields_ = (
        ("version", ctypes.c_uint32),
        ("kind", ctypes.c_int),
        ("dimensions", ctypes.c_size_t),
        ("density", ctypes.c_double),
        ("seed", ctypes.c_uint64),
        ("given", ctypes.c_void_p),
        ("given_rows", ctypes.c_size_t),
        ("centre", ctypes.c_bool),
        ("floor", ctypes.c_double),
        ("run", Run),
    )


class OurCues:
    """The links are learnt by the command, and its file is then mapped."""

    VERSION, FLOOR, GIVEN_VECTORS = 1, 0.001, 2

    def __init__(self, build: Path, scratch: Path, links: Links) -> None:
        self._library = ctypes.CDLL(str(build / "liblern.so"))
        self._library.lern_error.restype = ctypes.c_char_p
        learnt = scratch / f"{links.name}.lern"
        output_of(build / COMMAND, "learn", links.write(scratch / "links.csv"), "--as", "cues", "-o", learnt)
        self._memory, self._distributed = ctypes.c_void_p(), ctypes.c_void_p()
        self._check(self._library.lern_cues_open(ctypes.byref(self._memory), bytes(learnt)))

    def _check(self, status: int) -> None:
        if status != 0:
            raise RuntimeError(self._library.lern_error().decode())

    def distribute(self, vectors: NDArray[np.float32]) -> None:
        """Later recall goes through these vectors."""
        self._library.lern_distributed_free(self._distributed)
        options = VectorOptions(self.VERSION, self.GIVEN_VECTORS, floor=self.FLOOR, given=vectors.ctypes.data)
        options.given_rows, options.dimensions = vectors.shape
        learn = self._library.lern_distributed_learn
        self._check(learn(ctypes.byref(self._distributed), self._memory, ctypes.byref(options)))

    def recall(self, cues: Words, method: str = "scaled", spread: float = 0) -> Answers:
        cues = np.ascontiguousarray(cues, dtype=np.uint32)
        options = CueOptions(self.VERSION, RESULTS, METHODS.index(method), self.FLOOR, spread, run=Run(1))
        recall = (
            self._library.lern_distributed_recall if self._distributed else self._library.lern_cues_recall
        )
        sweep_caches()
        start = time.process_time()
        queries, hits = np.zeros(len(cues), QUERY), np.empty((len(cues), RESULTS), HIT)
        queries["words"] = cues.ctypes.data + np.arange(len(cues)) * cues.strides[0]
        queries["count"] = cues.shape[1]
        memory, count = self._distributed or self._memory, ctypes.c_size_t(len(cues))
        self._check(recall(memory, queries.ctypes, count, ctypes.byref(options), hits.ctypes))
        return Answers(time.process_time() - start, hits["score"], hits["word"])

    def close(self) -> None:
        self._library.lern_distributed_free(self._distributed)
        self._library.lern_cues_free(self._memory)

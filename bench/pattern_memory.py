"""Lernmatrix's pattern memory as a contender, through the shared library."""

import ctypes
import weakref
from ctypes import POINTER, byref, c_bool, c_int, c_size_t, c_uint, c_uint32, c_uint64, c_void_p
from pathlib import Path
from typing import Any

import numpy as np

Array = Any
OPTIONS_VERSION = 1
ROUNDS = 10


class Run(ctypes.Structure):
    _fields_ = (("threads", c_uint), ("progress", c_void_p), ("context", c_void_p), ("team", c_void_p))


class Patterns(ctypes.Structure):
    _fields_ = (("positions", c_void_p), ("count", c_size_t), ("starts", c_void_p), ("ones", c_size_t))


class Options(ctypes.Structure):
    _fields_ = (
        ("version", c_uint32),
        ("rule", c_int),
        ("backward", c_bool),
        ("threshold", c_uint32),
        ("k", c_size_t),
        ("cells", c_size_t),
        ("rounds", c_uint),
        ("run", Run),
    )


class Answers(ctypes.Structure):
    _fields_ = (
        ("count", c_size_t),
        ("starts", POINTER(c_uint64)),
        ("positions", POINTER(c_uint32)),
        ("sums", POINTER(c_uint32)),
        ("start_capacity", c_size_t),
        ("capacity", c_size_t),
    )


class Library:
    def __init__(self, build: Path) -> None:
        self.functions = ctypes.CDLL(str(build / "liblern.so"))
        self.functions.lern_error.restype = ctypes.c_char_p

    def call(self, name: str, *arguments: object) -> None:
        if self.functions[f"lern_{name}"](*arguments) != 0:
            raise RuntimeError(self.functions.lern_error().decode())

    def random(self, count: int, units: int, ones: int, seed: int) -> Array:
        patterns = np.empty((count, ones), np.uint32)
        sizes = map(c_size_t, (count, units, ones))
        self.call("patterns_random", c_void_p(patterns.ctypes.data), *sizes, byref(c_uint64(seed)))
        return patterns


def borrow(patterns: Array) -> object:
    assert patterns.dtype == np.uint32
    assert patterns.flags.c_contiguous
    return byref(Patterns(patterns.ctypes.data, len(patterns), None, patterns.shape[1]))


class Memory:
    """It works on one thread."""

    def __init__(self, library: Library, units: int, questions: Array, answers: Array) -> None:
        self.library, self.handle, self.answers = library, c_void_p(), Answers()
        library.call("memory_new", byref(self.handle), c_size_t(units), c_size_t(units))
        weakref.finalize(self, library.functions.lern_memory_free, self.handle)
        weakref.finalize(self, library.functions.lern_answers_free, byref(self.answers))
        library.call("memory_learn", self.handle, borrow(questions), borrow(answers), byref(Run(1)))

    def recall(self, cues: Array, rule: str = "max", threshold: int = 0) -> tuple[Array, Array]:
        """Offsets and positions, which last until the next recall."""
        number = c_int()
        self.library.call("rule_parse", byref(number), rule.encode())
        options = Options(OPTIONS_VERSION, number, threshold=threshold, rounds=ROUNDS, run=Run(1))
        self.library.call(
            "memory_recall_many", self.handle, borrow(cues), byref(options), byref(self.answers)
        )
        starts = np.ctypeslib.as_array(self.answers.starts, (len(cues) + 1,))
        return starts, np.ctypeslib.as_array(self.answers.positions, (int(starts[-1]),))


def noise(recalled: tuple[Array, Array], answers: Array) -> float:
    """False and missing ones, for each true one."""
    starts, positions = recalled
    owners = np.repeat(np.arange(len(starts) - 1), np.diff(starts).astype(np.int64))
    right = int((answers[owners] == positions[:, None]).sum())
    wanted: int = (len(starts) - 1) * answers.shape[1]
    return (len(positions) + wanted - 2 * right) / wanted

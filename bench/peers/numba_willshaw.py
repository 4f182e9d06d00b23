"""A Willshaw memory as one would write it with numba: a byte for each weight, a row for each input.

Every loop over the units is one that vectorises, and only blocks that hold a winner are searched.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np

from bench import answers
from bench.answers import MARKED, Answers, Array
from bench.laps import Laps, call_each

NAME = "numba"
RULES = ("max", "threshold", "top", "iterative", "bidirectional", "winners")
MAX, THRESHOLD, TOP, ITERATIVE, BIDIRECTIONAL, WINNERS = range(len(RULES))
BLOCK, ROUNDS = 256, 10
ROOM_FOR_A_CUE = 1024  # on average. Pages that are never written cost nothing.

Function = TypeVar("Function", bound=Callable[..., Any])


def compiled(function: Function) -> Function:
    return cast(Function, numba.njit(cache=True)(function))


@compiled
def set_weights(weights: Array, questions: Array, wanted: Array) -> None:
    for pair in range(len(questions)):
        for position in questions[pair]:
            row = weights[position]
            for column in wanted[pair]:
                row[column] = 1


@compiled
def add_rows(weights: Array, cue: Array, sums: Array, peaks: Array, block: int) -> None:
    sums[:] = 0
    for position in cue:
        row = weights[position]
        for unit in range(len(sums)):
            sums[unit] += row[unit]
    for index in range(len(peaks)):
        part = sums[index * block : (index + 1) * block]
        peak = np.uint8(0)
        for unit in range(len(part)):
            peak = max(peak, part[unit])
        peaks[index] = peak


@compiled
def reaching(sums: Array, peaks: Array, least: int, found: Array) -> int:
    count = 0
    for index in range(len(peaks)):
        if peaks[index] >= least:
            part = sums[index * BLOCK : (index + 1) * BLOCK]
            for unit in range(len(part)):
                if part[unit] >= least:
                    found[count] = index * BLOCK + unit
                    count += 1
    return count


@compiled
def best_with_ties(sums: Array, peaks: Array, k: int, found: Array) -> tuple[int, int]:
    """How many, and the least of their sums."""
    least = peaks.max() + 0  # no longer a byte
    count = reaching(sums, peaks, least, found)
    while count < k and least > 1:
        least -= 1
        count = reaching(sums, peaks, least, found)
    return count, least


@compiled
def top(sums: Array, peaks: Array, k: int, found: Array) -> int:
    count, least = best_with_ties(sums, peaks, k, found)
    ties, kept = k, 0
    for at in range(count):
        ties -= sums[found[at]] > least
    for at in range(count):
        ties -= sums[found[at]] == least
        if sums[found[at]] > least or ties >= 0:
            found[kept] = found[at]
            kept += 1
    return kept


@compiled
def winners(sums: Array, peaks: Array, cells: int, found: Array) -> int:
    for index in range(len(peaks)):
        unit = index * cells
        while sums[unit] != peaks[index]:
            unit += 1
        found[index] = unit
    return len(peaks)


@compiled
def best_supported(weights: Array, supporters: Array, candidates: Array, k: int) -> Array:
    support = np.zeros(len(candidates), np.int32)
    for position in supporters:
        row = weights[position]
        for at in range(len(candidates)):
            support[at] += row[candidates[at]]
    least = support.max()
    while (support >= least).sum() < k:
        least -= 1
    kept: Array = candidates[support >= least]
    return kept


@compiled
def thin(
    weights: Array, transpose: Array, sums: Array, peaks: Array, k: int, found: Array, count: int
) -> int:
    """By the iterative rule or, given the transpose, the bidirectional one."""
    active = candidates = found[:count].copy()
    for _ in range(ROUNDS):
        supporters = active
        if len(transpose):
            add_rows(transpose, active, sums, peaks, BLOCK)
            supporters = found[: best_with_ties(sums, peaks, k, found)[0]]
        before, active = active, best_supported(weights, supporters, candidates, k)
        if np.array_equal(before, active):
            break
    found[: len(active)] = active
    return len(active)


@compiled
def recall_all(
    weights: Array, transpose: Array, cues: Array, rule: int, number: int, starts: Array, positions: Array
) -> None:
    """`number` is the rule's threshold, its cells or its k."""
    units, block = weights.shape[1], number if rule == WINNERS else BLOCK
    sums, peaks = np.empty(units, np.uint8), np.empty(-(-units // block), np.uint8)
    for cue in range(len(cues)):
        found = positions[starts[cue] :]
        if len(found) < units:
            raise ValueError("the answers outgrew their room")
        add_rows(weights, cues[cue], sums, peaks, block)
        if rule == TOP:
            count = top(sums, peaks, number, found)
        elif rule == WINNERS:
            count = winners(sums, peaks, number, found)
        else:
            count = reaching(sums, peaks, number if rule == THRESHOLD else peaks.max(), found)
        if rule in (ITERATIVE, BIDIRECTIONAL) and count > number:
            count = thin(weights, transpose, sums, peaks, number, found, count)
        starts[cue + 1] = starts[cue] + count


@compiled
def recall_one(weights: Array, cue: Array, sums: Array, peaks: Array, found: Array) -> Array:
    add_rows(weights, cue, sums, peaks, BLOCK)
    return found[: reaching(sums, peaks, peaks.max(), found)].copy()


@compiled
def read_seven_rows(bits: Array, cues: Array) -> np.uint64:
    """Side by side, which is faster than one after another."""
    total = np.uint64(0)
    for cue in cues:
        a, b, c, d = bits[cue[0]], bits[cue[1]], bits[cue[2]], bits[cue[3]]
        e, f, g = bits[cue[4]], bits[cue[5]], bits[cue[6]]
        for word in range(len(a)):
            total ^= a[word] ^ b[word] ^ c[word] ^ d[word] ^ e[word] ^ f[word] ^ g[word]
    return total


def weights_of(units: int, questions: Array, wanted: Array) -> Array:
    weights = np.zeros((units, units), np.uint8)
    set_weights(weights, questions, wanted)
    return weights


def batch(weights: Array, transpose: Array, cues: Array, rule: int, number: int) -> tuple[Array, Array]:
    starts = np.zeros(len(cues) + 1, np.int64)
    positions = np.empty(len(cues) * ROOM_FOR_A_CUE + len(weights), np.uint32)
    recall_all(weights, transpose, cues, rule, number, starts, positions)
    return starts, positions


def compile_first(laps: Laps, cues: Array) -> None:
    """So that the compiler's time and memory are not charged."""
    cue = np.zeros_like(cues[:1])
    weights = weights_of(1, cue, cue)
    batch(weights, weights[:0], cue, MAX, 0)
    laps.excuse_memory()


def learn(laps: Laps, units: int, questions: Array, wanted: Array, cues: Array) -> Answers:
    compile_first(laps, cues)
    weights = laps.time(lambda: weights_of(units, questions, wanted))
    return answers.from_sparse(*batch(weights, weights[:0], cues, MAX, 0))


def recall(
    laps: Laps, units: int, questions: Array, wanted: Array, cues: Array, rule: str, number: int
) -> Answers:
    compile_first(laps, cues)
    weights, which = weights_of(units, questions, wanted), RULES.index(rule)
    transpose = weights_of(units, wanted, questions) if which == BIDIRECTIONAL else weights[:0]
    return answers.from_sparse(*laps.time(lambda: batch(weights, transpose, cues, which, number)))


def recall_singly(laps: Laps, units: int, questions: Array, wanted: Array, cues: Array) -> Answers:
    compile_first(laps, cues)
    weights, each = weights_of(units, questions, wanted), list(cues)
    sums, peaks, found = (
        np.empty(units, np.uint8),
        np.empty(-(-units // BLOCK), np.uint8),
        np.empty(units, np.uint32),
    )

    def one(cue: Array) -> Array:
        return recall_one(weights, cue, sums, peaks, found)

    one(each[0])  # compiles it
    laps.time(lambda: call_each(one, each))
    return answers.from_lists(map(one, each[:MARKED]))


def only_read(laps: Laps, units: int, cues: Array) -> Answers:
    """The rows of a bit matrix that each cue names, and nothing else."""
    assert cues.shape[1] == 7
    width = -(-units // 512) * 8
    words = np.ones(units * width + 8, np.uint64)
    first = -words.ctypes.data % 64 // 8  # so that rows start on cache lines, as ours do
    bits = words[first : first + units * width].reshape(units, width)
    read_seven_rows(bits, cues[:1])  # compiles it
    laps.time(lambda: read_seven_rows(bits, cues))
    return answers.from_pairs([])

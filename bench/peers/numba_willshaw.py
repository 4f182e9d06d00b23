"""A Willshaw memory as one would write it with numba: a byte for each weight, a row for each input."""

import numba
import numpy as np

from bench.pattern_memory import Array


def _learn(weights: Array, questions: Array, answers: Array) -> None:
    for pair in range(len(questions)):
        for position in questions[pair]:
            row = weights[position]
            for column in answers[pair]:
                row[column] = 1


def _recall(weights: Array, cues: Array, starts: Array, positions: Array) -> None:
    """Every loop over the units is one that vectorises, and only blocks that hold a winner are searched."""
    block = 256
    sums = np.empty(weights.shape[1], np.uint8)
    peaks = np.empty(len(sums) // block, np.uint8)
    found = 0
    for number in range(len(cues)):
        sums[:] = 0
        for position in cues[number]:
            row = weights[position]
            for unit in range(len(sums)):
                sums[unit] += row[unit]
        for index in range(len(peaks)):
            part = sums[index * block : (index + 1) * block]
            peak = np.uint8(0)
            for unit in range(len(part)):
                peak = max(peak, part[unit])
            peaks[index] = peak
        best = peaks.max()
        for index in range(len(peaks)):
            if peaks[index] == best:
                part = sums[index * block : (index + 1) * block]
                for unit in range(len(part)):
                    if part[unit] == best and found < len(positions):
                        positions[found] = index * block + unit
                        found += 1
        starts[number + 1] = found


def _read_seven_rows(bits: Array, cues: Array) -> Array:
    """Side by side, which is faster than one after another."""
    total = np.uint64(0)
    for cue in cues:
        a, b, c, d = bits[cue[0]], bits[cue[1]], bits[cue[2]], bits[cue[3]]
        e, f, g = bits[cue[4]], bits[cue[5]], bits[cue[6]]
        for word in range(len(a)):
            total ^= a[word] ^ b[word] ^ c[word] ^ d[word] ^ e[word] ^ f[word] ^ g[word]
    return total


learn, recall = numba.njit(_learn), numba.njit(_recall)
read_seven_rows = numba.njit(_read_seven_rows)  # of a bit matrix, and nothing else


class Memory:
    def __init__(self, units: int, questions: Array, answers: Array) -> None:
        self.weights = np.zeros((units, units), np.uint8)
        learn(self.weights, questions, answers)

    def recall(self, cues: Array) -> tuple[Array, Array]:
        starts = np.zeros(len(cues) + 1, np.uint64)
        positions = np.empty(len(cues) * 1024, np.uint32)  # Pages that are never written cost nothing.
        recall(self.weights, cues, starts, positions)
        return starts, positions[: starts[-1]]

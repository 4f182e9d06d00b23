"""Measures contenders alike: each in a fresh process, taking turns, from cold caches."""

import os
import pickle
import subprocess
import sys
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cache
from statistics import median_low
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from bench.answers import Answers
from bench.contest import Commands, Contender, InC, InPython
from bench.setting import Setting

CACHE_SWEEP_BYTES = 256 << 20
LONG_SECONDS = 2  # Laps that add up to this have evened out the noise, and are not repeated.


class Lap(NamedTuple):
    seconds: float  # of CPU time
    wall_seconds: float
    peak_bytes: float

    @staticmethod
    def parse(line: bytes) -> "Lap":
        return Lap(*map(float, line.split()))


@dataclass(frozen=True)
class Measurement:
    seconds: float
    wall_seconds: float
    peak_bytes: float
    answers: Answers


class Worker:
    """A process that prepares once, and runs a lap when told to."""

    def __init__(self, setting: Setting, contender: InC | InPython, stack: ExitStack) -> None:
        environment = dict(os.environ)
        if isinstance(contender, InC):
            self._name, command = str(contender.arguments[0]), [setting.timer, *contender.arguments]
            environment |= {"LERN_KERNEL": contender.kernel} if contender.kernel else {}
        else:
            call = setting.new_path(".pickle")
            call.write_bytes(pickle.dumps((contender.function, contender.arguments)))
            stack.callback(call.unlink)
            self._name = f"{contender.function.__module__}.{contender.function.__name__}"
            command = [sys.executable, "-m", "bench.laps", call]
        self._process = stack.enter_context(
            subprocess.Popen(
                [*map(str, command)], 0, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment
            )
        )
        stack.callback(self._process.kill)

    def lap(self) -> Lap:
        assert self._process.stdin
        assert self._process.stdout
        self._process.stdin.write(b"\n")
        if line := self._process.stdout.readline():
            return Lap.parse(line)
        raise RuntimeError(f"{self._name} ended with status {self._process.wait()}")

    def answers(self) -> Answers:
        output, _ = self._process.communicate()
        if self._process.returncode != 0:
            raise RuntimeError(f"{self._name} ended with status {self._process.returncode}")
        return np.frombuffer(output, np.int64).reshape(-1, 2)


class Launcher:
    """Starts each command afresh for each lap."""

    def __init__(self, setting: Setting, commands: Commands, stack: ExitStack) -> None:
        self._timer, self._commands = setting.timer, commands
        self._outputs = [setting.new_path(".out") for _ in commands.lines]
        for output in self._outputs:
            stack.callback(output.unlink, missing_ok=True)

    def lap(self) -> Lap:
        self._commands.prepare()
        laps = []
        for line, output in zip(self._commands.lines, self._outputs, strict=True):
            done = subprocess.run([self._timer, "command", output, *map(str, line)], capture_output=True)
            lap, _, status = done.stdout.partition(b"\n")
            if done.returncode != 0 or int(status) not in self._commands.statuses:
                raise RuntimeError(f"{line[0]} failed: {done.stderr.decode().strip()}")
            laps.append(Lap.parse(lap))
        seconds, wall_seconds, peaks = zip(*laps, strict=True)
        return Lap(sum(seconds), sum(wall_seconds), max(peaks))

    def answers(self) -> Answers:
        return self._commands.answers(self._outputs)


def start(setting: Setting, contender: Contender, stack: ExitStack) -> Worker | Launcher:
    if isinstance(contender, Commands):
        return Launcher(setting, contender, stack)
    assert isinstance(contender, InC | InPython)
    return Worker(setting, contender, stack)


@cache
def ballast() -> bytes:
    return b"\1" * CACHE_SWEEP_BYTES


def sweep_caches() -> None:
    """Pushes an earlier lap's data out of the CPU's caches, so that a repeat starts no warmer."""
    ballast().find(0)


measured: WeakKeyDictionary[Contender, Measurement] = WeakKeyDictionary()


def measure(setting: Setting, contenders: Sequence[Contender]) -> list[Measurement]:
    """They take turns, so that a slow spell falls on all. The peak is that up to the end of the first lap."""
    laps: dict[Contender, list[Lap]] = {each: [] for each in contenders if each not in measured}
    with ExitStack() as stack:
        running: dict[Contender, Worker | Launcher] = {}
        for _ in range(setting.rounds):
            for contender, done in laps.items():
                if contender not in running:
                    running[contender] = start(setting, contender, stack)
                if sum(lap.seconds for lap in done) < LONG_SECONDS:
                    sweep_caches()
                    done.append(running[contender].lap())
        for contender, done in laps.items():
            seconds, wall_seconds, peaks = zip(*done, strict=True)
            answers = running[contender].answers()
            measured[contender] = Measurement(
                median_low(seconds), median_low(wall_seconds), peaks[0], answers
            )
    return [measured[contender] for contender in contenders]

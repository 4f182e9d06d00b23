"""A memory of each kind to mistreat. The counts are small unless STRESS is set, as `make stress` sets it."""

import itertools
import os
import random
from dataclasses import dataclass
from pathlib import Path

from command_line import lern, random_words, write

FULL = bool(os.environ.get("STRESS"))
KINDS = ["table", "patterns", "cues"]
# Only a table can forget.
CHANGES = [*itertools.product(KINDS, ["learn", "append", "merge"]), ("table", "forget")]
TARGET = Path("kept/memory.lern")


def succeed(*arguments):
    result = lern(*arguments)
    assert result.status == 0, result.err
    return result.out


@dataclass
class Memory:
    """Its files are in the current folder: `first` and `second` as text and as .lern, and `cues.txt`."""

    first: str
    second: str
    options: list

    def learn(self, source, target):
        return ["learn", source, "-o", target, *self.options]

    def change(self, name, target=TARGET):
        """A command that replaces `target`, which holds `first`."""
        return {
            "learn": self.learn(self.second, target),
            "append": [*self.learn(self.second, target), "--append"],
            "merge": ["merge", target, "second.lern", "-o", target],
            "forget": ["forget", target, "7", "45"],
        }[name]


def restore(old):
    TARGET.parent.mkdir(exist_ok=True)
    TARGET.write_bytes(old)
    TARGET.chmod(0o600)


def lines_of(kind, count, units):
    chance, words = random.Random(kind), random_words(count)
    if kind == "table":
        rows = [f"{word},{chance.choice(words)} é{chance.randrange(99)}" for word in words]
        return "name,street\n", rows, [word[1:] for word in words]
    if kind == "cues":
        cues = words[:20]
        links = [f"{cues[at % 20]},{word},{chance.random():.3f}" for at, word in enumerate(words)]
        return "cue,target,strength\n", links, cues
    patterns = [[str(unit) for unit in chance.sample(range(units), 8)] for _ in range(count)]
    return (
        f"# units {units}\n",
        [" ".join(ones) for ones in patterns],
        [" ".join(ones[:4]) for ones in patterns],
    )


def make_memory(kind, count=4000, units=2048):
    header, lines, cues = lines_of(kind, count, units)
    ending = "txt" if kind == "patterns" else "csv"
    memory = Memory(f"first.{ending}", f"second.{ending}", ["--as", kind])
    for name, half in [(memory.first, lines[: count // 2]), (memory.second, lines[count // 2 :])]:
        write(name, header + "\n".join(half) + "\n")
        succeed(*memory.learn(name, Path(name).with_suffix(".lern")))
    write("cues.txt", "\n".join(cues[:4] + cues[-1:]) + "\n")
    return memory

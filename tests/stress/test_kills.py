"""A writer that is killed, or that replaces a file under its readers."""

import collections
import random
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from command_line import start
from memories import CHANGES, FULL, KINDS, TARGET, make_memory, restore, succeed

KILLS = 1000 if FULL else 50


@pytest.mark.parametrize(("kind", "change"), CHANGES)
def test_a_kill_leaves_the_old_file_or_the_new(kind, change):
    command = make_memory(kind).change(change)
    old = Path("first.lern").read_bytes()
    restore(old)
    began = time.monotonic()
    succeed(*command)
    span, new = time.monotonic() - began, TARGET.read_bytes()
    assert new != old

    chance, seen = random.Random(kind + change), collections.Counter()
    while seen["old"] + seen["new"] < KILLS // len(CHANGES):
        restore(old)
        with start(*command) as writer:
            time.sleep(chance.uniform(0, span))
            writer.kill()
        assert writer.returncode in (0, -signal.SIGKILL)
        found = TARGET.read_bytes()
        assert found == new or (found == old and writer.returncode != 0)
        assert all(file.stat().st_mode & 0o777 == 0o600 for file in TARGET.parent.iterdir())
        # The span follows the machine's speed, so that about one run in five finishes and its end is covered.
        span *= 1.05 if writer.returncode else 0.8
        if writer.returncode:
            seen["old" if found == old else "new"] += 1
            seen["with a draft"] += len(list(TARGET.parent.iterdir())) > 1
    print(kind, change, dict(seen))

    restore(old)
    succeed(*command)
    assert list(TARGET.parent.iterdir()) == [TARGET]
    assert TARGET.read_bytes() == new


@pytest.mark.parametrize("kind", KINDS)
def test_readers_see_one_whole_file_while_it_is_replaced(kind):
    memory = make_memory(kind)
    restore(Path("first.lern").read_bytes())
    succeed("merge", "second.lern", "first.lern", "-o", "both.lern")
    answers = {succeed("recall", name, "--each", "cues.txt") for name in ["first.lern", "both.lern"]}
    assert len(answers) == 2

    def replace():
        for _ in range(100 if FULL else 3):
            succeed("merge", "second.lern", "first.lern", "-o", TARGET)
            succeed(*memory.learn(memory.first, TARGET))

    with ThreadPoolExecutor() as pool:
        writers = [pool.submit(replace) for _ in range(2)]
        while not all(writer.done() for writer in writers):
            assert succeed("recall", TARGET, "--each", "cues.txt") in answers
        for writer in writers:
            writer.result()

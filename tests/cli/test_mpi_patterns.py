"""Pattern memories under `lern-mpi` give the bytes that one process does, and failures leave old files whole.

tests/c/test_memory_team.c tries every rule on every number of members."""

import random
import shutil
from pathlib import Path

import pytest
from command_line import lern, write
from ranks import LERN_MPI, ended_with_one_message, launch, lern_mpi, same_as_alone, shards

UNITS = 3000
LEARN = ("learn", "pairs.txt", "--as", "patterns", "-o")


@pytest.fixture(autouse=True)
def patterns(folder):
    """Few of the units are used, so that sums often tie."""
    chance = random.Random(1)
    used = [*chance.sample(range(UNITS - 1), 90), UNITS - 1]
    pairs = [(chance.sample(used, 6), chance.sample(used, 6)) for _ in range(120)]

    def line(positions):
        return " ".join(map(str, positions))

    write("alone.txt", "".join(f"{line(question)}\n" for question, _ in pairs))
    write("pairs.txt", "".join(f"{line(question)} -> {line(answer)}\n" for question, answer in pairs))
    write("cues.txt", "".join(f"{line(question[:3])} -> {line(answer[:3])}\n" for question, answer in pairs))


@pytest.mark.parametrize("ranks", [1, 2, 3, 5])
@pytest.mark.parametrize("division", ["queries", "matrix"])
def test_any_number_of_ranks_gives_the_same_bytes(ranks, division):
    method = ("--method", "bidirectional", "--backward")
    same_as_alone(ranks, division, "recall", "pairs.txt", "--as", "patterns", "--each", "cues.txt", *method)
    assert not list(Path().glob(".lern-*"))


@pytest.mark.parametrize("options", [("-k", "4", "--threads", "3"), ("--familiar",)])
def test_an_ordinary_file_divides(options):
    lern(*LEARN, "one.lern")
    same_as_alone(3, "matrix", "recall", "one.lern", "--each", "cues.txt", *options)


def test_there_may_be_more_ranks_than_units():
    write("tiny.txt", "0 2\n1 2\n")
    same_as_alone(5, "matrix", "recall", "tiny.txt", "--as", "patterns", "2")


def test_a_set_opens_under_any_number_of_ranks_and_merges_into_the_ordinary_file():
    learn = ("learn", "alone.txt", "--as", "patterns", "-o")
    lern(*learn, "one.lern")
    assert lern_mpi(3, *learn, "set.lern").status == 0
    assert [shard.stat().st_size < Path("one.lern").stat().st_size / 2 for shard in shards("set.lern")] == [
        True
    ] * 3
    question = ("--each", "cues.txt", "--method", "iterative")
    expected = lern("recall", "one.lern", *question).out
    for ranks, division in ((2, "matrix"), (5, "auto")):
        assert lern_mpi(ranks, "--divide", division, "recall", "set.lern", *question).out == expected
    for command, *rest in (("recall", *question), ("recall", "--weights"), ("info",)):
        assert lern(command, "set.lern", *rest).rows == lern(command, "one.lern", *rest).rows
    assert lern("check", "set.lern").status == 0
    assert lern("merge", "set.lern", "-o", "set.lern").status == 0
    assert not Path("set.lern.shards").exists()
    assert Path("set.lern").read_bytes() == Path("one.lern").read_bytes()


def test_a_missing_or_foreign_shard_is_named():
    lern_mpi(2, *LEARN, "set.lern")
    first, second = shards("set.lern")
    lern("recall", first, "1").refused("one shard of a memory")
    shutil.copy(first, second)
    ended_with_one_message(lern_mpi(3, "recall", "set.lern", "1"), "is not shard 2")
    second.unlink()
    lern("recall", "set.lern", "1").refused("shard 2 of the 2", "No such file")


def test_two_damaged_shards_end_the_job():
    """Each rank fails in a different batch, while its other thread waits for the other rank."""
    lern_mpi(2, *LEARN, "set.lern")
    for shard, row in zip(shards("set.lern"), (1000, 2000), strict=True):
        data = bytearray(shard.read_bytes())
        data[len(data) * row // UNITS] ^= 1
        shard.write_bytes(data)
    lern("check", "set.lern").refused("is damaged")
    around = [" ".join(map(str, range(row - 50, row + 50))) for row in (1000, 2000)]
    write("cues.txt", "".join(f"{cue}\n" * 512 for cue in (0, 0, *around, 0)))
    result = lern_mpi(2, "--divide", "matrix", "recall", "set.lern", "--each", "cues.txt", "--threads", "1")
    ended_with_one_message(result, "is damaged")


def test_bad_input_and_a_rank_that_dies_leave_the_old_set_whole():
    lern_mpi(2, *LEARN, "set.lern")
    before = shards("set.lern"), lern("info", "set.lern").rows
    write("pairs.txt", "1 2\n3 four\n")
    ended_with_one_message(lern_mpi(3, *LEARN, "set.lern"), "line 2")
    assert (shards("set.lern"), lern("info", "set.lern").rows) == before

    write("pairs.txt", "1 2\n3 4\n")
    learn = (LERN_MPI, *LEARN, "set.lern")
    killed_at_its_sync = ("strace", "-o", "/dev/null", "-e", "inject=fsync:signal=KILL")
    assert launch("-n", 2, *learn, ":", "-n", 1, *killed_at_its_sync, *learn).status == 128 + 9
    assert lern("info", "set.lern").rows == before[1]

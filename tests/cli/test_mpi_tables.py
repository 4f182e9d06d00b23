"""Tables under `lern-mpi` give the bytes that one process does, and a failure leaves the old files whole."""

import random
import shutil
from pathlib import Path

import pytest
from command_line import lern, write
from ranks import LERN_MPI, ended_with_one_message, launch, lern_mpi, same_as_alone, shards


@pytest.fixture(autouse=True)
def tables(folder):
    """Few syllables, so that scores often tie and rows repeat."""
    chance = random.Random(1)

    def word(syllables):
        return "".join(chance.choice(["ka", "lo", "mi", "ru", "ten", "sa"]) for _ in range(syllables))

    def slip(text):
        at = chance.randrange(len(text))
        return text[:at] + text[at + 1 :]

    people = [[word(2), word(3), word(2), str(chance.randrange(1950, 1960))] for _ in range(500)]
    people += people[:2] * 15
    chance.shuffle(people)
    asked = [[slip(given), *rest] for given, *rest in chance.choices(people, k=200)]
    header = "given,family,town,born\n"
    write(
        "left.csv", f"key,{header}" + "".join(f"k{i * 7},{','.join(row)}\n" for i, row in enumerate(people))
    )
    write("right.csv", header + "".join(f"{','.join(row)}\n" for row in asked))
    names = [word(chance.randrange(2, 9)) + chance.choice(["", "", " " + word(2)]) for _ in range(600)]
    write("names.txt", "".join(f"{name}\n" for name in names))
    write("cues.txt", "".join(f"{slip(name)}\n{name[:7]}\n" for name in names[:60]))


ONE_TO_ONE = ("match", "left.csv", "right.csv", "--id", "key", "--one-to-one", "--explain")


@pytest.mark.parametrize("ranks", [1, 2, 3, 5])
@pytest.mark.parametrize("division", ["queries", "matrix"])
def test_any_number_of_ranks_gives_the_same_bytes(ranks, division):
    same_as_alone(ranks, division, *ONE_TO_ONE)
    same_as_alone(ranks, division, "recall", "names.txt", "--each", "cues.txt")
    assert not list(Path().glob(".lern-*"))


@pytest.mark.parametrize(
    "arguments",
    [
        ("match", "left.csv", "--groups"),
        ("match", "left.csv", "right.csv", "-k", "25", "--exact", "born"),
        ("recall", "left.csv", "--each", "right.csv", "--explain"),
        ("recall", "names.txt", "--each", "cues.txt", "--method", "jaccard", "--threads", "3"),
    ],
)
def test_every_kind_of_question_divides(arguments):
    same_as_alone(3, "matrix", *arguments)


def test_there_may_be_more_ranks_than_rows():
    same_as_alone(5, "matrix", "match", "people.csv", "visitors.csv", "--id", "number=badge")


def test_a_set_opens_under_any_number_of_ranks_and_merges_into_one_file():
    assert lern_mpi(3, "learn", "left.csv", "-o", "set.lern").status == 0
    assert len(shards("set.lern")) == 3
    expected = lern("match", "left.csv", "right.csv").out
    for ranks in (2, 5):
        assert lern_mpi(ranks, "--divide=matrix", "match", "set.lern", "right.csv").out == expected
    assert lern("check", "set.lern").status == 0
    assert lern("merge", "set.lern", "-o", "set.lern").status == 0
    assert not Path("set.lern.shards").exists()
    assert lern("match", "set.lern", "right.csv").out == expected


def test_a_new_set_replaces_the_old_and_stays_as_private():
    lern_mpi(3, "learn", "left.csv", "-o", "set.lern")
    Path("set.lern").chmod(0o600)
    assert lern_mpi(2, "learn", "names.txt", "-o", "set.lern").status == 0
    assert len(shards("set.lern")) == 2
    assert Path("set.lern.shards").stat().st_mode & 0o077 == 0


def test_check_reads_every_shard():
    lern_mpi(2, "learn", "left.csv", "-o", "set.lern")
    assert lern("check", "set.lern").status == 0
    last = shards("set.lern")[-1]
    last.write_bytes(last.read_bytes()[:-8] + bytes(8))
    lern("check", "set.lern").refused(last.name, "fails its checksum")


def test_a_missing_or_foreign_shard_is_named():
    lern_mpi(2, "learn", "left.csv", "-o", "set.lern")
    first, second = shards("set.lern")
    shutil.copy(first, second)
    ended_with_one_message(lern_mpi(3, "recall", "set.lern", "kalo"), "is not shard 2")
    lern("check", "set.lern").refused("is not shard 2")
    second.unlink()
    lern("recall", "set.lern", "kalo").refused("shard 2 of the 2", "No such file")


@pytest.mark.parametrize(
    ("last_row", "phrase"), [("k0,1", 'rows 1 and 91 both have the id "k0"'), ("x,many", "prior of row 91")]
)
def test_bad_input_on_one_rank_leaves_the_old_set_whole(last_row, phrase):
    lern_mpi(2, "learn", "names.txt", "-o", "set.lern")
    before = shards("set.lern"), lern("recall", "set.lern", "kalo").out
    write("bad.csv", "word,key,count\n" + "".join(f"w,k{i},1\n" for i in range(90)) + f"w,{last_row}\n")
    result = lern_mpi(3, "learn", "bad.csv", "--id", "key", "--prior", "count", "-o", "set.lern")
    ended_with_one_message(result, phrase)
    assert (shards("set.lern"), lern("recall", "set.lern", "kalo").out) == before


def test_a_rank_that_dies_while_saving_ends_the_job():
    lern_mpi(2, "learn", "names.txt", "-o", "set.lern")
    before = lern("recall", "set.lern", "kalo").out
    learn = (LERN_MPI, "learn", "left.csv", "-o", "set.lern")
    killed_at_its_sync = ("strace", "-o", "/dev/null", "-e", "inject=fsync:signal=KILL")
    result = launch("-n", 2, *learn, ":", "-n", 1, *killed_at_its_sync, *learn)
    assert result.status == 128 + 9
    assert lern("recall", "set.lern", "kalo").out == before
    assert lern_mpi(2, "learn", "left.csv", "-o", "set.lern").status == 0
    assert len(shards("set.lern")) == 2


def test_standard_input_is_refused():
    ended_with_one_message(lern_mpi(2, "recall", "names.txt", "--each", "-"), "must be a regular file")

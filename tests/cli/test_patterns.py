"""Pattern memories through the command: learn, recall, merge, info, size and random."""

import json
import math
from decimal import Decimal, getcontext
from pathlib import Path

import pytest
from command_line import lern, shell, start, write

PAIRS = "1 2 3 -> 10 11\n3 4 5 -> 11 12\n"


def learn(text, *options, name="m.lern"):
    return lern("learn", write("p.txt", text), "--as", "patterns", "-o", name, *options)


def answer(*arguments):
    return [(int(row["id"]), int(row["score"])) for row in lern("recall", "m.lern", *arguments).rows]


def size(*arguments):
    return {name: float(value) for name, value in lern("size", *map(str, arguments)).rows[0].items()}


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("1 3", [(10, 2), (11, 2)]),
        ("1,3 3", [(10, 2), (11, 2)]),
        ("1 3 4 --sums", [(11, 3), (10, 2), (12, 2)]),
        ("1 3 4 --threshold 3", [(11, 3)]),
        ("1 3 4 -k 2", [(11, 3), (10, 2)]),
        ("12 --backward", [(3, 1), (4, 1), (5, 1)]),
        ("1 3 4 --cells 4", [(11, 3), (12, 2)]),
        ("4 5 --method Bidirectional", [(11, 2), (12, 2)]),
    ],
)
def test_rules(words, expected):
    assert learn(PAIRS, "--units", "16").status == 0
    assert answer(*words.split()) == expected


def test_other_ways_to_read_a_memory():
    learn(PAIRS)
    assert lern("recall", "m.lern", "7").status == 1
    assert lern("recall", "p.txt", "--as", "patterns", "4").column("id") == ["11", "12"]
    assert lern("recall", "m.lern", "--each", "-", stdin="1\n\n# so\n4\n").column("query") == list("1144")
    asked = lern("recall", "m.lern", "--familiar", "--each", "-", stdin="1 2 -> 10\n1 4 -> 10\n")
    assert asked.out == "query,familiar,share\n1,yes,1.000000\n2,no,0.500000\n"
    weights = {(row["input"], row["output"]) for row in lern("recall", "m.lern", "--weights").rows}
    assert weights == {
        (q, a) for qs, ans in [("123", "10 11"), ("345", "11 12")] for q in qs for a in ans.split()
    }
    info = lern("info", "m.lern").rows[0]
    assert (info["inputs"], info["patterns"], info["weights"], info["symmetric"]) == ("13", "2", "11", "no")


def test_a_pipe_is_answered_when_it_pauses():
    learn(PAIRS)
    with start("recall", "m.lern", "--each", "-") as process:
        process.stdin.write(b"1\n")
        process.stdin.flush()
        assert [process.stdout.readline() for _ in range(2)][1] == b"1,1,1,10\n"


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff1 2 3 -> 10 11\r\n\r\n3 4 5 -> 11 12",
        "# two pairs\n 3,2,1->10,11 # first\n3;4;5;->;11;12;;\n",
        "[1, 2, 3] -> [10, 11]\n3\t4\u00a05 -> 11 12\u00a0\n",
        "(1, 2, 3)\u2192{10, 11}\n003 004 005 \u2192 00011 00012\n",
    ],
)
def test_files_as_people_save_them(text):
    learn(PAIRS, name="clean.lern")
    assert learn(text).status == 0
    assert Path("m.lern").read_bytes() == Path("clean.lern").read_bytes()


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("1 20 -> 2", "position 20 is out of range"),
        ("1 -> 13", "position 13 is out of range"),
        ("1 2", "takes pairs"),
        ("1 x2 -> 3", "'x2' is not a position"),
        ("1 -2 -> 3", "'-2' is not a position"),
        ("1.5 -> 3", "'1.5' is not a position"),
        ("4294967297 -> 3", "'4294967297' is not a position"),
        ("0,1,0,0,1 -> 3", "a vector of zeros and ones"),
        ("3 -> 01001010", "a vector of zeros and ones"),
        ("1 ->", "both sides"),
        ("1 -> 2 -> 3", "one '->'"),
        ("# units 30", "for 30 inputs"),
    ],
)
def test_a_bad_line_is_named_and_changes_nothing(line, message):
    learn(PAIRS)
    before = Path("m.lern").read_bytes()
    learn(f"{PAIRS}{line}\n", "--units", "20", "--outputs", "13").refused("line 3", message)
    assert Path("m.lern").read_bytes() == before


@pytest.mark.parametrize("units", [500, 100_000])
def test_merging_or_appending_gives_the_file_that_learning_it_all_does(units):
    script = f"""set -e; lern random 300 --units {units} --pairs > all.txt
        head -n 101 all.txt | lern learn - --as patterns -o a.lern
        tail -n 200 all.txt | lern learn - --as patterns --units {units} -o b.lern
        lern learn all.txt --as patterns -o all.lern; cp b.lern c.lern
        lern merge b.lern a.lern -o a.lern; cmp a.lern all.lern
        head -n 101 all.txt | lern learn - --append -o c.lern; cmp c.lern all.lern"""
    assert shell(script).status == 0


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("recall m.lern 13", "position 13 is out of range"),
        ("recall m.lern --each words.txt", "line 1"),
        ("recall m.lern 1 --method iterative", "use bidirectional"),
        ("recall m.lern 1 --method max -k 2", "-k is for"),
        ("recall m.lern 1 --method winners", "--cells"),
        ("recall m.lern 1 --sums --method top", "does not go with"),
        ("recall m.lern 1 --units 5", "has 13 inputs"),
        ("recall m.lern 1 --explain", "is for a table"),
        ("merge m.lern wide.lern -o x.lern", "wide.lern: a memory of 99 inputs"),
        ("merge m.lern words.lern -o x.lern", "holds a table"),
        ("merge m.lern m.lern -o words.txt", "not a learnt file"),
        ("merge m.lern", "needs -o"),
        ("size", "needs --units"),
        ("size --units 10 --ones 11", "from 1 to 10 ones"),
        ("size --units 10 --noise none", "--noise needs"),
        ("size --patterns 1000000000000000", "no such memory"),
        ("random 5 --units 10 --seed x", "--seed"),
    ],
)
def test_mistakes_are_named(words, message):
    learn(PAIRS)
    learn(PAIRS, "--units", "99", name="wide.lern")
    lern("learn", "words.txt", "-o", "words.lern")
    lern(*words.split()).refused(message)


def test_writers_at_once_lose_nothing():
    script = "for i in {0..7}; do echo $i | lern learn - --as patterns --units 9 --append -o m.lern & done"
    assert shell(f"{script}; wait").err == ""
    assert lern("info", "m.lern").column("weights") == ["8"]
    lern("learn", "-", "--append", "-o", "m.lern", stdin="8\n9\n").refused("line 2", "out of range")
    assert lern("info", "m.lern").column("weights") == ["8"]


def test_a_memory_that_fills_up_says_so():
    assert "filling up" in shell("lern random 4000 --units 1000 | lern learn - --as patterns -o m.lern").err


def test_numbers_of_every_length_are_spelt():
    positions = [0, *(10**power + step for power in range(1, 8) for step in (-1, 0, 1)), 20_000_304]
    learn(f"7 -> {' '.join(map(str, positions))}\n", "--units", "8", "--outputs", "30000000")
    assert answer("7") == [(position, 1) for position in positions]
    shown = lern("recall", "m.lern", "7", "--format", "json").out.splitlines()
    assert [json.loads(line)["id"] for line in shown] == positions
    for count in (10**8, 10**12 + 5, 10**16 - 1, 2**64 - 1):
        assert lern("size", "--units", "64", "--patterns", str(count)).column("patterns") == [str(count)]


@pytest.mark.parametrize("ones", [256, 257, 600])
def test_a_long_answer_is_whole(ones):
    learn(f"7 -> {' '.join(map(str, range(ones)))}\n")
    rows = lern("recall", "m.lern", "7").rows
    assert [(int(row["rank"]), int(row["id"])) for row in rows] == list(enumerate(range(ones), 1))


def test_random_patterns_follow_their_seed():
    lines = lern("random", "50", "--units", "12", "--ones", "10", "--seed", "1").out.splitlines()
    assert all(len(set(line.split()) & set(map(str, range(12)))) == 10 for line in lines[1:])
    assert lern("random", "5", "--units", "12", "--ones", "10", "--seed", "1").out.splitlines() == lines[:6]
    assert lern("random", "5", "--units", "12", "--ones", "10").out.splitlines() != lines[:6]


@pytest.mark.parametrize(
    ("units", "ones", "expected"),
    [
        (1000, 10, (1578, 4791, 6931)),
        (4096, 10, (20699, 69895, 116290)),
        (4096, 12, (21817, 62021, 80757)),
        (16384, 12, (276923, 865802, 1292119)),
        (65536, 14, (3675224, 10937129, 15189002)),
    ],
)
def test_capacities(units, ones, expected):
    figures = size("--units", units, "--ones", ones)
    assert (figures["capacity"], figures["whole_cue_capacity"], figures["paper_pairs"]) == expected


def test_the_papers_sizes():
    million = size("--units", 1_000_000, "--patterns", 1_000_000)
    assert (million["ones"], million["dense_bytes"]) == (18, 125e9)
    assert million["bytes"] < 1.4e9
    scene = size("--objects", 10)
    assert (scene["paper_scene_cells"], scene["units"], scene["paper_pairs"]) == (409, 4090, 115950)


@pytest.mark.parametrize(
    ("n", "k", "c", "m"), [(50, 7, 3, 20), (10**6, 18, 18, 18 * 10**8), (900, 80, 60, 300)]
)
def test_the_forecast_is_the_inclusion_exclusion_sum(n, k, c, m):
    getcontext().prec = 80
    spared = [1 - Decimal(k) / n * (1 - Decimal(math.comb(n - s, k)) / math.comb(n, k)) for s in range(c + 1)]
    chance = sum((-1) ** s * math.comb(c, s) * spared[s] ** (m - 1) for s in range(c + 1))
    noise = size("--units", n, "--ones", k, "--cue-ones", c, "--patterns", m)["noise"]
    assert noise > 0.001
    assert noise == pytest.approx(float(chance) * (n - k) / k, abs=1e-6)


@pytest.mark.parametrize("ones", [(), ("--ones", 20)])
def test_working_backwards_gives_the_fewest_units(ones):
    found = size("--patterns", 500_000, "--noise", "2%", *ones)
    assert found["capacity"] >= 500_000
    assert size("--units", int(found["units"]) - 1, "--noise", 0.02, *ones)["capacity"] < 500_000

"""`lern learn` and `lern info`."""

import json
import os
import signal
from pathlib import Path

import pytest
from command_line import TIMEOUT, lern, random_words, shell, start, write


def info(path):
    return json.loads(lern("info", path, "--format", "json").out)


def test_a_learnt_file_answers_as_its_source_does():
    learnt = lern("learn", "people.csv", "--as", "table", "--id", "number", "-o", "memory")
    assert (learnt.status, learnt.out, learnt.err) == (0, "", "")
    direct = lern("recall", "people.csv", "nurse", "--id", "number")
    assert direct.rows
    assert lern("recall", "memory", "nurse") == direct
    assert lern("recall", "memory", "nurse", "--id", "NUMBER") == direct
    assert shell("lern recall - nurse < memory") == direct


def test_info_gives_the_settings():
    lern("learn", "counts.tsv", "--prior", "Count", "--code", "triples", "-o", "x.lern")
    expected = {"rows": 2, "columns": ["word", "count"], "id": "", "prior": "count", "code": "triples"}
    assert expected.items() <= info("x.lern").items()
    assert lern("info", "x.lern").column("columns") == ["word, count"]


def test_a_learnt_or_empty_file_is_replaced():
    write("x.lern", "")
    for source, rows in ("words.txt", 6), ("typos.txt", 2):
        assert lern("learn", source, "-o", "x.lern").status == 0
        assert info("x.lern")["rows"] == rows


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("lern learn words.txt -o ./words.txt", "the source itself"),
        ("ln -s words.txt link; lern learn words.txt -o link", "the source itself"),
        ("lern learn - -o words.txt < words.txt", "the source itself"),
        ("lern learn typos.txt -o words.txt", "not a learnt file"),
        ("lern learn words.txt -o .", "not a regular file"),
        ("lern learn words.txt -o -", "standard output"),
        ("lern learn words.txt -o absent/x.lern", "No such file"),
        ("lern learn words.txt -o x.lern; lern learn x.lern -o y.lern", "learnt file already"),
    ],
)
def test_other_files_are_never_replaced(script, message):
    before = Path("words.txt").read_bytes()
    shell(script).refused(message)
    assert Path("words.txt").read_bytes() == before


def test_a_failed_save_leaves_the_old_file():
    lern("learn", "words.txt", "-o", "x.lern")
    before = sorted(os.listdir())
    shell("ulimit -f 1; lern learn typos.txt -o x.lern").refused("x.lern", "too large")
    assert info("x.lern")["rows"] == 6
    assert sorted(os.listdir()) == before


@pytest.mark.parametrize("fed_all", [False, True], ids=["while reading", "while learning"])
def test_ctrl_c_leaves_nothing_behind(fed_all):
    before = sorted(os.listdir())
    with start("learn", "-", "-o", "x.lern", "--threads", "1") as process:
        process.stdin.write("\n".join(random_words(200_000)).encode())
        process.stdin.flush()
        if fed_all:
            process.stdin.close()
        process.send_signal(signal.SIGINT)
        assert process.wait(TIMEOUT) == -signal.SIGINT
    assert sorted(os.listdir()) == before


def test_a_repeated_id_is_refused():
    lern("learn", "people.csv", "--id", "job", "-o", "x.lern").refused("people.csv", "nurse")
    assert not Path("x.lern").exists()


@pytest.mark.parametrize(("name", "content"), [("empty.txt", ""), ("empty.csv", "name,city\n")])
def test_an_empty_table_is_learnt_with_a_warning(name, content):
    assert "no rows" in lern("learn", write(name, content), "-o", "x.lern").err
    result = lern("recall", "x.lern", "a")
    assert result.status == 1
    assert "no rows" in result.err


def test_a_spoilt_file_is_not_taken_for_a_list():
    lern("learn", "words.txt", "-o", "x.lern")
    whole = Path("x.lern").read_bytes()
    for spoilt in b"", b"ghost\n", whole[:100]:
        lern("recall", write("y.lern", spoilt), "ghost").refused("y.lern")
    lern("recall", "-", "ghost", stdin=whole).refused("cannot be piped")

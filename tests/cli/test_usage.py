"""The help, the examples in it, and mistakes on the command line."""

import re

import pytest
from command_line import ROOT, lern, shell

COMMANDS = re.findall(r"^  (\w+)  ", lern("--help").out, re.MULTILINE)


@pytest.fixture(autouse=True)
def learnt_files():
    assert shell("lern learn words.txt -o words.lern && lern learn people.csv -o people.lern").status == 0


@pytest.mark.parametrize("command", ["", *COMMANDS])
def test_examples_in_the_help_work(command):
    text = lern(*command.split(), "--help").out
    examples = text.split("Examples:\n")[1].split("\n\n")[0].splitlines()
    assert examples
    for example in examples:
        result = shell(example)
        assert result.status == 0, result.err
        assert result.err == "" or example.split()[:2] == ["lern", "match"], example


def test_every_option_is_documented():
    manual = "".join(page.read_text() for page in (ROOT / "docs").glob("*.md"))
    assert {"learn", "recall", "info"} <= set(COMMANDS)
    for command in COMMANDS:
        for name in re.findall(r"--[a-z-]+", lern("help", command).out):
            assert name in manual


def test_version_names_the_kernel():
    assert re.fullmatch(r"lern \d+\.\d+\.\d+ \((avx512|avx2|neon|baseline) kernel\)\n", lern("--version").out)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("", "a command is missing"),
        ("remember", "no command 'remember'"),
        ("recall", "a file is missing"),
        ("recall words.txt", "needs a cue"),
        ("recall absent.txt a", "'absent.txt': No such file"),
        ("recall . a", "Is a directory"),
        ("recall words.txt a --colour", "no option '--colour'"),
        ("recall words.txt -ing", "after '--'"),
        ("recall words.txt a -k", "-k needs a value"),
        ("recall words.txt a --explain=yes", "takes no value"),
        ("recall words.txt a -k 0", "from 1 up, not '0'"),
        ("recall words.txt a -k -1", "from 1 up, not '-1'"),
        ("recall words.txt a --threads two", "--threads needs a whole number"),
        ("recall words.txt a --format xml", "table, csv or json, not 'xml'"),
        ("recall words.txt a --method magic", "magic"),
        ("recall words.txt a --code magic", "magic"),
        ("recall words.txt a --encoding magic", "unknown encoding 'magic'"),
        ("recall people.csv a --separator ab", "one ASCII character"),
        ("recall people.csv a --input-format list --header-line 2", "CSV and TSV only"),
        ("recall people.csv --in name", "COLUMN=CUE"),
        ("recall people.csv --in town=oslo", "town"),
        ("recall people.lern a --id number", "not learnt with --id number"),
        ("recall - --each -", "cannot both be standard input"),
        ("learn words.txt", "needs -o FILE"),
        ("learn words.txt typos.txt -o x.lern", "'typos.txt' is one argument too many"),
        ("learn words.txt -o x.lern --as poem", "--as takes table"),
        ("learn people.csv -o x.lern --id code", "code"),
        ("info words.txt", "words.txt"),
        ("info words.lern -k 1", "no option '-k'"),
    ],
)
def test_mistakes_are_named(words, message):
    lern(*words.split()).refused(message)

"""`learn --append`, `forget` and `merge` on tables."""

from pathlib import Path

import pytest
from command_line import lern, on_terminal, random_words, shell, start, write

HEADER = "number,name,job,city\n"
NEWCOMERS = "051,Xiomara Quispe,judge,Lima\n052,Jon Smith,nurse,Oslo\n"
CUES = "name,job\njon smyth,\n,nurse\nxiomara,judge\nzoe muller,\n"


def succeed(*arguments):
    result = lern(*arguments)
    assert result.status == 0, result.err
    return result


def learn(name, text, *options):
    succeed("learn", write("source.csv", text), "-o", name, *options)
    return name


def answers(name):
    return succeed("recall", name, "--each", write("cues.csv", CUES)).out


def row_count(name):
    return int(lern("info", name).column("rows")[0])


def id_of(name, cue):
    return lern("recall", name, cue, "-k", "1").column("id")[0]


@pytest.fixture
def people():
    return Path("people.csv").read_text()


@pytest.fixture
def staff(people):
    return learn("staff.lern", people, "--id", "number")


def test_appending_answers_as_learning_afresh(people, staff):
    shuffled = "City, NAME,job,number\nLima,Xiomara Quispe,judge,051\nOslo,Jon Smith,nurse,052\n"
    learn(staff, shuffled, "--append")
    assert "Xiomara" in answers(staff)
    assert answers(staff) == answers(learn("afresh.lern", people + NEWCOMERS, "--id", "number"))


def test_appending_starts_a_file_that_is_absent(people):
    assert row_count(learn("new.lern", people, "--append")) == 4


def test_merging_answers_as_learning_afresh(people, staff):
    parts = [
        learn(f"{i}.lern", HEADER + line, "--id", "number") for i, line in enumerate(NEWCOMERS.split("\n"))
    ]
    assert succeed("merge", staff, *parts, "-o", staff).err == ""
    assert answers(staff) == answers(learn("afresh.lern", people + NEWCOMERS, "--id", "number"))


def test_merging_without_ids_says_how_rows_are_numbered(people):
    first, second = learn("a.lern", people), learn("b.lern", HEADER + NEWCOMERS)
    assert (
        "b.lern has no id column, so its rows get new numbers"
        in succeed("merge", first, second, "-o", "c.lern").err
    )
    assert (id_of("c.lern", "priya"), id_of("c.lern", "xiomara")) == ("2", "5")
    assert row_count(first) == 4


def test_forgetting_answers_as_learning_afresh(people, staff):
    succeed("forget", staff, "044", "012", "044")
    kept = "".join(line for line in people.splitlines(keepends=True) if not line.startswith(("012", "044")))
    assert answers(staff) == answers(learn("afresh.lern", kept, "--id", "number"))


def test_forgotten_text_is_gone_from_the_file(staff):
    learn(staff, HEADER + NEWCOMERS, "--append")
    traces = [b"priya", b"xiomara", b"quispe", b"lima"]
    assert all(trace in Path(staff).read_bytes().lower() for trace in traces)
    before = set(Path().iterdir())
    succeed("forget", staff, "012", "051")
    assert not any(trace in Path(staff).read_bytes().lower() for trace in traces)
    assert set(Path().iterdir()) == before


def test_row_numbers_last_and_are_never_given_again(people):
    name = learn("numbered.lern", people)
    assert "forgot 2 of the 4 rows" in on_terminal("forget", name, "1", "4")
    learn(name, HEADER + NEWCOMERS, "--append")
    assert (id_of(name, "priya"), id_of(name, "xiomara")) == ("2", "5")
    lern("forget", name, "4").refused('no row has the id "4"')


def test_a_table_can_be_emptied_and_filled_again(staff):
    succeed("forget", staff, "007", "012", "031", "044")
    assert (row_count(staff), lern("recall", staff, "john").status) == (0, 1)
    assert id_of(learn(staff, HEADER + NEWCOMERS, "--append"), "xiomara") == "051"


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("learn again.csv -o staff.lern --append", 'rows 2 and 6 both have the id "012"'),
        ("merge staff.lern again.lern -o staff.lern", 'rows 2 and 6 both have the id "012"'),
        ("learn counts.tsv -o staff.lern --append", 'lack the table\'s column "number"'),
        ("learn again.csv -o staff.lern --append --id name", "not learnt with --id name"),
        ("merge staff.lern plain.lern -o staff.lern", "plain.lern: the tables differ in their id"),
        ("forget staff.lern 007 7", 'no row has the id "7"; nothing was forgotten'),
        ("forget staff.lern", "needs the id of a row"),
        ("forget - 007", "cannot be standard input"),
        ("forget people.csv 007", "people.csv"),
        ("forget absent.lern 007", "absent.lern"),
    ],
)
def test_a_refused_change_leaves_the_file_as_it_was(staff, words, message):
    again = HEADER + "099,New Person,cook,Bern\n012,Priya Again,cook,Bern\n"
    write("again.csv", again)
    learn("again.lern", again, "--id", "number")
    learn("plain.lern", again)
    before = Path(staff).read_bytes()
    lern(*words.split()).refused(message)
    assert Path(staff).read_bytes() == before


def test_a_failed_write_leaves_the_old_file(staff):
    before, files = Path(staff).read_bytes(), set(Path().iterdir())
    shell(f"ulimit -f 1; lern forget {staff} 007").refused(staff)
    assert (Path(staff).read_bytes(), set(Path().iterdir())) == (before, files)


def test_writers_at_once_lose_nothing():
    words = random_words(3000)
    name = learn(
        "busy.lern", "key,word\n" + "".join(f"{i},{word}\n" for i, word in enumerate(words)), "--id", "key"
    )
    changes = []
    for i in range(4):
        added = write(f"added{i}.csv", f"key,word\nadded{i},newcomer\n")
        merged = learn(f"merged{i}.lern", f"key,word\nmerged{i},newcomer\n", "--id", "key")
        changes += [
            ("learn", added, "-o", name, "--append"),
            ("merge", name, merged, "-o", name),
            ("forget", name, str(i)),
        ]
    for process in [start(*change) for change in changes]:
        assert (process.communicate()[1], process.returncode) == (b"", 0)
    assert row_count(name) == 3004
    newcomers = lern("recall", name, "newcomer", "-k", "8").column("id")
    assert set(newcomers) == {f"{how}{i}" for how in ("added", "merged") for i in range(4)}
    assert not any(word.encode() in Path(name).read_bytes() for word in words[:4])

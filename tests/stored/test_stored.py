"""Files of every format version open, pass their check, and answer as they did."""

import json

import pytest
from command_line import LERN, lern
from keepsakes import EXAMPLES, HERE, ask, gist, learn

FILES = sorted(HERE.glob("version-*/*.lern"))


def test_the_current_version_has_its_files(tmp_path):
    learn(LERN, "words", "new.lern", tmp_path)
    folder = HERE / f"version-{(tmp_path / 'new.lern').read_bytes()[8]}"
    assert {file.stem for file in folder.glob("*.lern")} == set(EXAMPLES)


@pytest.mark.parametrize("file", FILES, ids=lambda file: f"{file.parent.name}/{file.stem}")
def test_a_stored_file_answers_as_it_did_and_as_a_new_one_does(file, tmp_path):
    checked = lern("check", file)
    assert checked.status == 0, checked.err
    learn(LERN, file.stem, "new.lern", tmp_path)
    for question, recorded in json.loads((file.parent / "answers.json").read_bytes())[file.stem].items():
        answer = ask(LERN, file, question)
        assert gist(file.stem, answer) == recorded
        assert answer == ask(LERN, tmp_path / "new.lern", question)

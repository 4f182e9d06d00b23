"""From a saved file, which is in the page cache, to the answer to one cue."""

from collections.abc import Iterator
from pathlib import Path

from bench import answers, package, workloads
from bench.answers import Answers
from bench.contest import Commands, Contest, InC, InPython
from bench.features.recall import Recall
from bench.peers import sqlite, tfidf
from bench.setting import Setting

OPENINGS = 50


def ours_found(outputs: list[Path]) -> Answers:
    return answers.from_lists(answers.from_csv(output)[:, 1] for output in outputs)


def sqlite_found(outputs: list[Path]) -> Answers:
    return answers.from_lists(map(int, output.read_text().split()) for output in outputs)


def contest(setting: Setting, words: workloads.Workload) -> Contest:
    recall, database, pickled = (
        Recall.of(setting, words),
        setting.new_path(".db"),
        setting.new_path(".joblib"),
    )
    learnt = setting.learnt(recall.rows)
    sqlite.index(recall.rows.columns, database).close()
    by_shell = Commands([("sqlite3", database, sqlite.query([cue])) for cue in words.cues], sqlite_found)
    return Contest(
        *("Opening, and one cue", words.name, "opening", len(words.cues), answers.ranking(words.answers)),
        c=InC("open", learnt, recall.cues.path),
        command=Commands([(setting.lern, "recall", learnt, "--", cue) for cue in words.cues], ours_found),
        python=InPython(package.open_and_recall, learnt, recall.cues),
        peers=[
            InPython(sqlite.open_and_recall, database, words.cues).named(sqlite.NAME),
            InPython(tfidf.open_and_recall, recall.rows.columns, pickled, words.cues).named(tfidf.NAME),
        ],
        own_peers={"Command": by_shell.named("`sqlite3`")},
    )


def run(setting: Setting) -> Iterator[Contest]:
    for size in 1000, None:
        yield contest(setting, workloads.words(setting, size).first_cues(OPENINGS))

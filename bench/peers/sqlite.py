"""SQLite's FTS5 with the trigram tokenizer. A query is any of its letter triples, ranked by BM25."""

import sqlite3
from collections.abc import Iterable, Sequence
from contextlib import closing
from pathlib import Path

from bench import answers
from bench.answers import RESULTS, Answers
from bench.laps import Laps
from bench.sheets import Columns, rows_in

NAME = "SQLite FTS5"


def index(rows: Columns, path: Path | str = ":memory:") -> sqlite3.Connection:
    compared = {name: cells for name, cells in rows.items() if name != "id"}
    with sqlite3.connect(path) as database:
        database.execute(f"CREATE VIRTUAL TABLE rows USING fts5({', '.join(compared)}, tokenize=trigram)")
        database.executemany(f"INSERT INTO rows VALUES ({', '.join('?' * len(compared))})", rows_in(compared))
    return database


def query(cues: Iterable[str]) -> str:
    triples = (cue[at : at + 3] for cue in cues for at in range(max(1, len(cue) - 2)))
    any_triple = " OR ".join('"{}"'.format(each.replace('"', '""').replace("'", "''")) for each in triples)
    return f"SELECT rowid - 1 FROM rows WHERE rows MATCH '{any_triple}' ORDER BY rank LIMIT {RESULTS}"


def search(database: sqlite3.Connection, cues: Iterable[str]) -> list[int]:
    return [row for (row,) in database.execute(query(cues))]


def learn(laps: Laps, rows: Columns, cues: Columns) -> Answers:
    database = laps.time(lambda: index(rows))
    return answers.from_lists(search(database, each) for each in rows_in(cues))


def open_and_recall(laps: Laps, path: Path, cues: Sequence[str]) -> Answers:
    def first_answer(cue: str) -> list[int]:
        with closing(sqlite3.connect(path)) as database:
            return search(database, [cue])

    return answers.from_lists(laps.time(lambda: [first_answer(cue) for cue in cues]))

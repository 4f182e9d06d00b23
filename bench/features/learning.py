"""From input in memory to a memory that is ready for recall. Its quality is that of a recall afterwards."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

from bench import answers, links, package, workloads
from bench.answers import MARKED, Answers
from bench.contest import Commands, Contest, InC, InPython
from bench.features import cues, patterns, several_cues
from bench.features.recall import ONE_THREAD, Recall, rows_found
from bench.peers import numba_willshaw, sparse_cues, sqlite, symspell, tfidf
from bench.setting import Setting, id_option
from bench.sheets import part

CUES, SQLITE_CUES = 500, 50  # It takes up to a tenth of a second for each.


def saving(
    setting: Setting,
    learnt: Path,
    arguments: tuple[object, ...],
    queries: Path,
    read: Callable[[list[Path]], Answers] = rows_found,
) -> Commands:
    """A command that writes `learnt`, which is then asked the queries."""
    return Commands(
        [(setting.lern, *arguments)], lambda _: read([setting.output_of("recall", learnt, "--each", queries)])
    )


def learning(
    setting: Setting,
    source: Path,
    options: tuple[str, ...],
    queries: Path,
    read: Callable[[list[Path]], Answers] = rows_found,
) -> Commands:
    learnt = setting.new_path(".lern")
    return saving(setting, learnt, ("learn", source, "-o", learnt, *options, *ONE_THREAD), queries, read)


def of_rows(recall: Recall) -> Contest:
    rows, asked = recall.rows, recall.cues
    few_cues, of_few = part(asked.columns, 0, SQLITE_CUES), answers.ranking(recall.truth[:SQLITE_CUES])
    return Contest(
        *("Learning", recall.name, "job", 1, answers.ranking(recall.truth)),
        c=InC("learn", rows.path, asked.path),
        command=learning(recall.setting, rows.path, id_option(rows), asked.path),
        python=InPython(package.learn, rows, asked),
        peers=[
            InPython(tfidf.learn, rows.columns, asked.columns).named(tfidf.NAME),
            InPython(sqlite.learn, rows.columns, few_cues).named(sqlite.NAME, mark=of_few),
        ],
    )


def of_words(setting: Setting, size: int | None) -> Contest:
    words = workloads.words(setting, size).first_cues(CUES)
    contest, dictionary = of_rows(Recall.of(setting, words)), symspell.dictionary(setting, words.rows)
    peer = InPython(symspell.learn, dictionary, words.rows, words.cues).named("SymSpell")
    return replace(contest, peers=[*contest.peers, peer])


def of_patterns(setting: Setting, pairs: patterns.Pairs) -> Contest:
    asked = pairs.half_cues(MARKED)
    given = (pairs.units, pairs.questions, pairs.answers, asked)
    source, queries = pairs.as_text(setting), patterns.as_text(setting, asked)
    return Contest(
        *("Learning patterns", pairs.name, "pair", len(pairs.questions), answers.noise(pairs.answers)),
        c=InC("learn-patterns", pairs.units, *map(setting.array, given[1:])),
        command=learning(setting, source, ("--as", "patterns"), queries, patterns.positions_found),
        python=InPython(package.learn_patterns, *given),
        peers=[InPython(numba_willshaw.learn, *given).named(numba_willshaw.NAME)],
    )


def of_links(setting: Setting, linked: links.Links) -> Contest:
    numbers, source = linked.queries(cues.CHECKED), setting.table(linked.columns())
    queries = setting.table(linked.as_columns(numbers))
    return Contest(
        *("Learning links", linked.name, "link", len(source), cues.exactness(linked, numbers, "scaled")),
        c=InC("learn-links", source.path, queries.path),
        command=learning(setting, source.path, ("--as", "cues"), queries.path, linked.in_results),
        python=InPython(package.learn_links, source.columns, queries.columns),
        peers=[InPython(sparse_cues.learn, source.columns, queries.columns).named("SciPy")],
    )


def run(setting: Setting) -> Iterator[Contest]:
    for size in 1000, None:
        yield of_words(setting, size)
    for size in several_cues.SIZES:
        yield of_rows(several_cues.customer_recall(setting, size, CUES))
    for units, ones in patterns.SIZES:
        yield of_patterns(setting, patterns.random_pairs(setting, units, ones))
    for shape in links.SMALL, links.LARGE:
        yield of_links(setting, links.generated(setting, *shape))

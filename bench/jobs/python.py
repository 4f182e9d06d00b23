"""The Python package: batches beside the C API in the same process, and single calls beside peers."""

import ctypes
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from functools import partial
from typing import Any

import numpy as np

from bench import links, pattern_memory, workloads
from bench.jobs.patterns import against, microseconds, timed
from bench.measures import RESULTS, Recall
from bench.our_cues import HIT, QUERY, OurCues
from bench.pattern_memory import OPTIONS_VERSION, Array, Library, Run
from bench.peers.symspell import SymSpell
from bench.report import Line, recall_line
from bench.setting import Setting
from bench.timing import medians

MOST_OVER_C = 1.1
UNITS, ONES, PAIRS, CUES, SINGLE_CUES = 4096, 10, 57_000, 50_000, 5000
TEXT = [("bytes", np.uintp), ("size", np.uintp)]
CUE = np.dtype([*TEXT, ("column", np.intc)], align=True)


class RecallOptions(ctypes.Structure):
    _fields_ = (
        ("version", ctypes.c_uint32),
        ("k", ctypes.c_size_t),
        ("measure", ctypes.c_int),
        ("a", ctypes.c_double),
        ("b", ctypes.c_double),
        ("run", Run),
    )


def borrow(strings: Sequence[str], layout: Any) -> tuple[Array, Array]:
    """The strings as the C API takes them, and the bytes that those point into."""
    encoded = [string.encode() for string in strings]
    texts, joined = np.zeros(len(encoded), layout), np.frombuffer(b"".join(encoded), np.uint8)
    texts["size"] = [len(each) for each in encoded]
    texts["bytes"] = joined.ctypes.data + np.cumsum(texts["size"]) - texts["size"]
    return texts, joined


def beside_c(work: str, ours: float, in_c: float) -> Line:
    return against(f"Python, {work}", ours, "C", in_c).judged("within 10%", ours <= MOST_OVER_C * in_c)


def require_equal(ours: Array, theirs: Array) -> None:
    if not np.array_equal(ours, theirs):
        raise RuntimeError("the Python package's answers differ from those that it is timed beside")


def one_by_one(recall: Callable[[Any], object], cues: Iterable[Any]) -> None:
    for cue in cues:
        recall(cue)


def table_lines(setting: Setting, lm: Any, library: Library) -> Iterator[Line]:
    words = workloads.words(setting.sample)
    path, handle, count = setting.ours(words).learnt_file, ctypes.c_void_p(), len(words.cues)
    table = lm.open(path)
    library.call("table_open", ctypes.byref(handle), bytes(path))
    cues, _bytes = borrow(words.cues, CUE)
    cues["column"] = -1
    queries, hits = np.zeros(count, QUERY), np.empty((count, RESULTS), HIT)
    queries["words"], queries["count"] = cues.ctypes.data + np.arange(count) * CUE.itemsize, 1
    options = ctypes.byref(RecallOptions(OPTIONS_VERSION, RESULTS, run=Run(1)))
    in_c = partial(
        library.call, "table_recall", handle, queries.ctypes, ctypes.c_size_t(count), options, hits.ctypes
    )
    batch = partial(table.recall_many, list(words.cues), RESULTS, threads=1)
    in_c()
    require_equal(batch()[0], hits["word"])
    yield beside_c("words in a batch", *microseconds(setting.rounds, count, batch, in_c))
    library.functions.lern_table_free(handle)

    symspell = SymSpell(setting.scratch, words)
    rankings = [[hit.index for hit in table.recall(cue)] for cue in words.cues]
    ours, peer = medians(
        setting.rounds,
        lambda: Recall(timed(partial(one_by_one, table.recall, words.cues)).seconds, rankings),
        partial(symspell.recall_all, time.process_time),
    )
    yield recall_line("Python, one `table.recall`", words, ours, "SymSpell `All`", peer).at_least(2)


def memory_lines(setting: Setting, lm: Any, library: Library) -> Iterator[Line]:
    questions, answers = (library.random(PAIRS, UNITS, ONES, seed << 40) for seed in (1, 2))

    def learn() -> Any:
        memory = lm.Memory(UNITS)
        memory.learn(questions, answers, threads=1)
        return memory

    learn_in_c = partial(pattern_memory.Memory, library, UNITS, questions, answers)
    yield beside_c("learning pairs", *microseconds(setting.rounds, PAIRS, learn, learn_in_c))
    memory, in_c, cues = learn(), learn_in_c(), questions[:CUES, : ONES // 2].copy()
    batch = partial(memory.recall_many, cues, threads=1)
    require_equal(batch().indices, in_c.recall(cues)[1])
    yield beside_c(
        "patterns in a batch", *microseconds(setting.rounds, CUES, batch, partial(in_c.recall, cues))
    )

    weights = memory.weights().to_scipy().astype(np.uint8).toarray()

    def recall_in_numpy(cue: Array) -> Array:
        sums = weights.take(cue, 0).sum(0, np.uint8)
        return (sums == sums.max()).nonzero()[0]

    singles = list(cues[:SINGLE_CUES].astype(np.intp))
    require_equal(*(np.concatenate([*map(recall, singles)]) for recall in (memory.recall, recall_in_numpy)))
    passes = (partial(one_by_one, recall, singles) for recall in (memory.recall, recall_in_numpy))
    ours, peer = microseconds(setting.rounds, SINGLE_CUES, *passes)
    yield against("Python, one `memory.recall`", ours, "NumPy", peer).at_least(2)


def cue_lines(setting: Setting, lm: Any, library: Library) -> Iterator[Line]:
    """Both sides start from the cues' text."""
    linked = links.associations(setting.data)[0] if setting.data else links.generated()
    queries = [[linked.words[word] for word in query] for query in linked.queries]
    with closing(OurCues(setting.build, setting.scratch, linked)) as in_c:
        path, handle = setting.scratch / f"{linked.name}.lern", ctypes.c_void_p()
        library.call("cues_open", ctypes.byref(handle), bytes(path))
        names, _bytes = borrow([word for query in queries for word in query], TEXT)
        numbers = np.empty(len(names), np.uint32)
        find = partial(
            library.call, "cues_find", handle, names.ctypes, ctypes.c_size_t(len(names)), numbers.ctypes
        )
        batch = partial(lm.open(path).recall_many, queries, RESULTS, threads=1)
        require_equal(batch()[0], in_c.recall(linked.queries).words)
        runs = medians(
            setting.rounds, partial(timed, batch), partial(timed, find), partial(in_c.recall, linked.queries)
        )
        ours, finding, recalling = (run.seconds * 1e6 / len(queries) for run in runs)
        library.functions.lern_cues_free(handle)
    yield beside_c(f"three cues in a batch ({linked.name.lower()})", ours, finding + recalling)


def run(setting: Setting) -> Iterator[Line]:
    sys.path.insert(0, str(setting.build / "python"))
    import lernmatrix

    for lines in (table_lines, memory_lines, cue_lines):
        yield from lines(setting, lernmatrix, Library(setting.build))

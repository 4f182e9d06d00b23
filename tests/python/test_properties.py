"""The package against plain NumPy, on data in every form that it takes."""

import pickle

import lernmatrix as lm
import numpy as np
import polars as pl
import pyarrow as pa
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

INPUTS, OUTPUTS, ONES = 70, 100, 4
INTEGERS = ["i1", "u1", "i2", ">u2", "i4", "u4", ">i4", "i8", "u8"]


def patterns(units, least=0, most=6):
    return st.lists(st.integers(0, units - 1), min_size=least, max_size=most, unique=True)


def dense(rows, units):
    matrix = np.zeros((len(rows), units), bool)
    for place, row in enumerate(rows):
        matrix[place, row] = True
    return matrix


def weights_of(questions, answers):
    return dense(questions, INPUTS).T.astype(int) @ dense(answers, OUTPUTS) > 0


RAGGED_FORMS = [
    lambda rows, units: rows,
    lambda rows, units: map(set, rows),
    lambda rows, units: [np.array(row, np.uint16) for row in rows],
    lambda rows, units: pl.Series(rows, dtype=pl.List(pl.Int32)),
    dense,
    lambda rows, units: sparse.csr_array(dense(rows, units)),
    lambda rows, units: sparse.csc_matrix(dense(rows, units).astype(float)),
]


@given(
    st.lists(st.tuples(patterns(INPUTS, 1), patterns(OUTPUTS, 1)), min_size=1, max_size=30),
    st.lists(patterns(INPUTS), min_size=1, max_size=6),
    st.sampled_from(RAGGED_FORMS),
    st.integers(1, 4),
)
def test_a_memory_recalls_as_a_dense_matrix_does(pairs, cues, form, k):
    questions, answers = map(list, zip(*pairs, strict=True))
    memory = lm.Memory(INPUTS, OUTPUTS)
    memory.learn(form(questions, INPUTS), form(answers, OUTPUTS))
    memory = pickle.loads(pickle.dumps(memory))
    weights = weights_of(questions, answers)
    assert (memory.weights().to_scipy().toarray() == weights).all()
    assert (memory.familiarity(questions, answers) == 1).all()
    batch = memory.recall_many(form(cues, INPUTS))
    assert batch.shape == (len(cues), OUTPUTS)
    for cue, recalled in zip(cues, batch, strict=True):
        sums = weights[cue].sum(0)
        best = np.flatnonzero((sums == sums.max()) & (sums > 0)).tolist()
        assert recalled.tolist() == memory.recall(cue).tolist() == best
        assert memory.sums(cue).tolist() == sums.tolist()
        assert memory.recall(cue, "threshold", threshold=k).tolist() == np.flatnonzero(sums >= k).tolist()
        top = [unit for unit in np.argsort(-sums, kind="stable")[:k] if sums[unit] > 0]
        assert memory.recall(cue, "top", k=k).tolist() == sorted(top)
    back = weights[:, answers[0]].sum(1)
    assert memory.recall(answers[0], backward=True).tolist() == np.flatnonzero(back == back.max()).tolist()


def unaligned(array):
    return np.frombuffer(b"\0" + array.tobytes(), array.dtype, offset=1).reshape(array.shape)


LAYOUTS = [np.asarray, np.asfortranarray, lambda array: array.repeat(2, 1)[:, ::2], unaligned]


@given(
    st.lists(patterns(INPUTS, ONES, ONES), min_size=1, max_size=10),
    st.sampled_from(INTEGERS),
    st.sampled_from(LAYOUTS),
)
def test_any_integer_type_and_layout_is_read(rows, kind, layout):
    array = layout(np.array(rows, kind))
    memory = lm.Memory(INPUTS, OUTPUTS)
    memory.learn(array, array)
    weights = weights_of(rows, rows)
    assert (memory.weights().to_scipy().toarray() == weights).all()
    assert memory.sums(array[0]).tolist() == weights[rows[0]].sum(0).tolist()


WORDS = 8
word = st.integers(0, WORDS - 1)


@given(
    st.dictionaries(st.tuples(word, word), st.sampled_from([0.125, 0.25, 0.5, 1.0]), max_size=40),
    st.lists(word, min_size=1, max_size=3, unique=True),
    st.lists(st.sampled_from([0, 0.25, 1]), min_size=WORDS, max_size=WORDS),
    st.sampled_from(["sum", "product", "scaled"]),
)
def test_cues_combine_by_their_formulas(links, cues, outside, method):
    strengths = np.zeros((WORDS, WORDS))
    for pair, strength in links.items():
        strengths[pair] = strength
    names = [(f"w{each}", f"w{each}", 0) for each in range(WORDS)]
    memory = lm.CueMemory(
        names + [(f"w{cue}", f"w{target}", value) for (cue, target), value in links.items()]
    )
    asked = [f"w{cue}" for cue in cues]

    def expected(rows):
        scaled = np.where(rows > 0, (len(rows) - 1 + rows) / len(rows), 0).sum(0)
        scores = {"sum": rows.sum(0), "product": rows.prod(0), "scaled": scaled}[method]
        scores[cues] = 0
        return scores

    for extra in (None, outside):
        scores = expected(np.vstack([strengths[cues], *([extra] if extra else [])]))
        hits = memory.recall(asked, k=WORDS, method=method, outside=extra)
        assert np.allclose([hit.score for hit in hits], sorted(scores[scores > 0], reverse=True))
        assert np.allclose([hit.score for hit in hits], [scores[int(hit.id[1:])] for hit in hits])
    index, _ = memory.recall_many([asked, [None, *asked]], k=WORDS, method=method)
    alone = [hit.index for hit in memory.recall(asked, k=WORDS, method=method)]
    assert index.tolist() == [alone + [-1] * (WORDS - len(alone))] * 2


def sliced_chunks(cells):
    whole = pa.array(["skipped", *cells], pa.string())
    return pa.chunked_array([whole[1:2], whole[2:2], whole[2:]])


TEXT_FORMS = [
    lambda cells: np.array(cells, object),
    lambda cells: pl.Series([None, *cells], dtype=pl.String)[1:],
    lambda cells: pa.array(cells, pa.large_string()),
    lambda cells: pa.array(cells, pa.string_view()),
    lambda cells: pa.array(cells, pa.string()).dictionary_encode(),
    lambda cells: sliced_chunks(cells).to_pandas(),
    sliced_chunks,
]
cells = st.lists(st.none() | st.text("abcé字 ", max_size=20), min_size=1, max_size=12)


@given(cells, cells, st.sampled_from(TEXT_FORMS))
def test_a_table_is_the_same_in_any_form_and_batches_equal_single_calls(rows, cues, form):
    table, plain = lm.Table(form(rows)), lm.Table(rows)
    assert [row["text"] for row in table] == [cell or "" for cell in rows]
    index, score = table.recall_many(form(cues), k=3)
    for place, cue in enumerate(cues):
        hits = [(hit.index, hit.score) for hit in plain.recall(cue, k=3)]
        assert list(zip(index[place], score[place], strict=True)) == hits + [(-1, 0)] * (3 - len(hits))


@given(
    st.lists(st.text("abcd", min_size=3, max_size=8), min_size=1, max_size=8),
    st.text("abcd", min_size=3, max_size=8),
)
def test_jaccard_scores_are_those_of_sets_of_triples(rows, cue):
    def triples(text):
        return {f" {text} "[at : at + 3] for at in range(len(text))}

    scores = np.array([len(triples(row) & triples(cue)) / len(triples(row) | triples(cue)) for row in rows])
    hits = lm.Table(rows, code="triples").recall(cue, method="jaccard")
    assert [hit.index for hit in hits] == [at for at in np.argsort(-scores, kind="stable") if scores[at] > 0]
    assert np.allclose([hit.score for hit in hits], scores[[hit.index for hit in hits]])

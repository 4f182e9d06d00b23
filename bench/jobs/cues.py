"""The cue memory: remote associate problems, batches of three cues, and distributed vectors."""

import os
import subprocess
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from pathlib import Path

import numpy as np

from bench import links
from bench.links import Links, Words
from bench.measures import RESULTS
from bench.our_cues import METHODS, Answers, OurCues
from bench.peers import numpy_cues
from bench.peers.sparse_cues import SparseCues
from bench.report import Line, figure
from bench.setting import Setting
from bench.timing import medians

SYSTEM_PYTHON = "/usr/bin/python3"
SPREADS = (0.01, 0.03, 0.1, 0.3, 1)
DIMENSIONS = (100, 1024)
DISTRIBUTED_QUERIES = 1024


def solved(ours: OurCues, problems: Words, method: str, spread: float = 0) -> tuple[int, int]:
    """How many answers come first, where a tie is a miss, and how many are in the first ten."""
    answers = ours.recall(problems[:, :3], method, spread)
    right = answers.words == problems[:, 3:]
    alone = (answers.words[:, 1] < 0) | (answers.scores[:, 0] > answers.scores[:, 1] + 1e-7)
    return int((right[:, 0] & alone).sum()), int(right.sum())


def quality_lines(ours: OurCues, problems: Words) -> Iterator[Line]:
    for method in METHODS:
        first, first_ten = solved(ours, problems, method)
        line = Line(f"Remote associates, `{method}`, of {len(problems)}", f"{first} / {first_ten}")
        yield line.judged("64 first", first >= 64) if method == "scaled" else line
    tuning, held_out = problems[::2], problems[1::2]
    settings = [(method, spread) for method in ("scaled", "log") for spread in SPREADS]
    method, spread = max(settings, key=lambda setting: solved(ours, tuning, *setting))
    first, first_ten = solved(ours, held_out, method, spread)
    yield Line(
        f"Remote associates, `{method}` with spread {spread}, of {len(held_out)} held out",
        f"{first} / {first_ten}",
        "our default: {} / {}".format(*solved(ours, held_out, "scaled")),
    ).judged("60% first", first >= 0.6 * len(held_out))


def speed_line(work: str, ours: Answers, peer_name: str, peer: Answers) -> Line:
    if not np.allclose(ours.scores, peer.scores, rtol=1e-3, atol=1e-5 * np.abs(ours.scores).max()):
        raise RuntimeError(f"{work}: {peer_name} gives other scores")
    ours_time, peer_time = (figure(each.seconds / len(each.scores) * 1e6) for each in (ours, peer))
    return Line(work, f"{ours_time} µs", f"{peer_name}: {peer_time} µs", peer.seconds / ours.seconds)


def batch_lines(setting: Setting, ours: OurCues, workload: Links) -> Iterator[Line]:
    peer = SparseCues(workload)
    contenders = (partial(ours.recall, workload.queries), peer.by_scipy, peer.by_sparse_dot_topn)
    batch, by_scipy, by_sparse_dot_topn = medians(setting.rounds, *contenders)
    work = f"{workload.name}, three cues, in a batch"
    yield speed_line(work, batch, "SciPy", by_scipy).at_least(20)
    yield speed_line(work, batch, "sparse_dot_topn", by_sparse_dot_topn)


def recall_by_numpy(given: Path, method: str) -> Answers:
    output = given.with_name("answers.npz")
    command = [SYSTEM_PYTHON, "-I", numpy_cues.__file__, str(given), method, str(RESULTS), str(output)]
    subprocess.run(command, env=os.environ | {"OPENBLAS_NUM_THREADS": "1"}, check=True)
    with np.load(output) as answers:
        return Answers(float(answers["seconds"]), answers["scores"], answers["words"])


def distributed_lines(setting: Setting, ours: OurCues, workload: Links) -> Iterator[Line]:
    queries, given = workload.queries[:DISTRIBUTED_QUERIES], setting.scratch / "vectors.npz"
    for dimensions in DIMENSIONS:
        vectors = np.random.default_rng(3).standard_normal((len(workload.words), dimensions), np.float32)
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        matrix = (vectors.T @ (workload.strengths @ vectors)).astype(np.float32)
        np.savez(given, vectors=vectors, matrix=matrix, queries=queries.astype(np.int64))
        ours.distribute(vectors)
        for method in ("sum", "tensor"):
            contenders = (partial(ours.recall, queries, method), partial(recall_by_numpy, given, method))
            batch, by_numpy = medians(setting.rounds, *contenders)
            work = f"{workload.name}, `{method}` on {dimensions} dimensions"
            yield speed_line(work, batch, "NumPy", by_numpy).at_least(1)


def run(setting: Setting) -> Iterator[Line]:
    if setting.data is None:
        yield Line("Associations", result="skipped: needs `--data`")
    else:
        workload, problems = links.associations(setting.data)
        with closing(OurCues(setting.build, setting.scratch, workload)) as ours:
            yield from quality_lines(ours, problems)
            yield from batch_lines(setting, ours, workload)
            yield from distributed_lines(setting, ours, workload)
    workload = links.generated()
    with closing(OurCues(setting.build, setting.scratch, workload)) as ours:
        yield from batch_lines(setting, ours, workload)

"""Each method of the cue memory, from the text of three cues to the ten best targets."""

from collections.abc import Iterator

import numpy as np

from bench import answers, links, package
from bench.answers import Array
from bench.contest import Commands, Contest, InC, InPython
from bench.features.recall import ONE_THREAD
from bench.links import CUES, FLOOR, Links
from bench.peers import sparse_cues
from bench.setting import Setting

METHODS = ("scaled", "product", "log", "sum")  # Without vectors, `tensor` is `product`.
QUERIES, CHECKED = 50_000, 100


def exactness(linked: Links, queries: Array, method: str) -> answers.Mark:
    """Against the formulas, worked out for every word."""
    checked = queries[:CHECKED]
    given: Array = np.stack([linked.strengths[cues].toarray() for cues in checked.T])
    if method == "product":
        scores, reached = given.prod(axis=0), given.all(axis=0)
    else:
        scaled, logs = (given > 0) * (CUES - 1 + given) / CUES, np.log(FLOOR + (1 - FLOOR) * given)
        scores, reached = {"scaled": scaled, "log": logs, "sum": given}[method].sum(axis=0), given.any(axis=0)
    scores = np.where(reached, scores, -np.inf)
    np.put_along_axis(scores, checked, -np.inf, 1)
    return answers.exactness(scores)


def contests(setting: Setting, linked: Links, methods: tuple[str, ...]) -> Iterator[Contest]:
    learnt = setting.learnt(setting.table(linked.columns()), "--as", "cues")
    numbers = linked.queries(setting.size(QUERIES))
    queries, path = linked.spelt(numbers), setting.table(linked.as_columns(numbers)).path
    for method in methods:
        command = (setting.lern, "recall", learnt, "--each", path, "--method", method, *ONE_THREAD)
        peers = [InPython(sparse_cues.recall, linked, queries, method).named(sparse_cues.NAME)]
        if method == "product":
            peers.append(InPython(sparse_cues.multiply_rows, linked, queries).named("SciPy"))
        yield Contest(
            *(f"Cues: `{method}`", linked.name, "query", len(queries), exactness(linked, numbers, method)),
            c=InC("recall-links", learnt, path, method, "-"),
            command=Commands([command], linked.in_results),
            python=InPython(package.recall_links, learnt, queries, method),
            peers=peers,
        )


def run(setting: Setting) -> Iterator[Contest]:
    for shape in links.SMALL, links.LARGE:
        yield from contests(setting, links.generated(setting, *shape), METHODS)
    yield from contests(setting, links.associations(setting), METHODS[:1])

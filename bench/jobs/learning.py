"""Time and memory to learn the whole word list."""

from collections.abc import Iterator

from bench import workloads
from bench.peers import symspell
from bench.report import Line, figure
from bench.setting import Setting
from bench.timing import medians

MOST_ROUNDS = 3  # SymSpell takes over ten seconds a round


def run(setting: Setting) -> Iterator[Line]:
    words = workloads.words(setting.sample)
    dictionary = symspell.write_dictionary(setting.scratch, words)
    ours, peer = medians(
        min(setting.rounds, MOST_ROUNDS),
        setting.ours(words).learn,
        lambda: symspell.learn(dictionary, len(words.rows)),
    )
    yield Line(
        "Learning the words, time",
        f"{figure(ours.seconds)} s",
        f"SymSpell: {figure(peer.seconds)} s",
        peer.seconds / ours.seconds,
    ).at_least(10)
    yield Line(
        "Learning the words, peak memory",
        f"{figure(ours.peak_bytes / 1e6)} MB",
        f"SymSpell: {figure(peer.peak_bytes / 1e6)} MB",
        peer.peak_bytes / ours.peak_bytes,
    ).at_least(10)

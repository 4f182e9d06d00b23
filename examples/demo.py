"""A tour of `lern` on Debian's data: it corrects misspellings, then finds words by meaning and rhyme."""

import argparse
import csv
import io
import random
import shlex
import shutil
import subprocess
import sys
import textwrap
import time
from dataclasses import dataclass
from pathlib import Path

import rhyme_table

WORD_LIST = Path("/usr/share/dict/american-english-insane")
MISSPELLINGS = Path("/usr/lib/python3/dist-packages/codespell_lib/data/dictionary.txt")
PACKAGES = {
    "wamerican-insane": WORD_LIST,
    "codespell": MISSPELLINGS,
    "wordnet-base": rhyme_table.WORDNET[0],
    "pocketsphinx-en-us": rhyme_table.PRONUNCIATIONS,
}

TYPOS = ("recieve", "nessecary", "rythm", "hipopotamous")
MISSPELLINGS_IN_A_BATCH = 10_000
QUESTIONS = (  # a meaning and a rhyme
    ("haunting", "oast"),
    ("after sunset", "ite"),
    ("large mammal", "ail"),
    ("knead", "ow"),
    ("green fruit", "yme"),
    ("femail soverign", "ean"),
)

HITS_SHOWN = 4
WIDTH = 100
NOTHING_FOUND = 1  # the command's exit status for an empty answer


@dataclass(frozen=True)
class Hit:
    query: int  # from 1
    rank: int
    score: float
    cells: list[str]

    @property
    def word(self) -> str:
        return self.cells[0]


@dataclass(frozen=True)
class Lern:
    """Runs the command in the work folder, and shows each line as it could be typed there."""

    program: Path
    folder: Path

    def run(self, *arguments: str) -> tuple[str, float]:
        """The output, and the seconds that the whole process took."""
        print(styled(f"  $ lern {shlex.join(arguments)}", "2"), flush=True)
        start = time.perf_counter()
        process = subprocess.run(
            [str(self.program), *arguments],
            cwd=self.folder,
            capture_output=True,
            encoding="utf-8",
            check=False,
        )
        seconds = time.perf_counter() - start
        if process.returncode not in (0, NOTHING_FOUND):
            sys.exit(process.stderr.strip() or f"lern ended with status {process.returncode}")
        return process.stdout, seconds

    def learn(self, source: str, target: str, rows: int) -> None:
        _, seconds = self.run("learn", source, "-o", target)
        print(f"    {rows:,} rows learnt in {seconds:.2f} s")

    def recall(self, *arguments: str) -> tuple[list[Hit], float]:
        output, seconds = self.run("recall", *arguments)
        records = list(csv.reader(io.StringIO(output)))[1:]
        hits = [Hit(int(query), int(rank), float(score), cells) for query, rank, score, _, *cells in records]
        return hits, seconds

    def show_recall(self, *arguments: str) -> list[Hit]:
        hits, seconds = self.recall(*arguments, "-k", str(HITS_SHOWN))
        found = ", ".join(f"{hit.word} {hit.score:.2f}" for hit in hits) or "nothing"
        print(f"    {found}  ({seconds * 1e3:.0f} ms)")
        return hits


def styled(text: str, code: str) -> str:
    return f"\033[{code}m{text}\033[0m" if sys.stdout.isatty() else text


def heading(text: str) -> None:
    print("\n" + styled(text, "1"))


def say(text: str) -> None:
    print("\n" + textwrap.fill(text, WIDTH), flush=True)


def lines_of(path: Path) -> list[str]:
    return path.read_text(encoding="utf-8").splitlines()


def correct_a_batch(lern: Lern, known_words: set[str]) -> None:
    entries = (line.partition("->") for line in lines_of(MISSPELLINGS))
    pairs = [(wrong, right) for wrong, _, right in entries if right in known_words]
    pairs = random.Random(0).sample(pairs, min(len(pairs), MISSPELLINGS_IN_A_BATCH))
    (lern.folder / "typos.txt").write_text("".join(f"{wrong}\n" for wrong, _ in pairs), encoding="utf-8")

    say(f"Now {len(pairs):,} real misspellings at once, drawn at random from codespell's dictionary.")
    hits, seconds = lern.recall("words.lern", "--each", "typos.txt")
    right_hits = [hit for hit in hits if hit.word.lower() == pairs[hit.query - 1][1].lower()]
    first = len({hit.query for hit in right_hits if hit.rank == 1}) / len(pairs)
    first_ten = len({hit.query for hit in right_hits}) / len(pairs)
    print(f"    {seconds:.2f} s in all, {seconds / len(pairs) * 1e6:.0f} µs each")
    print(f"    The right word came first for {first:.1%}, and in the first ten for {first_ten:.1%}.")


def correct_misspellings(lern: Lern) -> None:
    heading("1. Misspelt words")
    say("Learn SCOWL's largest list of American English. Each time shown is for a whole process.")
    words = lines_of(WORD_LIST)
    shutil.copyfile(WORD_LIST, lern.folder / "words.txt")
    lern.learn("words.txt", "words.lern", len(words))
    say("The best few words for a cue, with their scores:")
    for typo in TYPOS:
        lern.show_recall("words.lern", typo)
    correct_a_batch(lern, set(words))


def answer_questions(lern: Lern) -> None:
    heading("2. Two vague cues, one word")
    say("Learn a table of words, their meanings (WordNet) and the ways their last sound is spelt (CMUdict).")
    entries = rhyme_table.from_debian()
    with (lern.folder / "rhymes.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([rhyme_table.Entry._fields, *entries])
    lern.learn("rhymes.csv", "rhymes.lern", len(entries))

    (meaning, rhyme), *others = QUESTIONS
    say(f'Which word has to do with "{meaning}" and rhymes with "-{rhyme}"? Each cue alone:')
    lern.show_recall("rhymes.lern", "--in", f"meaning={meaning}")
    lern.show_recall("rhymes.lern", "--in", f"rhyme={rhyme}")
    say("Both together:")
    for best in ask(lern, meaning, rhyme)[:1]:
        for column, cell in zip(rhyme_table.Entry._fields, best.cells, strict=False):
            print(f"      {column + ':':<9}{textwrap.shorten(cell, WIDTH - 15, placeholder=' ...')}")
    say("More of the same. The cues may be misspelt too.")
    for meaning, rhyme in others:
        ask(lern, meaning, rhyme)


def ask(lern: Lern, meaning: str, rhyme: str) -> list[Hit]:
    return lern.show_recall("rhymes.lern", "--in", f"meaning={meaning}", "--in", f"rhyme={rhyme}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lern", type=Path, default=Path("build/lern"), help="default: build/lern")
    parser.add_argument("--work", type=Path, default=Path("build/demo"), help="default: build/demo")
    arguments = parser.parse_args()
    if not arguments.lern.is_file():
        parser.error(f"{arguments.lern} is missing: run make first")
    if missing := [package for package, path in PACKAGES.items() if not path.is_file()]:
        parser.error(f"the demo's data is missing: install the Debian packages {' '.join(missing)}")

    arguments.work.mkdir(parents=True, exist_ok=True)
    lern = Lern(arguments.lern.resolve(), arguments.work)
    correct_misspellings(lern)
    answer_questions(lern)
    heading("Try your own")
    program, folder = shlex.quote(str(arguments.lern)), shlex.quote(str(arguments.work))
    print(f"  {program} recall {folder}/words.lern definately")
    print(f"  {program} recall {folder}/rhymes.lern --in meaning=bread --in rhyme=ost")


if __name__ == "__main__":
    main()

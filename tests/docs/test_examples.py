"""Every block of code in the manual is run, and must print exactly what it shows, or is excused here.

    ```console, ```python, ```pycon    run in the page's order; see reader.py
    ```LANGUAGE FILE                   saved under that name, for a later command to use

When scores have moved, `REWRITE=1 pytest tests/docs` puts the true output in the pages.
"""

import os
import re
import subprocess

import pytest
from command_line import LERN, ROOT
from pages import PAGES, Block
from reader import Reader

pytestmark = pytest.mark.skipif(LERN.parent != (ROOT / "build").resolve(), reason="the pages use build/")

# Commands that cannot run here, in an `sh` or an indented block. The shell must still be able to parse them.
NOT_RUN = {
    r"make$|make test\b": "it is what runs this test",
    r"make (demo|bench)\b": "it installs data and peers, and takes from seconds to half an hour",
    r"sudo make install\b|make install PREFIX=/usr ": "it is for the whole system; tests/install stages one",
    r"srun ": "it needs Slurm; the same page runs lern-mpi under mpirun",
    r"python3 examples/(similarity_claim|overview)\.py ": "it is slow; its own test gives it a small input",
}

# Blocks that are no examples, by their page and first line.
NOTATION = {
    "docs/command.md": r"lern learn SOURCE ",
    "docs/format.md": r"[\w\[\]]+ += ",
    "docs/recall.md": r"\|C ∩ F\| / ",
}


def check_excused(page, block):
    where = f"{page}:{block.line + 1}"
    if str(page) in NOTATION and re.match(NOTATION[str(page)], block.text):
        return
    assert block.language in ("", "sh"), f"{where}: nothing runs this block"
    for line in re.findall(r"(?m)^[^#\n].*", block.text):
        assert re.match("|".join(NOT_RUN), line.partition("  #")[0].strip()), f"{where}: nothing runs {line}"
    subprocess.run(["bash", "-n"], input=block.text, text=True, check=True)


def work_through(page, blocks, reader):
    """Each block that was run, and its text as it should be."""
    for at, block in enumerate(blocks):
        if block.file:
            commands = "".join(later.text for later in blocks[at:] if later.language == "console")
            assert re.search(rf"(?m)^\$ .* {re.escape(block.file)}", commands), f"nothing runs {block.file}"
            reader.save(block.file, block.text)
        elif block.language in ("console", "python", "pycon"):
            yield block, getattr(reader, block.language)(block.text)
        else:
            check_excused(page, block)


def rewrite(page, results):
    lines = page.text.splitlines(keepends=True)
    for block, seen in reversed(results):
        lines[block.line : block.line + block.text.count("\n")] = [seen]
    page.path.write_text("".join(lines), encoding="utf-8")


@pytest.fixture
def reader(tmp_path, monkeypatch, own_manifest):
    reader = Reader(tmp_path)
    monkeypatch.chdir(reader.checkout)
    monkeypatch.syspath_prepend(LERN.parent / "python")
    return reader


@pytest.mark.parametrize("page", PAGES, ids=str)
def test_examples_print_what_they_show(page, reader):
    results = list(work_through(page, list(page.blocks), reader))
    if os.environ.get("REWRITE"):
        rewrite(page, results)
        return
    for block, seen in results:
        assert seen == block.text, f"{page}:{block.line + 1}; if the new output is right, run with REWRITE=1"


def test_each_excuse_is_needed():
    lines = [line.strip() for page in PAGES for block in page.blocks for line in block.text.splitlines()]
    for pattern in [*NOT_RUN, *NOTATION.values()]:
        assert any(re.match(pattern, line) for line in lines), pattern


@pytest.mark.parametrize(
    ("language", "file", "text"),
    [
        ("", "", "lern --version\n"),
        ("sh", "", "make test\nlern --version\n"),
        ("c", "", "int main(void) {}\n"),
        ("c", "unused.c", "int main(void) {}\n"),
        ("console", "", "$ false\n"),
        ("console", "", "$ lern recall absent.txt a\n...\n"),
        ("python", "", "print(1)\n"),
        ("pycon", "", ">>> 1\n2\n"),
    ],
)
def test_an_example_that_fails_or_is_not_run_is_noticed(language, file, text, reader):
    with pytest.raises(AssertionError):
        list(work_through("new.md", [Block(language, file, text, 0)], reader))

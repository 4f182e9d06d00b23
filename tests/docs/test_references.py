"""What the manual points at exists: pages, anchors, files, C names and make's targets."""

import re

import pytest
from command_line import ROOT
from pages import PAGES

BY_PATH = {page.path: page for page in PAGES}
each_page = pytest.mark.parametrize("page", PAGES, ids=str)


def links_of(page):
    for link in page.links:
        if not link.startswith("https://"):
            path, _, anchor = link.partition("#")
            yield (page.path.parent / path).resolve() if path else page.path, anchor


@each_page
def test_links_lead_somewhere(page):
    for path, anchor in links_of(page):
        assert path.exists()
        assert not anchor or anchor in BY_PATH[path].anchors


def test_the_readme_links_every_page():
    readme = BY_PATH[ROOT / "README.md"]
    assert set(BY_PATH) - {path for path, _ in links_of(readme)} == {readme.path}


def test_the_architecture_has_every_folder():
    names = BY_PATH[ROOT / "docs" / "architecture.md"].names
    assert {folder.name for folder in (ROOT / "src").iterdir() if folder.is_dir()} <= set(names)


@each_page
def test_named_files_exist(page):
    for name in page.names:
        if re.fullmatch(
            r"(bench|cli|docs|examples|include|mpi|python|scripts|src|tests)/[a-z0-9_./-]*", name
        ):
            assert (ROOT / name).exists()
        elif re.fullmatch(r"lern/\w+\.h", name):
            assert (ROOT / "include" / name).exists()


@each_page
def test_named_calls_are_declared(page):
    headers = "".join(path.read_text() for path in (ROOT / "include" / "lern").iterdir())
    named = {name for name in page.names if re.fullmatch(r"(?i)lern_\w+", name)}
    assert named <= set(re.findall(r"\w+", headers))


@each_page
def test_make_knows_the_named_targets(page):
    makefile = (ROOT / "Makefile").read_text()
    targets = " ".join(re.findall(r"(?m)^(?:\.PHONY:|PICTURES =)(.*)", makefile)).split()
    code = "\n".join([*page.names, *(block.text for block in page.blocks)])
    assert set(re.findall(r"(?m)^(?:\$ |sudo )?make ([a-z][a-z-]*)", code)) <= set(targets)

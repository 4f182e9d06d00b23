"""The manual's pages, taken apart into blocks of code, links, anchors and names."""

import re
from dataclasses import dataclass

from command_line import ROOT
from markdown_it import MarkdownIt


@dataclass
class Block:
    language: str  # empty if the block is indented
    file: str  # what follows the language, as in ```c example.c
    text: str
    line: int  # of the text's start, from 0


class Page:
    def __init__(self, path):
        self.path = path
        self.name = str(path.relative_to(ROOT))
        self.text = path.read_text(encoding="utf-8")
        self._tokens = MarkdownIt().enable("table").parse(self.text)
        self._spans = [span for token in self._tokens for span in token.children or []]

    def __str__(self):
        return self.name

    @property
    def blocks(self):
        for token in self._tokens:
            if token.type in ("fence", "code_block"):
                language, _, file = token.info.partition(" ")
                yield Block(language, file, token.content, token.map[0] + (token.type == "fence"))

    @property
    def links(self):
        return [span.attrs[key] for span in self._spans for key in ("href", "src") if key in span.attrs]

    @property
    def names(self):
        """Whatever is set as code inside a line."""
        return [span.content for span in self._spans if span.type == "code_inline"]

    @property
    def anchors(self):
        """As GitHub makes them of the headings."""
        titles = (
            self._tokens[at + 1] for at, token in enumerate(self._tokens) if token.type == "heading_open"
        )
        return {re.sub(r"[^\w -]", "", title.content.lower()).replace(" ", "-") for title in titles}


PAGES = [
    Page(path) for found in ("*.md", "docs/**/*.md", "examples/**/*.md") for path in sorted(ROOT.glob(found))
]

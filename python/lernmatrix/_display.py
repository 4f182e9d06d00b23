"""Results as tables, for a terminal and for a notebook. Users' text stays text in both."""

from collections.abc import Iterable, Sequence

ROWS_SHOWN = 20
LONGEST_CELL = 60


def printable(text: str) -> str:
    return "".join(letter if letter.isprintable() else repr(letter)[1:-1] for letter in text)


def shown(value: object) -> str:
    text = "" if value is None else f"{value:.4g}" if isinstance(value, float) else str(value)
    if len(text) > LONGEST_CELL:
        text = text[: LONGEST_CELL - 1] + "…"
    return printable(text)


class Shown:
    """Prints as a table."""

    __slots__ = ()

    def _table(self) -> tuple[str, Sequence[str], Iterable[Iterable[object]]]:
        """A caption, the headings, and at most ROWS_SHOWN rows."""
        raise NotImplementedError

    def _lines(self) -> tuple[str, list[list[str]]]:
        caption, headings, rows = self._table()
        body = [[shown(cell) for cell in row] for row in rows]
        return caption, [[shown(heading) for heading in headings], *body] if body else []

    def __repr__(self) -> str:
        caption, lines = self._lines()
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        text = ["  ".join(map(str.ljust, line, widths)).rstrip() for line in lines]
        return "\n".join([*text, caption] if caption else text)

    def _repr_html_(self) -> str:
        from html import escape

        caption, lines = self._lines()
        rows = (
            "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in line)
            for number, line in enumerate(lines)
            for tag in ["td" if number else "th"]
        )
        table = "".join(f"<tr>{row}</tr>" for row in rows)
        # The classes keep notebooks from reading dollar signs as mathematics.
        return f'<div class="tex2jax_ignore mathjax_ignore"><table>{table}</table>{escape(caption)}</div>'


def caption_for(count: int, noun: str) -> str:
    """Says only what the rows cannot."""
    return f"(no {noun})" if count == 0 else f"({count:,} {noun} in all)" if count > ROWS_SHOWN else ""

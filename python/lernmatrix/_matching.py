"""Matching's arguments, and its results in the command's layout, as the kind of frame that came in."""

import math
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from lernmatrix import _core
from lernmatrix._calls import Run
from lernmatrix._columns import Columns, cells_of, columns_of, library_of
from lernmatrix._queries import as_hits, one_or_many
from lernmatrix._values import Records

if TYPE_CHECKING:
    from lernmatrix.table import Table

Pairing = tuple[str | None, str, float, bool]


class Column(NamedTuple):
    values: Any
    kind: type | None = None  # int, float or str; None if the values are a frame's own column


def pairs_in(given: Any) -> list[tuple[str | None, str]]:
    items = given.items() if isinstance(given, Mapping) else [] if given is None else one_or_many(given)
    pairs = [item if isinstance(item, tuple | list) else (item, item) for item in items]
    return [(None if column is None else str(column), str(query_column)) for column, query_column in pairs]


def pairings_of(on: Any, weights: Mapping[str, float] | None, exact: Any) -> list[Pairing]:
    weight_of: dict[str | None, float] = {str(name): weight for name, weight in (weights or {}).items()}
    compared = pairs_in(list(weight_of) if on is None else on)
    for name, weight in weight_of.items():
        if name not in dict(compared):
            raise ValueError(f"{name!r} has a weight, but `on` does not list it")
        if not weight > 0:
            raise ValueError(f"the weight of {name!r} must be above 0, not {weight}")
    return [(column, other, weight_of.get(column, 0), False) for column, other in compared] + [
        (column, other, 0, True) for column, other in pairs_in(exact)
    ]


def line_of(threshold: float | None) -> float:
    if threshold is not None and not 0 <= threshold <= 1:
        raise ValueError(f"threshold must be from 0 to 1, not {threshold}")
    return math.nan if threshold is None else threshold


def as_frame(columns: dict[str, Column], library: str | None, labels: Any, attrs: dict[str, Any]) -> Any:
    if library == "pandas":
        import pandas

        def array_of(values: Any, kind: type | None) -> Any:
            if kind is int and None in values:
                return pandas.array(values, "Int64")
            return (
                values
                if kind is None
                else pandas.Series(values, dtype=kind if kind is not str else None).array
            )

        frame = pandas.DataFrame({name: array_of(*column) for name, column in columns.items()}, index=labels)
        frame.attrs = attrs
        return frame
    if library == "polars":
        import polars

        series = [polars.Series(name, values, dtype=kind) for name, (values, kind) in columns.items()]
        return polars.DataFrame(series)
    if library == "pyarrow":
        import pyarrow

        types = {int: pyarrow.int64(), float: pyarrow.float64(), str: pyarrow.string()}
        return pyarrow.table(
            {
                name: pyarrow.array(values, types[kind]) if kind else values
                for name, (values, kind) in columns.items()
            }
        )
    rows = zip(*(column.values for column in columns.values()), strict=True)
    records = Records(dict(zip(columns, row, strict=True)) for row in rows)
    records.attrs = attrs
    return records


def take(column: Any, places: Sequence[int]) -> Column:
    """A frame's column keeps its type."""
    library = library_of(column)
    if library is None:
        cells = cells_of(column)
        return Column([cells[place] for place in places])
    indices = np.asarray(places, np.int64)
    if library == "pandas":
        return Column(getattr(column, "array", column).take(indices))
    if library == "pyarrow" and str(column.type) == "string_view":  # which Arrow cannot take from
        column = column.cast("large_string")
    return Column(column.gather(indices) if library == "polars" else column.take(indices))


def add_columns(result: dict[str, Column], names: Sequence[str], columns: Sequence[Column]) -> None:
    for name, column in zip(names, columns, strict=True):
        while name in result:
            name = f"row_{name}"
        result[name] = column


def learnt(
    line: float, pairings: list[Any], names: Sequence[str], query_names: Sequence[str]
) -> dict[str, Any]:
    compared = [
        {"column": names[at] if at >= 0 else None, "query_column": query_names[other], "weight": weight}
        | {"exact": bool(exact)}
        for at, other, weight, exact in pairings
    ]
    return {"threshold": line, "compared": compared}


def find_query_id(table: "Table", queries: Columns, name: object) -> int | None:
    if name is None:
        return None if (namesake := table.info().id) is None else queries.find(namesake)
    if (found := queries.find(name)) is None:
        raise ValueError(f"the queries have no column {name!r}; theirs are {', '.join(queries.names)}")
    return found


def match(
    table: "Table",
    data: Any,
    id: object,
    pairings: list[Pairing],
    k: int,
    line: float,
    one_to_one: bool,
    run: Run,
) -> Any:
    names, query_ids, id_column = table.columns, None, None
    if isinstance(data, type(table)):
        own_ids, *cells = data._all_rows()
        queries = Columns(list(data.columns), cells, library=data._library, labels=data._labels)
        if id is None:
            query_ids, id = data._typed_ids(own_ids), data.info().id
    elif data is not None:
        queries = columns_of(data)
    if data is not None:
        id_column = find_query_id(table, queries, id)
    query_names, sources = (None, None) if data is None else (queries.names, queries.sources())
    raw, (ids, *rows), own, line, used = _core.table_match(
        table._handle,
        query_names,
        sources,
        -1 if id_column is None else id_column,
        pairings,
        k,
        line,
        one_to_one,
        run,
    )
    if own is not None:
        queries = Columns(list(names), own[1:], library=table._library, labels=table._labels)
        query_ids = table._typed_ids(own[0])

    # Every query keeps its first row, so that none goes missing from a join.
    index, score = as_hits(raw)
    all_places, all_ranks = np.divmod(np.arange(len(index)), max(k, 1))
    kept = np.flatnonzero((index >= 0) | (all_ranks == 0))
    places, found, picks = all_places[kept].tolist(), index[kept] >= 0, kept.tolist()

    def where_found(values: Any) -> Any:
        return np.where(found, values[kept].astype(object), np.array(None)).tolist()

    def picked(cells: list[Any]) -> list[Any]:
        return cells if len(picks) == len(cells) else [cells[pick] for pick in picks]

    if query_ids is not None:
        query = take(query_ids, places)
    elif id_column is not None:
        query = take(queries.values[id_column], places)
    else:
        query = Column([place + 1 for place in places], int)
    result = {
        "query": query,
        "rank": Column(where_found(all_ranks + 1), int),
        "score": Column(where_found(score), float),
        "id": Column(table._typed_ids(picked(ids)), table._id_kind()),
        "index": Column(where_found(index), int),
    }
    add_columns(result, names, [Column(picked(column), str) for column in rows])
    add_columns(
        result, [f"query_{name}" for name in queries.names], [take(each, places) for each in queries.values]
    )
    labels = None if queries.labels is None else queries.labels.take(places)
    return as_frame(result, queries.library, labels, learnt(line, used, names, queries.names))


def groups(table: "Table", pairings: list[Pairing], line: float, run: Run) -> Any:
    raw, (ids, *rows), line, used = _core.table_groups(table._handle, pairings, line, run)
    members = np.frombuffer(raw, [("group", np.uint32), ("size", np.uint32), ("score", np.float64)])
    result = {
        "group": Column(members["group"].tolist(), int),
        "size": Column(members["size"].tolist(), int),
        "score": Column(members["score"].tolist(), float),
        "id": Column(table._typed_ids(ids), table._id_kind()),
        "index": Column(list(range(len(ids))), int),
    }
    add_columns(result, table.columns, [Column(column, str) for column in rows])
    return as_frame(result, table._library, table._labels, learnt(line, used, table.columns, table.columns))

"""A job that adds result columns to a table: `solve`, `check` or `neighbours`."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from . import _engine
from ._arguments import convert_to_column, convert_to_list, is_column, is_instance
from ._tables import Stream, Table

Kind = Literal["pairs", "words", "ladders"]


@dataclass(frozen=True)
class ColumnOptions:
    kind: Kind = "pairs"
    query_column: str | None = None
    start_column: str | None = None
    target_column: str | None = None
    start: str | None = None
    target: str | None = None
    replace_results: bool = False

    @classmethod
    def pop_from(cls, kind: Kind, options: dict[str, Any]) -> ColumnOptions:
        """Removes the keywords for columns from `options`."""
        query_keyword = "path_column" if kind == "ladders" else "query_column"
        query, start, target = (options.pop(name, None) for name in (query_keyword, "start_column", "target_column"))
        return cls(
            kind,
            convert_to_column(query),
            convert_to_column(start),
            convert_to_column(target),
            options.pop("start", None),
            options.pop("target", None),
            options.pop("replace_results", False),
        )

    def __post_init__(self) -> None:
        if self.kind == "pairs" and self.start is not None and self.target is not None:
            raise ValueError("only one of start= and target= can be given")

    @property
    def fixed_word(self) -> str | None:
        return self.target if self.start is None else self.start

    def arrange(self, names: Sequence[str]) -> tuple[list[tuple[int | None, str]], dict[str, int]]:
        """Each carried column's index in `names` (None for the fixed word) and its new name. Also, by their default
        names, the indexes among those of the columns that the engine reads."""
        carried, query_columns = _engine.arrange_columns(names, self)
        return carried, dict(query_columns)

    def select(self, query_columns: Mapping[str, str]) -> ColumnOptions:
        """The options for a table that has been arranged. `query_columns` maps default names to actual ones."""
        start, target = (self.start, self.target) if self.kind == "ladders" else (None, None)
        query_column = query_columns.get("word") or query_columns.get("path")
        return ColumnOptions(
            self.kind, query_column, query_columns.get("start"), query_columns.get("target"), start, target
        )


@dataclass(frozen=True)
class Job:
    solver: _engine.Solver
    columns: ColumnOptions
    metrics: Sequence[str] = ()
    repeats_rows: bool = False

    def run(self, queries: Any) -> Any:
        """Returns the same kind of table. Of a frame, only the columns of the queries go to the engine, so the others
        keep whatever type they have."""
        if is_instance(queries, "polars", "DataFrame") or is_instance(queries, "polars", "LazyFrame"):
            from ._polars import add_polars_results

            return add_polars_results(self, queries)
        if is_instance(queries, "pandas", "DataFrame"):
            from ._pandas import add_pandas_results

            return add_pandas_results(self, queries)
        if is_column(queries) or not hasattr(queries, "__arrow_c_stream__"):
            return self.start_items(queries).collect().rows()
        is_in_memory = is_instance(queries, "pyarrow", "Table") or isinstance(queries, Table)
        row_count = len(queries) if is_in_memory else None
        stream = Stream(self.solver.add_results(queries, row_count, self.columns, self.metrics))
        if is_instance(queries, "pyarrow", "Table"):
            return stream.collect().to_arrow()
        return stream.collect() if isinstance(queries, Table) else stream

    def start_arranged(self, table: Any, names: Iterable[str]) -> _engine.Stream:
        """`table` is in memory, and its columns of queries have the default `names`."""
        columns = self.columns.select({name: name for name in names})
        return self.solver.add_results(table, len(table), columns, self.metrics)

    def start_items(self, queries: Any) -> _engine.Stream:
        if isinstance(queries, str | bytes | Mapping) or not isinstance(queries, Iterable):
            raise TypeError(
                f"queries must be a frame, an Arrow table or {self.columns.kind}, not {type(queries).__name__}"
            )
        table = Table(build_table(convert_to_list(queries), self.columns))
        results = self.start_arranged(table, table.columns)
        results.encode_words(len(table.columns), False)
        return results


def build_table(items: list[Any], options: ColumnOptions) -> _engine.Table:
    """A list of pairs, words or ladders, as columns with their default names."""
    if options.kind == "words":
        return _engine.Table([("word", items, False)])
    if options.kind == "ladders":
        return build_ladder_table(items, options)
    if options.fixed_word is None:
        return _engine.Table.from_pairs(items)
    fixed = [options.fixed_word] * len(items)
    starts, targets = (items, fixed) if options.start is None else (fixed, items)
    return _engine.Table([("start", starts, False), ("target", targets, False)])


def build_ladder_table(items: list[Any], options: ColumnOptions) -> _engine.Table:
    columns = {"path": items}
    if items and isinstance(items[0], Mapping):
        keys = list(items[0])
        carried, query_columns = options.arrange(keys)
        sources = {name: keys[carried[index][0] or 0] for name, index in query_columns.items()}
        columns = {name: [item.get(key) for item in items] for name, key in sources.items()}
    paths = columns.pop("path")
    path_types = set(map(type, paths)) - {type(None)}
    has_lists = bool(path_types) and not any(issubclass(kind, str) for kind in path_types)
    if len(path_types) > 1 and not has_lists:
        paths = [path if isinstance(path, str | None) else ",".join(filter(None, path)) for path in paths]
    return _engine.Table([*((name, cells, False) for name, cells in columns.items()), ("path", paths, has_lists)])

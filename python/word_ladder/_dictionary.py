from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal, Protocol, TypeVar, Unpack, overload

from . import _engine
from ._analysis import Analysis
from ._arguments import (
    Bounds,
    CheckOptions,
    Column,
    NeighbourOptions,
    Path,
    Rules,
    SolveOptions,
    check_keywords,
    convert_to_bounds,
    convert_to_column,
    convert_to_list,
    convert_to_names,
    is_frame,
)
from ._jobs import ColumnOptions, Job, Kind
from ._loading import load_words
from ._tables import ArrowStream, Stream, Table

if TYPE_CHECKING:
    import duckdb
    import polars


class HasColumns(Protocol):
    """A table in memory, as opposed to a stream or a single column."""

    @property
    def columns(self) -> Any: ...
    def __getitem__(self, key: Any, /) -> Any: ...
    def __len__(self) -> int: ...
    def __arrow_c_stream__(self, requested_schema: Any = None) -> object: ...


class Relation(Protocol):
    """A DuckDB relation, which has columns but is read as a stream."""

    def sql_query(self) -> str: ...


Frame = TypeVar("Frame", bound="HasColumns | polars.LazyFrame")


class Dictionary:
    """A list of words, with the graphs that queries have needed so far.

    It is safe to share between threads, and can be pickled. Every method that searches takes
    `moves`, `require`, `prefer` and `threads`, which mean what the program's options do.
    """

    notes: list[str]
    """Notes on how a file was read, such as that a title was skipped."""

    def __init__(
        self,
        words: Path | Iterable[str | None] | Mapping[str, float] | HasColumns | None = None,
        *,
        counts: Path | Iterable[float] | Mapping[str, float] | HasColumns | None = None,
        forms: Iterable[str | None] | None = None,
        case_sensitive: bool = False,
        locale: Literal["auto", "tr", "none"] = "auto",
        exclude: Path | Iterable[str] = (),
        top: int | None = None,
        ranked: bool = False,
        letters_only: bool = False,
        lowercase_only: bool = False,
        unit: Literal["grapheme", "jamo", "ipa", "token"] = "grapheme",
        digraphs: str | Iterable[str] = (),
        ignore_accents: bool = False,
        ignore_stress: bool = False,
        word_column: Column = None,
        count_column: Column = None,
        form_column: Column = None,
        format: str | None = None,
        encoding: str | None = None,
        sheet: str | None = None,
        word_pattern: str | None = None,
        stems_only: bool = False,
        threads: int | None = None,
        memory_limit: int | str | None = None,
    ) -> None:
        """Takes a path, any sequence or column of words, a frame, a mapping or pandas Series of counts by word, or
        nothing for the embedded English list.

        `counts` and `forms` may have a value for each word of a sequence. `counts` may also be a path, a frame or a
        mapping, which is joined by word. The options from `format` to `stems_only` apply only to a file.
        """
        if not isinstance(exclude, str | os.PathLike):
            exclude = [word for word in convert_to_list(exclude) if word]
        self._threads, self._memory_limit = threads, None if memory_limit is None else str(memory_limit)
        options = {
            "case_sensitive": case_sensitive,
            "locale": locale,
            "exclude": exclude,
            "top": top,
            "ranked": ranked,
            "letters_only": letters_only,
            "lowercase_only": lowercase_only,
            "unit": unit,
            "digraphs": convert_to_names(digraphs),
            "ignore_accents": ignore_accents,
            "ignore_stress": ignore_stress,
            "threads": threads,
            "memory_limit": self._memory_limit,
        }
        layout = {
            "word_column": convert_to_column(word_column),
            "count_column": convert_to_column(count_column),
            "form_column": convert_to_column(form_column),
            "format": format,
            "encoding": encoding,
            "sheet": sheet,
            "word_pattern": word_pattern,
            "stems_only": stems_only,
        }
        self._words, self.notes = load_words(words, counts, forms, layout, options)
        self._title = "the embedded English list" if words is None else "a list of words"
        if isinstance(words, str | os.PathLike):
            self._title = os.path.basename(words)

    @overload
    def solve(self, queries: Relation, **options: Unpack[SolveOptions]) -> Stream: ...
    @overload
    def solve(self, queries: Frame, **options: Unpack[SolveOptions]) -> Frame: ...
    @overload
    def solve(
        self, queries: Iterable[Sequence[str | None] | None], **options: Unpack[SolveOptions]
    ) -> list[dict[str, Any]]: ...
    @overload
    def solve(self, queries: ArrowStream, **options: Unpack[SolveOptions]) -> Stream: ...
    def solve(self, queries: Any, **options: Unpack[SolveOptions]) -> Any:
        """Adds `status`, `length`, `steps` and `path` to a table of starts and targets.

        A Polars frame or lazy frame, a pandas frame, a PyArrow table or a `Table` comes back as the same kind, and a
        list of pairs as a list of dicts. Any other Arrow stream, such as a DuckDB relation, gives a `Stream`. With
        `start` or `target`, the table or list needs only the other word.
        """
        return self._create_job("pairs", options).run(queries)

    @overload
    def check(self, ladders: Relation, **options: Unpack[CheckOptions]) -> Stream: ...
    @overload
    def check(self, ladders: Frame, **options: Unpack[CheckOptions]) -> Frame: ...
    @overload
    def check(
        self, ladders: Iterable[Sequence[str | None] | Mapping[str, Any] | None], **options: Unpack[CheckOptions]
    ) -> list[dict[str, Any]]: ...
    @overload
    def check(self, ladders: ArrowStream, **options: Unpack[CheckOptions]) -> Stream: ...
    def check(self, ladders: Any, **options: Unpack[CheckOptions]) -> Any:
        """Adds `verdict`, `error_index`, `error_word`, `path_steps`, `shortest_steps` and `extra_steps` to a table of
        ladders, of any kind that `solve` takes. An item of a list is a text, a list of words or a dict."""
        return self._create_job("ladders", options).run(ladders)

    @overload
    def neighbours(self, words: Relation, **options: Unpack[NeighbourOptions]) -> Stream: ...
    @overload
    def neighbours(self, words: Frame, **options: Unpack[NeighbourOptions]) -> Frame: ...
    @overload
    def neighbours(self, words: Iterable[str | None], **options: Unpack[NeighbourOptions]) -> list[dict[str, Any]]: ...
    @overload
    def neighbours(self, words: ArrowStream, **options: Unpack[NeighbourOptions]) -> Stream: ...
    def neighbours(self, words: Any, **options: Unpack[NeighbourOptions]) -> Any:
        """Adds Coltheart's N, the neighbours and their frequencies to a table or list of words and nonwords, of any
        kind that `solve` takes. `metrics="old20"` adds OLD20."""
        return self._create_job("words", options).run(words)

    def steps(
        self,
        start: str | polars.Expr,
        target: str | polars.Expr,
        *,
        max_steps: int | None = None,
        **rules: Unpack[Rules],
    ) -> polars.Expr:
        """A Polars expression for the steps in a shortest ladder. A string names a column; use `lit` for a word."""
        from ._polars import build_expression

        return build_expression(lambda: self._create_column_job("steps", max_steps, rules), "steps", start, target)

    def path(
        self,
        start: str | polars.Expr,
        target: str | polars.Expr,
        *,
        max_steps: int | None = None,
        **rules: Unpack[Rules],
    ) -> polars.Expr:
        """Like `steps`, for the first shortest ladder."""
        from ._polars import build_expression

        return build_expression(lambda: self._create_column_job("path", max_steps, rules), "path", start, target)

    def register(
        self, connection: duckdb.DuckDBPyConnection, *, max_steps: int | None = None, **rules: Unpack[Rules]
    ) -> None:
        """Adds the SQL functions `ladder_steps(start, target)` and `ladder_path(start, target)`. Needs PyArrow."""
        from ._duckdb import register_function

        register_function(connection, lambda: self._create_column_job("steps", max_steps, rules), "steps")
        register_function(connection, lambda: self._create_column_job("path", max_steps, rules), "path")

    def find(
        self, start: str, target: str, *, max_steps: int | None = None, **rules: Unpack[Rules]
    ) -> list[str] | None:
        """The first shortest ladder, or None if there is none."""
        return self._create_solver(rules, max_steps=max_steps).find(start, target)

    def find_all(
        self,
        start: str,
        target: str,
        *,
        max_paths: int | None = None,
        extra_steps: int | None = None,
        max_steps: int | None = None,
        **rules: Unpack[Rules],
    ) -> Iterator[list[str]]:
        """Every shortest ladder in order, computed on demand, and then those up to `extra_steps` longer."""
        max_paths = 2**63 - 1 if max_paths is None else max_paths
        solver = self._create_solver(
            rules, paths="all", max_paths=max_paths, extra_steps=extra_steps, max_steps=max_steps
        )
        batches = iter(Job(solver, ColumnOptions()).start_items([(start, target)]).next_batch, None)
        return (ladder for batch in batches for ladder in batch.column("path") if ladder)

    def draw(
        self,
        start: str,
        target: str,
        *,
        format: Literal["svg", "dot"] = "svg",
        max_steps: int | None = None,
        **rules: Unpack[Rules],
    ) -> str | None:
        """The graph of all shortest ladders as SVG or for Graphviz, or None if there is no ladder."""
        if format not in ("svg", "dot"):
            raise ValueError(f"invalid format=: {format!r} is not one of svg, dot")
        return self._create_solver(rules, max_steps=max_steps).draw(start, target, format == "dot")

    def reach(self, start: str | Iterable[str], *, max_steps: int | None = None, **rules: Unpack[Rules]) -> Table:
        """Every listed word that `start` reaches, nearest first: `word`, `steps` and `path`.

        For a sequence of starts, the table has each one's words in turn, and `start` as its first column.
        """
        solver = self._create_solver(rules, max_steps=max_steps)
        if isinstance(start, str):
            return Table(solver.reach(start))
        return Table(solver.reach_many([word for word in convert_to_list(start) if word]))

    def pairs(
        self,
        n: int,
        *,
        letters: Bounds = None,
        steps: Bounds = None,
        unique: bool = False,
        common: int | None = None,
        start: str | None = None,
        target: str | None = None,
        distinct_ends: bool = False,
        exclude_ends: Path | Iterable[str] | HasColumns = (),
        exclude_pairs: Path | Iterable[Sequence[str]] | HasColumns = (),
        balance: bool = False,
        details: bool = False,
        allow_sensitive: bool = False,
        seed: int = 0,
        **rules: Unpack[Rules],
    ) -> Table:
        """`n` distinct solvable pairs: `start`, `target` and `expected_steps`.

        `letters` and `steps` are a number, a `range`, or a (minimum, maximum) tuple with both included.
        `exclude_ends` and `exclude_pairs` may also be a table of pairs.
        """
        if is_frame(exclude_ends):
            exclude_ends = [word for pair in list_pairs(exclude_ends) for word in pair]
        elif not isinstance(exclude_ends, str | os.PathLike):
            exclude_ends = [word for word in convert_to_list(exclude_ends) if word]
        arguments = {
            "n": n,
            "letters": convert_to_bounds(letters),
            "steps": convert_to_bounds(steps),
            "unique": unique,
            "common": common,
            "start": start,
            "target": target,
            "distinct_ends": distinct_ends,
            "exclude_ends": exclude_ends,
            "exclude_pairs": exclude_pairs
            if isinstance(exclude_pairs, str | os.PathLike)
            else list_pairs(exclude_pairs),
            "balance": balance,
            "details": details,
            "allow_sensitive": allow_sensitive,
            "seed": seed,
        }
        return Table(self._create_solver(rules).pairs(arguments))

    def analyze(
        self,
        *,
        letters: Bounds = None,
        metrics: str | Sequence[Literal["betweenness", "old20"]] = (),
        **rules: Unpack[Rules],
    ) -> Analysis:
        """Measures every word and component, or those of the words whose lengths are within `letters`."""
        analysis = self._create_solver(rules).analyze(convert_to_bounds(letters), convert_to_names(metrics))
        return Analysis(analysis, self._title)

    def suggest(self, word: str, most: int = 5) -> list[str]:
        """The listed words that are fewest edits from this one, most common first."""
        return self._words.suggest(word, most, self._threads)

    def _create_job(self, kind: Kind, keywords: Mapping[str, Any]) -> Job:
        check_keywords(keywords, {"pairs": SolveOptions, "ladders": CheckOptions, "words": NeighbourOptions}[kind])
        options = dict(keywords)
        columns, metrics = ColumnOptions.pop_from(kind, options), convert_to_names(options.pop("metrics", ()))
        return Job(self._create_solver({}, **options), columns, metrics, repeats_rows=options.get("paths") == "all")

    def _create_column_job(self, column: str, max_steps: int | None, rules: Rules) -> Job:
        paths = "one" if column == "path" else "none"
        return Job(self._create_solver(rules, paths=paths, max_steps=max_steps), ColumnOptions())

    def _create_solver(self, rules: Rules, **options: Any) -> _engine.Solver:
        check_keywords(rules, Rules)
        options = {"threads": self._threads, **rules, **options}
        if not isinstance(moves := options.get("moves", ""), str):
            options["moves"] = ",".join(moves)
        return _engine.Solver(self._words, **options)

    def __contains__(self, word: object) -> bool:
        return isinstance(word, str) and word in self._words

    def __iter__(self) -> Iterator[str]:
        return iter(self._words.list_words())

    def __len__(self) -> int:
        return len(self._words)

    def __repr__(self) -> str:
        return f"<word_ladder.Dictionary of {len(self):,} words from {self._title}>"

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"_words": self._words.get_state()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state, _words=_engine.Words.restore(state["_words"], state["_memory_limit"]))


def list_pairs(pairs: Any) -> list[tuple[str, str]]:
    """The complete pairs of a sequence or a frame."""
    if is_frame(pairs):
        names = list(getattr(pairs, "column_names", pairs.columns))
        _, indexes = ColumnOptions().arrange([str(name) for name in names])
        columns = {name: convert_to_list(pairs[names[index]]) for name, index in indexes.items()}
    else:
        table = _engine.Table.from_pairs(list(pairs))
        columns = {name: table.column(name) for name in table.names()}
    return [(start, target) for start, target in zip(columns["start"], columns["target"]) if start and target]

"""The types of arguments, and their conversions for the engine."""

from __future__ import annotations

import operator
import os
import sys
from collections.abc import Iterable, Sequence
from typing import Any, Literal, TypeAlias, TypedDict

from ._tables import Table

Path: TypeAlias = str | os.PathLike[str]
Column: TypeAlias = str | int | None
Move: TypeAlias = Literal["substitute", "insert-delete", "anagram"]
Bounds: TypeAlias = int | tuple[int, int] | range | None

NO_LIMIT = 2**32 - 1


class Rules(TypedDict, total=False):
    """What counts as a ladder, and how many threads look for it."""

    moves: str | Sequence[Move]
    require: Literal["target", "both", "none"]
    prefer: Literal["none", "common"]
    threads: int | None


class EndpointOptions(Rules, total=False):
    """A column is a name, or a number from 1. `start` and `target` give that end for every row."""

    start_column: Column
    target_column: Column
    start: str | None
    target: str | None
    replace_results: bool


class SolveOptions(EndpointOptions, total=False):
    paths: Literal["none", "one", "all"]
    count: bool
    max_paths: int | None
    extra_steps: int | None
    max_steps: int | None
    classic: bool


class CheckOptions(EndpointOptions, total=False):
    path_column: Column


class NeighbourOptions(Rules, total=False):
    query_column: Column
    metrics: Literal["old20"] | Sequence[Literal["old20"]]
    replace_results: bool


def check_keywords(keywords: Iterable[str], options_type: Any) -> None:
    if unknown := set(keywords) - options_type.__optional_keys__:
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")


def is_instance(value: object, module: str, name: str) -> bool:
    """Does not import `module`: if it is not loaded, `value` cannot be an instance of its class."""
    return isinstance(value, getattr(sys.modules.get(module), name, ()))


def is_frame(value: object) -> bool:
    """Whether `value` is a table in memory."""
    kinds = [("polars", "DataFrame"), ("pandas", "DataFrame"), ("pyarrow", "Table")]
    return isinstance(value, Table) or any(is_instance(value, *kind) for kind in kinds)


def is_column(value: object) -> bool:
    kinds = [("polars", "Series"), ("pandas", "Series"), ("pyarrow", "Array"), ("pyarrow", "ChunkedArray")]
    return any(is_instance(value, *kind) for kind in kinds)


def convert_to_list(column: Any) -> list[Any]:
    """The values of any sequence or column, with None for each that is missing."""
    if is_frame(column):
        raise TypeError("a frame is not a list of words; pass one of its columns")
    if is_instance(column, "pandas", "Series"):
        column = column.astype(object).where(column.notna(), None)
    if is_instance(column, "polars", "Series"):
        column = column.to_list()
    return list(column.to_pylist() if hasattr(column, "to_pylist") else column)


def convert_to_names(names: str | Iterable[str]) -> list[str]:
    """Text has commas between the names."""
    return [name for name in names.split(",") if name] if isinstance(names, str) else list(names)


def convert_to_column(column: Column) -> str | None:
    return column if column is None or isinstance(column, str) else str(operator.index(column))


def convert_to_bounds(bounds: Bounds) -> tuple[int, int]:
    if isinstance(bounds, range):
        if bounds.step != 1:
            raise ValueError(f"{bounds} skips numbers; its step must be 1")
        return bounds.start, bounds.stop - 1
    return (1, NO_LIMIT) if bounds is None else (bounds, bounds) if isinstance(bounds, int) else bounds

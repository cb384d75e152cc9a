"""Builds the engine's dictionary from each kind of word list."""

from __future__ import annotations

import os
from collections.abc import Mapping
from typing import Any

from . import _engine
from ._arguments import convert_to_list, is_frame, is_instance


def load_words(
    words: Any, counts: Any, forms: Any, layout: dict[str, Any], options: dict[str, Any]
) -> tuple[_engine.Words, list[str]]:
    """Also returns the notes on how a file was read."""
    is_sequence = not (words is None or isinstance(words, str | os.PathLike) or is_frame(words))
    own_counts = None
    if isinstance(words, Mapping):
        words, own_counts = list(words), list(words.values())
    elif is_indexed_by_word(words):
        words, own_counts = words.index.to_series(), words
    entries = convert_to_list(words) if is_sequence else None

    options = options | {"counts": None, "counts_column": None}
    if isinstance(counts, str | os.PathLike):
        options |= {"counts": counts, "counts_column": layout["count_column"]}
        layout = layout | {"count_column": None}
    elif is_frame(counts):
        options["counts"] = read_frame_counts(counts, layout, options)
        layout = layout | {"count_column": None}
    elif isinstance(counts, Mapping) or (is_indexed_by_word(counts) and not is_parallel(counts, words, entries)):
        options["counts"] = [(word, count) for word, count in counts.items() if isinstance(word, str) and is_set(count)]
    elif counts is not None:
        if entries is None:
            raise ValueError("a sequence as counts= applies only to a sequence of words; pass a mapping or a path")
        own_counts = counts

    if entries is not None:
        numbers = None if own_counts is None else [count or 0 for count in convert_to_list(own_counts)]
        form_list = None if forms is None else convert_to_list(forms)
        return _engine.Words.from_entries(entries, form_list, numbers, options), []
    if forms is not None:
        raise ValueError("forms= applies only to a sequence of words; a file or a frame takes form_column=")
    if words is None:
        return _engine.Words.english(options), []
    if is_frame(words):
        return _engine.Words.from_table(export_frame(words), layout, options), []
    return _engine.Words.open(words, layout, options)


def is_set(count: Any) -> bool:
    return count is not None and not is_instance(count, "pandas.api.typing", "NAType")


def is_indexed_by_word(value: Any) -> bool:
    """Whether `value` is a pandas Series of numbers whose index is text."""
    return is_instance(value, "pandas", "Series") and value.dtype.kind in "iuf" and value.index.dtype.kind in "OUT"


def is_parallel(counts: Any, words: Any, entries: list[Any] | None) -> bool:
    """Whether a Series has a count for each entry in turn, and its index is not the words."""
    if entries is None or len(entries) != len(counts):
        return False
    shares_index = is_instance(words, "pandas", "Series") and words.index.equals(counts.index)
    return shares_index or not counts.index.isin(entries).any()


def export_frame(frame: Any) -> Any:
    if is_instance(frame, "pandas", "DataFrame"):
        import pyarrow

        # A named index may hold the words.
        return pyarrow.Table.from_pandas(frame, preserve_index=frame.index.name is not None)
    return frame


def read_frame_counts(frame: Any, layout: dict[str, Any], options: dict[str, Any]) -> list[tuple[str, float]]:
    layout = layout | {"word_column": None, "form_column": None}
    unfiltered = dict.fromkeys(["letters_only", "lowercase_only", "ignore_accents"], False)
    options = options | unfiltered | {"exclude": [], "top": None, "case_sensitive": True}
    words = _engine.Words.from_table(export_frame(frame), layout, options)
    if (counts := words.list_counts()) is None:
        raise ValueError("the frame in counts= has no counts; pass count_column=, a name or a number from 1")
    return list(zip(words.list_words(), counts))

from __future__ import annotations

import html
from functools import cached_property
from os import PathLike
from typing import Literal

from . import _engine
from ._tables import Table


class Analysis:
    """A whole word list, measured exactly. A notebook shows its report."""

    def __init__(self, analysis: _engine.Analysis, title: str) -> None:
        self._analysis = analysis
        self._title = title

    @cached_property
    def words(self) -> Table:
        """A row for each word: its neighbours, component, eccentricity and more."""
        return Table(self._analysis.table("words"))

    @cached_property
    def components(self) -> Table:
        """A row for each connected component."""
        return Table(self._analysis.table("components"))

    @cached_property
    def lengths(self) -> Table:
        """A row for each word length."""
        return Table(self._analysis.table("lengths"))

    @cached_property
    def distances(self) -> Table:
        """How many pairs of words of each length are each number of steps apart."""
        return Table(self._analysis.table("distances"))

    @cached_property
    def edges(self) -> Table:
        """A row for each pair of words that are one step apart."""
        return Table(self._analysis.table("edges"))

    @cached_property
    def report(self) -> str:
        """The report, as a page of HTML."""
        return self._analysis.report(self._title)

    def write(
        self,
        folder: str | PathLike[str],
        *,
        format: Literal["parquet", "csv", "tsv", "arrow", "jsonl"] = "parquet",
        edges: bool = False,
    ) -> None:
        """Writes the tables and report.html, as `ladder analyze` does."""
        self._analysis.write(folder, format, edges, self._title)

    def _repr_html_(self) -> str:
        # A frame keeps the report's styles from reaching the notebook.
        return f'<iframe sandbox srcdoc="{html.escape(self.report)}" style="width:100%;height:80vh;border:0"></iframe>'

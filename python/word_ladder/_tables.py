"""Tables that any Arrow-aware library can take, without this package depending on one."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, Protocol

from . import _engine

if TYPE_CHECKING:
    import pandas
    import polars
    import pyarrow


class ArrowStream(Protocol):
    """Anything that exports a table through the Arrow PyCapsule interface."""

    def __arrow_c_stream__(self, requested_schema: Any = None) -> object: ...


class Table:
    """A table in memory. Polars, PyArrow and DuckDB take it as it is, and iterating gives dicts."""

    def __init__(self, table: _engine.Table) -> None:
        self._table = table

    @property
    def columns(self) -> list[str]:
        """The columns' names."""
        return self._table.names()

    def to_polars(self) -> polars.DataFrame:
        """The table as a Polars frame."""
        import polars

        return polars.DataFrame(self)

    def to_arrow(self) -> pyarrow.Table:
        """The table as a PyArrow table."""
        import pyarrow

        return pyarrow.table(self)

    def to_pandas(self) -> pandas.DataFrame:
        """The table as a pandas frame, with nullable integers and with ladders left in Arrow."""
        from ._pandas import convert_to_pandas

        return convert_to_pandas(self.to_arrow())

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self._table.reader().__arrow_c_stream__(requested_schema)

    def __getitem__(self, column: str) -> list[Any]:
        """One column, as a list."""
        return self._table.column(column)

    def __iter__(self) -> Iterator[dict[str, Any]]:
        return iter(self._table.rows())

    def __len__(self) -> int:
        return len(self._table)

    def __repr__(self) -> str:
        return f"<word_ladder.Table of {len(self):,} rows: {', '.join(self.columns)}>"


class Stream:
    """Results that are computed as they are read, in bounded memory. They can be read once.

    Pass it to anything that takes an Arrow stream, or iterate for a `Table` at a time.
    """

    def __init__(self, stream: _engine.Stream) -> None:
        self._stream = stream

    def collect(self) -> Table:
        """All the results."""
        return Table(self._stream.collect())

    def __arrow_c_schema__(self) -> object:
        return self._stream.schema()

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self._stream.reader().__arrow_c_stream__(requested_schema)

    def __iter__(self) -> Iterator[Table]:
        self._stream.check_unread()
        while (batch := self._stream.next_batch()) is not None:
            yield Table(batch)

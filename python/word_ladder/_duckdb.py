"""Vectorized SQL functions for DuckDB."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import duckdb
import pyarrow
from duckdb.func import FunctionNullHandling, PythonUDFType

from ._jobs import Job
from ._tables import Table


def register_function(connection: duckdb.DuckDBPyConnection, create_job: Callable[[], Job], column: str) -> None:
    """Adds `ladder_<column>`, which gives that result column, or replaces an earlier one."""
    create_job()

    def solve_vector(starts: Any, targets: Any) -> Any:
        queries = pyarrow.table([starts, targets], names=["start", "target"])
        return Table(create_job().start_arranged(queries, ()).collect()).to_arrow()[column]

    name, text = f"ladder_{column}", duckdb.sqltype("VARCHAR")
    with suppress(duckdb.InvalidInputException):
        connection.remove_function(name)
    # By default DuckDB does not let a function return null, which is the result where there is no ladder.
    connection.create_function(
        name,
        solve_vector,
        [text, text],
        duckdb.sqltype("INTEGER" if column == "steps" else "VARCHAR[]"),
        type=PythonUDFType.ARROW,
        null_handling=FunctionNullHandling.SPECIAL,
    )

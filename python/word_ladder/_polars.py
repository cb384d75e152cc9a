"""Polars frames, lazy frames and expressions."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterable, Iterator

import polars
from polars.io.plugins import register_io_source

from ._jobs import Job
from ._tables import Stream, Table

# A lazy frame is solved this much at a time, so that many queries share each search.
WINDOW_ROWS = 1 << 20
WINDOW_BYTES = 64 << 20


def add_polars_results(job: Job, frame: polars.DataFrame | polars.LazyFrame) -> polars.DataFrame | polars.LazyFrame:
    carried, indexes = job.columns.arrange(frame.collect_schema().names())
    fixed = polars.lit(job.columns.fixed_word, polars.String)
    frame = frame.select((fixed if index is None else polars.nth(index)).alias(name) for index, name in carried)
    sources = {name: carried[index][1] for name, index in indexes.items()}
    if isinstance(frame, polars.LazyFrame):
        return scan_results(job, frame, sources)
    stream, query_names = start_results(job, frame, sources)
    return join_results(job, frame, stream.collect(), query_names, 0)


def start_results(job: Job, frame: polars.DataFrame, sources: dict[str, str]) -> tuple[Stream, list[str]]:
    """`sources` maps default names to those of `frame`. Also returns the columns that precede the results."""
    queries = polars.DataFrame({name: frame.get_column(source) for name, source in sources.items()})
    # Polars exports a column of its Null type with a buffer, which the Arrow format does not allow.
    queries = queries.cast({polars.Null: polars.String, polars.List(polars.Null): polars.List(polars.String)})
    if job.repeats_rows:
        queries = queries.with_row_index("row")
    results = job.start_arranged(queries, sources)
    results.encode_words(queries.width, True)
    return Stream(results), queries.columns


def join_results(
    job: Job, frame: polars.DataFrame, table: Table, query_names: list[str], first_row: int
) -> polars.DataFrame:
    results = table.to_polars()
    rows = frame[results["row"]] if job.repeats_rows else frame.slice(first_row, len(results))
    return rows.hstack(results.drop(query_names))


def scan_results(job: Job, frame: polars.LazyFrame, sources: dict[str, str]) -> polars.LazyFrame:
    # Solving no rows gives the schema, and raises any error in the options now.
    empty = polars.DataFrame(schema=frame.collect_schema())
    stream, query_names = start_results(job, empty, sources)
    schema = join_results(job, empty, stream.collect(), query_names, 0).schema

    def generate_batches(queries: polars.LazyFrame) -> Iterator[polars.DataFrame]:
        for window in gather_windows(queries.collect_batches(lazy=True)):
            first_row = 0
            for table in start_results(job, window, sources)[0]:
                yield join_results(job, window, table, query_names, first_row)
                first_row += len(table)

    def scan(
        projection: list[str] | None, predicate: polars.Expr | None, row_limit: int | None, _batch_size: int | None
    ) -> Iterator[polars.DataFrame]:
        # Each query has at least one row, so the first rows of the results need at most as many queries.
        queries = frame if row_limit is None else frame.head(row_limit)
        if projection is not None:
            needed = {*projection, *sources.values(), *(() if predicate is None else predicate.meta.root_names())}
            queries = queries.select(polars.nth(index) for index, name in enumerate(empty.columns) if name in needed)
        for batch in generate_batches(queries):
            if row_limit is not None:
                batch = batch.head(row_limit)
                row_limit -= len(batch)
            batch = batch if predicate is None else batch.filter(predicate)
            yield batch if projection is None else batch[projection]
            if row_limit == 0:
                return

    return register_io_source(scan, schema=schema)


def gather_windows(batches: Iterable[polars.DataFrame]) -> Iterator[polars.DataFrame]:
    pending, row_count, byte_count = [], 0, 0.0
    for batch in batches:
        pending.append(batch)
        row_count, byte_count = row_count + len(batch), byte_count + batch.estimated_size()
        if row_count >= WINDOW_ROWS or byte_count >= WINDOW_BYTES:
            yield polars.concat(pending)
            pending, row_count, byte_count = [], 0, 0
    if pending:
        yield polars.concat(pending)


def build_expression(
    create_job: Callable[[], Job], name: str, start: str | polars.Expr, target: str | polars.Expr
) -> polars.Expr:
    """The result column `name`. Each batch gets its own job, so an interrupted run does not stop later ones."""
    create_job()
    # One batch keeps every core busy. A concurrent one would search without the index that the first is building.
    lock = threading.Lock()

    def solve_batch(pairs: polars.Series) -> polars.Series:
        stream, _ = start_results(create_job(), pairs.struct.unnest(), {"start": "start", "target": "target"})
        with lock:
            results = stream.collect()
        return results.to_polars()[name]

    data_type = polars.Int32 if name == "steps" else polars.List(polars.String)
    return (
        polars.struct(start=start, target=target).map_batches(solve_batch, data_type, is_elementwise=True).alias(name)
    )

"""Lazy frames, Polars expressions and DuckDB functions give the eager call's rows."""

from concurrent.futures import ThreadPoolExecutor

import duckdb
import polars as pl
import pytest
from polars.testing import assert_frame_equal
from word_ladder import Dictionary, _polars

QUERY_PLANS = {
    "whole": lambda frame: frame,
    "filter": lambda frame: frame.filter(pl.col("steps") > 3),
    "result columns": lambda frame: frame.select("path", "status"),
    "carried column": lambda frame: frame.select("id"),
    "row count": lambda frame: frame.select(pl.len()),
    "head": lambda frame: frame.head(7),
    "no rows": lambda frame: frame.head(0),
    "slice": lambda frame: frame.slice(190, 9),
    "tail": lambda frame: frame.tail(9),
    "filter, then head": lambda frame: frame.filter(pl.col("steps") == 6).head(5).select("id"),
    "head, then filter": lambda frame: frame.head(50).filter(pl.col("steps") == 6),
    "filter on a dropped column": lambda frame: frame.filter(pl.col("id") % 7 == 0).select("steps"),
    "self join": lambda frame: frame.select("id", "steps").join(frame.select("id", "status"), "id").sort(pl.all()),
}


@pytest.fixture
def small_windows(monkeypatch):
    monkeypatch.setattr(_polars, "WINDOW_ROWS", 40)


@pytest.mark.parametrize("plan", QUERY_PLANS.values(), ids=QUERY_PLANS)
@pytest.mark.parametrize("options", [{}, {"paths": "all"}, {"start": "cold", "count": True}], ids=str)
@pytest.mark.parametrize("engine", ["streaming", "in-memory"])
def test_a_query_plan_gives_the_eager_rows(words, queries, small_windows, tmp_path, plan, options, engine):
    queries = queries.drop("start") if "start" in options else queries
    queries.write_parquet(tmp_path / "queries.parquet", row_group_size=30)
    results = words.solve(pl.scan_parquet(tmp_path / "queries.parquet"), **options)
    assert_frame_equal(plan(results).collect(engine=engine), plan(words.solve(queries, **options)))


def test_the_schema_is_known_without_reading_a_row(words, queries):
    def fail(_):
        raise RuntimeError("the input was read")

    results = words.solve(queries.lazy().map_batches(fail))
    assert results.collect_schema() == words.solve(queries).schema
    with pytest.raises(Exception, match="the input was read"):
        results.collect()
    with pytest.raises(ValueError, match="start_column="):
        words.solve(pl.LazyFrame({"a": ["x"], "b": ["y"], "c": ["z"]}))


def test_lazy_jobs_chain_into_a_sink(words, queries, small_windows, tmp_path):
    def run_jobs(frame):
        return words.neighbours(words.check(words.solve(frame)), query_column="target", metrics="old20")

    run_jobs(queries.lazy()).sink_parquet(tmp_path / "results.parquet")
    results = pl.read_parquet(tmp_path / "results.parquet")
    assert_frame_equal(results, run_jobs(queries))
    assert results.filter(status="found")["verdict"].unique().to_list() == ["valid"]
    assert run_jobs(queries.clear().lazy()).collect().schema == results.schema


@pytest.mark.parametrize("rules", [{}, {"moves": "substitute,insert-delete", "require": "none", "max_steps": 4}])
@pytest.mark.parametrize("is_lazy", [False, True])
def test_expressions_give_the_result_columns(words, queries, rules, is_lazy):
    expected, frame = words.solve(queries, **rules), queries.lazy() if is_lazy else queries
    steps, path = words.steps("start", "target", **rules), words.path(pl.col("start"), "target", **rules)
    plans = [
        lambda frame, steps, path: frame.select("id", steps, path),
        lambda frame, steps, _: frame.filter(steps == 4).select("id"),
        lambda frame, steps, _: frame.group_by(steps).len().sort("steps"),
        lambda frame, steps, path: frame.group_by(pl.col("id") % 5).agg(steps.max(), path).sort("id"),
        lambda frame, steps, _: frame.select(steps.sum().over(pl.col("id") % 3)),
    ]
    for plan in plans:
        actual = plan(frame, steps, path).lazy().collect()
        assert_frame_equal(actual, plan(expected, pl.col("steps"), pl.col("path")))


def test_either_end_of_an_expression_may_be_a_literal(words):
    frame = pl.DataFrame({"word": ["cord", None, "warm", "cat"]})
    cold, warm = pl.lit("cold"), pl.lit("warm")
    results = frame.select(
        forward=words.steps(cold, "word"),
        backward=words.steps("word", cold),
        both=words.steps(cold, warm),
        missing=words.steps("word", pl.lit(None)),
    )
    assert results.rows() == [(1, 1, 4, None), (None, None, 4, None), (4, 4, 4, None), (None, None, 4, None)]
    with pytest.raises(ValueError, match="require="):
        words.steps("a", "b", require="some")
    with pytest.raises(TypeError, match="paths"):
        words.steps("a", "b", paths="all")


def test_sql_functions_work_on_the_connection_of_their_input(words, queries):
    connection = duckdb.connect()
    words.register(connection)
    connection.from_arrow(queries.to_arrow()).create("queries")
    columns = "ladder_steps(start, target) as steps, ladder_path(start, target) as path"
    expected = words.solve(queries)
    assert_frame_equal(connection.sql(f"select {columns} from queries order by id").pl(), expected["steps", "path"])

    join = "select a.id, b.id from queries a join queries b on ladder_steps(a.start, b.target) = 2 order by all"
    pairs = words.solve(queries.select("id", "start").join(queries.select("target", other="id"), how="cross"))
    assert connection.sql(join).fetchall() == sorted(pairs.filter(steps=2).select("id", "other").rows()) != []
    assert connection.sql("select ladder_steps(null, 'cold'), ladder_path('cold', null)").fetchall() == [(None, None)]

    words.register(connection, moves="insert-delete")
    assert connection.sql("select ladder_path('cat', 'cart')").fetchall() == [(["cat", "cart"],)]


def test_small_batches_from_many_threads_give_the_same_rows(words):
    pairs = words.pairs(30_000, letters=(4, 5), seed=1).to_polars()
    shared = Dictionary()
    with ThreadPoolExecutor(4) as pool:
        results = pl.concat(pool.map(shared.solve, pairs.iter_slices(500)))
    assert_frame_equal(results, words.solve(pairs))
    assert results["steps"].equals(results["expected_steps"], check_names=False)

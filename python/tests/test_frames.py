import gc
import subprocess
import sys

import duckdb
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import word_ladder
from polars.testing import assert_frame_equal

OPTIONS = [
    ({}, []),
    ({"paths": "none", "count": True, "classic": True}, ["--paths=none", "--count", "--classic"]),
    (
        {"paths": "all", "max_paths": 3, "prefer": "common", "require": "none", "moves": ["substitute", "anagram"]},
        ["--paths=all", "--max-paths=3", "--prefer=common", "--require=none", "--moves=substitute,anagram"],
    ),
]


@pytest.mark.parametrize(("keywords", "options"), OPTIONS)
def test_each_kind_comes_back_with_the_programs_rows(words, queries, solve_with_program, keywords, options):
    expected = solve_with_program(*options)
    assert_frame_equal(words.solve(queries, **keywords), expected)

    table, frame = (words.solve(kind, **keywords) for kind in (queries.to_arrow(), queries.to_pandas()))
    assert (type(table), type(frame)) == (pa.Table, pd.DataFrame)
    assert_frame_equal(pl.from_arrow(table), expected)
    assert_frame_equal(pl.from_pandas(frame), expected)

    stream = words.solve(duckdb.connect().from_arrow(queries.to_arrow()), **keywords)
    assert isinstance(stream, word_ladder.Stream)
    assert_frame_equal(pl.DataFrame(stream), expected)

    pairs = queries.select("start", "target").rows()
    assert words.solve(pairs, **keywords) == expected.drop("id", "input_Steps").to_dicts()


def test_pandas_keeps_its_index_and_odd_columns(words):
    index = pd.MultiIndex.from_tuples([("b", 2), ("b", 2), ("a", 1)])
    frame = pd.DataFrame({"From": ["cold", None, "cat"], "To": ["warm", "x", "cot"], 7: [object, 1, "a"]}, index)
    results = words.solve(frame)
    pd.testing.assert_frame_equal(results.iloc[:, :3], frame)
    assert results["steps"].tolist() == [4, pd.NA, 1]
    assert list(frame.columns) == ["From", "To", 7]

    repeated = words.solve(frame, paths="all", max_paths=2)
    assert repeated.index.tolist() == [("b", 2)] * 3 + [("a", 1)]
    assert words.solve(pd.DataFrame({"start": [float("nan")], "target": ["x"]}))["status"].tolist() == ["missing_word"]


@pytest.mark.parametrize("kind", [pl.Categorical, pl.Enum(["cold", "cord"]), pl.String])
def test_categorical_view_and_null_columns(words, kind):
    frame = pl.DataFrame({"a": ["cold", None], "b": ["cord", "cold"]}, {"a": kind, "b": kind})
    for queries in (frame, frame.to_arrow(compat_level=pl.CompatLevel.newest()), frame.to_pandas()):
        results = pl.DataFrame(words.solve(queries, start_column="a", target_column="b"))
        assert results["status"].to_list() == ["found", "missing_word"]
    assert words.solve(frame.rename({"a": "start", "b": "target"})).schema["start"] == kind
    assert words.solve(pl.DataFrame({"start": [None], "target": ["cold"]}))["status"].to_list() == ["missing_word"]


def test_no_rows_keep_the_schema(words, queries):
    assert words.solve(queries.clear()).schema == words.solve(queries).schema
    assert list(words.solve(queries.clear().to_pandas())) == words.solve(queries).columns
    assert words.solve([]) == []


def test_a_stream_is_read_once(words, queries):
    stream = words.solve(queries.to_arrow().to_reader(max_chunksize=7))
    assert [len(batch) for batch in stream] == [len(queries)]
    with pytest.raises(ValueError, match="read already"):
        pa.table(stream)


@pytest.mark.parametrize("rows", [3, 40_000])
@pytest.mark.parametrize("options", [[], ["--paths=all", "--max-paths=2"]])
def test_polars_pandas_and_duckdb_read_the_parquet_alike(words, ladder, tmp_path, rows, options):
    pairs = words.pairs(rows, letters=4).to_polars()
    pairs.with_columns(pl.col("target").shift(-1).str.replace("^s", "")).write_csv(tmp_path / "q.csv")
    for name in ("r.parquet", "r.arrow"):
        ladder("solve", tmp_path / "q.csv", "-o", tmp_path / name, *options)
    expected, path = pl.read_ipc(tmp_path / "r.arrow"), str(tmp_path / "r.parquet")
    assert expected["path"].has_nulls()
    assert_frame_equal(pl.read_parquet(path), expected)
    assert_frame_equal(duckdb.read_parquet(path).pl(), expected)
    assert_frame_equal(pl.from_pandas(pd.read_parquet(path, dtype_backend="pyarrow")), expected)


@pytest.mark.parametrize("collects", [True, False])
def test_plain_rows_leave_the_collector_as_it_was(collects):
    (gc.enable if collects else gc.disable)()
    try:
        first, second = word_ladder.Dictionary(["cat", "cot"]).solve([("cat", "cot"), ["cat", "cot"]])
        assert gc.isenabled() == collects
    finally:
        gc.enable()
    first["path"].clear()
    assert second["path"] == ["cat", "cot"]


@pytest.mark.parametrize(("write", "read"), [("to_parquet", "read_parquet"), ("to_feather", "read_feather")])
def test_a_pandas_result_is_read_back_without_this_package(words, queries, tmp_path, write, read):
    results = words.solve(queries.to_pandas())
    assert results["path"].list.len()[0] == results["length"][0]
    derived = pd.concat([results[results["steps"] > 0].sort_values("id").copy(), results], ignore_index=True)
    for frame in results, derived, words.reach("cold", max_steps=1).to_pandas():
        getattr(frame, write)(tmp_path / "results")
        script = f"import pandas, sys; print(*pandas.{read}(sys.argv[1])['path'][0])"
        output = subprocess.check_output([sys.executable, "-c", script, tmp_path / "results"], text=True)
        assert output.split() == frame["path"][0]
        assert list(pa.table(frame).to_pandas()["path"][0]) == frame["path"][0]


@pytest.mark.parametrize("threads", [1, None])
def test_streams_can_be_chained(threads):
    script = f"""
import pyarrow, word_ladder
words = word_ladder.Dictionary()
def generate_batches():
    for _ in range(3):
        start = words.solve([("cold", "warm")], threads={threads})[0]["path"][1]
        yield pyarrow.record_batch({{"start": [start], "target": [words.find("cold", "wxrm", require="none")[-1]]}})
stream = pyarrow.RecordBatchReader.from_batches(next(generate_batches()).schema, generate_batches())
for _ in range(5):
    stream = words.solve(stream, require="none", threads={threads})
print(stream.collect()["status"])
"""
    output = subprocess.check_output([sys.executable, "-c", script], text=True, timeout=120)
    assert output == "['found', 'found', 'found']\n"


@pytest.mark.parametrize("is_frozen", [False, True])
def test_many_plain_rows_keep_frozen_objects_frozen(is_frozen):
    if is_frozen:
        gc.freeze()
    try:
        frozen_count = gc.get_freeze_count()
        rows = word_ladder.Dictionary(["cat", "cot"]).solve([("cat", "cot")] * 60_000)
        assert gc.get_freeze_count() == pytest.approx(frozen_count, rel=0.01)
        assert rows[-1]["path"] == ["cat", "cot"]
    finally:
        gc.unfreeze()

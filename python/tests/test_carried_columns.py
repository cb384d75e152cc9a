"""A matrix of writers, column types and output formats: each tool must see a carried column as it saw the input."""

import datetime
import decimal
import json
import subprocess
import uuid

import duckdb
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from polars.testing import assert_series_equal

QUERIES = {"start": ["cold", "head", "cat"], "target": ["warm", "tail", "dog"]}
UUID = "550e8400-e29b-41d4-a716-446655440000"
LEVELS = ["easy", "unused", "medium", "hard"]
MOMENT = datetime.datetime(2024, 5, 1, 12, 0, 1)

DUCKDB_VALUES = {
    "interval": "interval '14 months 3 days 1.5 seconds'",
    "nested interval": "{'a': [interval 13 months, null]}",
    "uuid": f"'{UUID}'::uuid",
    "nested uuid": f"['{UUID}'::uuid]",
    "json": "'[1, {}]'::json",
    "variant": "{'a': 1}::variant",
    "geometry": "'POINT(1 2)'::geometry",
    "date": "date '1500-01-02'",
    "time with zone": "'12:00:00+02'::timetz",
    "timestamp with zone": "'2024-05-01 12:00:00+02'::timestamptz",
    "nanoseconds": "'2024-05-01 12:00:00.123456789'::timestamp_ns",
    "decimal": "12345678901234567890.12345::decimal(38, 5)",
    "unsigned": "18446744073709551615::ubigint",
    "map": "map {1: 'a'}",
    "blob": "'\\xFF'::blob",
}
PANDAS_VALUES = {
    "ordered": pd.Categorical(["hard", None, "easy"], categories=LEVELS, ordered=True),
    "unordered": pd.Categorical(["hard", "easy", "hard"], categories=LEVELS),
    "boolean category": pd.Categorical([True, False, True]),
    "integer category": pd.Categorical([3, 1, 3]),
    "nullable integer": pd.array([2**60 + 1, None, 3], dtype="Int64"),
    "seconds": pd.to_datetime([MOMENT] * 3).as_unit("s"),
    "zone": pd.to_datetime([MOMENT] * 3).tz_localize("Europe/Warsaw"),
    "duration": pd.to_timedelta([1, 2, 3], unit="s"),
    "period": pd.period_range("2024-01", periods=3, freq="M"),
    "interval": pd.interval_range(0, 3),
}
POLARS_VALUES = {
    "enum": pl.Series(["hard", None, "easy"], dtype=pl.Enum(LEVELS)),
    "duration": pl.Series([datetime.timedelta(days=-1)] * 3),
    "time": pl.Series([MOMENT.time()] * 3),
    "array": pl.Series([[1, 2]] * 3, dtype=pl.Array(pl.Int8, 2)),
    "struct": pl.Series([{"a": [MOMENT.date()]}, None, {"a": []}]),
    "decimal": pl.Series([decimal.Decimal("1.50")] * 3),
    "null": pl.Series([None] * 3),
}


@pytest.fixture
def solve(program, tmp_path):
    """Solves `input_name` into `output_name`, and returns the output's path or, on exit code 2, the message."""

    def run(input_name, output_name):
        command = [program, "solve", input_name, "-o", output_name, "--quiet"]
        process = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        assert process.returncode in (0, 2), process.stderr
        assert (tmp_path / output_name).exists() == (process.returncode == 0)
        return process.stderr if process.returncode else tmp_path / output_name

    return run


def write_with_duckdb(path, value, options=""):
    rows = f"select 'cold' as start, 'warm' as target, {value} as x union all select 'cat', 'dog', null"
    duckdb.sql(f"copy ({rows}) to '{path}' (format parquet {options})")


def write_with_pyarrow(path, column, **options):
    table = pa.table({name: words[: len(column)] for name, words in QUERIES.items()} | {"x": column})
    if path.suffix == ".parquet":
        return pq.write_table(table, path, **options)
    with pa.ipc.new_file(path, table.schema) as writer:
        writer.write_table(table)


def describe_with_duckdb(path):
    return duckdb.sql(f"select typeof(x), x::varchar from '{path}'").fetchall()


def assert_all_readers_agree(input_path, output_path):
    assert describe_with_duckdb(output_path) == describe_with_duckdb(input_path)
    assert pq.read_table(output_path)["x"].to_pylist() == pq.read_table(input_path)["x"].to_pylist()
    pd.testing.assert_series_equal(pd.read_parquet(output_path)["x"], pd.read_parquet(input_path)["x"])
    assert_series_equal(pl.read_parquet(output_path)["x"], pl.read_parquet(input_path)["x"])


@pytest.mark.parametrize("name", DUCKDB_VALUES)
def test_duckdb_types_survive_parquet_and_arrow(solve, tmp_path, name):
    write_with_duckdb(tmp_path / "q.parquet", DUCKDB_VALUES[name])
    expected = describe_with_duckdb(tmp_path / "q.parquet")
    assert describe_with_duckdb(solve("q.parquet", "r.parquet")) == expected
    assert describe_with_duckdb(solve(solve("q.parquet", "r.arrow"), "via_arrow.parquet")) == expected


@pytest.mark.parametrize("name", ["uuid", "date", "timestamp with zone", "decimal", "unsigned", "blob"])
def test_other_tools_see_duckdb_types_as_before(solve, tmp_path, name):
    write_with_duckdb(tmp_path / "q.parquet", DUCKDB_VALUES[name])
    assert_all_readers_agree(tmp_path / "q.parquet", solve("q.parquet", "r.parquet"))


def test_a_native_geometry_keeps_its_annotation(solve, tmp_path):
    write_with_duckdb(tmp_path / "q.parquet", DUCKDB_VALUES["geometry"], ", geoparquet_version 'NONE'")
    paths = tmp_path / "q.parquet", solve("q.parquet", "r.parquet")
    before, after = (str(pq.ParquetFile(path).schema.column(2).logical_type) for path in paths)
    assert before.startswith("Geometry")
    assert after == before


@pytest.mark.parametrize("name", PANDAS_VALUES)
def test_pandas_types_survive_parquet(solve, tmp_path, name):
    pd.DataFrame(QUERIES | {"x": PANDAS_VALUES[name]}).to_parquet(tmp_path / "q.parquet", row_group_size=2)
    output_path = solve("q.parquet", "r.parquet")
    pd.testing.assert_series_equal(pd.read_parquet(output_path)["x"], pd.read_parquet(tmp_path / "q.parquet")["x"])
    assert describe_with_duckdb(output_path) == describe_with_duckdb(tmp_path / "q.parquet")


@pytest.mark.parametrize("name", PANDAS_VALUES)
def test_pandas_types_survive_from_feather(solve, tmp_path, name):
    frame = pd.DataFrame(QUERIES | {"x": PANDAS_VALUES[name]})
    frame.to_feather(tmp_path / "q.arrow")
    frame.to_parquet(tmp_path / "by_pandas.parquet")
    expected = pd.read_parquet(tmp_path / "by_pandas.parquet")["x"]
    pd.testing.assert_series_equal(pd.read_parquet(solve("q.arrow", "r.parquet"))["x"], expected)

    column = frame["x"]
    is_unordered = column.dtype == "category" and not column.cat.ordered
    expected = column.astype(column.cat.categories.dtype) if is_unordered else column
    pd.testing.assert_series_equal(pd.read_feather(solve("q.arrow", "r.arrow"))["x"], expected)


@pytest.mark.parametrize("name", POLARS_VALUES)
@pytest.mark.parametrize("input_name", ["q.parquet", "q.arrow"])
def test_polars_types_survive(solve, tmp_path, name, input_name):
    frame = pl.DataFrame(QUERIES).with_columns(x=POLARS_VALUES[name])
    frame.write_parquet(tmp_path / "q.parquet", row_group_size=1)
    frame.write_ipc(tmp_path / "q.arrow")
    assert_series_equal(pl.read_parquet(solve(input_name, "r.parquet"))["x"], frame["x"])
    assert_series_equal(pl.read_ipc(solve(input_name, "r.arrow"))["x"], frame["x"])


@pytest.mark.parametrize(
    ("column", "expected"),
    [
        (pa.array([MOMENT], pa.timestamp("s")), ("TIMESTAMP", "2024-05-01 12:00:01")),
        (pa.array([[MOMENT.date()]], pa.list_(pa.date64())), ("DATE[]", "[2024-05-01]")),
        (pa.array([MOMENT.time()], pa.time32("s")), ("TIME", "12:00:01")),
        (pa.array([(14, 3, 10**9)], pa.month_day_nano_interval()), ("INTERVAL", "1 year 2 months 3 days 00:00:01")),
        (pa.array([uuid.UUID(UUID).bytes], pa.uuid()), ("UUID", UUID)),
    ],
)
def test_arrow_types_get_their_parquet_logical_type(solve, tmp_path, column, expected):
    write_with_pyarrow(tmp_path / "q.arrow", column)
    assert describe_with_duckdb(solve("q.arrow", "r.parquet")) == [expected]


def test_int96_timestamps_keep_their_nanoseconds(solve, tmp_path):
    write_with_pyarrow(
        tmp_path / "q.parquet", pa.array([10**18 + 1], pa.timestamp("ns")), use_deprecated_int96_timestamps=True
    )
    assert pq.read_table(solve("q.parquet", "r.parquet"))["x"].cast(pa.int64()).to_pylist() == [10**18 + 1]


@pytest.mark.parametrize(
    ("name", "csv_cell", "json_value"),
    [
        ("uuid", UUID, UUID),
        ("nested uuid", f'["{UUID}"]', [UUID]),
        ("json", "[1, {}]", [1, {}]),
        ("interval", "14 mons 3 days 1.500000000 secs", "14 mons 3 days 1.500000000 secs"),
        ("unsigned", "18446744073709551615", 18446744073709551615),
        ("nanoseconds", "2024-05-01T12:00:00.123456789", "2024-05-01T12:00:00.123456789"),
    ],
)
def test_text_formats_show_the_logical_value(solve, tmp_path, name, csv_cell, json_value):
    write_with_duckdb(tmp_path / "q.parquet", DUCKDB_VALUES[name])
    assert pl.read_csv(solve("q.parquet", "r.csv"), infer_schema=False)["x"].to_list() == [csv_cell, None]
    lines = solve("q.parquet", "r.jsonl").read_text().splitlines()
    assert [json.loads(line)["x"] for line in lines] == [json_value, None]


@pytest.mark.parametrize("column", [pa.array(["", None]), pa.array([float("-inf"), None])])
def test_csv_distinguishes_values_from_nulls_and_formulas(solve, tmp_path, column):
    write_with_pyarrow(tmp_path / "q.arrow", column)
    assert pl.read_csv(solve("q.arrow", "r.csv"))["x"].to_list() == column.to_pylist()


@pytest.mark.parametrize(
    ("column", "output_name", "cause"),
    [
        (pa.array([(0, 0, 1)], pa.month_day_nano_interval()), "r.parquet", "1 ns"),
        (pa.array([(-1, 0, 0)], pa.month_day_nano_interval()), "r.parquet", "-1 months"),
        (pa.array([2**62], pa.timestamp("s")), "r.parquet", "verflow"),
        (pa.array([1], pa.int64()).view(pa.date64()), "r.parquet", "time of day"),
        (pa.UnionArray.from_sparse(pa.array([0], pa.int8()), [pa.array([1])]), "r.parquet", "union"),
        (pa.array([float("nan")]), "r.jsonl", "NaN"),
        (pa.array([[float("inf")]]), "r.csv", "inf"),
        (pa.array([2**31 - 1], pa.date32()), "r.csv", "2147483647"),
        (pa.array([2**31 - 1], pa.date32()), "r.jsonl", "2147483647"),
    ],
)
def test_a_value_that_would_change_is_refused(solve, tmp_path, column, output_name, cause):
    write_with_pyarrow(tmp_path / "q.arrow", column)
    message = solve("q.arrow", output_name)
    assert 'column "x"' in message
    assert cause in message


def test_a_variant_is_refused_for_text(solve, tmp_path):
    write_with_duckdb(tmp_path / "q.parquet", DUCKDB_VALUES["variant"])
    assert 'column "x"' in solve("q.parquet", "r.csv")


@pytest.mark.parametrize("input_name", ["q.parquet", "q.arrow"])
@pytest.mark.parametrize(
    ("index", "expected"),
    [
        (pd.RangeIndex(101, 104, name="id"), {"id": [101, 102, 103]}),
        (pd.RangeIndex(9, 0, -3), {"__index_level_0__": [9, 6, 3]}),
        (pd.Index(["a", "b", "c"], name="id"), {"id": ["a", "b", "c"]}),
        (pd.RangeIndex(3), {}),
    ],
)
def test_a_pandas_index_becomes_a_column(solve, tmp_path, words, input_name, index, expected):
    frame = pd.DataFrame(QUERIES, index)
    frame.to_parquet(tmp_path / "q.parquet", row_group_size=2)
    frame.to_feather(tmp_path / "q.arrow")
    for results in pd.read_parquet(solve(input_name, "r.parquet")), words.solve(pa.table(frame)).to_pandas():
        assert results.iloc[:, 2:-4].to_dict("list") == expected


def test_a_range_index_of_other_rows_is_ignored(solve, tmp_path):
    table = pa.table(pd.DataFrame(QUERIES, pd.RangeIndex(101, 104, name="id")))
    pq.write_table(table.slice(1), tmp_path / "q.parquet")
    assert "id" not in pq.read_schema(solve("q.parquet", "r.parquet")).names


def test_a_page_checksum_mismatch_is_refused(solve, tmp_path):
    path = tmp_path / "q.parquet"
    write_with_pyarrow(path, pa.array([1]), compression="none", write_page_checksum=True, write_statistics=False)
    path.write_bytes(path.read_bytes().replace(b"cold", b"bold", 1))
    assert "checksum" in solve("q.parquet", "r.csv")

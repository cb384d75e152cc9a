import datetime
import subprocess

import duckdb
import openpyxl
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from word_ladder import Dictionary

QUERY = {"start": ["cold"], "target": ["warm"]}


def write_workbook(path, **sheets):
    workbook = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = workbook.create_sheet(name)
        for row in rows:
            sheet.append(row)
    workbook.save(path)
    return path


@pytest.fixture
def solve_files(ladder, tmp_path):
    def solve(*arguments):
        ladder("solve", *arguments, "-o", tmp_path / "results.parquet")
        return pl.read_parquet(tmp_path / "results.parquet")

    return solve


def test_files_of_different_writers_go_together(solve_files, tmp_path):
    (directory := tmp_path / "days").mkdir()
    noon = datetime.datetime(2027, 1, 5, 12)
    columns = {"id": pd.array([1], "int32"), "level": pd.Categorical(["a"]), "at": pd.to_datetime([noon]).as_unit("ns")}
    pd.DataFrame(QUERY | columns).to_parquet(directory / "1.parquet")
    polars_frame = pl.DataFrame(QUERY | {"ID": [2], "level": pl.Series(["b"], dtype=pl.Categorical), "at": [noon]})
    polars_frame.write_ipc(directory / "2.arrow")
    query = f"select 'cold' as start, 'warm' as target, 3::utinyint as id, 'c' as level, timestamp '{noon}' as \"at\""
    duckdb.sql(query).write_parquet(str(directory / "3.parquet"))

    results = solve_files(directory)
    assert results.select("id", "level", "at", "steps").rows() == [
        (1, "a", noon, 4),
        (2, "b", noon, 4),
        (3, "c", noon, 4),
    ]
    assert results["id"].dtype == pl.Int64
    assert pd.read_parquet(tmp_path / "results.parquet")["level"].tolist() == ["a", "b", "c"]


def test_categories_of_all_files_may_outnumber_their_key_type(solve_files, tmp_path):
    labels = [[f"{prefix}{index}" for index in range(100)] for prefix in "abc"]
    for index, values in enumerate(labels):
        frame = pd.DataFrame({"start": "cold", "target": "warm", "label": pd.Categorical(values)})
        frame.to_parquet(tmp_path / f"part{index}.parquet")
    assert solve_files(tmp_path / "part*.parquet")["label"].to_list() == sum(labels, [])


def test_an_object_without_keys_becomes_text_in_parquet(solve_files, tmp_path):
    (tmp_path / "q.jsonl").write_text('{"start":"cold","target":"warm","tags":[{"a":1},null],"meta":{}}\n')
    assert solve_files(tmp_path / "q.jsonl").select("tags", "meta").row(0) == ([{"a": 1}, None], "{}")


def test_repeated_text_is_read_in_bounded_chunks(solve_files, tmp_path):
    query = "select 'cold' as start, 'warm' as target, repeat('x', 10000) as note from range(10000)"
    duckdb.sql(query).write_parquet(str(tmp_path / "q.parquet"))
    assert len(solve_files(tmp_path / "q.parquet")) == 10_000
    assert pq.read_metadata(tmp_path / "results.parquet").row_group(0).num_rows <= 2_500


def test_a_workbook_has_its_cells_as_text(solve_files, tmp_path):
    day = datetime.date(2027, 1, 5)
    puzzles = [["March"], [], ["No.", "Start", "Target", "Day"], [1, "cold", "warm", day], [2.5, True, "tree", None]]
    path = write_workbook(tmp_path / "q.xlsx", notes=[["Made by the puzzle desk"]], puzzles=puzzles)
    assert solve_files(path).select("No.", "Start", "Day", "steps").rows() == [
        ("1", "cold", "2027-01-05", 4),
        ("2.5", "true", None, 1),
    ]


def test_an_opendocument_sheet_holds_queries_or_words(solve_files, tmp_path):
    pd.DataFrame(QUERY).to_excel(tmp_path / "q.ods", index=False)
    assert solve_files(tmp_path / "q.ods")["steps"].to_list() == [4]
    pd.DataFrame({"word": ["cold", "cord", "card"], "count": [9, 7, 1]}).to_excel(tmp_path / "w.ods", index=False)
    assert list(Dictionary(tmp_path / "w.ods", top=2)) == ["cold", "cord"]


def test_several_sheets_need_a_name(program, solve_files, tmp_path):
    header = ["start", "target"]
    path = write_workbook(tmp_path / "q.xlsx", easy=[header, ["cat", "cot"]], hard=[header, ["cold", "warm"]])
    run = subprocess.run([program, "solve", path], capture_output=True, text=True)
    assert run.returncode == 2
    assert '["easy", "hard"]; choose one with --sheet' in run.stderr
    assert solve_files(path, "--sheet", "Hard")["steps"].to_list() == [4]

    ambiguous = [["first word", "last word"], ["cat", "cot"], ["cold", "warm"]]
    path = write_workbook(tmp_path / "q.xlsx", easy=ambiguous, hard=[header, ["cold", "warm"]])
    assert "--sheet" in subprocess.run([program, "solve", path], capture_output=True, text=True).stderr

    path = write_workbook(tmp_path / "w.xlsx", short=[["cat"], ["cot"]], long=[["cold"], ["cord"]])
    with pytest.raises(ValueError, match="sheet="):
        Dictionary(path)
    assert list(Dictionary(path, sheet="long")) == ["cold", "cord"]


@pytest.mark.parametrize("create_frame", [pl.DataFrame, pd.DataFrame, pa.table])
def test_a_fixed_endpoint_a_step_limit_and_replaced_results(words, create_frame):
    frame = create_frame({"id": [1, 2], "word": ["cord", "warm"], "steps": [9, 9]})
    results = pl.DataFrame(words.solve(frame, start="cold", max_steps=3, replace_results=True, paths="none"))
    assert results.columns == ["id", "start", "word", "status", "length", "steps"]
    assert results.rows() == [(1, "cold", "cord", "found", 2, 1), (2, "cold", "warm", "too_many_steps", None, None)]


def test_a_fixed_endpoint_takes_a_list_of_words(words):
    assert [(row["start"], row["steps"]) for row in words.solve(["cold", "ward"], target="warm")] == [
        ("cold", 4),
        ("ward", 1),
    ]
    assert words.find("cold", "warm", max_steps=3) is None
    assert len(words.find("cold", "warm", max_steps=4)) == 5

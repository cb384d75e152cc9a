"""`check`, `neighbours`, `pairs`, `reach` and `draw` give what the program gives."""

import duckdb
import polars as pl
import pyarrow as pa
import pytest
from polars.testing import assert_frame_equal
from word_ladder import Dictionary

LADDERS = pl.DataFrame(
    {
        "Start": ["cold", "cold", "cold", None, "cat"],
        "goal": ["warm", "warm", "warm", "cot", "cot"],
        "ladder": ["cold>cord>card>ward>warm", "cold, wxrm", "cold bold cold cord word worm warm", "cat cot", None],
        "verdict": list("abcde"),
    }
)
STIMULI = pl.DataFrame({"id": range(5), "word": ["cold", "COLD", "blick", None, "two words"]})


@pytest.fixture
def run_program(ladder, tmp_path):
    def run(command, frame, *options):
        inputs = [] if frame is None else [tmp_path / "input.parquet"]
        for path in inputs:
            frame.write_parquet(path)
        ladder(command, *inputs, *options, "-o", tmp_path / "output.parquet")
        return pl.read_parquet(tmp_path / "output.parquet")

    return run


@pytest.mark.parametrize(
    ("command", "frame", "keywords", "options"),
    [
        ("check", LADDERS, {}, []),
        ("check", LADDERS.select(answer=pl.col("ladder").str.split(" ")), {"path_column": 1}, ["--path-column=1"]),
        ("check", LADDERS.drop("Start"), {"start": "cold"}, ["--start=cold"]),
        ("neighbours", STIMULI, {"metrics": "old20"}, ["--metrics=old20"]),
        ("neighbours", STIMULI, {"query_column": 2, "moves": "anagram"}, ["--query-column=2", "--moves=anagram"]),
    ],
)
def test_each_kind_of_frame_comes_back_with_the_programs_rows(words, run_program, command, frame, keywords, options):
    expected = run_program(command, frame, *options)
    kinds = [frame, frame.lazy(), frame.to_arrow(), frame.to_pandas()]
    results = [getattr(words, command)(kind, **keywords) for kind in kinds]
    assert list(map(type, results)) == list(map(type, kinds))
    stream = getattr(words, command)(duckdb.connect().from_arrow(frame.to_arrow()), **keywords)
    eager, lazy, table, pandas_frame = results
    for actual in eager, lazy.collect(), pl.from_arrow(table), pl.from_pandas(pandas_frame), pl.DataFrame(stream):
        assert_frame_equal(actual, expected)


def test_lists_come_back_as_dicts(words):
    rows = words.check([["cat", "cot"], "cat -> dog", None])
    assert [row["verdict"] for row in rows] == ["valid", "illegal_step", "empty_path"]
    [row] = words.check([{"start": "cat", "target": "dog", "path": ["cat", "cot"]}])
    assert (row["verdict"], row["error_index"], row["shortest_steps"]) == ("wrong_target", 2, 3)
    assert words.check(["cat"]) == words.check(pa.array(["cat"])) != words.check([]) == []

    expected = words.neighbours(STIMULI.drop("id")).to_dicts()
    assert words.neighbours(STIMULI["word"].to_list()) == words.neighbours(STIMULI["word"]) == expected


def test_a_calendar_is_the_programs(words, run_program, tmp_path):
    previous = words.pairs(50, letters=4).to_polars()
    previous.write_csv(tmp_path / "previous.csv")
    flags = ["40", "--letters=4", "--steps=3..6", "--distinct-ends", "--balance", "--details", "--seed=2"]
    expected = run_program("pairs", None, *flags, "--exclude-ends", tmp_path / "previous.csv")
    keywords = {"letters": 4, "steps": (3, 6), "distinct_ends": True, "balance": True, "details": True, "seed": 2}
    for ends in previous, previous.to_pandas(), tmp_path / "previous.csv", [*previous["start"], *previous["target"]]:
        assert_frame_equal(words.pairs(40, exclude_ends=ends, **keywords).to_polars(), expected)


def test_excluded_pairs_and_a_fixed_start():
    words = Dictionary(["cat", "cot", "dot"])
    assert words.pairs(1, start="cat", exclude_pairs=[("dot", "cat")])["target"] == ["cot"]
    with pytest.raises(ValueError, match="distinct_ends"):
        words.pairs(2, distinct_ends=True)


def test_many_starts_near_shortest_ladders_and_drawings(ladder, root, run_program, tmp_path):
    path = root / "queries/textbook-words.txt"
    words = Dictionary(path)
    (tmp_path / "starts.txt").write_text("hot\ncog\n")
    expected = run_program("reach", None, "--starts", tmp_path / "starts.txt", "-d", path)
    assert_frame_equal(words.reach(["hot", "cog"]).to_polars(), expected)

    assert [len(found) for found in words.find_all("hit", "cog", extra_steps=1)] == [5, 5, 6, 6, 6, 6]
    for extension in "svg", "dot":
        ladder("find", "hit", "cog", "--all", "-d", path, "-o", tmp_path / f"graph.{extension}")
        assert words.draw("hit", "cog", format=extension) == (tmp_path / f"graph.{extension}").read_text()
    assert words.draw("hit", "cat") is None

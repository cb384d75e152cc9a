import subprocess
import sys

SCRIPT = """
from typing import Any, assert_type
import duckdb, polars
from word_ladder import Dictionary, Stream, Table

words = Dictionary()
assert_type(words.solve(polars.DataFrame()), polars.DataFrame)
assert_type(words.solve(polars.LazyFrame(), paths="all", start_column=1), polars.LazyFrame)
assert_type(words.solve(words.pairs(1)), Table)
assert_type(words.solve(duckdb.read_csv("")), Stream)
assert_type(words.solve([("cold", "warm")]), list[dict[str, Any]])
assert_type(words.check(polars.LazyFrame()), polars.LazyFrame)
assert_type(words.check(["cat cot"]), list[dict[str, Any]])
assert_type(words.neighbours(polars.DataFrame()), polars.DataFrame)
assert_type(words.neighbours(["cat"]), list[dict[str, Any]])
assert_type(words.neighbours(polars.Series(["cat"])), list[dict[str, Any]])
assert_type(words.steps("a", polars.lit("b")), polars.Expr)
words.solve([], paths="some")  # type: ignore[call-overload]
"""


def test_each_kind_of_frame_has_a_precise_return_type(root):
    run = subprocess.run(
        [sys.executable, "-m", "mypy", "--config-file=", "--strict", "--follow-imports=silent", "-c", SCRIPT],
        cwd=root,
        capture_output=True,
        text=True,
    )
    assert run.returncode == 0, run.stdout + run.stderr

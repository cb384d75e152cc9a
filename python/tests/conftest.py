import os
import shutil
import subprocess
from pathlib import Path

import polars as pl
import pytest
import word_ladder

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def program():
    """The program's path. `cargo test` builds it."""
    return Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target"), "debug", "ladder")


@pytest.fixture(scope="session")
def ladder(program):
    return lambda *arguments: subprocess.run([program, "--quiet", *map(str, arguments)], check=True)


@pytest.fixture(scope="session")
def require_program():
    """Finds a program. Without it a test is skipped, except in CI, where it fails."""

    def find(name):
        if not (path := shutil.which(name)):
            (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not installed")
        return path

    return find


@pytest.fixture(scope="session")
def words():
    return word_ladder.Dictionary()


@pytest.fixture(scope="session")
def queries(words):
    """Some of every status, with other columns, one of which has a result's name."""
    edge_cases = pl.DataFrame(
        {"start": ["toon", None, "cat", "COLD", "null"], "target": ["plea", "x", "mouse", "xxxx", "null"]}
    )
    pairs = pl.concat([words.pairs(200, steps=(2, 6), seed=3).to_polars().drop("expected_steps"), edge_cases])
    return pairs.with_columns(id=pl.int_range(pl.len()), Steps=pl.lit("007"))


@pytest.fixture(scope="session")
def solve_with_program(ladder, queries, tmp_path_factory):
    def solve(*options):
        directory = tmp_path_factory.mktemp("solved")
        queries.write_parquet(directory / "queries.parquet")
        ladder("solve", directory / "queries.parquet", "-o", directory / "results.parquet", *options)
        return pl.read_parquet(directory / "results.parquet")

    return solve

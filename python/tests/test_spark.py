import datetime
import os
import socket
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch

import polars as pl
import pytest
import word_ladder
from polars.testing import assert_frame_equal
from pyspark.sql import SparkSession

ENVIRONMENT = {
    "SPARK_LOCAL_IP": "127.0.0.1",
    "PYSPARK_PYTHON": sys.executable,
    "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
}
SETTINGS = {
    "spark.driver.host": "127.0.0.1",
    "spark.ui.enabled": "false",
    "spark.task.maxFailures": "2",
    "spark.sql.session.timeZone": "UTC",
    "spark.sql.shuffle.partitions": "2",
    "spark.sql.execution.arrow.maxRecordsPerBatch": "16",
}
SPARK_SUBMIT = Path(sys.executable).with_name("spark-submit")


@contextmanager
def start_connect_session():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
    settings = SETTINGS | {"spark.connect.grpc.binding.address": "127.0.0.1", "spark.connect.grpc.binding.port": port}
    options = [argument for key, value in settings.items() for argument in ("--conf", f"{key}={value}")]
    main_class = "org.apache.spark.sql.connect.service.SparkConnectServer"
    command = [SPARK_SUBMIT, "--master=local[2,2]", *options, "--class", main_class]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as server:
        try:
            # The client retries until the server listens.
            with SparkSession.builder.remote(f"sc://127.0.0.1:{port}").getOrCreate() as session:
                yield session
        finally:
            server.terminate()


@pytest.fixture(scope="module", params=["classic", "connect"])
def spark(require_program, request):
    require_program("java")
    builder = SparkSession.builder.master("local-cluster[2,1,1024]").config(map=SETTINGS)
    start_session = builder.getOrCreate if request.param == "classic" else start_connect_session
    with patch.dict(os.environ, ENVIRONMENT), start_session() as session:
        yield session


def collect(frame):
    return pl.from_arrow(frame.toArrow()).sort("id", maintain_order=True)


def test_partitions_give_the_programs_rows(spark, words, queries, solve_with_program):
    frame = spark.createDataFrame(queries.to_arrow()).repartition(4)
    assert_frame_equal(collect(word_ladder.spark.solve(frame, words)), solve_with_program())
    results = word_ladder.spark.solve(frame, words, paths="all", max_paths=2)
    assert_frame_equal(collect(results), solve_with_program("--paths=all", "--max-paths=2"))


def test_check_and_neighbours_give_the_eager_rows(spark, words, queries):
    solved = words.solve(queries)
    frame = spark.createDataFrame(solved.to_arrow()).repartition(2)
    assert_frame_equal(collect(word_ladder.spark.check(frame, words)), words.check(solved))
    options = {"query_column": 2, "metrics": "old20"}
    assert_frame_equal(
        collect(word_ladder.spark.neighbours(frame, words, **options)), words.neighbours(solved, **options)
    )


def test_a_dictionary_is_built_once_in_each_worker(spark, words, queries):
    def list_built_keys(batches):
        import pyarrow
        from word_ladder.spark import _worker_dictionaries

        list(batches)
        yield pyarrow.record_batch(
            {"worker": [os.getpid()], "words": [repr([id(w) for w in _worker_dictionaries.values()])]}
        )

    frame = word_ladder.spark.solve(spark.createDataFrame(queries.to_arrow()).repartition(8), words)
    seen = set()
    for _ in range(2):
        collect(frame)
        seen |= set(
            map(
                tuple,
                spark.range(8, numPartitions=8).mapInArrow(list_built_keys, "worker long, words string").collect(),
            )
        )
    seen = {(worker, dictionary) for worker, dictionary in seen if dictionary != "[]"}
    assert 0 < len(seen) == len(dict(seen))


def test_a_failed_task_is_retried(spark, words, queries, solve_with_program, tmp_path):
    def fail_once(batches):
        from pyspark import TaskContext

        for batch in batches:
            yield batch
            if TaskContext.get().partitionId() == 1 and TaskContext.get().attemptNumber() == 0:
                (tmp_path / "failed").touch()
                raise OSError("the first attempt fails")

    frame = spark.createDataFrame(queries.to_arrow()).repartition(2)
    results = word_ladder.spark.solve(frame.mapInArrow(fail_once, frame.schema), words)
    assert_frame_equal(collect(results), solve_with_program())
    assert (tmp_path / "failed").exists()


def test_empty_partitions_and_bad_options(spark):
    frame = spark.createDataFrame([("hot", "dog")], "start string, target string").repartition(5)
    assert [row.path for row in word_ladder.spark.solve(frame, ["dot", "dog"]).collect()] == [["hot", "dot", "dog"]]
    assert word_ladder.spark.solve(frame.where("start = ''")).count() == 0
    with pytest.raises(ValueError, match="none, one, all"):
        word_ladder.spark.solve(frame, paths="some")


def test_a_spark_directory_round_trips_through_the_program(spark, ladder, tmp_path):
    times = [datetime.datetime(year, 1, 2, 3, 4, 5, 678901, datetime.UTC) for year in (2027, 9999)]
    rows = [(0, "cold", "warm", times[0], times, "a b"), (1, "cat", None, times[1], [], "c/d")]
    frame = spark.createDataFrame(
        rows, "id long, start string, target string, at timestamp, log array<timestamp>, k string"
    )
    frame.write.partitionBy("k").parquet(str(tmp_path / "queries"))
    ladder("solve", tmp_path / "queries", "-o", tmp_path / "results.parquet")

    results = spark.read.parquet(str(tmp_path / "results.parquet"))
    assert results.dtypes[:6] == frame.dtypes
    assert_frame_equal(collect(results), word_ladder.Dictionary().solve(collect(frame)))


TYPED_QUERY = """
    select 'cold' as start, 'warm' as target, timestamp '2024-05-01 12:00:00' as `a.b`, date '2024-05-01' as `a``b`,
    timestamp_ntz '2024-05-01 12:00:00' as local, interval '3 04' day to hour as duration, parse_json('[1]') as variant
"""


def test_timestamps_and_dotted_names_are_carried(spark, words):
    frame = spark.sql(TYPED_QUERY)
    results = word_ladder.spark.solve(frame, words)
    assert results.dtypes[: len(frame.columns)] == frame.dtypes
    assert str(results.drop("status", "length", "steps", "path").first()) == str(frame.first())
    assert results.first()["steps"] == 4


def test_spark_types_survive_the_program(spark, ladder, tmp_path):
    frame = spark.sql(f"select *, interval '1-2' year to month as steps from ({TYPED_QUERY})")
    frame.write.parquet(str(tmp_path / "queries"))
    ladder("solve", tmp_path / "queries", "-o", tmp_path / "results.parquet")
    results = spark.read.parquet(str(tmp_path / "results.parquet"))
    assert results.columns[-5:] == ["input_steps", "status", "length", "steps", "path"]
    carried = results.drop("status", "length", "steps", "path").withColumnRenamed("input_steps", "steps")
    assert carried.dtypes == frame.dtypes
    assert carried.toJSON().collect() == frame.toJSON().collect()


def test_the_spark_submit_example(require_program, root, tmp_path):
    require_program("java")
    command = [SPARK_SUBMIT, "--master=local[1]", root / "examples/spark_job.py"]
    environment = {key: value for key, value in os.environ.items() if not key.startswith("SPARK_")} | ENVIRONMENT
    subprocess.run([*command, root / "queries/classics.csv", tmp_path / "out"], env=environment, check=True)
    assert pl.read_parquet(tmp_path / "out/*.parquet")["steps"][:2].to_list() == [4, 5]


def test_a_fixed_start_and_replaced_results(spark, words):
    frame = spark.createDataFrame([("cord", 9), ("warm", 9)], "target string, steps int")
    results = word_ladder.spark.solve(frame, words, start="cold", max_steps=3, replace_results=True, paths="none")
    assert sorted(map(tuple, results.collect())) == [
        ("cold", "cord", "found", 2, 1),
        ("cold", "warm", "too_many_steps", None, None),
    ]

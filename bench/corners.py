#!/usr/bin/env python3
"""Time every command and option, and many shapes of input: corners.py LADDER WORD_LIST [GROUP...]

Each line gives the best of three whole-process runs, its peak memory, and its time over that of
a reference job, with the limit where there is one. The groups are options, formats, shapes,
planner, scaling, threads, commands, games, words, library, python, routes and spark. The last three need
the `word_ladder` package. SEED in the environment picks other queries.
"""

import os
import resource
import subprocess
import sys
import tempfile
import time
import timeit
from pathlib import Path

import numpy as np
import polars as pl
import wordgraph
from compare import BENCH_DIRECTORY, build_script_command, measure_command

ROW_COUNT = 500_000
LADDER, WORDS = (str(Path(path).resolve()) for path in sys.argv[1:3])
STRATEGIES = ("pair", "starts", "targets", "start-lanes", "target-lanes", "index")


def run_ladder(*arguments: object, words: object = WORDS) -> tuple[float, float]:
    return measure_command([LADDER, "--quiet", *map(str, arguments), *(["-d", str(words)] if words else [])])


def run_solve(*options: object, queries: str = "plain.csv", output_path: str = "out.parquet", words: object = WORDS):
    Path(output_path).unlink(missing_ok=True)
    return run_ladder("solve", queries, "-o", output_path, *options, words=words)


def print_result(name: str, run: tuple[float, float], reference: float, limit: float | None = None) -> None:
    ratio = run[0] / reference
    suffix = "" if limit is None else f", limit {limit:g}" + "; short" * (ratio > limit)
    memory = " " * 8 if np.isnan(run[1]) else f"{run[1]:5.0f} MB"
    print(f"{name:<34}{run[0]:7.3f} s {memory} {ratio:6.2f} x{suffix}", flush=True)


def measure_best(job) -> tuple[float, float]:
    return min(timeit.repeat(job, number=1, repeat=3)), np.nan


def write_queries(name: str, queries: pl.DataFrame) -> str:
    queries.write_csv(name)
    return name


def repeat_queries(times: int) -> pl.DataFrame:
    return pl.concat([plain.sample(fraction=1, shuffle=True, seed=seed) for seed in range(times)])


def build_shapes() -> dict[str, pl.DataFrame]:
    graph = wordgraph.build(wordgraph.read_words(WORDS))
    largest = np.argmax(np.diff(graph.first))
    largest_component = graph.words[graph.first[largest] : graph.first[largest + 1]]
    many, others = (largest_component.sample(ROW_COUNT, with_replacement=True, seed=seed) for seed in (1, 2))
    long_words = graph.words.filter(graph.words.str.len_chars() == len(largest_component[0]) + 4)
    start = pl.col("start")
    return {
        "one start": pl.DataFrame({"start": largest_component[0], "target": many}),
        "one target": pl.DataFrame({"start": many, "target": largest_component[0]}),
        "one component": pl.DataFrame({"start": many, "target": others}),
        "every start different": pl.DataFrame({"start": largest_component, "target": largest_component.shuffle(3)}),
        "sorted by start": plain.sort("start"),
        "heavy repeats": plain.head(50).sample(ROW_COUNT, with_replacement=True, seed=1),
        "mostly unlisted starts": plain.with_columns(start=start.str.head(-1) + "q"),
        "mostly unsolvable": pl.DataFrame(
            {
                column: long_words.sample(ROW_COUNT, with_replacement=True, seed=len(column))
                for column in ("start", "target")
            }
        ),
        "upper case": plain.select(pl.all().str.to_uppercase()),
        "thirty extra columns": plain.with_columns(**{f"c{n}": pl.int_range(pl.len()) * n % 9973 for n in range(30)}),
    }


def time_options() -> None:
    print_result("--paths none", run_solve("--paths=none"), base)
    print_result("--count", run_solve("--count"), base, 3)
    print_result("--prefer common", run_solve("--prefer=common", "--ranked"), base, 3)
    print_result("--paths all --max-paths 3", run_solve("--paths=all", "--max-paths=3"), base, 5)
    print_result("--moves substitute,anagram", run_solve("--moves=substitute,anagram"), base)
    print_result("filters", run_solve("--letters-only", "--lowercase-only", "--ranked", "--top=999999"), base)


def time_formats() -> None:
    for name, limit in [("csv", 1.5), ("arrow", 1.5), ("jsonl", 2), ("csv.gz", None), ("csv.zst", None)]:
        print_result(f"{name} out", run_solve(output_path=f"out.{name}"), base, limit)
    plain.write_parquet("in.parquet")
    plain.write_ipc("in.arrow")
    plain.write_ndjson("in.jsonl")
    plain.write_csv("in.csv", quote_style="always")
    for name, limit in [("parquet", 1.2), ("arrow", None), ("jsonl", None), ("csv", None)]:
        print_result(f"{name.replace('csv', 'quoted csv')} in", run_solve(queries=f"in.{name}"), base, limit)


def time_shapes() -> None:
    runs = {name: run_solve(queries=write_queries("shape.csv", queries)) for name, queries in build_shapes().items()}
    for name, run in runs.items():
        print_result(name, run, base)
    print_result("one target, over one start", runs["one target"], runs["one start"][0], 2)
    letters = [chr(0x20000 + number) for number in range(40_000)]
    chain = [letters[index // 2] + letters[(index + 1) // 2] for index in range(20_000)]
    for name, words, options in [("one long chain", chain, ["--paths=none"]), ("one huge bucket", letters, [])]:
        Path("odd.txt").write_text("\n".join(words))
        ends = {
            column: pl.Series(words).sample(ROW_COUNT, with_replacement=True, seed=len(column))
            for column in ("start", "target")
        }
        print_result(
            name, run_solve(*options, queries=write_queries("shape.csv", pl.DataFrame(ends)), words="odd.txt"), base
        )


def time_planner() -> None:
    """Strategies that would take minutes on a shape are left out: they cannot be the best."""
    query_shapes = build_shapes()
    few_targets = query_shapes["one component"].with_columns(pl.col("target").gather(pl.int_range(pl.len()) % 300))
    for name, queries, strategies in [
        ("plain", plain, ["start-lanes", "target-lanes", "index"]),
        ("2,000 rows", plain.head(2_000), STRATEGIES),
        ("20,000 rows", plain.head(20_000), ["pair", "start-lanes", "target-lanes", "index"]),
        (
            "every start different",
            query_shapes["every start different"],
            ["pair", "start-lanes", "target-lanes", "index"],
        ),
        ("one start", query_shapes["one start"], ["starts", "start-lanes"]),
        ("one target", query_shapes["one target"], ["targets", "start-lanes", "target-lanes", "index"]),
        ("300 targets", few_targets, ["targets", "start-lanes", "target-lanes", "index"]),
    ]:
        file = write_queries("shape.csv", queries)
        best_seconds, strategy = min(
            (run_solve(f"--strategy={strategy}", queries=file)[0], strategy) for strategy in strategies
        )
        print_result(f"{name}, over {strategy}", run_solve(queries=file), best_seconds, 1.5)


def time_scaling() -> None:
    print_result("ten times the rows", run_solve(queries=write_queries("large.csv", repeat_queries(10))), base, 11)
    words = wordgraph.read_words(WORDS)
    Path("more.txt").write_text("\n".join(pl.concat([words + letter for letter in "abcdefghij"])))
    empty = write_queries("empty.csv", plain.clear())
    print_result("ten times the words", run_solve(queries=empty, words="more.txt"), run_solve(queries=empty)[0], 12)


def measure_wall_and_cpu(job: list[str], threads: int, copies: int = 1) -> tuple[float, float]:
    before, start_time = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    with tempfile.TemporaryDirectory(dir=".") as directory:
        command = [LADDER, "--quiet", *job, "-d", WORDS, f"--threads={threads}", "--format=parquet", "-o"]
        runs = [subprocess.Popen([*command, f"{directory}/{copy}"]) for copy in range(copies)]
        if {run.wait() for run in runs} != {0}:
            sys.exit(f"{job} failed")
        wall, after = time.perf_counter() - start_time, resource.getrusage(resource.RUSAGE_CHILDREN)
    return wall, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def time_threads() -> None:
    """The configurations alternate, so that drift affects them equally. Each reports the best of seven runs.

    The serial share is Amdahl's, from the time that the other cores idle within one run. Cores also
    slow each other down, so each line also gives the gain from as many one-thread processes.
    """
    large = ["solve", write_queries("large.csv", repeat_queries(10))]
    component = write_queries("shape.csv", pl.concat([build_shapes()["one component"]] * 10))
    for name, job in [
        ("ladders", large),
        ("lengths", [*large, "--paths=none"]),
        ("lengths in one component", ["solve", component, "--paths=none"]),
        ("analyze", ["analyze"]),
    ]:
        for threads in sorted({2, len(os.sched_getaffinity(0))}):
            runs = [
                [measure_wall_and_cpu(job, *kind) for kind in [(1, 1), (threads, 1), (1, threads)]] for _ in range(7)
            ]
            (single_thread, _), (wall, cpu), (separate_processes, _) = map(min, zip(*runs))
            speed_up, serial = single_thread / wall, (threads * wall - cpu) / (threads - 1) / cpu
            measurements = (
                f"{speed_up:5.2f} x on {threads} threads, {threads * single_thread / separate_processes:.2f} x apart"
            )
            suffix = ", goal 1.7" + "; short" * (speed_up < 1.7) if threads == 2 else ""
            print(f"{name:<34}{measurements}, {serial:.1%} serial{suffix}", flush=True)


def time_commands() -> None:
    print_result("find, over 15 ms", run_ladder("find", "cold", "warm", words=None), 0.015, 1)
    print_result("reach", run_ladder("reach", plain["start"][0], "-o", "reach.parquet"), base)
    print_result("analyze", run_ladder("analyze", "-o", "analysis"), base)
    print_result("pairs --steps 4..12", run_ladder("pairs", ROW_COUNT, "--steps=4..12", "-o", "pairs.parquet"), base, 2)
    print_result(
        "pairs --steps 1..2", run_ladder("pairs", ROW_COUNT // 10, "--steps=1..2", "-o", "pairs.parquet"), base
    )
    print_result("pairs --unique", run_ladder("pairs", ROW_COUNT // 10, "--unique", "-o", "pairs.parquet"), base)
    for name in ("parquet", "csv", "jsonl"):
        solve_seconds = run_solve(output_path=f"out.{name}")[0]
        print_result(f"summary of {name}", run_ladder("summary", f"out.{name}", words=None), solve_seconds, 1)
        print_result(f"diff of {name}", run_ladder("diff", f"out.{name}", f"out.{name}", words=None), solve_seconds, 3)


def time_games() -> None:
    for name in ("parquet", "csv"):
        run_solve(output_path=f"ladders.{name}")
        print_result(f"check of {name}", run_ladder("check", f"ladders.{name}", "-o", "out.parquet"), base, 3)
    print_result("--extra-steps 1 --max-paths 3", run_solve("--paths=all", "--extra-steps=1", "--max-paths=3"), base)
    calendar = ["--letters=4..6", "--steps=4..9", "--distinct-ends", "--balance", "--details"]
    print_result("a calendar, over 1 s", run_ladder("pairs", 365, *calendar, "-o", "pairs.csv"), 1, 1)

    words = wordgraph.read_words(WORDS)
    Path("starts.txt").write_text("\n".join(words.filter(words.str.len_chars() == 4)))
    reach = run_ladder("reach", "--starts=starts.txt", "-o", "reach.parquet")
    pl.scan_parquet("reach.parquet").select("start", target="word").sink_csv("shape.csv")
    print_result("reach --starts, over solve", reach, run_solve(queries="shape.csv")[0], 1)


def time_words() -> None:
    nonwords = plain.select(word=pl.col("start").str.head(-2) + pl.col("target").str.tail(2))
    print_result(
        "neighbours", run_ladder("neighbours", write_queries("words.csv", nonwords), "-o", "out.parquet"), base, 2
    )
    few = write_queries("words.csv", nonwords.head(1_000))
    print_result("OLD20 of 1,000", run_ladder("neighbours", few, "--metrics=old20", "-o", "out.parquet"), base)

    # Each recoding spells every letter differently, and keeps the graph. NFC composes none of them.
    words = wordgraph.read_words(WORDS)
    for option, template in [("--ignore-accents", "$0\u0353"), ("--unit=ipa", "$0ʰ"), ("--unit=token", "${0}1 ")]:

        def recode(column, template=template):
            return column.str.replace_all(".", template).str.strip_suffix(" ")

        Path("recoded.txt").write_text("\n".join(recode(words)))
        queries = write_queries("shape.csv", plain.select(recode(pl.all())))
        print_result(option, run_solve(option, queries=queries, words="recoded.txt"), base, 1.5)


def time_library() -> None:
    command = ["cargo", "bench", "--quiet", "--bench", "library", "--", WORDS, str(Path("plain.csv").resolve())]
    for line in subprocess.check_output(command, cwd=BENCH_DIRECTORY, text=True).splitlines():
        name, seconds = line.split("\t")
        print_result(name, (float(seconds), np.nan), base)


def time_python() -> None:
    import networkx
    import word_ladder

    def load_dictionary():
        return word_ladder.Dictionary(WORDS)

    million = pl.concat([plain, plain.reverse()])
    program = run_solve(queries=write_queries("million.csv", million))[0]
    frames = [("Polars", million, 1), ("pandas", million.to_pandas(), 2), ("PyArrow", million.to_arrow(), None)]
    for name, frame, limit in [*frames, ("a list of pairs", million.rows(), None)]:
        print_result(f"{name}, over the program", measure_best(lambda: load_dictionary().solve(frame)), program, limit)  # noqa: B023
    entries = list(load_dictionary())
    print_result(
        "loading a list, over a file",
        measure_best(lambda: word_ladder.Dictionary(entries)),
        measure_best(load_dictionary)[0],
    )
    print_result("pairs", measure_best(lambda: load_dictionary().pairs(ROW_COUNT, steps=(4, 12)).to_polars()), base)
    print_result("analyze", measure_best(lambda: load_dictionary().analyze().words.to_polars()), base)

    words, graph = word_ladder.Dictionary(WORDS), wordgraph.build(wordgraph.read_words(WORDS))
    pairs = [pair for pair in plain.head(2_000).rows() if words.find(*pair)]
    peer = networkx.relabel_nodes(networkx.from_scipy_sparse_array(graph.matrix), dict(enumerate(graph.words)))
    our_seconds, peer_seconds = (
        min(timeit.repeat(lambda: [find(*pair) for pair in pairs], number=1, repeat=3)) / len(pairs)  # noqa: B023
        for find in (words.find, lambda start, target: networkx.shortest_path(peer, start, target))
    )
    peer_result = f"NetworkX {peer_seconds * 1e6:.0f} µs, {peer_seconds / our_seconds:.1f} x, goal 10"
    print(f"find: {our_seconds * 1e6:.1f} µs, limit 50; {peer_result}")


def time_routes() -> None:
    """Each route solves a million pairs with a dictionary that it has used before."""
    import duckdb
    import word_ladder

    million = pl.concat([plain, plain.select(start="target", target="start")])
    pairs, connection = million.rows(), duckdb.connect()
    connection.from_arrow(million.to_arrow()).create("queries")
    eager, eager_steps, lazy, expression, sql, listed = (word_ladder.Dictionary(WORDS) for _ in range(6))
    sql.register(connection)
    ladders = measure_best(lambda: eager.solve(million))
    steps = measure_best(lambda: eager_steps.solve(million, paths="none"))
    print_result("eager Polars", ladders, base)
    print_result('the same, paths="none"', steps, base)
    for name, job, reference, limit in [
        ("LazyFrame, streaming", lambda: lazy.solve(million.lazy()).collect(engine="streaming"), ladders, 1.5),
        ("steps", lambda: million.select(expression.steps("start", "target")), steps, 1.5),
        (
            "steps, streaming",
            lambda: million.lazy().select(expression.steps("start", "target")).collect(engine="streaming"),
            steps,
            1.5,
        ),
        (
            "DuckDB ladder_steps",
            lambda: connection.sql("select ladder_steps(start, target) from queries").pl(),
            ladders,
            4,
        ),
        ("a list of pairs", lambda: listed.solve(pairs), ladders, 5),
    ]:
        print_result(name, measure_best(job), reference[0], limit)

    pl.concat([million.lazy()] * 50).sink_parquet("large.parquet")
    script = "import sys, polars, word_ladder; words = word_ladder.Dictionary(sys.argv[1])\n"
    script += "words.solve(polars.scan_parquet('large.parquet')).sink_parquet('out.parquet')"
    print_result("50M rows, from scan to sink", measure_command([sys.executable, "-c", script, WORDS]), ladders[0])


def time_spark() -> None:
    import word_ladder.spark
    from pyspark.sql import SparkSession

    os.environ.update(SPARK_LOCAL_IP="127.0.0.1", PYSPARK_PYTHON=sys.executable)
    words, cores = word_ladder.Dictionary(WORDS), os.cpu_count()
    repeat_queries(20).write_parquet("big.parquet")
    rows = words.solve(plain.to_arrow()).to_batches()[0].slice(0, 10_000)

    def pass_through(batches):
        return (rows.slice(0, len(batch)) for batch in batches)

    def time_write(frame):
        start_time = time.perf_counter()
        frame.write.format("noop").mode("overwrite").save()
        return time.perf_counter() - start_time

    with SparkSession.builder.master(f"local[{cores}]").config("spark.ui.enabled", False).getOrCreate() as spark:
        queries = spark.read.parquet("big.parquet")
        solved = word_ladder.spark.solve(queries, words)
        by_start = word_ladder.spark.solve(queries.repartition(cores, "start"), words)
        frames = (queries.mapInArrow(pass_through, solved.schema), solved, by_start)
        floor, our_seconds, shuffled = (min(time_write(frame) for _ in range(2)) for frame in frames)
    print_result("10M rows, over passing on", (our_seconds, np.nan), floor, 1.5)
    print_result("the same, partitioned by start", (shuffled, np.nan), floor)
    print(f"{20 * ROW_COUNT / our_seconds / cores:,.0f} rows a second on each core")


GROUPS = {name.removeprefix("time_"): group for name, group in globals().items() if name.startswith("time_")}

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as directory:
        os.chdir(directory)
        subprocess.run(
            build_script_command("workload.py", WORDS, ROW_COUNT, 0, "plain.csv", os.environ.get("SEED", "1")),
            check=True,
        )
        plain = pl.read_csv("plain.csv", infer_schema=False)
        for group in sys.argv[3:] or GROUPS:
            # The reference is timed again for each group, in case the machine's speed drifts.
            base, megabytes = run_solve()
            print_result(f"-- {group}: the plain job", (base, megabytes), base)
            GROUPS[group]()

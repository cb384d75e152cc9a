#!/usr/bin/env python3
"""Time the `ladder` program beside the fastest peer: compare.py LADDER [WORKLOAD...]

Both run as whole processes on every core, files in and files out, and their results must
agree. SEED in the environment picks other queries. Inputs are kept in the temporary directory.
ENABLE_LIST, POLISH_LIST, UKRAINIAN_LIST, HUGE_LIST, SPANISH_LIST and CHINESE_LIST there give the lists' paths.
"""

import os
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl
import wordgraph

BENCH_DIRECTORY = Path(__file__).resolve().parent
CACHE_DIRECTORY = Path(tempfile.gettempdir()) / "word-ladder-bench"
ENABLE = Path(os.environ.get("ENABLE_LIST", "enable1.txt"))
POLISH = Path(os.environ.get("POLISH_LIST", "/usr/share/dict/polish"))
UKRAINIAN = Path(os.environ.get("UKRAINIAN_LIST", "/usr/share/dict/ukrainian"))
HUGE = Path(os.environ.get("HUGE_LIST", "/usr/share/dict/american-english-huge"))
SPANISH = Path(os.environ.get("SPANISH_LIST", "/usr/share/dict/spanish"))
CHINESE = Path(os.environ.get("CHINESE_LIST", "/usr/lib/python3/dist-packages/jieba/dict.txt"))


@dataclass(frozen=True)
class Workload:
    """PAIRS queries from SOURCES words (0 for all), or with no pairs a whole-list analysis."""

    dictionary: Path
    peer: str
    goal: float
    megabytes: int
    pairs: int = 0
    sources: int = 0
    options: tuple[str, ...] = ()
    peer_script: str = "peer.py"
    metric: str | None = None


ALL_MOVES = ("--moves", "substitute,insert-delete,anagram")

WORKLOADS = {
    "tiny": Workload(ENABLE, "networkit-pair", 40, 64, 1_000),
    "grouped": Workload(ENABLE, "scipy", 10, 400, 1_000_000, 1_000),
    "scattered": Workload(ENABLE, "scipy", 15, 400, 1_000_000),
    "bulk": Workload(ENABLE, "scipy", 10, 1024, 10_000_000),
    "lengths": Workload(ENABLE, "rustworkx", 10, 1024, 10_000_000, options=("--paths", "none")),
    "polish-100k": Workload(POLISH, "networkit-pair", 10, 1024, 100_000),
    "polish-1m": Workload(POLISH, "networkit-pair", 10, 1280, 1_000_000),
    "ukrainian-500k": Workload(UKRAINIAN, "networkit-pair", 10, 600, 500_000),
    "sparse": Workload(POLISH, "networkit-pair", 10, 600, 10_000),
    "large": Workload(POLISH, "scipy", 10, 1024, 1_000_000, 20_000),
    "dense": Workload(CHINESE, "scipy-buckets", 10, 400, 200_000, 2_000),
    "moves-scipy": Workload(ENABLE, "scipy", 10, 200, 100_000, 0, ALL_MOVES, "peer_moves.py"),
    "moves-networkit": Workload(ENABLE, "networkit-pair", 10, 400, 100_000, 0, ALL_MOVES, "peer_moves.py"),
    "all-ladders": Workload(ENABLE, "igraph-all", 20, 400, 20_000, 0, ("--paths", "all"), "peer_moves.py"),
    "analyze": Workload(ENABLE, "igraph", 25, 200),
    "analyze-huge": Workload(HUGE, "scipy", 40, 400),
    "betweenness": Workload(ENABLE, "igraph-betweenness", 6, 300, metric="betweenness"),
    "betweenness-spanish": Workload(SPANISH, "igraph-betweenness", 6, 300, metric="betweenness"),
    "old20": Workload(ENABLE, "rapidfuzz-old20", 25, 400, metric="old20"),
    "old20-spanish": Workload(SPANISH, "rapidfuzz-old20", 25, 400, metric="old20"),
}


def build_script_command(name: str, *arguments: object) -> list[str]:
    return [sys.executable, "-B", str(BENCH_DIRECTORY / name), *map(str, arguments)]


def measure_command(command: list[str]) -> tuple[float, float]:
    """Seconds and peak MB: the best of three runs, or of fewer once eight seconds are spent."""
    runs: list[tuple[float, float]] = []
    while len(runs) < 3 and sum(seconds for seconds, _ in runs) < 8:
        report = subprocess.run(build_script_command("timed.py", *command), capture_output=True, text=True)
        if report.returncode:
            sys.exit(f"{command[0]} failed: {report.stderr.strip()}")
        seconds, megabytes = map(float, report.stdout.split()[-2:])
        runs.append((seconds, megabytes))
    return min(runs)


def generate_queries(workload: Workload) -> Path:
    seed, moves = os.environ.get("SEED", "1"), ["all-moves"] * (workload.options == ALL_MOVES)
    path = CACHE_DIRECTORY / (
        "-".join(map(str, [workload.dictionary.stem, workload.pairs, workload.sources, seed, *moves])) + ".csv"
    )
    if not path.exists():
        CACHE_DIRECTORY.mkdir(exist_ok=True)
        temporary_path = path.with_suffix(".part")
        subprocess.run(
            build_script_command(
                "workload.py", workload.dictionary, workload.pairs, workload.sources, temporary_path, seed, *moves
            ),
            check=True,
        )
        temporary_path.rename(path)
    return path


def read_measure(directory: Path, name: str) -> pl.Series:
    words = pl.read_parquet(directory / "words.parquet")
    return words.sort(pl.col("word").str.to_lowercase())[name]


def validate_ladders(results: Path, dictionary: Path) -> bool:
    """In a sample, each ladder joins its start and target through listed words, a letter at a time."""
    rows = pl.scan_parquet(results).drop_nulls("length").gather_every(97).head(20_000).collect()
    used = set()
    for start, target, length, path in rows.select("start", "target", "length", "path").iter_rows():
        words = [word.lower() for word in path]
        changes = {sum(a != b for a, b in zip(*step, strict=True)) for step in zip(words, words[1:])}
        if (words[0], words[-1], len(words)) != (start, target, length) or changes - {1}:
            return False
        used.update(words)
    return wordgraph.read_words(str(dictionary)).is_in(list(used)).sum() == len(used)


def measure_workload(ladder: str, workload: Workload) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as directory:
        our_output, peer_output = (
            Path(directory, name + ".parquet" * bool(workload.pairs)) for name in ("ours", "theirs")
        )
        common = ["-d", str(workload.dictionary), "-o", str(our_output), *workload.options]
        if workload.pairs:
            queries = generate_queries(workload)
            seconds, memory = measure_command([ladder, "solve", str(queries), *common])
            peer_seconds, peer_memory = measure_command(
                build_script_command(workload.peer_script, workload.peer, workload.dictionary, queries, peer_output)
            )
            results = [pl.read_parquet(path, columns=["length"])["length"] for path in (our_output, peer_output)]
            if (
                "none" not in workload.options
                and workload.options != ALL_MOVES
                and not validate_ladders(our_output, workload.dictionary)
            ):
                sys.exit("a ladder is wrong")
            floor = float(
                subprocess.check_output(build_script_command("floor.py", workload.dictionary, queries, peer_output))
            )
            extra = {"x floor": seconds / floor, "x file size": our_output.stat().st_size / peer_output.stat().st_size}
        else:
            options, script = (
                (["--metrics", workload.metric], "peer_metrics.py") if workload.metric else ([], "peer_analyze.py")
            )
            seconds, memory = measure_command([ladder, "analyze", *common, *options])
            peer_seconds, peer_memory = measure_command(
                build_script_command(script, workload.peer, workload.dictionary, peer_output)
            )
            results, extra = (
                [read_measure(path, workload.metric or "eccentricity") for path in (our_output, peer_output)],
                {},
            )
    # Sums of floats depend on their order.
    if not (np.allclose(*results, rtol=1e-9) if workload.metric else results[0].equals(results[1])):
        sys.exit(f"the results differ from {workload.peer}'s")
    measurements = {"s": seconds, "MB": memory, "peer s": peer_seconds, "peer MB": peer_memory}
    return {"x peer": peer_seconds / seconds, "goal": workload.goal, **measurements, **extra}


def list_missed_goals(workload: Workload, measurements: dict[str, float]) -> list[str]:
    goals = {
        "speed": measurements["x peer"] >= workload.goal,
        "memory": measurements["MB"] <= workload.megabytes,
        "file size": measurements.get("x file size", 1) <= 1.25,
    }
    return [name for name, is_met in goals.items() if not is_met]


def format_measurements(workload: Workload, measurements: dict[str, float]) -> str:
    numbers = ", ".join(f"{value:.{0 if value >= 100 else 2}f} {unit}" for unit, value in measurements.items())
    return numbers + "".join(f"; short in {name}" for name in list_missed_goals(workload, measurements))


if __name__ == "__main__":
    for name in sys.argv[2:] or WORKLOADS:
        workload = WORKLOADS[name]
        print(
            f"{name} ({workload.peer}): {format_measurements(workload, measure_workload(sys.argv[1], workload))}",
            flush=True,
        )

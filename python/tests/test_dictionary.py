import itertools
import multiprocessing
import pickle
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from polars.testing import assert_frame_equal
from word_ladder import Dictionary

TEXTBOOK = ["hot", "dot", "dog", "lot", "log", "cog"]
LADDERS = [["hit", "hot", "dot", "dog", "cog"], ["hit", "hot", "lot", "log", "cog"]]


@pytest.mark.parametrize("kind", [list, set, iter, pl.Series, pd.Series, pa.array, lambda x: pa.chunked_array([x])])
def test_any_column_of_words(kind):
    words = Dictionary(kind([*TEXTBOOK, None]))
    assert (len(words), "HOT" in words, "hit" in words, 5 in words) == (6, True, False, False)
    assert (words.find("hit", "cog"), words.find("hit", "cat")) == (LADDERS[0], None)


def test_a_file_with_options(tmp_path):
    (tmp_path / "words.csv").write_bytes("n;mot\n3;café\n2;cafe\n1;cane\n".encode("latin1"))
    (tmp_path / "exclude.txt").write_text("cafe")
    words = Dictionary(
        tmp_path / "words.csv", encoding="latin1", count_column=1, top=2, exclude=tmp_path / "exclude.txt"
    )
    assert (list(words), words.notes) == (["café"], ['skipped the header "n", "mot"'])


def test_all_ladders_come_lazily():
    assert list(Dictionary(TEXTBOOK).find_all("hit", "cog")) == LADDERS
    assert list(Dictionary(TEXTBOOK).find_all("hit", "cat")) == []
    cube = Dictionary(map("".join, itertools.product("ab", repeat=15)))
    assert len(next(cube.find_all("a" * 15, "b" * 15))) == 16


def test_a_pickle_keeps_ranks_case_and_exclusions():
    words = pickle.loads(
        pickle.dumps(Dictionary(dict(zip(TEXTBOOK, [1, 1, 1, 9, 1, 1], strict=True)), exclude=["hat"]))
    )
    assert (words.find("hit", "cog", prefer="common"), words.find("hat", "cog")) == (LADDERS[1], None)
    assert "KIZ" in pickle.loads(pickle.dumps(Dictionary(["kız"])))
    assert "Hot" not in pickle.loads(pickle.dumps(Dictionary(TEXTBOOK, case_sensitive=True)))


def test_reach_pairs_and_analyze_match_the_program(ladder, tmp_path):
    words = Dictionary(top=5000)
    for table, command in [
        (words.reach("cold", max_steps=3), ["reach", "cold", "--max-steps=3"]),
        (words.pairs(9, letters=4, steps=range(3, 6), seed=4), ["pairs", 9, "--letters=4", "--steps=3..5", "--seed=4"]),
    ]:
        ladder(*command, "--top=5000", "-o", tmp_path / "table.parquet")
        assert list(table) == pl.read_parquet(tmp_path / "table.parquet").to_dicts()

    analysis = words.analyze()
    analysis.write(tmp_path / "ours", edges=True)
    ladder("analyze", "--top=5000", "--edges", "-o", tmp_path / "theirs")
    for name in ("words", "components", "lengths", "distances", "edges"):
        assert_frame_equal(getattr(analysis, name).to_polars(), pl.read_parquet(tmp_path / f"theirs/{name}.parquet"))
    assert (tmp_path / "ours/report.html").read_text() == (tmp_path / "theirs/report.html").read_text()
    assert "The longest ladder" in analysis._repr_html_()


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda _: Dictionary("absent.txt"), FileNotFoundError, "absent.txt"),
        (lambda _: Dictionary([]), ValueError, "no words"),
        (lambda _: Dictionary([1, 2]), TypeError, "int"),
        (lambda _: Dictionary(TEXTBOOK, counts=[1]), ValueError, "6 words but 1"),
        (lambda _: Dictionary(TEXTBOOK, top=3), ValueError, "ranked=True"),
        (lambda words: words.solve(pl.DataFrame({"a": [1]})), ValueError, "start"),
        (lambda words: words.solve(pl.DataFrame({"start": [1.5], "target": ["a"]})), ValueError, "not words"),
        (lambda words: words.solve("queries.csv"), TypeError, "not str"),
        (lambda words: words.solve(["at", "it"]), ValueError, "pair"),
        (lambda words: words.solve([], paths="some"), ValueError, "none, one, all"),
        (lambda words: words.solve([], threads=0), ValueError, "at least 1"),
        (lambda words: words.find("a", "b", paths="all"), TypeError, "paths"),
        (lambda words: words.pairs(10**12), ValueError, "qualify"),
    ],
)
def test_bad_input_raises(words, call, error, message):
    with pytest.raises(error, match=message):
        call(words)


def test_threads_share_a_dictionary(words, queries):
    fresh, expected = Dictionary(), words.solve(queries)
    with ThreadPoolExecutor(6) as pool:
        for results, ladder in pool.map(lambda _: (fresh.solve(queries), fresh.find("toon", "plea")), range(12)):
            assert results.equals(expected)
            assert ladder == words.find("toon", "plea")


@pytest.mark.skipif(sys.platform != "linux", reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_forked_child_works(words):
    def work():
        return words.solve([("cold", "warm"), ("toon", "plea")] * 20_000, moves="anagram,substitute")[-2:]

    def child():
        sys.exit((work(), words.find("zat", "cart", moves="insert-delete,substitute")[-1]) != (expected, "cart"))

    expected = work()
    process = multiprocessing.get_context("fork").Process(target=child, daemon=True)
    process.start()
    process.join(120)
    assert process.exitcode == 0


@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
def test_other_threads_run_and_ctrl_c_stops_a_job():
    # The job would take many minutes. The signal is sent by a thread, which needs the GIL.
    script = """
import itertools, os, signal, threading, word_ladder
signal.signal(signal.SIGINT, signal.default_int_handler)
words = word_ladder.Dictionary(map("".join, itertools.product("ab", repeat=19)))
words.find("a" * 19, "a" * 18 + "b")
threading.Timer(0.5, os.kill, (os.getpid(), signal.SIGINT)).start()
words.analyze(threads=1)
"""
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=120)
    assert run.returncode == -signal.SIGINT
    assert "KeyboardInterrupt" in run.stderr
    assert "analyze" in run.stderr


def test_no_dataframe_library_is_needed():
    script = """
import sys
sys.modules.update(dict.fromkeys(["polars", "pandas", "pyarrow", "numpy", "pyspark"]))
import word_ladder
words = word_ladder.Dictionary(["hot", "dot"])
print(words.solve([("hot", "dot")])[0]["path"], words.solve(words.pairs(1))["steps"], words.analyze().words["word"])
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "['hot', 'dot'] [1] ['dot', 'hot']\n"


def test_short_lived_threads_leak_no_memory():
    script = """
import resource, threading, word_ladder
words = word_ladder.Dictionary(["cat", "cot", "dot"])
def run_threads(count):
    for _ in range(count):
        thread = threading.Thread(target=lambda: (words.find("cat", "dot"), words.suggest("cut")))
        thread.start()
        thread.join()
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
before = run_threads(500)
print(run_threads(5000) - before)
"""
    growth_kilobytes = int(subprocess.check_output([sys.executable, "-c", script]))
    assert growth_kilobytes < 8_000


def test_hints_name_python_keywords():
    words = Dictionary(["cat", "cot"])
    with pytest.raises(ValueError, match=r"ranked=True"):
        words.find("cat", "cot", prefer="common")
    with pytest.raises(ValueError, match=r"start_column= and target_column="):
        words.solve(pl.DataFrame({"a": ["cat"], "b": ["cot"], "c": ["cat"]}))

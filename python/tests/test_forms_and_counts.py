"""Units of letters, forms, counts and measures, before and after pickling."""

import pickle

import igraph
import pandas as pd
import polars as pl
import pytest
from word_ladder import Dictionary

WORDS, COUNTS = ["cat", "cot", "cut"], [5, 20, 0]
PRONUNCIATIONS = {"knight": "N AY1 T", "night": "N AY2 T", "rough": "R AH1 F", "cuff": "K AH1 F"}


def restore(words):
    return pickle.loads(pickle.dumps(words))


@pytest.mark.parametrize(
    ("arguments", "pair", "expected"),
    [
        ({"words": ["각", "간", "산"], "unit": "jamo"}, ("각", "산"), ["각", "간", "산"]),
        ({"words": ["t͡ʃiːp", "ʃiːp"], "unit": "ipa"}, ("/ˈt͡ʃiːp/", "ʃiːp"), ["t͡ʃiːp", "ʃiːp"]),
        ({"words": ["K AE1 T", "K AA1 T"], "unit": "token"}, ("K AE1 T", "K.AA1.T"), ["K.AE1.T", "K.AA1.T"]),
        ({"words": ["ijs", "os"], "digraphs": ["ij"]}, ("ijs", "os"), ["ijs", "os"]),
        ({"words": ["été", "âge", "ate"], "ignore_accents": True}, ("ete", "age"), ["été", "ate", "âge"]),
    ],
)
def test_a_unit_survives_pickling(arguments, pair, expected):
    words = Dictionary(**arguments)
    assert words.find(*pair) == restore(words).find(*pair) == expected


def test_forms_come_from_a_sequence_a_frame_or_a_file(tmp_path):
    frame = pl.DataFrame({"word": list(PRONUNCIATIONS), "phonemes": list(PRONUNCIATIONS.values())})
    frame.write_csv(tmp_path / "lexicon.csv")
    for arguments in (
        {"words": frame["word"], "forms": frame["phonemes"]},
        {"words": frame, "form_column": "phonemes"},
        {"words": frame.to_pandas(), "form_column": 2},
        {"words": tmp_path / "lexicon.csv", "form_column": "phonemes"},
    ):
        words = restore(Dictionary(**arguments, unit="token", ignore_stress=True))
        assert words.find("rough", "cuff") == ["rough", "cuff"]
        assert words.find("knight", "night") == ["knight"]


def test_counts_come_from_any_source(tmp_path):
    frame = pl.DataFrame({"word": WORDS, "count": COUNTS})
    partial = pl.DataFrame({"word": ["dog", "COT", "cat"], "frequency": [99, 20, 5]})
    partial.write_csv(tmp_path / "counts.csv")
    series = partial.to_pandas().set_index("word")["frequency"]
    for arguments in (
        {"words": frame},
        {"words": frame.to_pandas()},
        {"words": frame.to_pandas().set_index("word")},
        {"words": pd.Series(COUNTS, WORDS)},
        {"words": WORDS, "counts": COUNTS},
        {"words": WORDS, "counts": partial},
        {"words": WORDS, "counts": series},
        {"words": WORDS, "counts": dict(series)},
        {"words": WORDS, "counts": tmp_path / "counts.csv"},
    ):
        rows = restore(Dictionary(**arguments)).neighbours(["cat", "cit"])
        measures = [(row["count"], row["neighbour_mean_count"], row["higher_count_neighbours"]) for row in rows]
        assert measures == [(5, 10, 1), (None, 25 / 3, 2)], arguments


def test_graph_measures_equal_igraphs(words):
    analysis = words.analyze(letters=(3, 4), metrics="betweenness")
    table, edges = analysis.words.to_polars(), analysis.edges.to_polars()
    graph = igraph.Graph()
    graph.add_vertices(table["word"].to_list())
    graph.add_edges(edges.rows())
    assert table["letters"].unique().sort().to_list() == [3, 4]
    assert table["core_number"].to_list() == graph.coreness()
    assert table["betweenness"].to_list() == pytest.approx(graph.betweenness())
    clustering = table["clustering"].fill_null(float("nan")).to_list()
    assert clustering == pytest.approx(graph.transitivity_local_undirected(), nan_ok=True)


def test_a_memory_limit_keeps_the_answers_or_is_refused(words, queries):
    assert restore(Dictionary(memory_limit="150M")).solve(queries).equals(words.solve(queries))
    with pytest.raises(ValueError, match="memory_limit="):
        Dictionary(memory_limit=1000)

#!/usr/bin/env python3
"""A per-word measure on every core, by igraph or RapidFuzz:
peer_metrics.py igraph-betweenness|rapidfuzz-old20 DICTIONARY OUTPUT_DIRECTORY"""

import multiprocessing
import sys
from pathlib import Path

import numpy as np
import polars as pl
import scipy.sparse as sp
import wordgraph

NEAREST_COUNT = 20
BLOCK_ROWS = 1024


def score_component(component: int) -> list[float]:
    import igraph

    edges = sp.triu(graph.subgraph(component))
    return igraph.Graph(edges.shape[0], np.column_stack(edges.nonzero())).betweenness()


def compute_betweenness() -> np.ndarray:
    """The largest components start first, so that the cores finish together."""
    sizes, scores = np.diff(graph.first), np.zeros(len(graph.words))
    components = sorted(np.flatnonzero(sizes > 2), key=sizes.__getitem__, reverse=True)
    with multiprocessing.get_context("fork").Pool() as pool:
        for component, component_scores in zip(components, pool.imap(score_component, components)):
            scores[graph.first[component] :][: sizes[component]] = component_scores
    return scores


def compute_old20() -> np.ndarray:
    from rapidfuzz.distance import Levenshtein
    from rapidfuzz.process import cdist

    words, totals = graph.words.to_list(), np.zeros(len(graph.words))
    for first_row in range(0, len(words), BLOCK_ROWS):
        rows = slice(first_row, first_row + BLOCK_ROWS)
        matrix = cdist(words[rows], words, scorer=Levenshtein.distance, dtype=np.uint8, workers=-1)
        # The extra distance is 0, from the word to itself.
        totals[rows] = np.partition(matrix, NEAREST_COUNT)[:, : NEAREST_COUNT + 1].sum(axis=1)
    return totals / NEAREST_COUNT


if __name__ == "__main__":
    measure, output_directory = sys.argv[1].partition("-")[2], Path(sys.argv[3])
    graph = wordgraph.build(wordgraph.read_words(sys.argv[2]))
    values = {"betweenness": compute_betweenness, "old20": compute_old20}[measure]()
    output_directory.mkdir(exist_ok=True)
    pl.DataFrame({"word": graph.words, measure: values}).write_parquet(output_directory / "words.parquet")

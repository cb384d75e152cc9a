#!/usr/bin/env python3
"""Every word's eccentricity and the distance histogram on igraph or SciPy, on every core:
peer_analyze.py igraph|scipy DICTIONARY OUTPUT_DIRECTORY"""

import multiprocessing
import os
import sys
from pathlib import Path

import numpy as np
import polars as pl
import scipy.sparse as sp
import wordgraph
from scipy.sparse.csgraph import breadth_first_order, dijkstra


def compute_level_sizes(matrix, source):
    """How many words lie 0, 1, 2... steps away, read off the order of one search."""
    order, parents = breadth_first_order(matrix, source, directed=True)
    rank = np.empty(len(order), np.int32)
    rank[order] = np.arange(len(order), dtype=np.int32)
    parent_rank, ends = rank[parents[order[1:]]], [1]
    while ends[-1] < len(order):
        ends.append(1 + parent_rank.searchsorted(np.int32(ends[-1])))
    return np.diff(ends, prepend=0)


def analyze_span(span):
    low, high, sources = span
    matrix, histogram = graph.matrix[low:high, low:high], np.zeros(high - low, np.int64)
    if name == "igraph":  # eccentricities alone: its histogram would take a second pass
        import igraph

        part = igraph.Graph(high - low, np.column_stack(sp.triu(matrix).nonzero()))
        return np.array(part.eccentricity(sources.tolist()), np.int32), histogram[:0]
    if high - low <= 500:  # a run of small components
        steps = dijkstra(matrix, unweighted=True)
        steps = np.where(np.isfinite(steps), steps, 0).astype(np.int32)
        return steps.max(axis=1), np.bincount(steps.ravel())
    eccentricity = []
    for source in sources:
        sizes = compute_level_sizes(matrix, source)
        histogram[: len(sizes)] += sizes
        eccentricity.append(len(sizes) - 1)
    return np.array(eccentricity), np.trim_zeros(histogram, "b")


if __name__ == "__main__":
    name, dictionary, output_directory = sys.argv[1], sys.argv[2], Path(sys.argv[3])
    graph, spans, low = wordgraph.build(wordgraph.read_words(dictionary)), [], 0
    for begin, end in zip(graph.first[:-1].tolist(), graph.first[1:].tolist()):
        if end - low > 500 and begin > low:
            spans.append((low, begin, np.arange(begin - low)))
            low = begin
        if end - begin > 500:
            spans += [(begin, end, part) for part in np.array_split(np.arange(end - begin), os.cpu_count())]
            low = end
    if low < len(graph.words):
        spans.append((low, len(graph.words), np.arange(len(graph.words) - low)))
    with multiprocessing.get_context("fork").Pool() as pool:
        results = pool.map(analyze_span, spans, chunksize=1)

    output_directory.mkdir(exist_ok=True)
    eccentricity = np.concatenate([result[0] for result in results]).astype(np.int32)
    pl.DataFrame({"word": graph.words, "eccentricity": eccentricity}).write_parquet(output_directory / "words.parquet")
    pairs = np.zeros(eccentricity.max() + 1, np.int64)
    for _, histogram in results:
        pairs[: len(histogram)] += histogram
    if name == "scipy":
        pl.DataFrame({"steps": np.arange(1, len(pairs)), "pairs": pairs[1:] // 2}).write_parquet(
            output_directory / "distances.parquet"
        )

#!/usr/bin/env python3
"""Peers for the other moves and for all ladders: peer_moves.py NAME DICTIONARY QUERIES OUT

scipy, networkit-pair: one ladder for each query, with all three moves.
igraph-all:            every shortest ladder by substitution, a row each.
Every query word must be in the dictionary. Each uses every core.
"""

import multiprocessing
import os
import sys

import numpy as np
import peer
import polars as pl
import pyarrow as pa
import scipy.sparse as sp
import wordgraph


def build_with_all_moves(words: pl.Series) -> wordgraph.WordGraph:
    table = words.to_frame().with_row_index("a")
    word, longest = pl.col("word"), words.str.len_chars().max()
    gaps = (
        table.filter(word.str.len_chars() > gap).select("a", gap=gap, rest=word.str.head(gap) + word.str.slice(gap + 1))
        for gap in range(longest)
    )
    deletions = pl.concat(gaps)
    letters = table.select("a", letters=word.str.split("").list.sort().list.join(""))
    edges = [
        deletions.join(deletions.rename({"a": "b"}), on=["gap", "rest"]).filter(pl.col("a") < pl.col("b")),
        deletions.join(table.rename({"a": "b", "word": "rest"}), on="rest").unique(["a", "b"]),
        letters.join(letters.rename({"a": "b"}), on="letters").filter(pl.col("a") < pl.col("b")),
    ]
    return wordgraph.assemble_graph(
        words, [(edge_table["a"].to_numpy(), edge_table["b"].to_numpy()) for edge_table in edges]
    )


def list_all_with_igraph(matrix, start, target):
    """Each ladder's query, then the ladders' lengths and words."""
    import igraph

    graph, queries, paths = igraph.Graph(matrix.shape[0], np.column_stack(sp.triu(matrix).nonzero())), [], []
    for low, high in peer.list_group_ranges(start):
        ladders = {end: [] for end in target[low:high].tolist()}
        for path in graph.get_all_shortest_paths(int(start[low]), list(ladders)):
            ladders[path[-1]].append(path)
        for query in range(low, high):
            paths += ladders[target[query]]
            queries += [query] * len(ladders[target[query]])
    return np.array(queries), *peer.flatten_paths(paths)


def run_task(rows):
    component = graph.component[start[rows[0]]]
    low = graph.first[component]
    problem = graph.subgraph(component), start[rows] - low, target[rows] - low
    queries, lengths, words = (
        list_all_with_igraph(*problem) if name == "igraph-all" else (slice(None), *peer.SOLVERS[name](*problem))
    )
    return rows[queries], lengths, words + low


if __name__ == "__main__":
    name, dictionary, queries_path, output_path = sys.argv[1:]
    queries, words = pl.read_csv(queries_path, infer_schema=False), wordgraph.read_words(dictionary)
    graph = wordgraph.build(words) if name == "igraph-all" else build_with_all_moves(words)
    start, target = (queries[end].cast(pl.Enum(graph.words)).to_physical().to_numpy() for end in ("start", "target"))
    start, target = start.astype(np.int32), target.astype(np.int32)
    rows = np.flatnonzero(graph.component[start] == graph.component[target])
    rows = rows[np.argsort(start[rows], kind="stable")]
    spans = peer.list_group_ranges(graph.component[start[rows]])
    tasks = [part for low, high in spans for part in np.array_split(rows[low:high], os.cpu_count()) if len(part)]
    with multiprocessing.get_context("fork").Pool() as pool:
        solved, lengths, path_words = (
            np.concatenate(part) for part in zip(*pool.map(run_task, tasks, chunksize=1), strict=True)
        )

    text = graph.words.gather(path_words).to_arrow(compat_level=pl.CompatLevel.newest())
    paths = pa.LargeListArray.from_arrays(np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)]), text)
    found = pl.DataFrame(
        {"row": solved.astype(np.uint32), "length": lengths.astype(np.int32), "path": pl.Series(paths)}
    )
    results = queries.with_row_index("row").join(found, on="row", how="left", maintain_order="left")
    results.drop("row").write_parquet(output_path, statistics=False)
    os.fsync(os.open(output_path, os.O_RDONLY))

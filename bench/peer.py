#!/usr/bin/env python3
"""The same job on a public graph library, on every core: peer.py NAME DICTIONARY QUERIES OUT

With ladders:  scipy, igraph (one search per source), scipy-buckets (the same, through buckets),
               networkit-pair (bidirectional search).
Lengths only:  networkit-labels (pruned landmark labels), rustworkx (distance matrix).
Every query word must be in the dictionary. Polars does the reading, joining and writing.
"""

import functools
import multiprocessing
import os
import sys

import numpy as np
import polars as pl
import scipy.sparse as sp
import wordgraph

# A solver takes one component and its queries, sorted by start. It returns the ladders'
# lengths and their concatenated words (or None).


def list_group_ranges(start):
    boundaries = np.concatenate([[0], np.flatnonzero(np.diff(start)) + 1, [len(start)]])
    return zip(boundaries[:-1], boundaries[1:])


def flatten_paths(paths):
    lengths = np.fromiter(map(len, paths), np.int32, len(paths))
    return lengths, np.fromiter((word for path in paths for word in path), np.int32, lengths.sum())


def solve_with_scipy(matrix, start, target):
    from scipy.sparse.csgraph import breadth_first_order

    lengths, words, spans = [], [], list(list_group_ranges(start))
    block = max(1, 2_000_000 // matrix.shape[0])
    for offset in range(0, len(spans), block):  # walk many sources' trees back at once
        block_spans = spans[offset : offset + block]
        parents = np.stack([breadth_first_order(matrix, start[low], directed=True)[1] for low, _ in block_spans])
        tree = np.repeat(np.arange(len(block_spans)), [high - low for low, high in block_spans])
        current, path_words = target[block_spans[0][0] : block_spans[-1][1]], []
        while (current >= 0).any():
            path_words.append(current)
            current = np.where(current >= 0, parents[tree, np.maximum(current, 0)], -1)
        ladders = np.stack(path_words[::-1], axis=1)
        lengths.append((ladders >= 0).sum(axis=1))
        words.append(ladders[ladders >= 0])
    return np.concatenate(lengths), np.concatenate(words)


def solve_with_igraph(matrix, start, target):
    import igraph

    graph = igraph.Graph(matrix.shape[0], np.column_stack(sp.triu(matrix).nonzero()))
    paths = []
    for low, high in list_group_ranges(start):
        paths += graph.get_shortest_paths(int(start[low]), target[low:high].tolist())
    return flatten_paths(paths)


def build_networkit_graph(matrix):
    import networkit

    networkit.setNumberOfThreads(1)
    graph = networkit.Graph(matrix.shape[0])
    graph.addEdges(tuple(side.astype(np.uint64) for side in sp.triu(matrix).nonzero()))
    return networkit.distance, graph


def solve_with_networkit_pair(matrix, start, target):
    distance, graph = build_networkit_graph(matrix)
    paths = []
    for a, b in zip(start.tolist(), target.tolist()):
        if a == b:
            paths.append([a])
            continue
        search = distance.BidirectionalBFS(graph, a, b, True)  # getPath can hang on a reused search
        search.run()
        paths.append([a, *search.getPath(), b])
    return flatten_paths(paths)


def solve_with_networkit_labels(matrix, start, target):
    distance, graph = build_networkit_graph(matrix)
    labels = distance.PrunedLandmarkLabeling(graph)
    labels.run()
    return np.fromiter(map(labels.query, start.tolist(), target.tolist()), np.int32, len(start)) + 1, None


def solve_with_rustworkx(matrix, start, target):
    import rustworkx

    graph = rustworkx.PyGraph()
    graph.add_nodes_from(range(matrix.shape[0]))
    graph.add_edges_from_no_data(list(zip(*(side.tolist() for side in sp.triu(matrix).nonzero()))))
    return rustworkx.distance_matrix(graph)[start, target].astype(np.int32) + 1, None


SOLVERS = {
    "scipy": solve_with_scipy,
    "scipy-buckets": solve_with_scipy,
    "igraph": solve_with_igraph,
    "networkit-pair": solve_with_networkit_pair,
    "networkit-labels": solve_with_networkit_labels,
    "rustworkx": solve_with_rustworkx,
}
INDEXED = {"networkit-labels", "rustworkx"}  # one index per component, so never split one


def run_task(name, graph, task):
    component, start, target = task
    low = graph.first[component]
    lengths, words = SOLVERS[name](graph.subgraph(component), start - low, target - low)
    return lengths, None if words is None else words + low


def run_shared(task):
    return solve_task(task)


if __name__ == "__main__":
    name, dictionary, queries_path, output_path = sys.argv[1:]
    queries = pl.read_csv(queries_path, infer_schema=False)
    words = wordgraph.read_words(dictionary)
    words = words.filter(words.str.len_chars().is_in(queries["start"].str.len_chars().unique().to_list()))
    graph = wordgraph.build_with_buckets(words) if name == "scipy-buckets" else wordgraph.build(words)
    is_word = graph.words.is_not_null().to_numpy()
    vocabulary, vertex = pl.Enum(graph.words.drop_nulls()), np.flatnonzero(is_word).astype(np.int32)
    start, target = (vertex[queries[c].cast(vocabulary).to_physical().to_numpy()] for c in ("start", "target"))
    rows = np.flatnonzero(graph.component[start] == graph.component[target])
    rows = rows[np.argsort(start[rows], kind="stable")]

    cores, tasks = os.cpu_count(), []
    for low, high in list_group_ranges(graph.component[start[rows]]):
        for part in np.array_split(rows[low:high], 1 if name in INDEXED or high - low < 100 else cores):
            tasks.append((graph.component[start[part[0]]], start[part], target[part]))
    solve_task = functools.partial(run_task, name, graph)
    with multiprocessing.get_context("fork").Pool(cores) as pool:
        results = pool.map(run_shared, tasks, chunksize=1)

    lengths = np.concatenate([result[0] for result in results]).astype(np.int32)
    if name == "scipy-buckets":
        lengths = (lengths + 1) // 2
    found = pl.DataFrame({"length": lengths, "steps": lengths - 1})
    if name not in INDEXED:
        import pyarrow as pa

        path_words = np.concatenate([result[1] for result in results]).astype(np.uint32)
        if name == "scipy-buckets":
            path_words = path_words[is_word[path_words]]
        offsets = np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])
        text = graph.words.gather(path_words).to_arrow(compat_level=pl.CompatLevel.newest())
        found = found.with_columns(pl.Series("path", pa.LargeListArray.from_arrays(offsets, text)))
    result_indexes = np.full(len(start), -1)
    result_indexes[rows] = np.arange(len(rows))
    found = found.select(pl.all().gather(pl.Series(result_indexes).replace(-1, None)))
    queries.hstack(found).write_parquet(output_path, statistics=False)
    os.fsync(os.open(output_path, os.O_RDONLY))

#!/usr/bin/env python3
"""Write a seeded query CSV: workload.py DICTIONARY PAIRS SOURCES OUT [SEED [all-moves]]

Sources are SOURCES words (0 for all) from the components of at least 100 words, where a
search has real work to do. Nine targets in ten are in the source's component; the tenth
is any word of the same length. Rows are in random order.
"""

import sys

import numpy as np
import peer_moves
import polars as pl
import wordgraph

dictionary, pairs, sources, output_path = sys.argv[1], int(sys.argv[2]), int(sys.argv[3]), sys.argv[4]
random = np.random.default_rng(int(sys.argv[5]) if len(sys.argv) > 5 else 1)
build = peer_moves.build_with_all_moves if "all-moves" in sys.argv[6:] else wordgraph.build
graph = build(wordgraph.read_words(dictionary))
sizes = np.diff(graph.first)
pool = np.flatnonzero(sizes[graph.component] >= 100)
if sources:
    pool = random.choice(pool, sources, replace=False)
start = pool[random.integers(len(pool), size=pairs)] if sources != pairs else pool
component = graph.component[start]
connected_targets = graph.first[component] + random.integers(sizes[component])

letters = graph.words.str.len_chars().to_numpy()
by_length = np.argsort(letters, kind="stable")
counts = np.bincount(letters)
random_targets = by_length[(np.cumsum(counts) - counts)[letters[start]] + random.integers(counts[letters[start]])]

target = np.where(random.random(pairs) < 0.9, connected_targets, random_targets)
pl.DataFrame({"start": graph.words.gather(start), "target": graph.words.gather(target)}).write_csv(output_path)

//! The distance of each query in a multi-source BFS. That search keeps only distances modulo 3, so
//! they are recorded level by level.

use super::search_query::SearchQuery;
use crate::engine::csr::Csr;
use crate::engine::graph::augmented::AugmentedGraph;
use crate::engine::graph::{ComponentRange, Vertex};
use crate::engine::search::multi_source::MultiSourceBfs;

/// Queries are indexed consecutively across all groups.
pub struct TargetDistances {
    pub distances: Vec<u32>,
    /// For each query with a virtual destination, its row of `nearest_entries`.
    entry_rows: Vec<u32>,
    nearest_entries: Csr,
}

impl TargetDistances {
    /// Expands `bfs`, which has one lane per group, until it has reached every destination.
    pub fn measure(
        bfs: &mut MultiSourceBfs,
        groups: &[&[SearchQuery]],
        augmented: &AugmentedGraph,
        range: &ComponentRange,
    ) -> Self {
        let query_count = groups.iter().map(|group| group.len()).sum();
        let (mut virtual_targets, mut probes) = (Vec::new(), Vec::with_capacity(query_count));
        for (lane, group) in groups.iter().enumerate() {
            for &SearchQuery { destination, .. } in *group {
                let index = virtual_targets.len() + probes.len();
                if augmented.is_virtual(destination) {
                    virtual_targets.push((index, lane, destination));
                } else {
                    probes.push(bfs.create_probe(lane, destination, index as u32));
                }
            }
        }
        let mut distances = vec![0; query_count];
        let mut entry_rows = vec![0; if virtual_targets.is_empty() { 0 } else { query_count }];
        let (mut nearest_entries, mut buffer) = (Csr::default(), Vec::new());
        loop {
            bfs.poll_probes(&mut probes, &mut distances);
            virtual_targets.retain(|&(index, lane, destination)| {
                let old_len = nearest_entries.values.len();
                let entries = augmented.entry_vertices(&destination, range, &mut buffer);
                nearest_entries.values.extend(entries.iter().filter(|&&entry| bfs.has_reached(lane, entry)));
                let is_reached = nearest_entries.values.len() > old_len;
                if is_reached {
                    distances[index] = bfs.depth();
                    entry_rows[index] = nearest_entries.len() as u32;
                    nearest_entries.finish_row();
                }
                !is_reached
            });
            if probes.is_empty() && virtual_targets.is_empty() {
                return Self { distances, entry_rows, nearest_entries };
            }
            assert!(bfs.expand_level(|_, _| {}), "the endpoints are in one component");
        }
    }

    /// The entry vertices of a query's destination that were reached first.
    #[inline]
    pub fn nearest_entries<'a>(
        &'a self,
        index: usize,
        query: &'a SearchQuery,
        augmented: &AugmentedGraph,
    ) -> &'a [Vertex] {
        if augmented.is_virtual(query.destination) {
            self.nearest_entries.row(self.entry_rows[index])
        } else {
            std::slice::from_ref(&query.destination)
        }
    }
}

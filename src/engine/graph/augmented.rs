//! A graph with virtual vertices for the unlisted endpoints of some queries.
//!
//! An unlisted word is never inside a path, so it is not added to the graph. It only has entry
//! vertices: the listed words one move from it. A listed word is its own entry vertex. Every search
//! therefore runs between two sets of ordinary vertices.

use std::collections::BTreeMap;
use std::sync::Arc;

use rayon::prelude::*;

use super::edges::{EdgeSet, LetterMatrix};
use super::{ALL_COMPONENTS, ALL_LENGTHS, ComponentRange, Graph, GraphKey, Vertex};
use crate::engine::csr::Csr;
use crate::engine::error::Result;
use crate::engine::memory::sort_integers;
use crate::engine::neighbours::index::NeighbourFinder;
use crate::engine::progress::Progress;
use crate::engine::rules::Moves;
use crate::engine::words::table::WordTable;

const MAX_LISTED_ENTRY_COUNT: usize = 1 << 20;

/// A vertex, or a virtual vertex, which is numbered after the graph's vertices.
pub type Endpoint = u32;

#[derive(Debug)]
pub struct AugmentedGraph {
    pub graph: Arc<Graph>,
    /// Sets of entry vertices, each within one component. Virtual vertices in one clique share a set.
    entry_sets: Csr,
    /// For each virtual vertex, its rows of `entry_sets`.
    virtual_vertices: Csr,
}

impl From<Arc<Graph>> for AugmentedGraph {
    fn from(graph: Arc<Graph>) -> Self {
        Self { graph, entry_sets: Csr::default(), virtual_vertices: Csr::default() }
    }
}

impl AugmentedGraph {
    /// `unlisted` has distinct keys, each with its letter count.
    pub fn new(
        graph: Arc<Graph>,
        words: &WordTable,
        key: GraphKey,
        moves: Moves,
        unlisted: &[(&str, usize)],
        progress: &Progress,
    ) -> Result<Self> {
        let first_unlisted_id = words.len() as u32;
        let (mut entry_sets, mut memberships) = (Csr::default(), Vec::new());
        for edges in find_unlisted_edges(words, key, moves, unlisted, progress)?.into_iter().flatten() {
            let pairs = Vec::from_iter(edges.pairs.iter().map(|&[a, b]| [a.min(b), a.max(b)]));
            for clique in edges.cliques.iter().chain(pairs.iter().map(|pair| &pair[..])) {
                let (listed_ids, unlisted_ids) = clique.split_at(clique.partition_point(|&id| id < first_unlisted_id));
                if !listed_ids.is_empty() {
                    memberships.extend(unlisted_ids.iter().map(|id| (id - first_unlisted_id, entry_sets.len() as u32)));
                    entry_sets.push_row(listed_ids.iter().map(|&id| graph.vertex(id)));
                }
            }
        }
        Ok(Self { graph, entry_sets, virtual_vertices: Csr::from_entries(unlisted.len(), memberships.into_iter()) })
    }

    /// Like `new`, by lookups in the index of `finder`, so that the cost follows `unlisted` and not the graph. Returns
    /// `None` if they have too many neighbours to list one by one.
    pub fn from_lookups(graph: Arc<Graph>, finder: &mut NeighbourFinder, unlisted: &[(&str, usize)]) -> Option<Self> {
        let (mut entry_sets, mut virtual_vertices, mut entries) = (Csr::default(), Csr::default(), Vec::new());
        for &(key, letter_count) in unlisted {
            entries.clear();
            entries.extend(finder.find_neighbours(key, letter_count).iter().map(|&id| graph.vertex(id)));
            sort_integers(&mut entries);
            for entries in entries.chunk_by(|&a, &b| graph.component(a) == graph.component(b)) {
                virtual_vertices.values.push(entry_sets.len() as u32);
                entry_sets.push_row(entries.iter().copied());
            }
            virtual_vertices.finish_row();
            if entry_sets.values.len() > MAX_LISTED_ENTRY_COUNT {
                return None;
            }
        }
        Some(Self { graph, entry_sets, virtual_vertices })
    }

    pub fn endpoint_count(&self) -> usize {
        self.graph.vertex_count() + self.virtual_vertices.len()
    }

    #[inline]
    pub fn is_virtual(&self, endpoint: Endpoint) -> bool {
        endpoint as usize >= self.graph.vertex_count()
    }

    fn entry_sets(&self, virtual_vertex: Endpoint) -> impl Iterator<Item = &[Vertex]> {
        let rows = self.virtual_vertices.row(virtual_vertex - self.graph.vertex_count() as Endpoint);
        rows.iter().map(|&row| self.entry_sets.row(row))
    }

    /// The entry vertices of `endpoint` within `range`. Those of a virtual vertex are stored in `buffer`.
    #[inline]
    pub fn entry_vertices<'a>(
        &self,
        endpoint: &'a Endpoint,
        range: &ComponentRange,
        buffer: &'a mut Vec<Vertex>,
    ) -> &'a [Vertex] {
        if self.is_virtual(*endpoint) {
            self.collect_entry_vertices(*endpoint, range, buffer);
            return buffer;
        }
        std::slice::from_ref(endpoint)
    }

    fn collect_entry_vertices(&self, virtual_vertex: Endpoint, range: &ComponentRange, output: &mut Vec<Vertex>) {
        output.clear();
        for entries in self.entry_sets(virtual_vertex).filter(|entries| range.vertices.contains(&entries[0])) {
            output.extend(entries);
        }
    }

    /// The components of an endpoint's entry vertices, with duplicates.
    fn components(&self, endpoint: Endpoint) -> impl Iterator<Item = u32> {
        let own_vertex = (!self.is_virtual(endpoint)).then_some(endpoint);
        let entries = self.is_virtual(endpoint).then(|| self.entry_sets(endpoint).map(|entries| entries[0]));
        own_vertex.into_iter().chain(entries.into_iter().flatten()).map(|vertex| self.graph.component(vertex))
    }

    /// The component that contains every path between two endpoints: `None` if there is no path, and
    /// [`ALL_COMPONENTS`] if two virtual vertices share several components.
    #[inline]
    pub fn find_shared_component(&self, a: Endpoint, b: Endpoint) -> Option<u32> {
        if self.is_virtual(a.max(b)) {
            return self.intersect_components(a, b);
        }
        let component = self.graph.component(a);
        (component == self.graph.component(b)).then_some(component)
    }

    fn intersect_components(&self, a: Endpoint, b: Endpoint) -> Option<u32> {
        let mut shared = self.components(a).filter(|&component| self.components(b).any(|other| component == other));
        let first = shared.next()?;
        Some(if shared.all(|other| other == first) { first } else { ALL_COMPONENTS })
    }
}

/// The edges that are incident to an unlisted word. Unlisted words are numbered after the listed ones.
fn find_unlisted_edges(
    words: &WordTable,
    key: GraphKey,
    moves: Moves,
    unlisted: &[(&str, usize)],
    progress: &Progress,
) -> Result<Vec<Vec<EdgeSet>>> {
    let first_unlisted_id = words.len() as u32;
    let mut ids_by_length: BTreeMap<usize, Vec<u32>> = BTreeMap::new();
    for (id, &(_, letter_count)) in (first_unlisted_id..).zip(unlisted) {
        ids_by_length.entry(letter_count).or_default().push(id);
        // An insertion is found as a deletion from the longer word.
        if key == ALL_LENGTHS {
            ids_by_length.entry(letter_count + 1).or_default();
        }
    }
    let get_key =
        |id: u32| id.checked_sub(first_unlisted_id).map_or_else(|| words.key(id), |index| unlisted[index as usize].0);
    let build_matrix = |letter_count| {
        let listed_ids = words.ids_with_length(letter_count);
        let ids = listed_ids.clone().chain(ids_by_length.get(&letter_count).into_iter().flatten().copied()).collect();
        // Without listed words, the order of the rows affects only edges between unlisted ones, which are unused.
        LetterMatrix::new(letter_count, ids, listed_ids.len(), get_key, words)
    };
    let has_listed_words = |letter_count: usize| !words.ids_with_length(letter_count).is_empty();
    let find_edges = |(&letter_count, _): (&usize, _)| {
        if !has_listed_words(letter_count) && !has_listed_words(letter_count - 1) {
            return Ok(Vec::new());
        }
        let shorter = (key == ALL_LENGTHS && letter_count > 1).then(|| build_matrix(letter_count - 1));
        build_matrix(letter_count).find_edges(shorter.as_ref(), moves, progress)
    };
    ids_by_length.par_iter().map(find_edges).collect()
}

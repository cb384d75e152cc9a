//! One solved query with its distances from the start, for the jobs that explore more than its shortest ladders.

use std::sync::Arc;

use super::queries::Vocabulary;
use super::results::QueryResults;
use crate::engine::dictionary::Dictionary;
use crate::engine::graph::{Graph, Vertex, select_graph};
use crate::engine::progress::Progress;
use crate::engine::rules::Moves;
use crate::engine::search::bfs::Bfs;
use crate::engine::search::buffers::SearchBuffers;
use crate::engine::words::WordId;

/// A listed word's own vertex, or an unlisted word's neighbours in code-point order.
pub fn find_entry_vertices(
    dictionary: &Dictionary,
    graph: &Graph,
    vocabulary: Vocabulary,
    id: WordId,
    moves: Moves,
) -> Vec<Vertex> {
    if vocabulary.unlisted_index(id).is_none() {
        return vec![graph.vertex(id)];
    }
    let mut finder = dictionary.create_neighbour_finder(moves);
    finder.find_neighbours(vocabulary.key(id), vocabulary.letter_count(id)).iter().map(|&id| graph.vertex(id)).collect()
}

/// Gives `forward` the distance of every vertex that is on a walk of up to `max_steps` between the entries, and of
/// few others. Returns the number of vertices that it reached.
fn search_between(
    graph: &Graph,
    entries: &[Vec<Vertex>; 2],
    max_steps: u32,
    [forward, backward]: [&mut Bfs; 2],
) -> usize {
    forward.start(graph, &entries[0]);
    backward.start(graph, &entries[1]);
    let mut reached_count = forward.frontier().len();
    while !forward.frontier().is_empty() && forward.depth() < max_steps {
        let remaining_steps = max_steps - forward.depth() - 1;
        if remaining_steps <= backward.depth() || backward.frontier().is_empty() {
            let is_near_target = |vertex| backward.distance(vertex).is_some_and(|distance| distance <= remaining_steps);
            forward.expand_level_filtered(graph, is_near_target, |_| true);
        } else if backward.cost() < forward.cost() {
            backward.expand_level(graph);
            continue;
        } else {
            forward.expand_level(graph);
        }
        reached_count += forward.frontier().len();
    }
    reached_count
}

pub struct QueryGraph {
    pub graph: Arc<Graph>,
    /// For the start and the target: its entry vertices, whether it is unlisted, and the id that shows it.
    pub entries: [Vec<Vertex>; 2],
    pub is_virtual: [bool; 2],
    pub labels: [WordId; 2],
    /// Taken from the thread's buffers, and returned on drop.
    pub bfs: Bfs,
    pub reached_count: usize,
}

impl QueryGraph {
    /// The query must have a ladder. Distances are found for the words on ladders of up to `max_steps`.
    pub fn new(results: &QueryResults, query: usize, max_steps: u32) -> Self {
        let (dictionary, vocabulary, moves) =
            (&results.prepared.dictionary, results.vocabulary(), results.options.rules.moves);
        let ids = results.endpoints()[query];
        let graph =
            dictionary.load_graph(select_graph(vocabulary.letter_count(ids[0]), moves), moves, &Progress::default());
        let graph = graph.expect("it cannot be stopped");
        let entries = ids.map(|id| find_entry_vertices(dictionary, &graph, vocabulary, id, moves));
        let mut bfs = SearchBuffers::with(|buffers| std::mem::take(&mut buffers.forward));
        let reached_count = SearchBuffers::with(|buffers| {
            search_between(&graph, &entries, max_steps, [&mut bfs, &mut buffers.backward])
        });
        let is_virtual = ids.map(|id| vocabulary.unlisted_index(id).is_some());
        Self { graph, entries, is_virtual, labels: results.label_endpoints(query), bfs, reached_count }
    }

    pub fn count_virtual_endpoints(&self) -> u32 {
        self.is_virtual.into_iter().map(u32::from).sum()
    }

    #[inline]
    pub fn is_within(&self, vertex: Vertex, max_distance: u32) -> bool {
        self.bfs.distance(vertex).is_some_and(|distance| distance <= max_distance)
    }
}

impl Drop for QueryGraph {
    fn drop(&mut self) {
        SearchBuffers::with(|buffers| buffers.forward = std::mem::take(&mut self.bfs));
    }
}

//! Builds a [`Graph`]: finds the edges, then renumbers the vertices in BFS order.

use rayon::prelude::*;

use super::edges::{EdgeSet, LetterMatrix};
use super::{ALL_LENGTHS, Graph, GraphKey, Vertex};
use crate::engine::csr::Csr;
use crate::engine::error::Result;
use crate::engine::memory::prefetch;
use crate::engine::progress::Progress;
use crate::engine::rules::Moves;
use crate::engine::tuning::Tuning;
use crate::engine::words::WordId;
use crate::engine::words::sort::sort_keys;
use crate::engine::words::table::WordTable;

const VERTICES_PER_TASK: usize = 1 << 16;
const SORTED_ROWS_PER_TASK: usize = 1 << 14;
const UNVISITED: u32 = u32::MAX;

pub fn build_graph(words: &WordTable, key: GraphKey, moves: Moves, progress: &Progress) -> Result<Graph> {
    let ids = if key == ALL_LENGTHS { 0..words.len() as WordId } else { words.ids_with_length(key) };
    // Until renumbering, a word's vertex is its position in code-point order.
    let sorted_ids: Vec<WordId> = if key == ALL_LENGTHS {
        sort_keys(words.len(), |id| words.key(id).as_bytes()).iter().map(|sorted| sorted.index).collect()
    } else {
        ids.clone().collect()
    };
    let mut positions = vec![0; ids.len()];
    for (position, id) in (0..).zip(&sorted_ids) {
        positions[(id - ids.start) as usize] = position;
    }

    let build_matrix = |letter_count| {
        let rows = words.ids_with_length(letter_count).map(|id| positions[(id - ids.start) as usize]).collect();
        let get_key = |position| words.key(sorted_ids[position as usize]);
        LetterMatrix::new(letter_count, rows, 0, get_key, words)
    };
    let find_edges = |letter_count| {
        progress.check_stopped()?;
        let shorter = (key == ALL_LENGTHS && letter_count > 1).then(|| build_matrix(letter_count - 1));
        build_matrix(letter_count).find_edges(shorter.as_ref(), moves, progress)
    };
    let lengths = Vec::from_iter(words.lengths().filter(|&letter_count| key == ALL_LENGTHS || letter_count == key));
    let edge_sets: Vec<Vec<EdgeSet>> =
        lengths.into_par_iter().with_max_len(1).map(find_edges).collect::<Result<_>>()?;
    let unordered = assemble_graph(ids.len(), &Vec::from_iter(edge_sets.into_iter().flatten()), &words.tuning);

    let (mut graph, new_vertices) = renumber_vertices(&unordered, progress)?;
    let gather = |indexes: &[u32], values: &[u32]| {
        indexes.par_iter().with_min_len(VERTICES_PER_TASK).map(|&index| values[index as usize]).collect()
    };
    graph.word_ids = gather(&graph.sort_keys, &sorted_ids);
    graph.vertices = gather(&positions, &new_vertices);
    graph.first_word_id = ids.start;
    Ok(graph)
}

fn assemble_graph(vertex_count: usize, edge_sets: &[EdgeSet], tuning: &Tuning) -> Graph {
    let cliques = edge_sets.iter().flat_map(|edges| edges.cliques.iter());
    let is_expanded = |clique: &&[u32]| clique.len() <= tuning.max_expanded_clique_size;
    let clique_edges = cliques
        .clone()
        .filter(is_expanded)
        .flat_map(|clique| clique.iter().flat_map(|&a| clique.iter().filter(move |&&b| a != b).map(move |&b| (a, b))));
    let pair_edges = edge_sets.iter().flat_map(|edges| &edges.pairs).flat_map(|&[a, b]| [(a, b), (b, a)]);
    let mut graph =
        Graph { adjacency: Csr::from_entries(vertex_count, clique_edges.chain(pair_edges)), ..Graph::default() };
    graph.adjacency.sort_rows(tuning.limit_task_size(SORTED_ROWS_PER_TASK));

    graph.clique_members = cliques.filter(|clique| !is_expanded(clique)).collect();
    if graph.clique_count() > 0 {
        let cliques = (0..).zip(graph.clique_members.iter());
        let memberships = cliques.flat_map(|(clique, members)| members.iter().map(move |&vertex| (vertex, clique)));
        graph.vertex_cliques = Csr::from_entries(vertex_count, memberships);
    }
    graph
}

/// Returns the same graph in BFS order, and the new number of each old vertex.
fn renumber_vertices(old: &Graph, progress: &Progress) -> Result<(Graph, Vec<Vertex>)> {
    let vertex_count = old.adjacency.len();
    let mut new = Graph { adjacency: Csr::with_capacity(vertex_count, old.adjacency.values.len()), ..Graph::default() };
    new.components.reserve_exact(vertex_count);
    let mut queue = Vec::with_capacity(vertex_count);
    let mut new_vertices = vec![UNVISITED; vertex_count];
    let mut new_cliques = vec![UNVISITED; old.clique_count()];
    let visit = |vertex: Vertex, new_vertices: &mut [Vertex], queue: &mut Vec<Vertex>| {
        if new_vertices[vertex as usize] == UNVISITED {
            new_vertices[vertex as usize] = queue.len() as Vertex;
            queue.push(vertex);
        }
        new_vertices[vertex as usize]
    };
    for root in 0..vertex_count as Vertex {
        let component_start = (queue.len() as Vertex, new.clique_count() as u32);
        if visit(root, &mut new_vertices, &mut queue) < component_start.0 {
            continue;
        }
        while let Some(&vertex) = queue.get(new.components.len()) {
            if new.components.len().is_multiple_of(VERTICES_PER_TASK) {
                progress.check_stopped()?;
            }
            prefetch_queue(old, &queue[new.components.len()..], &new_vertices);
            new.components.push(new.component_starts.len() as u32);
            new.adjacency
                .push_row(old.neighbours(vertex).iter().map(|&next| visit(next, &mut new_vertices, &mut queue)));
            for &clique in old.cliques(vertex) {
                if new_cliques[clique as usize] == UNVISITED {
                    new_cliques[clique as usize] = new.clique_count() as u32;
                    let members = old.members(clique).iter();
                    new.clique_members.push_row(members.map(|&member| visit(member, &mut new_vertices, &mut queue)));
                }
            }
            if old.clique_count() > 0 {
                new.vertex_cliques.push_row(old.cliques(vertex).iter().map(|&clique| new_cliques[clique as usize]));
            }
        }
        new.component_starts.push(component_start);
    }
    new.component_starts.push((vertex_count as Vertex, new.clique_count() as u32));
    new.sort_keys = queue;
    Ok((new, new_vertices))
}

/// Visiting a vertex takes three dependent loads: its offset, its neighbours and their new numbers.
/// Each is prefetched a few vertices before the next.
#[inline(always)]
fn prefetch_queue(graph: &Graph, queue: &[Vertex], new_vertices: &[Vertex]) {
    if let Some(&vertex) = queue.get(16) {
        prefetch(&graph.adjacency.offsets, vertex as usize);
        prefetch(&graph.vertex_cliques.offsets, vertex as usize);
        prefetch(&graph.adjacency.values, graph.adjacency.offsets[queue[8] as usize] as usize);
        graph.neighbours(queue[4]).iter().for_each(|&next| prefetch(new_vertices, next as usize));
    }
}

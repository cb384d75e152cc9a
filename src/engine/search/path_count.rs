//! Counts shortest paths, and returns any one by its index, without enumerating them.
//!
//! The vertices on a query's shortest paths form a DAG, in which each has edges to its neighbours
//! that are nearer to the start. Invariant: a node's count is the sum of its parents' counts
//! (Brandes, "A Faster Algorithm for Betweenness Centrality", 2001, lemma 3). Path number `n` is found
//! by backtracking from the target and skipping whole counts. Counts do not depend on the target,
//! so the DAG is shared by all queries with one start.

use std::hint::select_unpredictable;
use std::range::Range;

use super::Distances;
use super::path::SearchResult;
use crate::engine::graph::{Graph, Vertex};
use crate::engine::memory::ensure_len;

/// Counts saturate here, so that they fit a signed column.
const MAX_PATH_COUNT: u64 = i64::MAX as u64;

/// The DAG is cleared between queries once it has more edges than this.
const MAX_CACHED_EDGES: usize = 1 << 21;

#[derive(Default)]
pub struct PathCounter {
    nodes: Vec<DagNode>,
    edges: Vec<DagEdge>,
    /// A sparse set: for each element, its index in `nodes`, which is valid only if that node points back.
    node_indexes: Vec<u32>,
    /// The node that stands for the last target counted.
    target_node: u32,
}

#[derive(Clone, Copy)]
struct DagNode {
    /// A vertex, or a clique numbered after the vertices.
    element: u32,
    /// What this vertex adds to a path's cost: its rank if common words are preferred.
    weight: u32,
    /// The minimum cost of a path from the start up to this node's parent, and the number of such paths.
    cost: u64,
    count: u64,
    edges: Range<u32>,
}

#[derive(Clone, Copy, Default)]
struct DagEdge {
    child: u32,
    /// A node index. Until `resolve_parents`, it is that node's element.
    parent: u32,
}

impl DagNode {
    fn new(element: u32, weight: u32) -> Self {
        Self { element, weight, cost: u64::MAX, count: 0, edges: Range::default() }
    }

    fn inclusive_cost(&self) -> u64 {
        self.cost + u64::from(self.weight)
    }
}

impl PathCounter {
    /// Must be called whenever the start changes.
    pub fn clear(&mut self) {
        self.nodes.clear();
        self.edges.clear();
    }

    /// The number of shortest paths or, with `ranks`, of those with the minimum sum of ranks.
    pub fn count_paths<D: Distances>(&mut self, result: &SearchResult<D>, ranks: Option<&[u32]>) -> u64 {
        let (graph, distances) = (result.graph, result.distances);
        let vertex_count = graph.vertex_count() as u32;
        let get_weight = |element| {
            ranks.filter(|_| element < vertex_count).map_or(0, |ranks| ranks[graph.word_id(element) as usize])
        };
        ensure_len(&mut self.node_indexes, graph.vertex_count() + graph.clique_count());
        if self.edges.len() > MAX_CACHED_EDGES {
            self.clear();
        }

        let first_edge = self.edges.len();
        self.target_node = self.nodes.len() as u32;
        self.nodes.push(DagNode::new(u32::MAX, 0));
        self.add_edges(self.target_node, result.reached_targets, 0, |_| true);
        self.edges[first_edge..].sort_unstable_by_key(|edge| graph.sort_key(edge.parent));
        let mut level = self.resolve_parents(first_edge, get_weight);

        for distance in (0..result.distance).rev() {
            let is_parent = |vertex| distances.is_vertex_at(vertex, distance);
            let first_unresolved = self.edges.len();
            if D::IS_COSTLY {
                for node in self.nodes[level.start as usize..level.end as usize]
                    .iter()
                    .filter(|node| node.element < vertex_count)
                {
                    graph.neighbours(node.element).iter().for_each(|&neighbour| distances.prefetch_vertex(neighbour));
                }
            }
            for node in level {
                let element = self.nodes[node as usize].element;
                if element >= vertex_count {
                    continue;
                } else if let Some(source) = result.only_vertex_at(distance) {
                    self.add_edges(node, &[source], 0, |_| true);
                } else {
                    self.add_edges(node, graph.neighbours(element), 0, is_parent);
                    if graph.clique_count() > 0 {
                        self.add_edges(node, graph.cliques(element), vertex_count, |clique| {
                            distances.is_clique_at(clique, distance)
                        });
                    }
                }
            }
            level = self.resolve_parents(first_unresolved, get_weight);
            if graph.clique_count() > 0 {
                let first_unresolved = self.edges.len();
                for node in level {
                    if let Some(clique) = self.nodes[node as usize].element.checked_sub(vertex_count) {
                        self.add_edges(node, graph.members(clique), 0, is_parent);
                    }
                }
                level.end = self.resolve_parents(first_unresolved, get_weight).end;
            }
            // Every parent was counted for an earlier target.
            if level.is_empty() {
                break;
            }
        }
        for source in &mut self.nodes[level.start as usize..level.end as usize] {
            if source.element < vertex_count {
                (source.cost, source.count) = (0, 1);
            }
        }
        self.accumulate_counts(first_edge);
        self.nodes[self.target_node as usize].count
    }

    /// Adds an edge from `node` to each accepted candidate, without branching on `accept`.
    #[inline]
    fn add_edges(&mut self, node: u32, candidates: &[u32], first_element: u32, accept: impl Fn(u32) -> bool) {
        let (old_len, mut added_count) = (self.edges.len(), 0);
        self.edges.reserve(candidates.len());
        let spare = self.edges.spare_capacity_mut();
        for &candidate in candidates {
            spare[added_count].write(DagEdge { child: node, parent: first_element + candidate });
            added_count += usize::from(accept(candidate));
        }
        // SAFETY: `added_count` only advances past a slot that has just been written.
        unsafe { self.edges.set_len(old_len + added_count) };
        let edges = &mut self.nodes[node as usize].edges;
        *edges = (old_len as u32 - (edges.end - edges.start)..self.edges.len() as u32).into();
    }

    /// Replaces the elements in the edges from `first_edge` by node indexes, and returns the new nodes.
    #[inline]
    fn resolve_parents(&mut self, first_edge: usize, get_weight: impl Fn(u32) -> u32) -> Range<u32> {
        let first_new_node = self.nodes.len() as u32;
        for edge in &mut self.edges[first_edge..] {
            let node_index = &mut self.node_indexes[edge.parent as usize];
            if self.nodes.get(*node_index as usize).is_none_or(|node| node.element != edge.parent) {
                *node_index = self.nodes.len() as u32;
                self.nodes.push(DagNode::new(edge.parent, get_weight(edge.parent)));
            }
            edge.parent = *node_index;
        }
        (first_new_node..self.nodes.len() as u32).into()
    }

    /// Edges were added from the target backwards, so in reverse order each parent is already complete.
    fn accumulate_counts(&mut self, first_edge: usize) {
        for edge in self.edges[first_edge..].iter().rev() {
            let parent = &self.nodes[edge.parent as usize];
            let (cost, count) = (parent.inclusive_cost(), parent.count);
            let child = &mut self.nodes[edge.child as usize];
            let kept_count = select_unpredictable(child.cost <= cost, child.count, 0);
            child.count = MAX_PATH_COUNT.min(kept_count + select_unpredictable(cost <= child.cost, count, 0));
            child.cost = child.cost.min(cost);
        }
    }

    /// Appends path number `path_index`, from 0, of the query that was counted last.
    pub fn append_path(&mut self, graph: &Graph, distance: u32, mut path_index: u64, paths: &mut Vec<Vertex>) {
        let start = paths.len();
        paths.resize(start + distance as usize + 1, 0);
        let mut node_index = self.target_node;
        for vertex in paths[start..].iter_mut().rev() {
            if graph.clique_count() > 0 {
                self.inline_cliques(graph, node_index);
            }
            let node = self.nodes[node_index as usize];
            for edge in self.parent_edges(&node) {
                let parent = &self.nodes[edge.parent as usize];
                if parent.inclusive_cost() == node.cost {
                    if path_index < parent.count {
                        (node_index, *vertex) = (edge.parent, parent.element);
                        break;
                    }
                    path_index -= parent.count;
                }
            }
        }
    }

    #[inline]
    fn parent_edges(&self, node: &DagNode) -> &[DagEdge] {
        &self.edges[node.edges.start as usize..node.edges.end as usize]
    }

    /// Replaces a node's edges to cliques by edges to their members, so that all are in code-point order.
    fn inline_cliques(&mut self, graph: &Graph, node_index: u32) {
        let node = self.nodes[node_index as usize];
        let get_parent = |edge: &DagEdge| &self.nodes[edge.parent as usize];
        let is_to_clique = |edge: &DagEdge| get_parent(edge).element as usize >= graph.vertex_count();
        if !self.parent_edges(&node).last().is_some_and(is_to_clique) {
            return;
        }
        let mut inlined = Vec::new();
        for edge in self.parent_edges(&node) {
            let edges =
                if is_to_clique(edge) { self.parent_edges(get_parent(edge)) } else { std::slice::from_ref(edge) };
            inlined.extend(edges.iter().filter(|edge| get_parent(edge).inclusive_cost() == node.cost));
        }
        inlined.sort_by_key(|edge| graph.sort_key(get_parent(edge).element));
        let first_edge = self.edges.len() as u32;
        self.edges.extend(inlined);
        self.nodes[node_index as usize].edges = (first_edge..self.edges.len() as u32).into();
    }
}

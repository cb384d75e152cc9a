//! One BFS from a target that gives the first path from any number of starts.
//!
//! This is BFS with ordered children (Corneil and Krueger, "A Unified View of Graph Searching", 2008).
//! Invariant: the queue is sorted by distance, and then by the path read from the target in
//! code-point order. So a vertex's tree path is the one that the rule in `path` selects, although
//! no distance from the start is known.

use crate::engine::graph::{ComponentRange, Graph, Vertex};
use crate::engine::memory::ensure_len;

#[derive(Default)]
pub struct BfsTree {
    /// Each visited vertex, with the queue index of its parent.
    queue: Vec<(Vertex, u32)>,
    /// For each vertex, 1 plus its queue index, or 0 if it is unvisited.
    positions: Vec<u32>,
    root_count: u32,
}

impl BfsTree {
    pub fn build(&mut self, graph: &Graph, range: &ComponentRange, roots: &[Vertex]) {
        self.queue.drain(..).for_each(|(vertex, _)| self.positions[vertex as usize] = 0);
        ensure_len(&mut self.positions, graph.vertex_count());
        let mut is_clique_visited = vec![false; range.cliques.len()];
        self.root_count = roots.len() as u32;
        self.enqueue(roots, 0);
        self.sort_queue_from(graph, 0);
        let mut index = 0;
        while let Some(&(vertex, _)) = self.queue.get(index as usize) {
            let first_child = self.queue.len();
            self.enqueue(graph.neighbours(vertex), index);
            for &clique in graph.cliques(vertex) {
                if !std::mem::replace(&mut is_clique_visited[(clique - range.cliques.start) as usize], true) {
                    self.enqueue(graph.members(clique), index);
                    self.sort_queue_from(graph, first_child);
                }
            }
            index += 1;
        }
    }

    #[inline]
    fn enqueue(&mut self, vertices: &[Vertex], parent_index: u32) {
        for &vertex in vertices {
            if self.positions[vertex as usize] == 0 {
                self.queue.push((vertex, parent_index));
                self.positions[vertex as usize] = self.queue.len() as u32;
            }
        }
    }

    fn sort_queue_from(&mut self, graph: &Graph, start: usize) {
        self.queue[start..].sort_by_key(|&(vertex, _)| graph.sort_key(vertex));
        for (position, &(vertex, _)) in (start as u32 + 1..).zip(&self.queue[start..]) {
            self.positions[vertex as usize] = position;
        }
    }

    /// Sets `path` to the first shortest path from any of `starts` to a root.
    pub fn find_path(&self, starts: &[Vertex], path: &mut Vec<Vertex>) {
        let indexes = starts.iter().filter_map(|&start| self.positions[start as usize].checked_sub(1));
        let mut index = indexes.min().expect("the endpoints are in one component");
        path.clear();
        loop {
            let (vertex, parent_index) = self.queue[index as usize];
            path.push(vertex);
            if index < self.root_count {
                return;
            }
            index = parent_index;
        }
    }
}

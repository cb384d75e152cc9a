//! The rule that selects a path: backtrack from the target, always to the first neighbour in
//! code-point order that is one edge nearer to the start.
//!
//! The rule uses only distances, so every search gives the same path.

use std::hint::select_unpredictable;

use super::Distances;
use crate::engine::graph::{Graph, Vertex};
use crate::engine::memory::prefetch;

const MAX_PREFETCHED_PATHS: usize = 16;
const PREFETCHED_NEIGHBOURS: usize = 8;

/// What a search found for one query: enough to trace, count or list its shortest paths.
pub struct SearchResult<'a, D> {
    pub graph: &'a Graph,
    /// The distances from `sources`.
    pub distances: &'a D,
    /// The entry vertices of the start.
    pub sources: &'a [Vertex],
    /// The entry vertices of the target that are nearest to `sources`.
    pub reached_targets: &'a [Vertex],
    pub distance: u32,
}

impl<D: Distances> SearchResult<'_, D> {
    /// Appends the first path, from a source to a target.
    pub fn append_first_path(&self, paths: &mut Vec<Vertex>) {
        let (start, mut vertex) = (paths.len(), self.first_target());
        paths.resize(start + self.distance as usize + 1, vertex);
        for distance in (0..self.distance).rev() {
            vertex = self.only_vertex_at(distance).unwrap_or_else(|| self.find_parent(vertex, distance));
            paths[start + distance as usize] = vertex;
        }
    }

    #[inline]
    fn first_target(&self) -> Vertex {
        match self.reached_targets {
            &[target] => target,
            targets => {
                *targets.iter().min_by_key(|&&target| self.graph.sort_key(target)).expect("a target was reached")
            }
        }
    }

    /// A single source is known without scanning a large clique for it.
    #[inline]
    pub(super) fn only_vertex_at(&self, distance: u32) -> Option<Vertex> {
        match self.sources {
            &[source] if distance == 0 => Some(source),
            _ => None,
        }
    }

    #[inline]
    fn find_parent(&self, vertex: Vertex, distance: u32) -> Vertex {
        let find_first =
            |vertices: &[Vertex]| vertices.iter().copied().find(|&other| self.distances.is_vertex_at(other, distance));
        let mut parent = find_first(self.graph.neighbours(vertex));
        for &clique in self.graph.cliques(vertex) {
            if self.distances.is_clique_at(clique, distance) {
                let candidates = parent.into_iter().chain(find_first(self.graph.members(clique)));
                parent = candidates.min_by_key(|&candidate| self.graph.sort_key(candidate));
            }
        }
        parent.expect("a vertex on a shortest path has a nearer neighbour")
    }
}

/// Traces many paths from one start in an interleaved loop, so that their cache misses overlap.
#[derive(Default)]
pub struct PathBacktracker(Vec<Cursor>);

#[derive(Clone, Copy)]
struct Cursor {
    /// The next neighbour to test, as an index into the graph's adjacency values.
    edge_index: u32,
    /// The distance of the vertex that is sought, and its index in the output.
    distance: u32,
    output_index: u32,
}

/// The search for the parent of `vertex`, if each test is costly.
struct Step {
    vertex: Vertex,
    /// The previous vertex of the path and its first neighbours. They are too far from the start to be the parent.
    excluded: [Vertex; PREFETCHED_NEIGHBOURS + 1],
    /// One bit for each of the first neighbours that is not excluded.
    candidates: u32,
    distance: u32,
    output_index: u32,
}

impl Step {
    #[inline(always)]
    fn select_candidates(&mut self, graph: &Graph, distances: &impl Distances) {
        let neighbours = graph.neighbours(self.vertex);
        // Padding to a fixed length avoids branches.
        let first: [Vertex; PREFETCHED_NEIGHBOURS] =
            std::array::from_fn(|index| neighbours[index.min(neighbours.len() - 1)]);
        let mut is_excluded = [0u32; PREFETCHED_NEIGHBOURS];
        for excluded in self.excluded {
            is_excluded.iter_mut().zip(first).for_each(|(flag, neighbour)| *flag |= u32::from(neighbour == excluded));
        }
        self.candidates = 0;
        for index in 0..PREFETCHED_NEIGHBOURS {
            self.candidates |= (1 - is_excluded[index]) << index;
            distances.prefetch_vertex(select_unpredictable(is_excluded[index] == 0, first[index], self.vertex));
        }
        self.excluded[..PREFETCHED_NEIGHBOURS].copy_from_slice(&first);
        self.excluded[PREFETCHED_NEIGHBOURS] = self.vertex;
    }

    #[inline(always)]
    fn find_parent(&self, graph: &Graph, distances: &impl Distances) -> Vertex {
        let neighbours = graph.neighbours(self.vertex);
        let mut candidates =
            (self.candidates | u32::MAX << PREFETCHED_NEIGHBOURS) & !u32::MAX.unbounded_shl(neighbours.len() as u32);
        // The last candidate needs no test.
        while !candidates.is_power_of_two() {
            let neighbour = neighbours[candidates.trailing_zeros() as usize];
            if distances.is_vertex_at(neighbour, self.distance) {
                return neighbour;
            }
            candidates &= candidates - 1;
        }
        let index = candidates.trailing_zeros() as usize;
        if index + 1 < u32::BITS as usize {
            return neighbours[index];
        }
        *neighbours[index..]
            .iter()
            .find(|&&neighbour| distances.is_vertex_at(neighbour, self.distance))
            .expect("a vertex on a shortest path has a nearer neighbour")
    }
}

impl PathBacktracker {
    /// Like [`SearchResult::append_first_path`], but the path may be incomplete until `finish` is called.
    #[inline]
    pub fn enqueue<D: Distances>(&mut self, result: &SearchResult<D>, paths: &mut Vec<Vertex>) {
        if result.graph.clique_count() > 0 || result.distance == 0 {
            return result.append_first_path(paths);
        }
        let target = result.first_target();
        paths.resize(paths.len() + result.distance as usize + 1, target);
        let edge_index = result.graph.adjacency().offsets[target as usize] + result.distances.parent_offset(target);
        self.0.push(Cursor { edge_index, distance: result.distance - 1, output_index: paths.len() as u32 - 2 });
    }

    #[inline]
    pub fn finish<D: Distances>(&mut self, graph: &Graph, distances: &D, paths: &mut [Vertex]) {
        if D::IS_COSTLY {
            self.trace_by_steps(graph, distances, paths)
        } else {
            self.trace_by_edges(graph, distances, paths)
        }
    }

    /// Each round advances every path by one step, after prefetching for all of their neighbours.
    #[inline(never)]
    fn trace_by_steps(&mut self, graph: &Graph, distances: &impl Distances, paths: &mut [Vertex]) {
        let mut steps = Vec::with_capacity(MAX_PREFETCHED_PATHS);
        let mut cursors = self.0.drain(..);
        loop {
            for Cursor { distance, output_index, .. } in cursors.by_ref().take(MAX_PREFETCHED_PATHS - steps.len()) {
                let target = paths[output_index as usize + 1];
                steps.push(Step { vertex: target, excluded: [target; _], candidates: 0, distance, output_index });
            }
            if steps.is_empty() {
                return;
            }
            steps.iter_mut().for_each(|step| step.select_candidates(graph, distances));
            steps.retain_mut(|step| {
                step.vertex = step.find_parent(graph, distances);
                paths[step.output_index as usize] = step.vertex;
                prefetch(&graph.adjacency().values, graph.adjacency().offsets[step.vertex as usize] as usize);
                (step.distance, step.output_index) = (step.distance.wrapping_sub(1), step.output_index.wrapping_sub(1));
                step.distance != u32::MAX
            });
        }
    }

    /// Each round tests one neighbour of every path, without an unpredictable branch.
    #[inline(never)]
    fn trace_by_edges(&mut self, graph: &Graph, distances: &impl Distances, paths: &mut [Vertex]) {
        let offsets = &graph.adjacency().offsets[..];
        let neighbours = &graph.adjacency().values[..];
        let mut cursors = &mut self.0[..];
        while !cursors.is_empty() {
            let mut index = 0;
            while let Some(cursor) = cursors.get_mut(index) {
                let Cursor { edge_index, distance, output_index } = *cursor;
                let vertex = neighbours[edge_index as usize];
                let is_parent = distances.is_vertex_at(vertex, distance);
                paths[output_index as usize] = vertex;
                let parent_edge_index = offsets[vertex as usize] + distances.parent_offset(vertex);
                let advance = u32::from(is_parent);
                *cursor = Cursor {
                    edge_index: select_unpredictable(is_parent, parent_edge_index, edge_index + 1),
                    distance: distance.wrapping_sub(advance),
                    output_index: output_index.wrapping_sub(advance),
                };
                if distance < advance {
                    cursors.swap(index, cursors.len() - 1);
                    cursors.split_off_last_mut();
                }
                index += 1;
            }
        }
        self.0.clear();
    }
}

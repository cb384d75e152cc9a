//! Splits an all-pairs computation into multi-source searches.

use crate::engine::graph::{ComponentRange, Graph, Vertex};
use crate::engine::search::multi_source::{MultiSourceBfs, SimdConfig};
use crate::engine::tuning::Tuning;

/// The sources of one multi-source BFS.
pub struct SourceBatch<'a> {
    pub graph: &'a Graph,
    pub range: ComponentRange,
    pub sources: Vec<Vertex>,
}

impl<'a> SourceBatch<'a> {
    /// Splits `sources`, which are in `component`, into batches.
    pub fn split(graph: &'a Graph, component: u32, sources: &[Vertex], tuning: &Tuning) -> Vec<Self> {
        let range = graph.component_range(component);
        let chunks = sources.chunks(MultiSourceBfs::max_lane_count(&range, tuning));
        chunks.map(|sources| Self { graph, range: range.clone(), sources: sources.into() }).collect()
    }

    pub fn start_search(&self) -> MultiSourceBfs<'a> {
        let mut bfs = MultiSourceBfs::new(self.graph, self.range.clone(), self.sources.len(), SimdConfig::default());
        self.sources.iter().enumerate().for_each(|(lane, &source)| bfs.set_sources(lane, &[source]));
        bfs
    }
}

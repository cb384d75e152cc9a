//! Exact metrics for every word, component and graph.

use std::cmp::Reverse;
use std::ops::RangeInclusive;
use std::sync::Arc;

use rayon::prelude::*;

use super::betweenness::compute_betweenness;
use super::blocks::find_articulation_points;
use super::brandes::WORK_FACTOR;
use super::clustering::count_triangles;
use super::core_numbers::compute_core_numbers;
use super::distances::DistanceTotals;
use super::options::{AnalyzeOptions, Metric};
use crate::engine::csr::Csr;
use crate::engine::dictionary::Dictionary;
use crate::engine::error::{Error, Hint, Result};
use crate::engine::graph::{ALL_LENGTHS, Graph, GraphKey, Vertex};
use crate::engine::neighbours::frequency::NeighbourFrequency;
use crate::engine::neighbours::old20::WORK_PER_KEY;
use crate::engine::progress::Progress;
use crate::engine::rules::Rules;
use crate::engine::search::buffers::SearchBuffers;
use crate::engine::search::path::SearchResult;
use crate::engine::words::WordId;

/// The graph metrics of a whole word list, from [`Dictionary::analyze`].
#[derive(Debug)]
pub struct Analysis {
    /// The words of the lengths that were analysed.
    pub(crate) dictionary: Dictionary,
    pub(crate) options: AnalyzeOptions,
    /// By word id. Empty unless it was requested.
    pub(crate) old20: Vec<Option<f64>>,
    pub(crate) graphs: Vec<GraphStats>,
}

/// The main metrics for the words of one length.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Overview {
    /// The word length. `None` if a move changes the length, so that all words form one graph.
    pub letters: Option<u32>,
    /// The number of words.
    pub words: u32,
    /// The number of pairs of words that are one step apart.
    pub edges: u64,
    /// The number of connected components.
    pub components: u32,
    /// The number of words without a neighbour.
    pub isolated: u32,
    /// The number of words in the largest component.
    pub largest_component: u32,
    /// The number of steps in the longest shortest ladder.
    pub diameter: u32,
}

#[derive(Debug)]
pub struct GraphStats {
    /// `None` for the graph of all lengths.
    pub letter_count: Option<u32>,
    /// In id order.
    pub words: Vec<WordStats>,
    pub components: Vec<ComponentStats>,
    /// For each component, the first of its longest shortest paths.
    pub diameter_paths: Csr,
    /// The number of unordered pairs at distance 1, 2, and so on.
    pub distance_histogram: Vec<u64>,
    graph: Arc<Graph>,
}

#[derive(Clone, Copy, Debug)]
pub struct WordStats {
    pub id: WordId,
    pub degree: u32,
    /// An index into the graph's `components`.
    pub component: u32,
    pub eccentricity: u32,
    /// To the other words of its component, if there are any.
    pub mean_distance: Option<f64>,
    pub is_articulation_point: bool,
    /// `None` for fewer than two neighbours.
    pub clustering: Option<f64>,
    pub core_number: u32,
    /// 0 unless it was requested.
    pub betweenness: f64,
}

/// The measures of one graph that need no distances, by vertex.
struct VertexMeasures {
    is_articulation_point: Vec<bool>,
    triangle_counts: Vec<u64>,
    core_numbers: Vec<u32>,
    /// Empty unless it was requested.
    betweenness: Vec<f64>,
}

impl VertexMeasures {
    fn compute(graph: &Graph, options: &AnalyzeOptions, progress: &Progress) -> Result<Self> {
        let ((is_articulation_point, core_numbers), triangle_counts) = rayon::join(
            || rayon::join(|| find_articulation_points(graph), || compute_core_numbers(graph)),
            || count_triangles(graph, options.rules.moves),
        );
        let betweenness = options.metrics.contains(&Metric::Betweenness).then(|| compute_betweenness(graph, progress));
        Ok(Self {
            is_articulation_point,
            triangle_counts,
            core_numbers,
            betweenness: betweenness.transpose()?.unwrap_or_default(),
        })
    }
}

#[derive(Clone, Copy, Debug)]
pub struct ComponentStats {
    pub word_count: u32,
    pub edge_count: u64,
    pub diameter: u32,
    pub radius: u32,
}

impl Dictionary {
    /// Computes exact metrics for every word and component. `rules.prefer` affects only the example ladders.
    ///
    /// ```
    /// let words = word_ladder::Dictionary::new(&["cat", "cot", "dot", "emu"], &Default::default())?;
    /// let analysis = words.analyze(Default::default(), &Default::default())?;
    ///
    /// let three_letters = analysis.overview().next().unwrap();
    /// assert_eq!((three_letters.edges, three_letters.isolated, three_letters.diameter), (2, 1, 2));
    /// # Ok::<(), word_ladder::Error>(())
    /// ```
    pub fn analyze(&self, rules: Rules, progress: &Progress) -> Result<Analysis> {
        self.analyze_with(&AnalyzeOptions { rules, ..AnalyzeOptions::default() }, progress)
    }

    /// Like [`analyze`](Self::analyze), for some lengths or with more metrics.
    pub fn analyze_with(&self, options: &AnalyzeOptions, progress: &Progress) -> Result<Analysis> {
        let (dictionary, Rules { moves, prefer, .. }) = (self.select_lengths(&options.letters)?, options.rules);
        let words = dictionary.table();
        let ranks = words.require_ranks_for(prefer)?;
        let graphs = dictionary.load_graphs_by_length(moves, |_| true, progress)?;
        let old20_count = if options.metrics.contains(&Metric::Old20) { words.len() } else { 0 };
        let work_factor = 1 + if options.metrics.contains(&Metric::Betweenness) { WORK_FACTOR as u64 } else { 0 };
        let distance_work: u64 = graphs.iter().map(|(_, graph)| DistanceTotals::estimate_work(graph)).sum();
        progress.set_total(distance_work * work_factor + (old20_count * WORK_PER_KEY) as u64);

        let analyze_graph = |(key, graph): (GraphKey, Arc<Graph>)| {
            let (totals, measures) = rayon::join(
                || DistanceTotals::compute(&dictionary, &graph, moves, progress),
                || VertexMeasures::compute(&graph, options, progress),
            );
            Ok(GraphStats::new(key, graph, totals?, &measures?, ranks))
        };
        let graphs = graphs.into_par_iter().with_max_len(1).map(analyze_graph).collect::<Result<_>>()?;
        // The nearest words may have any length.
        let keys = Vec::from_iter((0..old20_count as WordId).map(|id| (words.key(id), words.letter_count(id))));
        let old20 = self.compute_old20(&keys, progress)?;
        Ok(Analysis { dictionary, options: options.clone(), old20, graphs })
    }

    fn select_lengths(&self, letters: &RangeInclusive<u32>) -> Result<Self> {
        let words = self.table();
        if words.lengths().all(|letter_count| letters.contains(&(letter_count as u32))) {
            return Ok(self.clone());
        }
        let lengths = words.lengths().filter(|&letter_count| letters.contains(&(letter_count as u32)));
        let ids = Vec::from_iter(lengths.flat_map(|letter_count| words.ids_with_length(letter_count)));
        if ids.is_empty() {
            return Err(
                Error::usage("no word has a length in the requested range").with_hint(Hint::RemoveFilter("letters"))
            );
        }
        Ok(Self::from_table(words.select(&ids)))
    }
}

impl Analysis {
    /// The main metrics for each word length, shortest first.
    pub fn overview(&self) -> impl Iterator<Item = Overview> {
        self.graphs.iter().map(GraphStats::overview)
    }
}

impl GraphStats {
    fn new(
        key: GraphKey,
        graph: Arc<Graph>,
        totals: DistanceTotals,
        measures: &VertexMeasures,
        ranks: Option<&[u32]>,
    ) -> Self {
        let get_eccentricity = |vertex: Vertex| totals.vertices[vertex as usize].0;
        let (mut components, mut diameter_paths, mut path) = (Vec::new(), Csr::default(), Vec::new());
        for vertices in (0..graph.component_count()).map(|component| graph.component_range(component).vertices) {
            let peripheral =
                vertices.clone().min_by_key(|&vertex| (Reverse(get_eccentricity(vertex)), graph.sort_key(vertex)));
            let peripheral = peripheral.expect("a component has a vertex");
            let diameter = get_eccentricity(peripheral);
            append_diameter_path(&graph, peripheral, diameter, ranks, &mut path);
            diameter_paths.push_row(path.drain(..).map(|vertex| graph.word_id(vertex)));
            components.push(ComponentStats {
                word_count: vertices.len() as u32,
                edge_count: vertices.clone().map(|vertex| graph.degree(vertex) as u64).sum::<u64>() / 2,
                diameter,
                radius: vertices.map(get_eccentricity).fold(diameter, u32::min),
            });
        }
        let describe_word = |id| {
            let vertex = graph.vertex(id);
            let component = graph.component(vertex);
            let (eccentricity, distance_sum) = totals.vertices[vertex as usize];
            let other_count = components[component as usize].word_count - 1;
            let degree = graph.degree(vertex);
            WordStats {
                id,
                degree: degree as u32,
                component,
                eccentricity,
                mean_distance: (other_count > 0).then(|| distance_sum as f64 / f64::from(other_count)),
                is_articulation_point: measures.is_articulation_point[vertex as usize],
                clustering: (degree > 1)
                    .then(|| measures.triangle_counts[vertex as usize] as f64 / (degree * (degree - 1) / 2) as f64),
                core_number: measures.core_numbers[vertex as usize],
                betweenness: measures.betweenness.get(vertex as usize).copied().unwrap_or(0.0),
            }
        };
        Self {
            letter_count: (key != ALL_LENGTHS).then_some(key as u32),
            words: graph.word_ids().map(describe_word).collect(),
            components,
            diameter_paths,
            distance_histogram: totals.histogram.iter().map(|ordered_count| ordered_count / 2).collect(),
            graph,
        }
    }

    pub fn diameter(&self) -> usize {
        self.distance_histogram.len()
    }

    pub fn overview(&self) -> Overview {
        let sizes = self.components.iter().map(|component| component.word_count);
        Overview {
            letters: self.letter_count,
            words: self.words.len() as u32,
            edges: self.components.iter().map(|component| component.edge_count).sum(),
            components: self.components.len() as u32,
            isolated: sizes.clone().filter(|&size| size == 1).count() as u32,
            largest_component: sizes.fold(0, u32::max),
            diameter: self.diameter() as u32,
        }
    }

    /// The first of the graph's longest shortest paths.
    pub fn diameter_path(&self) -> &[WordId] {
        self.diameter_paths.iter().find(|path| path.len() > self.diameter()).expect("some component has the diameter")
    }

    pub fn iterate_neighbours(&self, id: WordId) -> impl Iterator<Item = WordId> {
        self.graph.all_neighbours(self.graph.vertex(id)).map(|vertex| self.graph.word_id(vertex))
    }

    pub fn measure_neighbour_frequency(&self, id: WordId, counts: &[f64]) -> NeighbourFrequency {
        NeighbourFrequency::measure(counts, counts[id as usize], self.iterate_neighbours(id))
    }

    /// Each edge once, from the word with the lower id.
    pub fn edges(&self) -> impl Iterator<Item = [WordId; 2]> {
        self.graph.word_ids().flat_map(move |id| {
            let mut later_ids = Vec::from_iter(self.iterate_neighbours(id).filter(|&other| other > id));
            later_ids.sort();
            later_ids.into_iter().map(move |other| [id, other])
        })
    }
}

/// Appends the first path from `start` to the first word at `distance` from it.
fn append_diameter_path(graph: &Graph, start: Vertex, distance: u32, ranks: Option<&[u32]>, path: &mut Vec<Vertex>) {
    SearchBuffers::with(|SearchBuffers { forward: bfs, counter, .. }| {
        bfs.start(graph, &[start]);
        (0..distance).for_each(|_| bfs.expand_level(graph));
        let target =
            *bfs.frontier().iter().min_by_key(|&&vertex| graph.sort_key(vertex)).expect("a vertex is that far");
        let result = SearchResult { graph, distances: &*bfs, sources: &[start], reached_targets: &[target], distance };
        if ranks.is_some() {
            counter.clear();
            counter.count_paths(&result, ranks);
            counter.append_path(graph, distance, 0, path);
        } else {
            result.append_first_path(path);
        }
    });
}

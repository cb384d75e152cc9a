//! Compares the distance index with a plain BFS, on graphs that are too large for the reference solver.

use std::collections::VecDeque;
use std::sync::Arc;

use proptest::prelude::*;
use proptest::sample::select;

use super::reference::{TUNINGS, TestCase, seeded_config};
use crate::engine::graph::{Graph, Vertex};
use crate::engine::search::distance_index::DistanceIndex;
use crate::engine::search::distance_index::lookup::IndexLookup;
use crate::{Dictionary, Error, Moves, Paths, Prefer, Progress, Rules, SolveOptions, Solver, Tuning};

/// A dictionary of one word length, with its graph and its largest component.
struct Fixture {
    dictionary: Dictionary,
    graph: Arc<Graph>,
    component: u32,
}

impl Fixture {
    fn new(case: &TestCase, tuning: Tuning) -> Self {
        let dictionary = case.build_dictionary(tuning).unwrap();
        let graph = dictionary.load_graphs_by_length(case.moves, |_| true, &Progress::default()).unwrap().remove(0).1;
        let component = (0..graph.component_count())
            .max_by_key(|&component| graph.component_range(component).vertices.len())
            .unwrap();
        Self { dictionary, graph, component }
    }

    fn load_index(&self, savings: f32, progress: &Progress) -> crate::Result<Option<Arc<DistanceIndex>>> {
        self.dictionary
            .get_index_slot(&self.graph, Moves::default(), self.component)
            .unwrap()
            .load(0.0, savings, progress)
    }

    fn is_indexed(&self) -> bool {
        self.load_index(0.0, &Progress::default()).unwrap().is_some()
    }

    fn force_index(&self) -> Option<Arc<DistanceIndex>> {
        self.load_index(f32::INFINITY, &Progress::default()).unwrap()
    }

    fn vertices(&self) -> std::ops::Range<Vertex> {
        self.graph.component_range(self.component).vertices
    }

    fn compute_distances(&self, sources: &[Vertex]) -> Vec<u32> {
        let mut distances = vec![u32::MAX; self.graph.vertex_count()];
        sources.iter().for_each(|&source| distances[source as usize] = 0);
        let mut queue = VecDeque::from_iter(sources.iter().copied());
        while let Some(vertex) = queue.pop_front() {
            for neighbour in self.graph.all_neighbours(vertex) {
                if distances[neighbour as usize] == u32::MAX {
                    distances[neighbour as usize] = distances[vertex as usize] + 1;
                    queue.push_back(neighbour);
                }
            }
        }
        distances
    }

    /// Checks every distance from some single sources and some sets of two.
    fn assert_exact_lookups(&self, index: &DistanceIndex) {
        let mut lookup = IndexLookup::new(index, &self.graph);
        let sources = Vec::from_iter(self.vertices().step_by(self.vertices().len().div_ceil(12)));
        for sources in sources.chunks(1).chain(sources.chunks(2)) {
            let expected = self.compute_distances(sources);
            lookup.set_sources(sources);
            for vertex in self.vertices() {
                assert_eq!(lookup.distance(vertex), expected[vertex as usize], "{sources:?} to {vertex}");
            }
        }
    }

    fn list_queries(&self, query_count: usize) -> Vec<(&str, &str)> {
        let spell = |index: usize| {
            let vertex = self.vertices().start + (index % self.vertices().len()) as Vertex;
            self.dictionary.table().spelling(self.graph.word_id(vertex))
        };
        (0..query_count).map(|index| (spell(index * 31), spell(index * index + 299))).collect()
    }

    /// Checks that forcing the index gives the results of the bidirectional search.
    fn assert_same_solutions(&self) {
        let queries = self.list_queries(60);
        for (paths, prefer) in [
            (Paths::None, Prefer::None),
            (Paths::One, Prefer::None),
            (Paths::One, Prefer::Common),
            (Paths::All, Prefer::None),
        ] {
            let [actual, expected] = [crate::Strategy::Index, crate::Strategy::Pair].map(|strategy| {
                let (rules, max_paths) =
                    (Rules { prefer, ..Rules::default() }, 3.try_into().ok().filter(|_| paths == Paths::All));
                let options = SolveOptions { rules, paths, max_paths, strategy, ..SolveOptions::default() };
                Solver::new(&self.dictionary, options).unwrap().solve(&queries).unwrap()
            });
            for (actual, expected) in actual.iter().zip(expected.iter()) {
                assert_eq!(actual.steps(), expected.steps());
                assert_eq!(actual.count(), expected.count());
                assert_eq!(Vec::from_iter(actual.ladders()), Vec::from_iter(expected.ladders()));
            }
        }
    }
}

/// Two-letter words that form one path.
fn generate_chain(word_count: u32) -> TestCase {
    let spell = |index: u32| {
        [index / 2, index.div_ceil(2)].iter().filter_map(|offset| char::from_u32(0x4E00 + offset)).collect()
    };
    TestCase { entries: (0..word_count).map(|index| (spell(index), 1)).collect(), ..TestCase::default() }
}

fn generate_sparse_case() -> TestCase {
    TestCase::generate(2500, 7, 4, 5)
}

proptest! {
    #![proptest_config(seeded_config(12))]

    #[test]
    fn lookups_match_a_plain_bfs(word_count in 1800..3500u64, seed in any::<u64>(), tuning in select(&TUNINGS[..])) {
        let fixture = Fixture::new(&TestCase::generate(word_count, 7, 4, seed), Tuning { max_matrix_bytes: 1 << 24, ..tuning });
        let index = fixture.force_index().unwrap();
        prop_assert!(index.core_size() < fixture.vertices().len());
        fixture.assert_exact_lookups(&index);
        fixture.assert_same_solutions();
    }
}

#[test]
fn a_graph_that_does_not_contract_is_all_core() {
    let fixture = Fixture::new(&TestCase::generate(4000, 3, 9, 1), Tuning::DEFAULT);
    let index = fixture.force_index().unwrap();
    assert_eq!(index.core_size(), fixture.vertices().len());
    fixture.assert_exact_lookups(&index);
}

#[test]
fn modest_cliques_are_indexed() {
    let fixture = Fixture::new(&TestCase::generate(700, 4, 7, 1), Tuning::SMALL);
    assert!(!fixture.graph.component_range(fixture.component).cliques.is_empty());
    fixture.assert_exact_lookups(&fixture.force_index().unwrap());
    fixture.assert_same_solutions();
}

#[test]
fn large_cliques_are_left_to_the_other_searches() {
    let fixture = Fixture::new(&TestCase::generate(4000, 2, 40, 1), Tuning::DEFAULT);
    assert!(fixture.force_index().is_none());
    fixture.assert_same_solutions();
}

#[test]
fn distances_around_255_are_exact_or_not_indexed() {
    for small_core_size in [1, 2, 40, 1000] {
        let tuning = Tuning { small_core_size, ..Tuning::SMALL };
        assert!(Fixture::new(&generate_chain(100), tuning).force_index().is_some());
        for word_count in [100, 200, 254, 255, 256, 257, 600] {
            let fixture = Fixture::new(&generate_chain(word_count), tuning);
            if let Some(index) = fixture.force_index() {
                assert!(word_count <= 255);
                fixture.assert_exact_lookups(&index);
            }
            fixture.assert_same_solutions();
            let analysis = fixture.dictionary.analyze(Rules::default(), &Progress::default()).unwrap();
            assert_eq!(analysis.graphs[0].distance_histogram, Vec::from_iter((1..u64::from(word_count)).rev()));
        }
    }
}

#[test]
fn a_matrix_over_the_memory_budget_is_not_built() {
    let fixture = Fixture::new(&generate_sparse_case(), Tuning { max_matrix_bytes: 1000, ..Tuning::DEFAULT });
    assert!(fixture.force_index().is_none());
    fixture.assert_same_solutions();
}

#[test]
fn a_stopped_build_can_be_repeated() {
    let (fixture, progress) = (Fixture::new(&generate_sparse_case(), Tuning::DEFAULT), Progress::default());
    progress.stop();
    assert!(matches!(fixture.load_index(f32::INFINITY, &progress), Err(Error::Stopped)));
    fixture.assert_exact_lookups(&fixture.force_index().unwrap());
}

#[test]
fn many_small_batches_lead_to_an_index_that_is_kept() {
    let fixture = Fixture::new(&generate_sparse_case(), Tuning::DEFAULT);
    let options = SolveOptions { paths: Paths::None, ..SolveOptions::default() };
    let solve_batch = || Solver::new(&fixture.dictionary, options).unwrap().solve(&fixture.list_queries(20)).unwrap();
    solve_batch();
    assert!(!fixture.is_indexed());
    (0..2000).for_each(|_| _ = solve_batch());
    assert!(fixture.is_indexed());
}

#[test]
fn the_sweep_gives_the_totals_of_the_multi_source_bfs() {
    let analyze = |tuning| {
        let fixture = Fixture::new(&generate_sparse_case(), tuning);
        let is_indexed = fixture.force_index().is_some();
        let graph = fixture.dictionary.analyze(Rules::default(), &Progress::default()).unwrap().graphs.remove(0);
        let words = Vec::from_iter(graph.words.iter().map(|word| (word.eccentricity, word.mean_distance)));
        (is_indexed, graph.distance_histogram, words)
    };
    let (_, expected_histogram, expected_words) = analyze(Tuning { max_matrix_bytes: 0, ..Tuning::DEFAULT });
    for tuning in TUNINGS {
        let (is_indexed, histogram, words) = analyze(tuning);
        assert!(is_indexed);
        assert_eq!(histogram, expected_histogram);
        assert_eq!(words, expected_words);
    }
}

use std::collections::{BTreeMap, BTreeSet};

use proptest::prelude::*;

use super::reference::{ReferenceSolver, TestCase, any_case, random_word, seeded_config};
use crate::engine::analysis::metrics::GraphStats;
use crate::engine::analysis::reach::DistanceMap;
use crate::engine::solver::queries::Vocabulary;
use crate::{Dictionary, Keyword, Move, Prefer, Progress, Rules, SolveOptions, Solver, Status, letters};

type AllDistances = BTreeMap<String, BTreeMap<String, u32>>;

fn assert_exact_analysis(case: &TestCase, prefer: Prefer) {
    let reference = ReferenceSolver::new(case);
    let rules = Rules { moves: case.moves, prefer, ..Rules::default() };
    let distances: AllDistances =
        reference.words.keys().map(|key| (key.clone(), reference.find_distances(key, None))).collect();
    for dictionary in case.build_dictionaries(&reference) {
        let analysis = dictionary.analyze(rules, &Progress::default()).unwrap();
        assert_eq!(analysis.graphs.iter().map(|graph| graph.words.len()).sum::<usize>(), reference.words.len());
        let checker = AnalysisChecker { dictionary: &dictionary, reference: &reference, distances: &distances, rules };
        for graph in &analysis.graphs {
            checker.check_words(graph);
            checker.check_components(graph);
            checker.check_totals(graph);
        }
    }
}

struct AnalysisChecker<'a> {
    dictionary: &'a Dictionary,
    reference: &'a ReferenceSolver,
    distances: &'a AllDistances,
    rules: Rules,
}

impl AnalysisChecker<'_> {
    fn key(&self, id: u32) -> &str {
        self.dictionary.table().key(id)
    }

    fn eccentricity(&self, key: &str) -> u32 {
        *self.distances[key].values().max().unwrap()
    }

    fn check_words(&self, graph: &GraphStats) {
        for word in &graph.words {
            let key = self.key(word.id);
            let (distances, neighbours) = (&self.distances[key], &self.reference.neighbours[key]);
            let other_count = distances.len() - 1;
            let mean_distance =
                (other_count > 0).then(|| f64::from(distances.values().sum::<u32>()) / other_count as f64);
            let splits = neighbours
                .first()
                .is_some_and(|first| self.reference.find_distances(first, Some(key)).len() < other_count);
            assert_eq!(
                graph.letter_count,
                (!self.rules.moves.allow(Move::InsertDelete)).then(|| letters(key).count() as u32)
            );
            assert_eq!(word.degree as usize, neighbours.len(), "{key}");
            assert_eq!(word.eccentricity, self.eccentricity(key), "{key}");
            assert_eq!(word.mean_distance, mean_distance, "{key}");
            assert_eq!(word.is_articulation_point, splits, "{key}");
            assert!(distances.contains_key(self.key(graph.diameter_paths.row(word.component)[0])), "{key}");
        }
    }

    fn check_components(&self, graph: &GraphStats) {
        for (component, path) in graph.components.iter().zip(graph.diameter_paths.iter()) {
            let keys = || self.distances[self.key(path[0])].keys();
            assert_eq!(component.word_count as usize, keys().len());
            assert_eq!(
                component.edge_count as usize * 2,
                keys().map(|key| self.reference.neighbours[key].len()).sum::<usize>()
            );
            assert_eq!(Some(component.radius), keys().map(|key| self.eccentricity(key)).min());
            assert_eq!(Some(component.diameter), keys().map(|key| self.eccentricity(key)).max());
            let start = keys().find(|key| self.eccentricity(key) == component.diameter).unwrap();
            let (target, _) =
                self.distances[start].iter().find(|(_, distance)| **distance == component.diameter).unwrap();
            let ladder = Vec::from_iter(path.iter().map(|&id| self.dictionary.table().spelling(id)));
            assert_eq!(ladder, self.reference.solve(start, target, self.rules).1[0]);
        }
    }

    fn check_totals(&self, graph: &GraphStats) {
        let (mut histogram, mut edges, mut component_sizes) = (BTreeMap::new(), BTreeSet::new(), BTreeMap::new());
        for key in graph.words.iter().map(|word| self.key(word.id)) {
            for (_, &distance) in self.distances[key].iter().filter(|(other, _)| other.as_str() > key) {
                *histogram.entry(distance).or_insert(0) += 1;
            }
            edges.extend(self.reference.neighbours[key].iter().map(|other| BTreeSet::from([key, other])));
            component_sizes.insert(self.distances[key].keys().next(), self.distances[key].len() as u32);
        }
        let overview = graph.overview();
        assert_eq!(graph.distance_histogram, histogram.values().copied().collect::<Vec<u64>>());
        assert_eq!(BTreeSet::from_iter(graph.edges().map(|edge| BTreeSet::from(edge.map(|id| self.key(id))))), edges);
        assert_eq!(graph.edges().count(), edges.len());
        assert_eq!(overview.edges as usize, edges.len());
        assert_eq!(graph.components.len(), component_sizes.len());
        assert_eq!(overview.isolated as usize, component_sizes.values().filter(|&&size| size == 1).count());
        assert_eq!(Some(&overview.largest_component), component_sizes.values().max());
        assert_eq!(graph.diameter_path().len(), histogram.len() + 1);
    }
}

#[test]
fn a_component_of_several_source_batches_is_analysed_exactly() {
    assert_exact_analysis(&TestCase::generate(800, 6, 4, 2), Prefer::None);
}

proptest! {
    #![proptest_config(seeded_config(100))]

    #[test]
    fn the_analysis_is_exact(case in any_case(), prefer in prop::sample::select(Prefer::ALL)) {
        assert_exact_analysis(&case, prefer);
    }

    #[test]
    fn reach_gives_the_reference_ladders(case in any_case(), start in random_word(4), max_steps in 0..6u32, prefer in prop::sample::select(Prefer::ALL)) {
        let (reference, rules) = (ReferenceSolver::new(&case), Rules { moves: case.moves, prefer, ..Rules::default() });
        for dictionary in case.build_dictionaries(&reference) {
            let solver = Solver::new(&dictionary, SolveOptions { rules, ..Default::default() }).unwrap();
            let queries = solver.look_up_starts(&[&start]);
            prop_assert_eq!(queries.is_err(), reference.solve(&start, &start, rules).0 == Status::StartNotInDictionary);
            let Ok(queries) = queries else { continue };
            let (vocabulary, start_id) = (Vocabulary { listed: dictionary.table(), unlisted: &queries.unlisted }, queries.endpoints[0][0]);
            let map = DistanceMap::compute(&solver, vocabulary, start_id, max_steps).unwrap();
            let distances = reference.find_distances(&reference.normalize(&start), None);
            prop_assert_eq!(solver.count_reachable(&start), distances.len() - 1);

            let listed = distances.iter().filter(|(key, steps)| reference.words.contains_key(*key) && **steps <= max_steps);
            let expected = BTreeSet::from_iter(listed.map(|(key, steps)| (*steps, key.as_str())));
            prop_assert_eq!(Vec::from_iter(map.rows.iter().map(|row| (row.steps, vocabulary.key(row.id)))), Vec::from_iter(expected));
            for (index, row) in map.rows.iter().enumerate().step_by(7) {
                let mut path = Vec::new();
                map.append_path(index, start_id, &mut path);
                let ladder = Vec::from_iter(path.iter().map(|&id| vocabulary.spelling(id)));
                prop_assert_eq!(&ladder, &reference.solve(&start, vocabulary.key(row.id), rules).1[0]);
            }
        }
    }
}

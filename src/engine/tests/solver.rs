use std::num::NonZeroU64;

use fearless_simd::{Level, Simd};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::strategy::Strategy as _;
use unicode_normalization::UnicodeNormalization;

use super::reference::{ReferenceSolver, TUNINGS, TestCase, random_case, random_word, seeded_config};
use crate::engine::search::multi_source::SimdConfig;
use crate::engine::solver::queries::Queries;
use crate::engine::solver::rows::RowSplitter;
use crate::{
    Dictionary, Error, Keyword, Move, Moves, Paths, Prefer, Progress, Require, Rules, Solution, SolveOptions, Solver,
    Status, Strategy, WordOptions,
};

type Query = (String, String);

/// Every instruction set that this processor has, with every vector width.
fn list_simd_configs() -> Vec<SimdConfig> {
    let best = Level::new();
    let older: Vec<Option<Level>> = cfg_select! {
        target_arch = "x86_64" => vec![best.as_sse2().map(Simd::level), best.as_sse4_2().map(Simd::level), best.as_avx2().map(Simd::level)],
        _ => Vec::new(),
    };
    let levels = older.into_iter().flatten().chain([best]);
    levels.flat_map(|level| [64, 128, 256, 512].map(|min_lane_count| SimdConfig { level, min_lane_count })).collect()
}

/// A solver for every strategy, and for every SIMD configuration if the strategy uses one.
fn list_solvers(dictionary: &Dictionary, options: SolveOptions) -> Vec<Solver> {
    let mut solvers = Vec::new();
    for &strategy in Strategy::ALL {
        let uses_simd = matches!(strategy, Strategy::StartLanes | Strategy::TargetLanes);
        for simd in if uses_simd { list_simd_configs() } else { vec![SimdConfig::default()] } {
            let mut solver = Solver::new(dictionary, SolveOptions { strategy, ..options }).unwrap();
            solver.simd = simd;
            solvers.push(solver);
        }
    }
    solvers
}

/// A word list, and queries whose endpoints are mostly its entries.
fn random_case_and_queries() -> impl proptest::strategy::Strategy<Value = (TestCase, Vec<Query>)> {
    (3..=7usize).prop_flat_map(|size| (random_case(size), Just(size))).prop_flat_map(|(case, alphabet_size)| {
        let entries = Vec::from_iter(case.entries.iter().map(|(entry, _)| entry.clone()));
        let endpoint =
            || prop_oneof![20 => select(entries.clone()), 10 => random_word(alphabet_size), 1 => Just(String::new())];
        let starts_and_targets = (prop::collection::vec(endpoint(), 1..8), prop::collection::vec(endpoint(), 1..8));
        let cross_join = |(starts, targets): (Vec<String>, Vec<String>)| {
            starts.iter().flat_map(|start| targets.iter().map(|target| (start.clone(), target.clone()))).collect()
        };
        (Just(case), starts_and_targets.prop_map(cross_join))
    })
}

fn random_options() -> impl proptest::strategy::Strategy<Value = SolveOptions> {
    let rules = (select(Require::ALL), select(&[Prefer::None, Prefer::None, Prefer::Common][..]));
    (rules, select(Paths::ALL), prop::bool::weighted(0.3), 0..4u64).prop_map(
        |((require, prefer), paths, count, max_paths)| {
            let max_paths = NonZeroU64::new(max_paths).filter(|_| paths == Paths::All);
            SolveOptions {
                rules: Rules { require, prefer, ..Rules::default() },
                paths,
                max_paths,
                count,
                ..SolveOptions::default()
            }
        },
    )
}

/// Each query's ladders as tables get them: in row ranges.
fn collect_ladders_by_range(solver: &Solver, queries: &[Query]) -> Vec<Vec<Vec<String>>> {
    let get_pair = |row: usize| [queries[row].0.as_str(), &queries[row].1];
    let results = solver.solve_queries(Queries::look_up(solver.dictionary().table(), queries.len(), get_pair)).unwrap();
    let mut ladders = vec![Vec::new(); queries.len()];
    let mut splitter = RowSplitter::new(0..queries.len(), 5);
    while let Some(range) = splitter.next_range(&results).filter(|_| solver.options().paths != Paths::None) {
        let paths = solver.collect_paths(&results, &range).unwrap();
        assert_eq!((paths.len(), paths.values.len()), (range.row_count(), range.word_count()));
        let rows = range.path_indexes(&results).flat_map(|(query, indexes)| indexes.map(move |index| (query, index)));
        for ((query, index), path) in rows.zip(paths.iter()).filter(|(_, path)| !path.is_empty()) {
            assert_eq!(index as usize, ladders[query].len());
            ladders[query].push(path.iter().map(|&id| results.vocabulary().spelling(id).to_owned()).collect());
        }
    }
    ladders
}

/// Checks every strategy and tuning against the reference.
fn assert_matches_reference(case: &TestCase, queries: &[Query], mut options: SolveOptions) {
    options.rules.moves = case.moves;
    let reference = ReferenceSolver::new(case);
    let expected = Vec::from_iter(queries.iter().map(|(start, target)| reference.solve(start, target, options.rules)));
    let max_reported = match options.paths {
        Paths::None => 0,
        Paths::One => 1,
        Paths::All => options.max_paths.map_or(usize::MAX, |max_paths| max_paths.get() as usize),
    };
    for solver in case.build_dictionaries(&reference).iter().flat_map(|dictionary| list_solvers(dictionary, options)) {
        let (solutions, table_ladders) = (solver.solve(queries).unwrap(), collect_ladders_by_range(&solver, queries));
        for (query, (status, ladders)) in expected.iter().enumerate() {
            let solution = solutions.get(query);
            let context = (&queries[query], solver.options().strategy, solver.simd, solver.dictionary().tuning());
            let reported = &ladders[..max_reported.min(ladders.len())];
            assert_eq!(solution.status(), *status, "{context:?}");
            assert_eq!(solution.steps(), ladders.first().map(|ladder| ladder.len() as u32 - 1), "{context:?}");
            assert_eq!(solution.count(), options.needs_counts().then_some(ladders.len() as u64), "{context:?}");
            assert_eq!(Vec::from_iter(solution.ladders()), reported, "{context:?}");
            assert_eq!(table_ladders[query], reported, "{context:?}");
        }
    }
}

fn describe_solution(solution: Solution<'_>) -> (Status, Option<u32>, Option<u64>, Vec<Vec<&str>>) {
    (solution.status(), solution.steps(), solution.count(), solution.ladders().collect())
}

/// Another spelling with the same key, unless the dictionary is case-sensitive.
fn respell(word: &str, variant: usize) -> String {
    match variant {
        0 => word.into(),
        1 => word.to_uppercase(),
        2 => word.nfd().collect(),
        _ => format!(" {}", word.replacen('a', "A\u{AD}", 1)),
    }
}

fn pair_up_entries(case: &TestCase, query_count: usize) -> Vec<Query> {
    let get_entry = |index: usize| case.entries[index % case.entries.len()].0.clone();
    (0..query_count).map(|index| (get_entry(index), get_entry(index * 7 + 3))).collect()
}

proptest! {
    #![proptest_config(seeded_config(300))]

    #[test]
    fn every_strategy_matches_the_reference((case, queries) in random_case_and_queries(), options in random_options()) {
        assert_matches_reference(&case, &queries, options);
    }

    #[test]
    fn a_query_has_the_same_result_alone_as_in_any_batch(
        (case, queries) in random_case_and_queries(),
        rows in prop::collection::vec((any::<prop::sample::Index>(), 0..4usize, 0..4usize), 1..40),
        mut options in random_options(),
        tuning in select(&TUNINGS[..]),
    ) {
        let Some(dictionary) = case.build_dictionary(tuning) else { return Ok(()) };
        options.rules.moves = case.moves;
        let solver = Solver::new(&dictionary, options).unwrap();
        let batch = Vec::from_iter(rows.iter().map(|(index, start_variant, target_variant)| {
            let (start, target) = index.get(&queries);
            (respell(start, *start_variant), respell(target, *target_variant))
        }));
        for (query, in_batch) in batch.iter().zip(solver.solve(&batch).unwrap().iter()) {
            let alone = solver.solve(std::slice::from_ref(query)).unwrap();
            prop_assert_eq!(describe_solution(in_batch), describe_solution(alone.get(0)), "{:?}", query);
        }
    }

    #[test]
    fn a_search_on_the_current_thread_gives_the_same_ladder(
        (case, queries) in random_case_and_queries(),
        prefer in select(Prefer::ALL),
    ) {
        let Some(dictionary) = case.build_dictionary(TUNINGS[0]) else { return Ok(()) };
        let rules = Rules { moves: case.moves, prefer, ..Rules::default() };
        let solver = Solver::new(&dictionary, SolveOptions { rules, ..SolveOptions::default() }).unwrap();
        dictionary.load_graphs_by_length(case.moves, |_| true, &Progress::default()).unwrap();
        for ((start, target), solution) in queries.iter().zip(solver.solve(&queries).unwrap().iter()) {
            let expected = (dictionary.contains(start) && dictionary.contains(target)).then(|| solution.ladder());
            prop_assert_eq!(solver.find_on_current_thread(start, target), expected);
        }
    }
}

/// Small lists never fill a vector, need a second pass, or have a pass halved for more threads.
#[test]
fn full_vectors_match_the_reference() {
    let case = TestCase::generate(800, 6, 4, 1);
    for thread_count in [1, 8] {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(thread_count).build().unwrap();
        pool.install(|| assert_matches_reference(&case, &pair_up_entries(&case, 800), SolveOptions::default()));
    }
}

#[test]
fn cliques_above_the_default_threshold_match_the_reference() {
    let case = TestCase::generate(2000, 2, 36, 3);
    let graph = case.build_dictionary(TUNINGS[1]).unwrap().load_graph(2, case.moves, &Progress::default()).unwrap();
    assert!(graph.clique_count() > 0);
    for paths in [Paths::One, Paths::All] {
        assert_matches_reference(&case, &pair_up_entries(&case, 60), SolveOptions { paths, ..SolveOptions::default() });
    }
}

#[test]
fn path_counts_saturate() {
    // Each of 70 diamonds in a row doubles the count.
    let spell = |prefix_len: usize, extra: Option<usize>| {
        (0..140).map(|position| if position < prefix_len || Some(position) == extra { 'b' } else { 'a' }).collect()
    };
    let diamond = |index: usize| [None, Some(2 * index), Some(2 * index + 1)].map(|extra| spell(2 * index, extra));
    let entries: Vec<String> = (0..70).flat_map(diamond).collect();
    let dictionary = Dictionary::new(&entries, &WordOptions::default()).unwrap();
    for solver in list_solvers(&dictionary, SolveOptions { paths: Paths::All, ..SolveOptions::default() }) {
        let solutions =
            solver.solve(&[19, 20, 62, 63, 69].map(|count| (spell(0, None), spell(2 * count, None)))).unwrap();
        let counts = Vec::from_iter(solutions.iter().map(|solution| solution.count().unwrap()));
        assert_eq!(counts, [1 << 19, 1 << 20, 1 << 62, i64::MAX as u64, i64::MAX as u64]);
        assert_eq!(solutions.get(0).status(), Status::Found);
        assert_eq!(solutions.get(1).status(), Status::TooManyLadders);
        assert_eq!(Vec::from_iter(solutions.get(4).ladders().map(|ladder| ladder.len())), [139]);
    }
}

#[test]
fn a_stopped_graph_build_caches_nothing() {
    let dictionary = Dictionary::new(&["cat", "cot", "cart"], &WordOptions::default()).unwrap();
    let (moves, progress) = (Moves::default().and(Move::InsertDelete), Progress::default());
    progress.stop();
    assert!(matches!(dictionary.load_graph(0, moves, &progress), Err(Error::Stopped)));
    assert!(dictionary.get_cached_graph(0, moves).is_none());
}

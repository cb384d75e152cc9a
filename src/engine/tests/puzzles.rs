use std::collections::{BTreeMap, BTreeSet};
use std::num::NonZeroU64;

use proptest::prelude::*;
use proptest::sample::{Index, select};

use super::reference::{ReferenceSolver, any_case, random_word, seeded_config};
use crate::engine::words::english::iterate_sensitive_words;
use crate::{
    Dictionary, Keyword, PairOptions, Paths, Prefer, Progress, Require, Rules, SolveOptions, Solver, Status,
    Submission, Verdict, WordOptions, letters,
};

#[test]
fn pairs_are_sampled_uniformly() {
    // One component has ten pairs and the other has one. Each has two directions.
    let dictionary = Dictionary::new(&["aa", "ab", "ac", "ad", "bd", "xxx", "xxy"], &WordOptions::default()).unwrap();
    let mut frequencies = BTreeMap::new();
    for seed in 0..4400 {
        let pair = dictionary.pairs(1, &PairOptions { seed, ..Default::default() }, &Progress::default()).unwrap()[0];
        *frequencies.entry((pair.start, pair.target)).or_insert(0) += 1;
    }
    assert_eq!(frequencies.len(), 22);
    assert!(frequencies.values().all(|frequency| (150..250).contains(frequency)), "{frequencies:?}");
}

/// The unordered pairs that qualify, with their steps.
fn list_qualifying_pairs(reference: &ReferenceSolver, options: &PairOptions) -> BTreeSet<(BTreeSet<String>, u32)> {
    let is_common =
        |word: &String| options.common.is_none_or(|max_rank| reference.words[&reference.normalize(word)].1 <= max_rank);
    let is_endpoint = |key: &str| options.letters.contains(&(letters(key).count() as u32));
    let mut pairs = BTreeSet::new();
    for start in reference.words.keys().filter(|key| is_endpoint(key)) {
        for (target, steps) in reference.find_distances(start, None) {
            if *start < target && is_endpoint(&target) && options.steps.contains(&steps) {
                let ladders = reference.solve(start, &target, Rules { moves: options.moves, ..Rules::default() }).1;
                if (!options.unique || ladders.len() == 1) && ladders.iter().any(|ladder| ladder.iter().all(is_common))
                {
                    pairs.insert((BTreeSet::from([start.clone(), target]), steps));
                }
            }
        }
    }
    pairs
}

#[test]
fn every_sensitive_word_is_listed_and_stays_out_of_puzzles() {
    let (dictionary, sensitive) =
        (Dictionary::english(&WordOptions::default()).unwrap(), BTreeSet::from_iter(iterate_sensitive_words()));
    assert!(sensitive.iter().all(|word| dictionary.contains(word)));
    let solver = Solver::new(&dictionary, SolveOptions::default()).unwrap();
    let count_sensitive_pairs = |allow_sensitive, common| {
        let options = PairOptions { letters: 4..=4, common, allow_sensitive, ..Default::default() };
        let pairs = dictionary.pairs(400, &options, &Progress::default()).unwrap();
        let solutions = solver.solve(&Vec::from_iter(pairs.iter().map(|pair| (pair.start, pair.target)))).unwrap();
        let details = dictionary.describe_pairs(&pairs, &options, &Progress::default()).unwrap();
        let words =
            solutions.iter().zip(details).flat_map(|(solution, details)| [solution.ladder().unwrap(), details.path]);
        words.filter(|ladder| ladder.iter().any(|word| sensitive.contains(word))).count()
    };
    for common in [None, Some(10_000)] {
        assert_eq!(count_sensitive_pairs(false, common), 0);
        assert!(count_sensitive_pairs(true, common) > 0);
    }
}

/// Every ladder of at most `max_steps` that repeats no word, in the documented order.
fn list_simple_ladders(reference: &ReferenceSolver, start: &str, target: &str, max_steps: usize) -> Vec<Vec<String>> {
    let distances = reference.find_distances(start, None);
    let (mut complete, mut partial) = (Vec::new(), vec![vec![target.to_owned()]]);
    for remaining_steps in (0..=max_steps as u32).rev() {
        complete.extend(partial.extract_if(.., |ladder| ladder[ladder.len() - 1] == start));
        let extend = |ladder: &Vec<String>| {
            let candidates =
                distances.iter().filter(|&(key, &distance)| distance < remaining_steps && !ladder.contains(key));
            let adjacent = candidates.filter(|(key, _)| reference.are_adjacent(key, &ladder[ladder.len() - 1]));
            Vec::from_iter(adjacent.map(|(key, _)| [&ladder[..], std::slice::from_ref(key)].concat()))
        };
        partial = partial.iter().flat_map(extend).collect();
    }
    complete.into_iter().map(|ladder| ladder.into_iter().rev().collect()).collect()
}

fn judge_ladder(
    reference: &ReferenceSolver,
    path: &[String],
    [start, target]: [&str; 2],
    require: Require,
) -> (Verdict, Option<u32>) {
    let keys = Vec::from_iter(path.iter().map(|word| reference.normalize(word)));
    for (index, key) in keys.iter().enumerate() {
        let (is_first, is_last) = (index == 0, index + 1 == keys.len());
        let must_be_listed =
            (is_first && require == Require::Both) || (is_last && require != Require::None) || (!is_first && !is_last);
        let errors = [
            (Verdict::WrongStart, is_first && *key != reference.normalize(start)),
            (
                Verdict::UnlistedWord,
                reference.is_excluded(key) || (must_be_listed && !reference.words.contains_key(key)),
            ),
            (Verdict::IllegalStep, !is_first && !reference.are_adjacent(&keys[index - 1], key)),
            (Verdict::WrongTarget, is_last && *key != reference.normalize(target)),
        ];
        if let Some(&(verdict, _)) = errors.iter().find(|(_, applies)| *applies) {
            return (verdict, Some(index as u32 + 1));
        }
    }
    (if keys.is_empty() { Verdict::EmptyPath } else { Verdict::Valid }, None)
}

fn random_queries() -> impl Strategy<Value = Vec<(String, String)>> {
    prop::collection::vec((random_word(3), random_word(3)), 8)
}

proptest! {
    #![proptest_config(seeded_config(100))]

    #[test]
    fn pairs_finds_exactly_those_that_qualify(
        case in any_case(),
        (min_steps, extra_steps) in (1..6u32, 0..3u32),
        min_letters in 1..4u32,
        unique in any::<bool>(),
        common in prop::option::of(20..40u32),
        seed in any::<u64>(),
    ) {
        let reference = ReferenceSolver::new(&case);
        let (letters, steps) = (min_letters..=3, min_steps..=min_steps + extra_steps);
        let options = PairOptions { moves: case.moves, letters, steps, unique, common, seed, ..Default::default() };
        let expected = list_qualifying_pairs(&reference, &options);
        for dictionary in case.build_dictionaries(&reference) {
            let message = dictionary.pairs(expected.len() + 1, &options, &Progress::default()).unwrap_err().to_string();
            prop_assert!(message.contains("pairs qualify") || message.contains("no word has a rank"), "{}", message);
            if !expected.is_empty() {
                let pairs = dictionary.pairs(expected.len(), &options, &Progress::default()).unwrap();
                let unordered = pairs.iter().map(|pair| (BTreeSet::from([pair.start, pair.target].map(|word| reference.normalize(word))), pair.steps));
                prop_assert_eq!(&BTreeSet::from_iter(unordered), &expected);
            }
        }
    }

    #[test]
    fn constrained_pairs_meet_every_condition(
        case in any_case(),
        (distinct_ends, balance) in any::<(bool, bool)>(),
        fixed in prop::option::of((any::<Index>(), any::<bool>())),
        exclude_ends in prop::collection::vec(random_word(3), 0..6),
        exclude_pairs in random_queries(),
        common in prop::option::of(20..40u32),
        count in 1..12usize,
    ) {
        let reference = ReferenceSolver::new(&case);
        for dictionary in case.build_dictionaries(&reference) {
            let fixed_key = fixed.map(|(index, _)| reference.words.keys().nth(index.index(reference.words.len())).unwrap().clone());
            let [start, target] = [true, false].map(|side| fixed_key.clone().filter(|_| fixed.is_some_and(|(_, is_start)| is_start == side)));
            let (exclude_ends, exclude_pairs) = (exclude_ends.clone(), exclude_pairs.clone());
            let options = PairOptions { moves: case.moves, steps: 1..=3, common, distinct_ends, balance, start, target, exclude_ends, exclude_pairs, ..Default::default() };
            let to_set = |start: &str, target: &str| BTreeSet::from([start, target].map(|word| reference.normalize(word)));
            let mut allowed = list_qualifying_pairs(&reference, &options);
            allowed.retain(|(ends, _)| {
                fixed_key.as_ref().is_none_or(|key| ends.contains(key))
                    && !options.exclude_ends.iter().any(|word| ends.contains(&reference.normalize(word)))
                    && !options.exclude_pairs.iter().any(|(start, target)| to_set(start, target) == *ends)
            });
            let Ok(pairs) = dictionary.pairs(count, &options, &Progress::default()) else {
                let count_with_steps = |steps| allowed.iter().filter(|pair| pair.1 == steps).count();
                let is_balanced = (1..=3).all(|steps| count_with_steps(steps) >= count.div_ceil(3));
                prop_assert!(allowed.len() < count || (distinct_ends && fixed.is_none()) || (balance && !is_balanced));
                continue;
            };
            let actual = BTreeSet::from_iter(pairs.iter().map(|pair| (to_set(pair.start, pair.target), pair.steps)));
            prop_assert!(actual.len() == count && actual.is_subset(&allowed));
            prop_assert!(pairs.iter().all(|pair| options.start.as_ref().is_none_or(|key| *key == reference.normalize(pair.start))));
            let ends = Vec::from_iter(actual.iter().flat_map(|(ends, _)| ends).filter(|&key| Some(key) != fixed_key.as_ref()));
            prop_assert!(!distinct_ends || BTreeSet::from_iter(&ends).len() == ends.len());
            prop_assert!(!balance || (1..=3).all(|steps| (count / 3..=count.div_ceil(3)).contains(&pairs.iter().filter(|pair| pair.steps == steps).count())));

            for details in dictionary.describe_pairs(&pairs, &options, &Progress::default()).unwrap() {
                let (_, ladders) = reference.solve(details.pair.start, details.pair.target, Rules { moves: case.moves, ..Rules::default() });
                let get_max_rank = |ladder: &[String]| ladder.iter().map(|word| reference.words[&reference.normalize(word)].1).max();
                let expected = ladders.iter().find(|ladder| common.is_none() || get_max_rank(ladder) <= common).unwrap();
                prop_assert_eq!(&details.path, expected);
                prop_assert_eq!((details.ladder_count, details.max_rank), (ladders.len() as u64, get_max_rank(expected)));
            }
        }
    }

    #[test]
    fn check_accepts_solved_ladders_and_finds_the_first_error_of_mutated_ones(
        case in any_case(),
        queries in random_queries(),
        require in select(Require::ALL),
        mutations in prop::collection::vec((any::<Index>(), 0..2usize, prop::collection::vec(random_word(4), 0..2)), 4),
    ) {
        let (reference, rules) = (ReferenceSolver::new(&case), Rules { moves: case.moves, require, ..Rules::default() });
        for dictionary in case.build_dictionaries(&reference) {
            let solver = Solver::new(&dictionary, SolveOptions { rules, ..Default::default() }).unwrap();
            let check = |path: &[String], start, target| {
                solver.check(&[Submission { path: &Vec::from_iter(path.iter().map(String::as_str)), start, target }]).unwrap()[0]
            };
            for ((start, target), solution) in queries.iter().zip(solver.solve(&queries).unwrap().iter()) {
                let ladder = Vec::from_iter(solution.ladder().unwrap_or(vec![start, target]).into_iter().map(String::from));
                if solution.steps().is_some() {
                    prop_assert_eq!(check(&ladder, None, None).extra_steps(), Some(0));
                }
                for (position, removed_count, inserted) in &mutations {
                    let (mut path, position) = (ladder.clone(), position.index(ladder.len()));
                    path.splice(position..position + removed_count, inserted.iter().cloned());
                    let judgement = check(&path, Some(start), Some(target));
                    prop_assert_eq!((judgement.verdict, judgement.error_index), judge_ladder(&reference, &path, [start, target], require));
                    prop_assert_eq!((judgement.path_steps, judgement.shortest_steps), ((path.len() as u32).checked_sub(1), solution.steps()));
                }
            }
        }
    }

    #[test]
    fn near_shortest_ladders_are_all_the_simple_paths(
        case in any_case(),
        queries in random_queries(),
        require in select(Require::ALL),
        extra_steps in 1..=2u32,
        max_paths in prop::option::weighted(0.2, 1..9u64),
        max_steps in prop::option::weighted(0.2, 1..5u32),
    ) {
        let (reference, rules) = (ReferenceSolver::new(&case), Rules { moves: case.moves, require, ..Rules::default() });
        let options = SolveOptions { rules, paths: Paths::All, extra_steps: Some(extra_steps), max_paths: max_paths.and_then(NonZeroU64::new), max_steps, ..Default::default() };
        for dictionary in case.build_dictionaries(&reference) {
            let solutions = Solver::new(&dictionary, options).unwrap().solve(&queries[..3]).unwrap();
            for ((start, target), solution) in queries.iter().zip(solutions.iter()) {
                let step_limit = solution.steps().map(|steps| (steps + extra_steps).min(max_steps.unwrap_or(u32::MAX)));
                let [start, target] = [start, target].map(|word| reference.normalize(word));
                let mut expected = step_limit.map_or(Vec::new(), |limit| list_simple_ladders(&reference, &start, &target, limit as usize));
                expected.truncate(max_paths.unwrap_or(u64::MAX) as usize);
                let actual = solution.ladders().map(|ladder| Vec::from_iter(ladder.into_iter().map(|word| reference.normalize(word))));
                prop_assert_eq!(Vec::from_iter(actual), expected);
            }
        }
    }

    #[test]
    fn the_ladder_graph_is_the_union_of_the_ladders(case in any_case(), queries in random_queries(), prefer in select(Prefer::ALL)) {
        let (reference, rules) = (ReferenceSolver::new(&case), Rules { moves: case.moves, require: Require::None, prefer, ..Rules::default() });
        for dictionary in case.build_dictionaries(&reference) {
            let solutions = Solver::new(&dictionary, SolveOptions { rules, ..Default::default() }).unwrap().solve(&queries).unwrap();
            for ((start, target), solution) in queries.iter().zip(solutions.iter()) {
                let (status, ladders) = reference.solve(start, target, rules);
                let graph = solution.graph().unwrap();
                prop_assert_eq!(graph.is_some(), status == Status::Found);
                let columns = graph.map_or(Vec::new(), |graph| graph.columns);
                let edges = columns.array_windows().flat_map(|[previous, column]| {
                    column.iter().flat_map(|node| node.parents.iter().map(|&parent| [previous[parent].word.clone(), node.word.clone()]))
                });
                prop_assert_eq!(BTreeSet::from_iter(edges), BTreeSet::from_iter(ladders.iter().flat_map(|ladder| ladder.array_windows().cloned())));
            }
        }
    }
}

#[test]
fn a_dead_end_of_exponential_size_is_left_quickly() {
    // The only ladder passes `baa`, whose clique of 40 other words has no other exit.
    let clique = ('\u{4E00}'..).take(40).map(|letter| format!("ba{letter}"));
    let dictionary = Dictionary::new(
        &Vec::from_iter(clique.chain(["aaa", "baa", "bba"].map(String::from))),
        &WordOptions::default(),
    )
    .unwrap();
    let options = SolveOptions { paths: Paths::All, extra_steps: Some(30), ..Default::default() };
    let solutions = Solver::new(&dictionary, options).unwrap().solve(&[("aaa", "bba")]).unwrap();
    assert_eq!(Vec::from_iter(solutions.get(0).ladders()), [["aaa", "baa", "bba"]]);
}

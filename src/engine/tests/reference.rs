//! A reference implementation of the rules, which compares every pair of words and lists every ladder,
//! and the generators of test cases.

use std::collections::{BTreeMap, BTreeSet};

use proptest::prelude::*;
use proptest::strategy::Strategy;
use proptest::test_runner::RngSeed;

use crate::engine::random::splitmix64;
use crate::{
    Commonness, Dictionary, Keyword, Move, Moves, Prefer, Require, Rules, Status, Tuning, WordOptions, letters,
};

pub const TUNINGS: [Tuning; 2] = [Tuning::SMALL, Tuning::DEFAULT];

pub fn seeded_config(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(1879), failure_persistence: None, ..ProptestConfig::default() }
}

/// A word list with its options.
#[derive(Clone, Debug, Default)]
pub struct TestCase {
    /// Each entry with its count.
    pub entries: Vec<(String, u8)>,
    pub options: WordOptions,
    pub moves: Moves,
}

/// Short words over a small alphabet, so that many are adjacent. One letter has two characters.
pub fn random_word(alphabet_size: usize) -> impl Strategy<Value = String> {
    let letter = (0..alphabet_size).prop_map(|index| ["a", "b", "é", "B", "कि", "3", "z"][index]);
    let length = prop_oneof![1 => Just(1), 2 => Just(2), 6 => Just(3), 3 => Just(4)];
    length
        .prop_flat_map(move |length| prop::collection::vec(letter.clone(), length))
        .prop_map(|letters| letters.concat())
}

pub fn random_moves() -> impl Strategy<Value = Moves> {
    let any_moves = prop::sample::subsequence(Move::ALL, 1..=3)
        .prop_map(|moves| moves.iter().fold(moves[0].into(), |all: Moves, &next| all.and(next)));
    prop_oneof![Just(Moves::default()), any_moves]
}

pub fn random_case(alphabet_size: usize) -> impl Strategy<Value = TestCase> {
    let rare_flag = || prop::bool::weighted(0.2);
    let exclude = prop::collection::vec(random_word(alphabet_size), 0..3);
    let filters = (exclude, prop::option::weighted(0.2, 10..50u32), rare_flag(), rare_flag(), rare_flag());
    let entries = prop::collection::vec((random_word(alphabet_size), 0..4u8), 1..90);
    (entries, filters, random_moves()).prop_map(|(entries, filters, moves)| {
        let (exclude, top, letters_only, lowercase_only, case_sensitive) = filters;
        let options = WordOptions { exclude, top, letters_only, lowercase_only, case_sensitive, ..Default::default() };
        TestCase { entries, options, moves }
    })
}

pub fn any_case() -> impl Strategy<Value = TestCase> {
    (3..=7usize).prop_flat_map(random_case)
}

impl TestCase {
    /// `count` random words of `length` letters from the first `alphabet_size` CJK ideographs.
    pub fn generate(count: u64, length: u32, alphabet_size: u64, seed: u64) -> Self {
        let spell = |number: u64| {
            let digits = (0..length).map(|position| number / alphabet_size.pow(position) % alphabet_size);
            digits.filter_map(|digit| char::from_u32(0x4E00 + digit as u32)).collect()
        };
        Self {
            entries: (0..count).map(|index| (spell(splitmix64(index, seed)), (index % 4) as u8)).collect(),
            ..Self::default()
        }
    }

    /// Returns `None` if the filters leave no word.
    pub fn build_dictionary(&self, tuning: Tuning) -> Option<Dictionary> {
        let (entries, counts): (Vec<&str>, Vec<f64>) =
            self.entries.iter().map(|(entry, count)| (entry.as_str(), f64::from(*count))).unzip();
        Dictionary::with_commonness(
            &entries,
            Commonness::Counts(&counts),
            &WordOptions { tuning, ..self.options.clone() },
        )
        .ok()
    }

    /// One dictionary for each tuning, or none if the reference too has no words.
    pub fn build_dictionaries(&self, reference: &ReferenceSolver) -> Vec<Dictionary> {
        let dictionaries = TUNINGS.map(|tuning| self.build_dictionary(tuning));
        for dictionary in &dictionaries {
            assert_eq!(dictionary.as_ref().map_or(0, Dictionary::len), reference.words.len());
        }
        dictionaries.into_iter().flatten().collect()
    }
}

pub fn are_adjacent<T: Clone + PartialEq>(a: &[T], b: &[T], moves: Moves) -> bool {
    let is_deletion = |longer: &[T], shorter: &[T]| {
        (0..longer.len()).any(|position| [&longer[..position], &longer[position + 1..]].concat() == shorter)
    };
    let count_letter = |word: &[T], letter: &T| word.iter().filter(|&other| other == letter).count();
    let is_substitution = || a.len() == b.len() && a.iter().zip(b).filter(|(a, b)| a != b).count() == 1;
    let is_anagram =
        || a != b && a.len() == b.len() && a.iter().all(|letter| count_letter(a, letter) == count_letter(b, letter));
    (moves.allow(Move::Substitute) && is_substitution())
        || (moves.allow(Move::InsertDelete) && (is_deletion(a, b) || is_deletion(b, a)))
        || (moves.allow(Move::Anagram) && is_anagram())
}

pub struct ReferenceSolver {
    case: TestCase,
    /// Each key with its spelling and rank.
    pub words: BTreeMap<String, (String, u32)>,
    pub neighbours: BTreeMap<String, Vec<String>>,
}

impl ReferenceSolver {
    pub fn new(case: &TestCase) -> Self {
        let mut reference = Self { case: case.clone(), words: BTreeMap::new(), neighbours: BTreeMap::new() };
        let mut merged: BTreeMap<String, (String, u32)> = BTreeMap::new();
        for (entry, count) in &case.entries {
            let (spelling, total) = merged.entry(reference.normalize(entry)).or_insert((entry.clone(), 0));
            *total += u32::from(*count);
            if *entry == reference.normalize(entry) {
                spelling.clone_from(entry);
            }
        }
        for (key, (spelling, count)) in &merged {
            let rank = 1 + merged.values().filter(|(_, other)| other > count).count() as u32;
            let is_filtered = reference.is_excluded(key)
                || case.options.top.is_some_and(|top| rank > top)
                || (case.options.letters_only && key.contains('3'))
                || (case.options.lowercase_only && spelling.contains('B'));
            if !is_filtered {
                reference.words.insert(key.clone(), (spelling.clone(), rank));
            }
        }
        reference.neighbours =
            reference.words.keys().map(|key| (key.clone(), reference.find_neighbours(key))).collect();
        reference
    }

    pub fn normalize(&self, text: &str) -> String {
        if self.case.options.case_sensitive { text.into() } else { text.to_lowercase() }
    }

    pub fn is_excluded(&self, key: &str) -> bool {
        self.case.options.exclude.iter().any(|excluded| self.normalize(excluded) == key)
    }

    pub fn are_adjacent(&self, a: &str, b: &str) -> bool {
        are_adjacent(&Vec::from_iter(letters(a)), &Vec::from_iter(letters(b)), self.case.moves)
    }

    fn find_neighbours(&self, key: &str) -> Vec<String> {
        match self.neighbours.get(key) {
            Some(known) => known.clone(),
            None => self.words.keys().filter(|other| self.are_adjacent(key, other)).cloned().collect(),
        }
    }

    /// The distance to each word that `start` reaches without passing through `removed`.
    pub fn find_distances(&self, start: &str, removed: Option<&str>) -> BTreeMap<String, u32> {
        let (mut distances, mut frontier) = (BTreeMap::new(), BTreeSet::from([start.to_owned()]));
        let mut distance = 0;
        while !frontier.is_empty() {
            distances.extend(frontier.iter().map(|key| (key.clone(), distance)));
            let neighbours = frontier.iter().flat_map(|key| self.find_neighbours(key));
            frontier = neighbours.filter(|key| !distances.contains_key(key) && Some(key.as_str()) != removed).collect();
            distance += 1;
        }
        distances
    }

    /// The status, and the spellings of every shortest ladder that the rules keep, in order.
    pub fn solve(&self, start_text: &str, target_text: &str, rules: Rules) -> (Status, Vec<Vec<String>>) {
        let (start, target) = (self.normalize(start_text), self.normalize(target_text));
        let is_invalid = |key: &str, must_be_listed: bool| {
            self.is_excluded(key) || (must_be_listed && !self.words.contains_key(key))
        };
        let lengths_differ = letters(&start).count() != letters(&target).count();
        let failures = [
            (Status::MissingWord, start.is_empty() || target.is_empty()),
            (Status::LengthMismatch, lengths_differ && !rules.moves.allow(Move::InsertDelete)),
            (Status::StartNotInDictionary, is_invalid(&start, rules.require == Require::Both)),
            (Status::TargetNotInDictionary, is_invalid(&target, rules.require != Require::None)),
        ];
        if let Some(&(status, _)) = failures.iter().find(|(_, applies)| *applies) {
            return (status, Vec::new());
        }
        let distances = self.find_distances(&start, None);
        let list_predecessors = |key: &str| {
            let mut predecessors = self.find_neighbours(key);
            predecessors
                .extend((!self.words.contains_key(&start) && self.are_adjacent(&start, key)).then(|| start.clone()));
            predecessors
        };
        let via_neighbours = list_predecessors(&target).iter().filter_map(|key| Some(distances.get(key)? + 1)).min();
        let Some(steps) = distances.get(&target).copied().or(via_neighbours) else {
            return (Status::NoLadder, Vec::new());
        };

        let mut reversed_ladders = vec![vec![target.clone()]];
        for distance in (0..steps).rev() {
            let mut extended = Vec::new();
            for ladder in &reversed_ladders {
                for key in list_predecessors(&ladder[ladder.len() - 1]) {
                    if distances.get(&key) == Some(&distance) {
                        extended.push([&ladder[..], &[key]].concat());
                    }
                }
            }
            reversed_ladders = extended;
        }
        if rules.prefer == Prefer::Common && steps > 0 {
            let sum_ranks =
                |ladder: &Vec<String>| ladder[1..ladder.len() - 1].iter().map(|key| self.words[key].1).sum::<u32>();
            let min_sum = reversed_ladders.iter().map(sum_ranks).min();
            reversed_ladders.retain(|ladder| Some(sum_ranks(ladder)) == min_sum);
        }
        let spell = |key: &String| match self.words.get(key) {
            Some((spelling, _)) => spelling.clone(),
            None => if *key == start { start_text } else { target_text }.to_owned(),
        };
        (Status::Found, reversed_ladders.iter().map(|ladder| ladder.iter().rev().map(spell).collect()).collect())
    }
}

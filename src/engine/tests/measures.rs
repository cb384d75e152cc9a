//! Holds every per-word measure against brute force, under every unit. Words are generated as arrays of letter
//! numbers, which the reference compares, and are then written in the notation under test.

use std::collections::BTreeMap;

use proptest::prelude::*;
use proptest::sample::select;
use unicode_normalization::UnicodeNormalization;

use super::reference::{TUNINGS, are_adjacent, random_moves, seeded_config};
use crate::engine::random::splitmix64;
use crate::{
    AnalyzeOptions, Commonness, Dictionary, Keyword, Metric, Moves, Progress, Rules, SolveOptions, Solver, Tuning,
    Unit, WordOptions,
};

type Word = Vec<usize>;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Script {
    Graphemes,
    Jamo,
    Ipa,
    Tokens,
    Digraphs,
    Accents,
    FormColumn,
}

const SCRIPTS: [Script; 7] = [
    Script::Graphemes,
    Script::Jamo,
    Script::Ipa,
    Script::Tokens,
    Script::Digraphs,
    Script::Accents,
    Script::FormColumn,
];

impl Script {
    /// `seed` selects among the texts that must be equal.
    fn write(self, word: &[usize], seed: u64) -> String {
        let variants: [&[&str]; 5] = match self {
            Self::Graphemes => [&["a", "A"], &["é", "e\u{301}"], &["कि"], &["e"], &["👨‍👩‍👧"]],
            Self::Jamo => [&["\u{1100}"], &["\u{1161}"], &["\u{11A8}"], &["\u{1102}"], &["é"]],
            Self::Ipa => [&["t", "ˈt"], &["t͡ʃ", ".t͡ʃ"], &["tʰ", "ˌtʰ"], &["aː"], &["T"]],
            Self::Tokens | Self::FormColumn => [&["A ", "A."], &["AE0 ", "AE1."], &["E "], &["ae  "], &["LONGER2 "]],
            Self::Digraphs => [&["s"], &["c"], &["sch", "SCH"], &["ij", "Ij"], &["o"]],
            Self::Accents => [&["e", "é", "È", "e\u{302}"], &["й"], &["и", "ѝ"], &["ά", "α"], &["ב", "ב\u{5B8}"]],
        };
        let choose = |(position, &letter): (usize, &usize)| {
            variants[letter][splitmix64(position as u64, seed) as usize % variants[letter].len()]
        };
        let text: String = word.iter().enumerate().map(choose).collect();
        match self {
            Self::Jamo => text.nfc().collect(),
            Self::Ipa if seed.is_multiple_of(2) => format!("/{text}/"),
            _ => text,
        }
    }

    fn build_dictionary(self, entries: &[(Word, u8)], tuning: Tuning) -> Dictionary {
        let unit = match self {
            Self::Jamo => Unit::Jamo,
            Self::Ipa => Unit::Ipa,
            Self::Tokens | Self::FormColumn => Unit::Token,
            _ => Unit::Grapheme,
        };
        let digraphs = if self == Self::Digraphs { vec!["IJ".into(), "sch".into()] } else { Vec::new() };
        let (ignore_accents, ignore_stress) = (self == Self::Accents, unit == Unit::Token);
        let options = WordOptions { unit, digraphs, ignore_accents, ignore_stress, tuning, ..Default::default() };
        let texts = Vec::from_iter((0..).zip(entries).map(|(seed, (word, _))| self.write(word, seed)));
        let counts = Vec::from_iter(entries.iter().map(|&(_, count)| f64::from(count)));
        if self == Self::FormColumn {
            let names = Vec::from_iter(entries.iter().map(|(word, _)| self.write_query(word)));
            return Dictionary::with_forms(&names, &texts, Commonness::Counts(&counts), &options).unwrap();
        }
        Dictionary::with_commonness(&texts, Commonness::Counts(&counts), &options).unwrap()
    }

    fn write_query(self, word: &[usize]) -> String {
        if self == Self::FormColumn { format!("{word:?}").replace(' ', "") } else { self.write(word, 1000) }
    }
}

fn compute_levenshtein(a: &[usize], b: &[usize]) -> usize {
    let mut row = Vec::from_iter(0..=b.len());
    for (index, letter) in a.iter().enumerate() {
        let previous = row.clone();
        row[0] = index + 1;
        for column in 1..=b.len() {
            row[column] = (previous[column - 1] + usize::from(*letter != b[column - 1]))
                .min(previous[column] + 1)
                .min(row[column - 1] + 1);
        }
    }
    row[b.len()]
}

struct ReferenceGraph {
    words: Vec<Word>,
    counts: Vec<f64>,
    moves: Moves,
    adjacency: Vec<Vec<usize>>,
}

impl ReferenceGraph {
    fn new(entries: &[(Word, u8)], moves: Moves) -> Self {
        let mut totals = BTreeMap::new();
        entries.iter().for_each(|(word, count)| *totals.entry(word.clone()).or_insert(0.0) += f64::from(*count));
        let (words, counts) = totals.into_iter().unzip();
        let graph = Self { words, counts, moves, adjacency: Vec::new() };
        Self { adjacency: graph.words.iter().map(|word| graph.find_neighbours(word)).collect(), ..graph }
    }

    fn find_neighbours(&self, word: &[usize]) -> Vec<usize> {
        (0..self.words.len()).filter(|&other| are_adjacent(word, &self.words[other], self.moves)).collect()
    }

    fn compute_old20(&self, word: &Word) -> Option<f64> {
        let mut distances = Vec::from_iter(
            self.words.iter().filter(|&other| other != word).map(|other| compute_levenshtein(word, other)),
        );
        distances.sort_unstable();
        Some(distances.get(..20)?.iter().sum::<usize>() as f64 / 20.0)
    }

    fn compute_clustering(&self, vertex: usize) -> Option<f64> {
        let neighbours = &self.adjacency[vertex];
        let pairs = neighbours.iter().flat_map(|&a| neighbours.iter().filter(move |&b| self.adjacency[a].contains(b)));
        (neighbours.len() > 1).then(|| pairs.count() as f64 / (neighbours.len() * (neighbours.len() - 1)) as f64)
    }

    fn compute_core_numbers(&self) -> Vec<u32> {
        let (mut core_numbers, mut remaining) = (vec![0; self.words.len()], Vec::from_iter(0..self.words.len()));
        for min_degree in 1..self.words.len() {
            let is_too_sparse = |vertex: usize, remaining: &[usize]| {
                self.adjacency[vertex].iter().filter(|other| remaining.contains(other)).count() < min_degree
            };
            while let Some(position) = remaining.iter().position(|&vertex| is_too_sparse(vertex, &remaining)) {
                remaining.remove(position);
            }
            remaining.iter().for_each(|&vertex| core_numbers[vertex] = min_degree as u32);
        }
        core_numbers
    }

    /// The distance and the number of shortest paths from `source` to each vertex.
    fn count_paths(&self, source: usize) -> Vec<Option<(usize, f64)>> {
        let mut paths = vec![None; self.words.len()];
        paths[source] = Some((0, 1.0));
        for distance in 1..self.words.len() {
            for vertex in 0..paths.len() {
                let parents = self.adjacency[vertex]
                    .iter()
                    .filter_map(|&other| paths[other])
                    .filter(|parent| parent.0 + 1 == distance);
                let count: f64 = parents.map(|parent| parent.1).sum();
                paths[vertex] = paths[vertex].or((count > 0.0).then_some((distance, count)));
            }
        }
        paths
    }

    fn compute_betweenness(&self) -> Vec<f64> {
        let paths = Vec::from_iter((0..self.words.len()).map(|source| self.count_paths(source)));
        let get_fraction = |vertex: usize, source: usize, target: usize| {
            let (whole, first, second) = (paths[source][target]?, paths[source][vertex]?, paths[vertex][target]?);
            (first.0 > 0 && second.0 > 0 && first.0 + second.0 == whole.0).then(|| first.1 * second.1 / whole.1)
        };
        let pairs = || (0..paths.len()).flat_map(|source| (0..source).map(move |target| (source, target)));
        (0..paths.len())
            .map(|vertex| pairs().filter_map(|(source, target)| get_fraction(vertex, source, target)).sum())
            .collect()
    }
}

fn assert_exact_analysis(dictionary: &Dictionary, script: Script, reference: &ReferenceGraph) {
    let rules = Rules { moves: reference.moves, ..Rules::default() };
    let options = AnalyzeOptions { rules, metrics: Metric::ALL.to_vec(), ..Default::default() };
    let analysis = dictionary.analyze_with(&options, &Progress::default()).unwrap();
    let stats =
        Vec::from_iter(analysis.graphs.iter().flat_map(|graph| graph.words.iter().map(move |word| (graph, word))));
    assert_eq!(stats.len(), reference.words.len());
    let (core_numbers, betweenness) = (reference.compute_core_numbers(), reference.compute_betweenness());
    for (vertex, word) in reference.words.iter().enumerate() {
        let id = dictionary.table().look_up(&script.write_query(word)).ok().unwrap().id;
        let (graph, stats) = stats[id as usize];
        assert_eq!(stats.degree as usize, reference.adjacency[vertex].len(), "{word:?}");
        assert_eq!(stats.clustering, reference.compute_clustering(vertex), "{word:?}");
        assert_eq!(stats.core_number, core_numbers[vertex], "{word:?}");
        assert!((stats.betweenness - betweenness[vertex]).abs() < 1e-9, "{word:?}: {stats:?}, {}", betweenness[vertex]);
        assert_eq!(analysis.old20[id as usize], reference.compute_old20(word), "{word:?}");
        let higher =
            reference.adjacency[vertex].iter().filter(|&&other| reference.counts[other] > reference.counts[vertex]);
        assert_eq!(
            graph.measure_neighbour_frequency(id, dictionary.counts().unwrap()).higher_count as usize,
            higher.count()
        );
    }
}

fn assert_exact_neighbourhoods(dictionary: &Dictionary, script: Script, reference: &ReferenceGraph, queries: &[Word]) {
    let rules = Rules { moves: reference.moves, ..Rules::default() };
    let solver = Solver::new(dictionary, SolveOptions { rules, ..Default::default() }).unwrap();
    let texts = Vec::from_iter(queries.iter().map(|word| script.write_query(word)));
    let get_key = |text: &str| dictionary.table().key(dictionary.table().look_up(text).ok().unwrap().id);
    for (word, actual) in queries.iter().zip(solver.find_neighbours(&texts, &[Metric::Old20]).unwrap()) {
        let count = reference.words.iter().position(|other| other == word).map(|vertex| reference.counts[vertex]);
        assert_eq!((actual.is_listed, actual.count), (count.is_some(), count), "{word:?}");
        assert_eq!(
            actual.rank,
            count.map(|count| 1 + reference.counts.iter().filter(|&&other| other > count).count() as u32)
        );
        if script == Script::FormColumn && count.is_none() {
            assert_eq!((actual.neighbours, actual.old20), (None, None));
            continue;
        }
        let neighbours = reference.find_neighbours(word);
        let mut expected_keys =
            Vec::from_iter(neighbours.iter().map(|&vertex| get_key(&script.write_query(&reference.words[vertex]))));
        expected_keys.sort_unstable();
        assert_eq!(Vec::from_iter(actual.neighbours.unwrap().into_iter().map(get_key)), expected_keys, "{word:?}");
        let counts = || neighbours.iter().map(|&vertex| reference.counts[vertex]);
        assert_eq!(
            actual.neighbour_mean_count,
            (!neighbours.is_empty()).then(|| counts().sum::<f64>() / neighbours.len() as f64)
        );
        assert_eq!(
            actual.higher_count_neighbours,
            Some(counts().filter(|&other| other > count.unwrap_or(0.0)).count() as u32)
        );
        assert_eq!(actual.old20, reference.compute_old20(word), "{word:?}");
    }
}

fn random_word(alphabet_size: usize) -> impl Strategy<Value = Word> {
    prop_oneof![1 => 1..3usize, 8 => 3..5usize, 1 => 5..7usize]
        .prop_flat_map(move |length| prop::collection::vec(0..alphabet_size, length))
}

fn random_list() -> impl Strategy<Value = (Vec<(Word, u8)>, Vec<Word>)> {
    (2..=5usize).prop_flat_map(|size| {
        (prop::collection::vec((random_word(size), 0..4u8), 1..90), prop::collection::vec(random_word(size), 40))
    })
}

proptest! {
    #![proptest_config(seeded_config(70))]

    #[test]
    fn every_measure_is_exact_under_every_unit((entries, queries) in random_list(), script in select(&SCRIPTS[..]), moves in random_moves()) {
        let reference = ReferenceGraph::new(&entries, moves);
        for tuning in TUNINGS {
            let dictionary = script.build_dictionary(&entries, tuning);
            assert_exact_analysis(&dictionary, script, &reference);
            let restored = Dictionary::from_bytes(&dictionary.to_bytes(), None).unwrap();
            prop_assert_eq!(restored.fingerprint(), dictionary.fingerprint());
            assert_exact_neighbourhoods(if tuning == Tuning::DEFAULT { &restored } else { &dictionary }, script, &reference, &queries);
        }
    }
}

#[test]
fn old20_is_exact_for_words_of_every_lane_width() {
    let generate_word = |index: u64| {
        Vec::from_iter((0..10 + index).map(|position| splitmix64(position / (1 + index % 3), index % 5) as usize % 4))
    };
    let entries = Vec::from_iter((0..70).map(|index| (generate_word(index), 0)));
    let (reference, dictionary) = (
        ReferenceGraph::new(&entries, Moves::default()),
        Script::Graphemes.build_dictionary(&entries, Tuning::DEFAULT),
    );
    assert_exact_neighbourhoods(
        &dictionary,
        Script::Graphemes,
        &reference,
        &Vec::from_iter((0..80).map(generate_word)),
    );
}

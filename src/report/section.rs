//! The part of the report on one graph: its plots, its longest ladder and its notable words.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::marked_word::MarkedWord;
use super::plot::{Plot, Scale};
use crate::engine::analysis::metrics::{Analysis, GraphStats, WordStats};
use crate::engine::analysis::options::Metric;
use crate::engine::words::WordId;
use crate::io::display::{grouped, mark_changes, overview_cells, printable};

const WORDS_PER_LIST: usize = 8;
/// Of a longer ladder, the page shows the start and the end.
const MAX_LADDER_WORDS: usize = 200;

pub struct Section {
    pub name: String,
    pub anchor: String,
    pub summary: String,
    pub plots: Vec<Plot>,
    pub ladder: MarkedLadder,
    pub lists: Vec<TopWords>,
}

pub struct MarkedLadder {
    pub steps: usize,
    /// `None` stands for words that are left out.
    pub marked_words: Vec<Option<MarkedWord>>,
}

pub struct TopWords {
    pub title: &'static str,
    pub explanation: String,
    pub measure: &'static str,
    pub words: Vec<(String, String)>,
}

impl MarkedLadder {
    pub fn new(analysis: &Analysis, ids: &[WordId]) -> Self {
        let spellings = Vec::from_iter(ids.iter().map(|&id| analysis.dictionary.table().spelling(id)));
        let mark = |words| mark_changes(&analysis.dictionary, words).into_iter().map(|word| Some(word.into()));
        let marked_words = if ids.len() > MAX_LADDER_WORDS {
            let (head, tail) = (&spellings[..MAX_LADDER_WORDS / 2], &spellings[ids.len() - MAX_LADDER_WORDS / 2 - 1..]);
            mark(head).chain([None]).chain(mark(tail).skip(1)).collect()
        } else {
            mark(&spellings).collect()
        };
        Self { steps: ids.len() - 1, marked_words }
    }
}

impl Section {
    pub fn new(analysis: &Analysis, graph: &GraphStats) -> Self {
        let [_, words, edges, components, isolated, in_largest, _] = overview_cells(&graph.overview());
        Self {
            name: graph.letter_count.map_or("All lengths".into(), |letters| format!("{letters}-letter words")),
            anchor: format_anchor(graph),
            summary: format!(
                "Words: {words}. Edges: {edges}. Components: {components}, the largest with {in_largest} words. \
                 Isolated words: {isolated}."
            ),
            plots: build_plots(analysis, graph),
            ladder: MarkedLadder::new(analysis, graph.diameter_path()),
            lists: build_lists(analysis, graph),
        }
    }
}

pub fn format_anchor(graph: &GraphStats) -> String {
    format!("letters-{}", graph.letter_count.unwrap_or(0))
}

fn build_plots(analysis: &Analysis, graph: &GraphStats) -> Vec<Plot> {
    let plot_words = |title, x_name, scale, get_value: &dyn Fn(&WordStats) -> Option<u64>| {
        Plot::new(title, x_name, "words", scale, build_histogram(graph.words.iter().filter_map(get_value)))
    };
    let to_tenths = |value: Option<f64>| value.map(|value| (10.0 * value).round() as u64);
    let distances = (1..).zip(graph.distance_histogram.iter().copied()).collect();
    let component_sizes = build_histogram(graph.components.iter().map(|component| component.word_count.into()));
    let mut plots = vec![
        Plot::new("Distances", "steps apart", "pairs of words", Scale::Linear, distances),
        plot_words("Neighbours", "neighbours", Scale::Linear, &|word| Some(word.degree.into())),
        Plot::new("Component sizes", "words in the component", "components", Scale::Logarithmic, component_sizes),
        plot_words("Clustering", "clustering coefficient", Scale::Tenths, &|word| to_tenths(word.clustering)),
        plot_words("Core numbers", "core number", Scale::Linear, &|word| Some(word.core_number.into())),
    ];
    if let Some(counts) = analysis.dictionary.counts() {
        let count_higher =
            |word: &WordStats| Some(graph.measure_neighbour_frequency(word.id, counts).higher_count.into());
        plots.push(plot_words(
            "More frequent neighbours",
            "neighbours with a higher count",
            Scale::Linear,
            &count_higher,
        ));
    }
    if analysis.options.metrics.contains(&Metric::Betweenness) {
        let round_down = |word: &WordStats| (word.betweenness as u64).checked_ilog2().map(|exponent| 1 << exponent);
        plots.push(plot_words("Betweenness", "betweenness, in powers of two", Scale::Logarithmic, &round_down));
    }
    if !analysis.old20.is_empty() {
        plots.push(plot_words("OLD20", "mean distance to the 20 nearest", Scale::Tenths, &|word| {
            to_tenths(analysis.old20[word.id as usize])
        }));
    }
    plots.retain(|plot| !plot.marks.is_empty());
    plots
}

fn build_histogram(values: impl Iterator<Item = u64>) -> Vec<(u64, u64)> {
    let mut counts = BTreeMap::new();
    values.for_each(|value| *counts.entry(value).or_default() += 1);
    counts.into_iter().collect()
}

fn build_lists(analysis: &Analysis, graph: &GraphStats) -> Vec<TopWords> {
    // The lowest scores come first, and are shown without their sign.
    let select_words = |get_score: &dyn Fn(&WordStats) -> Option<f64>, decimals: usize| {
        let mut words = Vec::from_iter(graph.words.iter().filter_map(|word| Some((get_score(word)?, word.id))));
        let compare = |a: &(f64, WordId), b: &(f64, WordId)| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1));
        if words.len() > WORDS_PER_LIST {
            words.select_nth_unstable_by(WORDS_PER_LIST, compare);
            words.truncate(WORDS_PER_LIST);
        }
        words.sort_by(compare);
        let format = |(score, id): (f64, _)| {
            (printable(analysis.dictionary.table().spelling(id)).into(), format!("{:.decimals$}", score.abs()))
        };
        words.into_iter().map(format).collect()
    };
    let largest = (0..graph.components.len()).min_by_key(|&index| Reverse(graph.components[index].word_count));
    let cut_word_count = grouped(graph.words.iter().filter(|word| word.is_articulation_point).count() as u64);
    let mut lists = vec![
        TopWords {
            title: "Most central",
            explanation: "Nearest on average to the rest of the largest component.".into(),
            measure: "mean steps",
            words: select_words(&|word| word.mean_distance.filter(|_| Some(word.component as usize) == largest), 2),
        },
        TopWords {
            title: "Best connected",
            explanation: "With the most words one step away.".into(),
            measure: "neighbours",
            words: select_words(&|word| (word.degree > 0).then(|| -f64::from(word.degree)), 0),
        },
        TopWords {
            title: "Cut words",
            explanation: format!("Without one, its component splits. There are {cut_word_count}."),
            measure: "neighbours",
            words: select_words(&|word| word.is_articulation_point.then(|| -f64::from(word.degree)), 0),
        },
    ];
    lists.extend(analysis.options.metrics.contains(&Metric::Betweenness).then(|| TopWords {
        title: "Highest betweenness",
        explanation: "On the most shortest ladders between other words.".into(),
        measure: "betweenness",
        words: select_words(&|word| (word.betweenness > 0.0).then_some(-word.betweenness), 0),
    }));
    lists
}

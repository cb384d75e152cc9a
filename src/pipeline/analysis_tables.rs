//! The tables of an analysis.

use arrow_schema::DataType::{Boolean, Float64, Int32, Int64, Utf8};

use crate::engine::analysis::metrics::{Analysis, GraphStats, Overview, WordStats};
use crate::engine::analysis::options::Metric;
use crate::engine::error::Error;
use crate::engine::keyword::{Keyword, reject_keyword};
use crate::engine::words::WordId;
use crate::io::table::batches::{Batches, split_rows};
use crate::io::table::chunks::CHUNK_ROWS;
use crate::io::table::columns::{Column, build_schema, get_path_type};

/// One of the tables of an [`Analysis`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[derive(strum::Display, strum::EnumString, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "kebab-case", parse_err_ty = Error, parse_err_fn = reject_keyword::<Self>)]
#[non_exhaustive]
pub enum AnalysisTable {
    /// A row for each word.
    Words,
    /// A row for each connected component.
    Components,
    /// A row for each word length.
    Lengths,
    /// A row for each word length and distance.
    Distances,
    /// A row for each pair of words that are one step apart.
    Edges,
}

impl Analysis {
    /// One of the tables.
    pub fn table(&self, table: AnalysisTable) -> Batches<'_> {
        match table {
            AnalysisTable::Words => build_words_table(self),
            AnalysisTable::Components => build_components_table(self),
            AnalysisTable::Lengths => build_lengths_table(self),
            AnalysisTable::Distances => build_distances_table(self),
            AnalysisTable::Edges => build_edges_table(self),
        }
    }
}

fn build_path_column<'a>(analysis: &Analysis, paths: impl Iterator<Item = &'a [WordId]>) -> Column {
    let words = analysis.dictionary.table();
    Column::from_paths(paths.collect(), words.len(), |id| words.spelling(id))
}

fn estimate_bytes(analysis: &Analysis, ids: &[WordId]) -> usize {
    let words = analysis.dictionary.table();
    ids.iter().map(|&id| words.estimate_word_bytes(words.letter_count(id))).sum()
}

fn build_words_table(analysis: &Analysis) -> Batches<'_> {
    let has_metric = |metric| analysis.options.metrics.contains(&metric);
    let columns = [
        ("word", Utf8),
        ("letters", Int32),
        ("neighbours", Int32),
        ("component", Int32),
        ("eccentricity", Int32),
        ("mean_steps", Float64),
        ("is_cut_word", Boolean),
        ("count", Float64),
        ("rank", Int32),
        ("neighbour_mean_count", Float64),
        ("higher_count_neighbours", Int32),
        ("clustering", Float64),
        ("core_number", Int32),
    ];
    let requested = Metric::ALL.iter().filter(|&&metric| has_metric(metric)).map(|metric| (metric.name(), Float64));
    // Components are numbered from 1 across all graphs.
    let (mut rows, mut first_component) = (Vec::new(), 1);
    for graph in &analysis.graphs {
        rows.extend(graph.words.iter().map(|word| (graph, first_component, word)));
        first_component += graph.components.len() as u32;
    }
    let words = analysis.dictionary.table();
    let row_sizes = rows.iter().map(|(.., word)| words.estimate_word_bytes(words.letter_count(word.id)));
    let ranges = Vec::from_iter(split_rows(row_sizes, words.tuning.batch_bytes));
    Batches::from_chunks(build_schema(columns.into_iter().chain(requested)), ranges.into_iter(), move |range| {
        let rows = &rows[range];
        let stats = || rows.iter().map(|(.., word)| word);
        let measure_frequency = |&(graph, _, word): &(&GraphStats, _, &WordStats)| {
            Some(graph.measure_neighbour_frequency(word.id, words.counts()?))
        };
        let frequencies = Vec::from_iter(rows.iter().map(measure_frequency));
        let mut columns = vec![
            Column::from_strings(stats().map(|word| words.spelling(word.id))),
            Column::from_int32(stats().map(|word| words.letter_count(word.id) as u32)),
            Column::from_int32(stats().map(|word| word.degree)),
            Column::from_int32(rows.iter().map(|(_, first_component, word)| first_component + word.component)),
            Column::from_int32(stats().map(|word| word.eccentricity)),
            Column::from_float64(stats().map(|word| word.mean_distance)),
            Column::from_booleans(stats().map(|word| word.is_articulation_point)),
            Column::from_float64(stats().map(|word| Some(words.counts()?[word.id as usize]))),
            Column::from_int32(stats().map(|word| words.get_rank(word.id))),
            Column::from_float64(frequencies.iter().map(|&frequency| frequency?.mean_count)),
            Column::from_int32(frequencies.iter().map(|&frequency| Some(frequency?.higher_count))),
            Column::from_float64(stats().map(|word| word.clustering)),
            Column::from_int32(stats().map(|word| word.core_number)),
        ];
        columns.extend(
            has_metric(Metric::Betweenness).then(|| Column::from_float64(stats().map(|word| word.betweenness))),
        );
        columns.extend(
            has_metric(Metric::Old20)
                .then(|| Column::from_float64(stats().map(|word| analysis.old20[word.id as usize]))),
        );
        columns
    })
}

fn build_components_table(analysis: &Analysis) -> Batches<'_> {
    let names = ["component", "letters", "words", "edges", "diameter", "radius", "path"];
    let schema = build_schema(names.into_iter().zip([Int32, Int32, Int32, Int64, Int32, Int32, get_path_type()]));
    let rows: Vec<_> =
        analysis.graphs.iter().flat_map(|graph| (0..graph.components.len()).map(move |index| (graph, index))).collect();
    let row_sizes = rows.iter().map(|&(graph, index)| estimate_bytes(analysis, graph.diameter_paths.row(index as u32)));
    let ranges = Vec::from_iter(split_rows(row_sizes, analysis.dictionary.tuning().batch_bytes));
    Batches::from_chunks(schema, ranges.into_iter(), move |range| {
        let rows = &rows[range.clone()];
        let stats = || rows.iter().map(|&(graph, index)| &graph.components[index]);
        vec![
            Column::from_int32(range.map(|row| row as u32 + 1)),
            Column::from_int32(rows.iter().map(|(graph, _)| graph.letter_count)),
            Column::from_int32(stats().map(|component| component.word_count)),
            Column::from_int64(stats().map(|component| component.edge_count)),
            Column::from_int32(stats().map(|component| component.diameter)),
            Column::from_int32(stats().map(|component| component.radius)),
            build_path_column(analysis, rows.iter().map(|&(graph, index)| graph.diameter_paths.row(index as u32))),
        ]
    })
}

fn build_lengths_table(analysis: &Analysis) -> Batches<'_> {
    let names = ["letters", "words", "edges", "components", "isolated", "largest_component", "diameter", "path"];
    let schema =
        build_schema(names.into_iter().zip([Int32, Int32, Int64, Int32, Int32, Int32, Int32, get_path_type()]));
    Batches::from_rows(schema, analysis.graphs.len(), |range| {
        let graphs = &analysis.graphs[range];
        let overviews: Vec<Overview> = graphs.iter().map(GraphStats::overview).collect();
        vec![
            Column::from_int32(overviews.iter().map(|overview| overview.letters)),
            Column::from_int32(overviews.iter().map(|overview| overview.words)),
            Column::from_int64(overviews.iter().map(|overview| overview.edges)),
            Column::from_int32(overviews.iter().map(|overview| overview.components)),
            Column::from_int32(overviews.iter().map(|overview| overview.isolated)),
            Column::from_int32(overviews.iter().map(|overview| overview.largest_component)),
            Column::from_int32(overviews.iter().map(|overview| overview.diameter)),
            build_path_column(analysis, graphs.iter().map(GraphStats::diameter_path)),
        ]
    })
}

fn build_distances_table(analysis: &Analysis) -> Batches<'_> {
    let mut rows = Vec::new();
    for graph in &analysis.graphs {
        rows.extend(
            (1u32..).zip(&graph.distance_histogram).map(|(steps, &pair_count)| (graph.letter_count, steps, pair_count)),
        );
    }
    Batches::from_rows(
        build_schema([("letters", Int32), ("steps", Int32), ("pairs", Int64)]),
        rows.len(),
        move |range| {
            let rows = &rows[range];
            vec![
                Column::from_int32(rows.iter().map(|&(letter_count, ..)| letter_count)),
                Column::from_int32(rows.iter().map(|&(_, steps, _)| steps)),
                Column::from_int64(rows.iter().map(|&(.., pair_count)| pair_count)),
            ]
        },
    )
}

fn build_edges_table(analysis: &Analysis) -> Batches<'_> {
    let mut edges = analysis.graphs.iter().flat_map(GraphStats::edges);
    let chunks = std::iter::from_fn(move || {
        let (mut chunk, mut byte_count) = (Vec::new(), 0);
        while chunk.len() < 4 * CHUNK_ROWS
            && byte_count < analysis.dictionary.tuning().batch_bytes
            && let Some(edge) = edges.next()
        {
            byte_count += estimate_bytes(analysis, &edge);
            chunk.push(edge);
        }
        Some(chunk).filter(|chunk| !chunk.is_empty())
    });
    Batches::from_chunks(build_schema([("source", Utf8), ("target", Utf8)]), chunks, |chunk| {
        let words = analysis.dictionary.table();
        let build_column = |side: usize| {
            Column::from_words(chunk.iter().map(|edge| edge[side]).collect(), words.len(), |id| words.spelling(id))
        };
        vec![build_column(0), build_column(1)]
    })
}

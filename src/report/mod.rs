//! Renders an analysis as a self-contained HTML page, and a graph of ladders as a picture.

mod ladder_drawing;
mod marked_word;
mod neighbourhood;
mod plot;
mod section;

use std::cmp::Reverse;

use askama::Template;
use rayon::prelude::*;

use neighbourhood::NeighbourhoodDrawing;
use section::{MarkedLadder, Section, format_anchor};

use crate::engine::analysis::metrics::{Analysis, GraphStats, Overview};
use crate::engine::rules::Move;
use crate::io::display::{grouped, overview_cells, printable};

/// The report has a section for this many word lengths, those with the most edges.
const MAX_SECTIONS: usize = 16;

#[derive(Template)]
#[template(path = "report.html")]
struct Report {
    title: String,
    filters: String,
    moves: String,
    headlines: [(String, &'static str); 6],
    longest: MarkedLadder,
    neighbourhood: Option<NeighbourhoodDrawing>,
    lengths: Vec<LengthRow>,
    sections: Vec<Section>,
}

struct LengthRow {
    name: String,
    anchor: Option<String>,
    cells: [String; 6],
}

impl Analysis {
    /// A page of HTML with the headline figures, plots and notable words. `title` names the list.
    pub fn report(&self, title: &str) -> String {
        let mut section_graphs: Vec<&GraphStats> =
            self.graphs.iter().filter(|graph| !graph.distance_histogram.is_empty()).collect();
        // All words of one letter are neighbours, so their graph has nothing to show.
        section_graphs.retain(|graph| graph.letter_count != Some(1));
        let words = section_graphs.iter().flat_map(|&graph| graph.words.iter().map(move |word| (graph, word)));
        let best_connected = words.min_by_key(|(_, word)| Reverse(word.degree));
        section_graphs.sort_by_cached_key(|graph| Reverse(graph.overview().edges));
        section_graphs.truncate(MAX_SECTIONS);
        section_graphs.sort_by_key(|graph| graph.letter_count);

        let overviews: Vec<Overview> = self.overview().collect();
        let format_total = |get_value: fn(&Overview) -> u64| grouped(overviews.iter().map(get_value).sum());
        let longest = self
            .graphs
            .iter()
            .min_by_key(|graph| Reverse(graph.distance_histogram.len()))
            .expect("a dictionary has a word");
        let largest = overviews.iter().map(|overview| overview.largest_component).fold(0, u32::max);
        let build_length_row = |overview: &Overview| {
            let [name, cells @ ..] = overview_cells(overview);
            let section = section_graphs.iter().find(|graph| graph.letter_count == overview.letters);
            LengthRow { name, anchor: section.map(|graph| format_anchor(graph)), cells }
        };
        let moves = [
            (Move::Substitute, "changes one letter"),
            (Move::InsertDelete, "adds or drops a letter"),
            (Move::Anagram, "rearranges the letters"),
        ];
        let report = Report {
            title: printable(title).into(),
            filters: printable(&self.describe_filters()).into(),
            moves: moves
                .iter()
                .filter(|(kind, _)| self.options.rules.moves.allow(*kind))
                .map(|(_, description)| *description)
                .collect::<Vec<_>>()
                .join(", or "),
            headlines: [
                (format_total(|overview| overview.words.into()), "words"),
                (format_total(|overview| overview.edges), "edges"),
                (format_total(|overview| overview.components.into()), "components"),
                (format_total(|overview| overview.isolated.into()), "isolated words"),
                (grouped(largest.into()), "in the largest component"),
                (grouped(longest.distance_histogram.len() as u64), "steps in the longest ladder"),
            ],
            longest: MarkedLadder::new(self, longest.diameter_path()),
            neighbourhood: best_connected.map(|(graph, word)| NeighbourhoodDrawing::new(self, graph, word)),
            lengths: overviews.iter().map(build_length_row).collect(),
            sections: section_graphs.par_iter().map(|graph| Section::new(self, graph)).collect(),
        };
        report.render().expect("a string can be written to")
    }

    /// The options that decide the words, such as `top 3000, 4 to 6 letters`.
    fn describe_filters(&self) -> String {
        let lengths = match (*self.options.letters.start(), *self.options.letters.end()) {
            (..=1, u32::MAX) => None,
            (min, u32::MAX) => Some(format!("{min} or more letters")),
            (min, max) if min == max => Some(format!("{min} letters")),
            (min, max) => Some(format!("{min} to {max} letters")),
        };
        Vec::from_iter(self.dictionary.table().filter_labels.iter().cloned().chain(lengths)).join(", ")
    }
}

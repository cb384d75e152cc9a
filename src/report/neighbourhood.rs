//! The geometry of one word's neighbourhood: the word in the middle, and its neighbours on a circle around it.

use std::f64::consts::TAU;

use unicode_width::UnicodeWidthStr;

use super::marked_word::MarkedWord;
use super::plot::round_coordinate;
use crate::engine::analysis::metrics::{Analysis, GraphStats, WordStats};
use crate::io::display::{mark_changes, printable};

const MAX_DRAWN_NEIGHBOURS: usize = 48;
const RADIUS: f64 = 120.0;
const LABEL_GAP: f64 = 9.0;
/// A generous width for one character of a label, and the most characters that the margin is sized for.
const CHARACTER_WIDTH: f64 = 8.5;
const MAX_LABEL_WIDTH: usize = 24;

pub struct NeighbourhoodDrawing {
    pub word: String,
    pub degree: usize,
    /// The distance from the middle to each edge of the picture.
    pub extent: f64,
    pub neighbours: Vec<DrawnNeighbour>,
    /// An SVG path for each edge between two neighbours.
    pub chords: Vec<String>,
}

pub struct DrawnNeighbour {
    pub word: MarkedWord,
    pub x: f64,
    pub y: f64,
    /// The label's rotation in degrees, and its signed distance from the middle along that direction.
    pub rotation: f64,
    pub label_offset: f64,
}

impl NeighbourhoodDrawing {
    pub fn new(analysis: &Analysis, graph: &GraphStats, center: &WordStats) -> Self {
        let words = analysis.dictionary.table();
        let mark = |id| (mark_changes(&analysis.dictionary, &[words.spelling(center.id), words.spelling(id)])[1], id);
        let mut neighbours = Vec::from_iter(graph.iterate_neighbours(center.id).take(MAX_DRAWN_NEIGHBOURS).map(mark));
        // Words that change one position are adjacent to each other, so they are drawn together.
        neighbours.sort_by_key(|&(marked, id)| (marked.before.len(), id));
        let get_angle = |index: usize| TAU * (index as f64 / neighbours.len() as f64 - 0.25);
        let locate =
            |index: usize| [get_angle(index).cos(), get_angle(index).sin()].map(|unit| round_coordinate(RADIUS * unit));

        let mut chords = Vec::new();
        for (index, &(_, id)) in neighbours.iter().enumerate() {
            for other in graph
                .iterate_neighbours(id)
                .filter_map(|other| neighbours[..index].iter().position(|&(_, id)| id == other))
            {
                let ([x1, y1], [x2, y2]) = (locate(index), locate(other));
                chords.push(format!("M{x1} {y1}Q{:.1} {:.1} {x2} {y2}", 0.3 * (x1 + x2), 0.3 * (y1 + y2)));
            }
        }
        let draw = |(index, &(marked, _)): (usize, &(_, _))| {
            let ([x, y], degrees) = (locate(index), get_angle(index).to_degrees());
            // Labels on the left are turned over, to stay upright.
            let (rotation, sign) = if x < 0.0 { (degrees - 180.0, -1.0) } else { (degrees, 1.0) };
            DrawnNeighbour {
                word: MarkedWord::from(marked),
                x,
                y,
                rotation: round_coordinate(rotation),
                label_offset: sign * (RADIUS + LABEL_GAP),
            }
        };
        let label_width = neighbours.iter().map(|&(_, id)| printable(words.spelling(id)).width()).fold(0, usize::max);
        Self {
            word: printable(words.spelling(center.id)).into(),
            degree: center.degree as usize,
            extent: RADIUS + 2.0 * LABEL_GAP + CHARACTER_WIDTH * label_width.min(MAX_LABEL_WIDTH) as f64,
            neighbours: neighbours.iter().enumerate().map(draw).collect(),
            chords,
        }
    }
}

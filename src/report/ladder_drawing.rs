//! Draws the graph of all shortest ladders, as SVG or for Graphviz.

use askama::Template;
use unicode_width::UnicodeWidthStr;

use super::marked_word::MarkedWord;
use super::plot::round_coordinate;
use crate::engine::solver::ladder_graph::{LadderGraph, LadderNode};
use crate::io::display::{Rung, mark_changes, printable};

/// Sizes in pixels. The font is monospaced, at 15 pixels.
const CHARACTER_WIDTH: f64 = 9.2;
const BOX_PADDING: f64 = 9.0;
const BOX_HEIGHT: f64 = 26.0;
const ROW_HEIGHT: f64 = 38.0;
const COLUMN_GAP: f64 = 46.0;
const MARGIN: f64 = 16.0;
const SWEEP_COUNT: usize = 6;

#[derive(Template)]
#[template(path = "ladder_drawing.svg", escape = "html")]
struct Drawing {
    title: String,
    width: f64,
    height: f64,
    box_height: f64,
    boxes: Vec<WordBox>,
    edges: Vec<String>,
}

struct WordBox {
    /// The middle of its left side.
    x: f64,
    y: f64,
    width: f64,
    is_endpoint: bool,
    /// Consecutive parts of the word, each with whether some step into the word changes it.
    parts: Vec<(String, bool)>,
}

impl LadderGraph {
    /// An SVG picture with a column for each step. It follows the viewer's light or dark color scheme.
    ///
    /// ```
    /// let words = word_ladder::Dictionary::english(&Default::default())?;
    /// let solutions = word_ladder::Solver::new(&words, Default::default())?.solve(&[("cold", "warm")])?;
    /// assert!(solutions.get(0).graph()?.unwrap().to_svg().starts_with("<svg"));
    /// # Ok::<(), word_ladder::Error>(())
    /// ```
    pub fn to_svg(&self) -> String {
        let rows = self.arrange_rows();
        let height = self.columns.iter().map(Vec::len).fold(1, usize::max) as f64 * ROW_HEIGHT + MARGIN;
        let (mut boxes, mut edges, mut x) = (Vec::<WordBox>::new(), Vec::new(), MARGIN);
        for (step, column) in self.columns.iter().enumerate() {
            let character_count = column.iter().map(|node| printable(&node.word).width()).fold(1, usize::max);
            let width = (character_count as f64 * CHARACTER_WIDTH + 2.0 * BOX_PADDING).round();
            let first_parent = boxes.len() - step.checked_sub(1).map_or(0, |previous| self.columns[previous].len());
            for (node, row) in column.iter().zip(&rows[step]) {
                let y = round_coordinate(height / 2.0 + row * ROW_HEIGHT);
                for parent in node.parents.iter().map(|parent| &boxes[first_parent + parent]) {
                    let (parent_x, parent_y, middle) = (parent.x + parent.width, parent.y, x - COLUMN_GAP / 2.0);
                    edges.push(format!("M{parent_x} {parent_y}C{middle} {parent_y} {middle} {y} {x} {y}"));
                }
                let is_endpoint = step == 0 || step + 1 == self.columns.len();
                boxes.push(WordBox { x, y, width, is_endpoint, parts: self.split_changes(step, node) });
            }
            x += width + COLUMN_GAP;
        }
        let [start, target] = [0, self.columns.len() - 1].map(|step| printable(&self.columns[step][0].word));
        let title = format!("The shortest ladders from {start} to {target}");
        let drawing = Drawing { title, width: x - COLUMN_GAP + MARGIN, height, box_height: BOX_HEIGHT, boxes, edges };
        drawing.render().expect("a string can be written to")
    }

    /// The graph in the DOT language of Graphviz. Each edge is labelled with the letters that it changes to.
    pub fn to_dot(&self) -> String {
        // A label interprets backslash escapes and HTML entities.
        let quote =
            |text: &str| format!("\"{}\"", text.replace('\\', r"\\").replace('"', "\\\"").replace('&', "&amp;"));
        let mut lines =
            vec!["digraph ladders {".to_owned(), "  rankdir=LR;".into(), "  node [shape=box, style=rounded];".into()];
        for (step, column) in self.columns.iter().enumerate() {
            for (index, node) in column.iter().enumerate() {
                lines.push(format!("  step{step}_{index} [label={}];", quote(&printable(&node.word))));
                for (parent, marked) in node.parents.iter().zip(self.mark_steps(step, node)) {
                    let label = quote(&MarkedWord::from(marked).changed);
                    lines.push(format!("  step{}_{parent} -> step{step}_{index} [label={label}];", step - 1));
                }
            }
        }
        lines.join("\n") + "\n}\n"
    }

    /// The word of `node`, marked for the step from each of its parents.
    fn mark_steps<'a>(&'a self, step: usize, node: &'a LadderNode) -> impl Iterator<Item = Rung<'a>> {
        node.parents
            .iter()
            .map(move |&parent| mark_changes(&self.dictionary, &[&self.columns[step - 1][parent].word, &node.word])[1])
    }

    fn split_changes(&self, step: usize, node: &LadderNode) -> Vec<(String, bool)> {
        let mut is_changed = vec![false; node.word.len()];
        self.mark_steps(step, node)
            .for_each(|marked| is_changed[marked.before.len()..][..marked.changed.len()].fill(true));
        let mut offset = 0;
        let split_part = |run: &[bool]| {
            offset += run.len();
            (printable(&node.word[offset - run.len()..offset]).into(), run[0])
        };
        is_changed.chunk_by(bool::eq).map(split_part).collect()
    }

    /// Each node's row, relative to the middle. Sorting by the mean row of a node's neighbours reduces crossings
    /// (Sugiyama, Tagawa and Toda, 1981).
    fn arrange_rows(&self) -> Vec<Vec<f64>> {
        let mut rows = Vec::from_iter(self.columns.iter().map(|column| rank_centered(&vec![0.0; column.len()])));
        for _ in 0..SWEEP_COUNT {
            for step in (1..self.columns.len()).rev() {
                let mut totals = vec![(0.0, 0.0); self.columns[step - 1].len()];
                for (node, row) in self.columns[step].iter().zip(&rows[step]) {
                    node.parents
                        .iter()
                        .for_each(|&parent| totals[parent] = (totals[parent].0 + row, totals[parent].1 + 1.0));
                }
                rows[step - 1] = rank_centered(&Vec::from_iter(totals.iter().map(|(sum, count)| sum / count)));
            }
            for step in 1..self.columns.len() {
                let get_mean = |node: &LadderNode| {
                    node.parents.iter().map(|&parent| rows[step - 1][parent]).sum::<f64>() / node.parents.len() as f64
                };
                rows[step] = rank_centered(&Vec::from_iter(self.columns[step].iter().map(get_mean)));
            }
        }
        rows
    }
}

/// The position of each key in sorted order, relative to the middle.
fn rank_centered(keys: &[f64]) -> Vec<f64> {
    let (mut order, mut positions) = (Vec::from_iter(0..keys.len()), vec![0.0; keys.len()]);
    order.sort_by(|&a, &b| keys[a].total_cmp(&keys[b]));
    order
        .into_iter()
        .enumerate()
        .for_each(|(position, index)| positions[index] = position as f64 - (keys.len() - 1) as f64 / 2.0);
    positions
}

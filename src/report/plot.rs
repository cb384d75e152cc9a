//! The geometry of a small plot. The template draws it, in a box of 320 by 200.

use std::collections::BTreeMap;

use crate::io::display::grouped;

const LEFT: f64 = 54.0;
const RIGHT: f64 = 308.0;
const TOP: f64 = 10.0;
const BOTTOM: f64 = 160.0;
const MAX_BARS: u64 = 100;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scale {
    /// Bars from zero.
    Linear,
    /// Bars from zero, for values that are given in tenths.
    Tenths,
    /// Dots, with both axes in powers of ten.
    Logarithmic,
}

pub struct Plot {
    pub title: &'static str,
    pub x_name: &'static str,
    pub y_name: &'static str,
    pub is_logarithmic: bool,
    pub x_ticks: Vec<(f64, String)>,
    pub y_ticks: Vec<(f64, String)>,
    pub marks: Vec<Mark>,
}

/// A bar from its top left corner, or a dot at its centre, with the figures that it shows.
pub struct Mark {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
    pub label: String,
    pub count: String,
}

impl Plot {
    /// `points` are values in ascending order, each with how often it occurs.
    pub fn new(
        title: &'static str,
        x_name: &'static str,
        y_name: &'static str,
        scale: Scale,
        points: Vec<(u64, u64)>,
    ) -> Self {
        let plot = Self {
            title,
            x_name,
            y_name,
            is_logarithmic: scale == Scale::Logarithmic,
            x_ticks: Vec::new(),
            y_ticks: Vec::new(),
            marks: Vec::new(),
        };
        if plot.is_logarithmic { plot.with_dots(&points) } else { plot.with_bars(&points, scale == Scale::Tenths) }
    }

    fn with_bars(mut self, points: &[(u64, u64)], is_in_tenths: bool) -> Self {
        let format_value = |value: u64, format: fn(u64) -> String| {
            if is_in_tenths { format!("{:.1}", value as f64 / 10.0) } else { format(value) }
        };
        let value_count = points.last().map_or(0, |point| point.0) + 1;
        let bin_width = value_count.div_ceil(MAX_BARS);
        let mut bins = BTreeMap::<u64, u64>::new();
        points.iter().for_each(|&(value, count)| *bins.entry(value / bin_width * bin_width).or_default() += count);
        let max_count = bins.values().copied().fold(1, u64::max);
        let (x_step, y_step) = (choose_tick_step(value_count, 6), choose_tick_step(max_count, 4));
        let x = |value: f64| {
            round_coordinate(LEFT + (RIGHT - LEFT) * value / value_count.next_multiple_of(bin_width) as f64)
        };
        let y = |count: u64| {
            round_coordinate(BOTTOM - (BOTTOM - TOP) * count as f64 / max_count.next_multiple_of(y_step) as f64)
        };
        self.x_ticks = (0..value_count)
            .step_by(x_step as usize)
            .map(|value| (x(value as f64 + 0.5), format_value(value, abbreviate_number)))
            .collect();
        self.y_ticks =
            (0..=max_count.div_ceil(y_step)).map(|tick| (y(tick * y_step), abbreviate_number(tick * y_step))).collect();
        let build_bar = |(value, count): (u64, u64)| {
            let label = if bin_width == 1 {
                format_value(value, grouped)
            } else {
                format!("{}–{}", format_value(value, grouped), format_value(value + bin_width - 1, grouped))
            };
            let left = x(value as f64 + 0.08 * bin_width as f64);
            let top = y(count).min(BOTTOM - 0.6);
            Mark {
                x: left,
                y: top,
                width: round_coordinate(x(0.84 * bin_width as f64) - LEFT),
                height: round_coordinate(BOTTOM - top),
                label,
                count: grouped(count),
            }
        };
        self.marks = bins.into_iter().map(build_bar).collect();
        self
    }

    fn with_dots(mut self, points: &[(u64, u64)]) -> Self {
        let count_decades = |max: u64| (max.max(2) - 1).ilog10() + 1;
        let x_decades = count_decades(points.last().map_or(1, |point| point.0));
        let y_decades = count_decades(points.iter().map(|point| point.1).fold(1, u64::max));
        let x = |value: u64| {
            round_coordinate(LEFT + 6.0 + (RIGHT - LEFT - 12.0) * (value as f64).log10() / f64::from(x_decades))
        };
        let y = |count: u64| {
            round_coordinate(BOTTOM - 6.0 - (BOTTOM - TOP - 6.0) * (count as f64).log10() / f64::from(y_decades))
        };
        let powers = |decades| (0..=decades).map(|power| 10u64.pow(power));
        self.x_ticks = powers(x_decades).map(|value| (x(value), abbreviate_number(value))).collect();
        self.y_ticks = powers(y_decades).map(|count| (y(count), abbreviate_number(count))).collect();
        let build_dot = |&(value, count): &(u64, u64)| Mark {
            x: x(value),
            y: y(count),
            width: 0.0,
            height: 0.0,
            label: grouped(value),
            count: grouped(count),
        };
        self.marks = points.iter().map(build_dot).collect();
        self
    }
}

/// The smallest of 1, 2, 5, 10, 20... that covers `max` with at most `max_tick_count` ticks.
fn choose_tick_step(max: u64, max_tick_count: u64) -> u64 {
    let mut steps = (0..19).flat_map(|power| [1, 2, 5].map(|digit| digit * 10u64.pow(power)));
    steps.find(|step| max.div_ceil(*step) <= max_tick_count).unwrap_or(max)
}

pub fn round_coordinate(coordinate: f64) -> f64 {
    (coordinate * 10.0).round() / 10.0
}

fn abbreviate_number(number: u64) -> String {
    let unit = [(1_000_000_000, "G"), (1_000_000, "M"), (1_000, "k")].into_iter().find(|&(unit, _)| number >= unit);
    unit.map_or_else(|| number.to_string(), |(unit, suffix)| format!("{}{suffix}", number as f64 / unit as f64))
}

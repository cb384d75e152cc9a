//! A sample of a list's lines, from which its layout is detected.

pub const SAMPLE_LINE_COUNT: usize = 300;

pub struct LineSample<'a>(pub Vec<&'a str>);

impl LineSample<'_> {
    /// The fraction of lines for which `predicate` holds.
    pub fn measure_fraction(&self, predicate: impl Fn(&str) -> bool) -> f64 {
        self.0.iter().filter(|line| predicate(line)).count() as f64 / self.0.len().max(1) as f64
    }
}

pub fn get_token(line: &str, index: usize) -> &str {
    line.split_whitespace().nth(index).unwrap_or_default()
}

//! How frequent a word's neighbours are.

use crate::engine::words::WordId;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct NeighbourFrequency {
    /// `None` for a word without neighbours.
    pub mean_count: Option<f64>,
    /// The number of neighbours whose count exceeds the word's own.
    pub higher_count: u32,
}

impl NeighbourFrequency {
    pub fn measure(counts: &[f64], own_count: f64, neighbours: impl Iterator<Item = WordId>) -> Self {
        let (mut degree, mut sum, mut higher_count) = (0u32, 0.0, 0);
        for count in neighbours.map(|id| counts[id as usize]) {
            degree += 1;
            sum += count;
            higher_count += u32::from(count > own_count);
        }
        Self { mean_count: (degree > 0).then(|| sum / f64::from(degree)), higher_count }
    }
}

//! The counts and ranks of words, from those of their entries.

use foldhash::HashMap;
use rayon::prelude::*;

use super::options::Commonness;
use super::table::WordTable;
use super::{MISSING_WORD, WordId};

impl WordTable {
    /// `entry_ids` has the word of each entry. If `is_ranked`, the order of the entries gives the ranks.
    pub(super) fn assign_frequencies(&mut self, entry_ids: &[WordId], commonness: Commonness, is_ranked: bool) {
        let word_count = self.len();
        let entries = || entry_ids.iter().enumerate().filter(|(_, id)| **id != MISSING_WORD);
        let find_first_entries = || {
            let mut first_entries = vec![0; word_count];
            entries().rev().for_each(|(entry_index, &id)| first_entries[id as usize] = entry_index);
            first_entries.into_iter()
        };
        if let Commonness::Counts(entry_counts) = commonness {
            let counts = self.counts.insert(vec![0.0; word_count]);
            entries().for_each(|(entry_index, &id)| counts[id as usize] += replace_nan(entry_counts[entry_index]));
        }
        self.ranks = match (commonness, &self.counts) {
            _ if is_ranked => Some(compute_ranks(find_first_entries().map(|entry_index| entry_index as f64).collect())),
            (Commonness::Ranks(ranks), _) => Some(find_first_entries().map(|entry_index| ranks[entry_index]).collect()),
            (_, counts) => {
                counts.as_ref().map(|counts| compute_ranks(counts.iter().map(|count| 0.0 - count).collect()))
            }
        };
    }
}

/// pandas stores a missing count as NaN.
pub fn replace_nan(count: f64) -> f64 {
    if count.is_nan() { 0.0 } else { count }
}

/// For each sort key, 1 plus the number of lower ones.
fn compute_ranks(sort_keys: Vec<f64>) -> Vec<u32> {
    let mut by_key: HashMap<u64, u32> = HashMap::default();
    sort_keys.iter().for_each(|key| *by_key.entry(key.to_bits()).or_default() += 1);
    let mut tiers = Vec::from_iter(&mut by_key);
    tiers.par_sort_unstable_by(|a, b| f64::from_bits(*a.0).total_cmp(&f64::from_bits(*b.0)));
    let mut next_rank = 1;
    for (_, count_then_rank) in tiers {
        next_rank += std::mem::replace(count_then_rank, next_rank);
    }
    sort_keys.par_iter().map(|key| by_key[&key.to_bits()]).collect()
}

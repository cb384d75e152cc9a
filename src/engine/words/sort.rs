//! Sorts keys in code-point order, which for UTF-8 is byte order.

use rayon::prelude::*;

const KEYS_PER_TASK: usize = 1 << 14;

pub struct SortedKey {
    pub index: u32,
    /// Whether the key equals the previous one.
    pub is_duplicate: bool,
}

/// A stable sort of the indexes `0..count` by their keys.
pub fn sort_keys<'a>(count: usize, get_key: impl Fn(u32) -> &'a [u8] + Sync) -> Vec<SortedKey> {
    if (0..count as u32).map(&get_key).is_sorted_by(|a, b| a < b) {
        return (0..count as u32).map(|index| SortedKey { index, is_duplicate: false }).collect();
    }
    let indexes = || (0..count as u32).into_par_iter().with_min_len(KEYS_PER_TASK);
    // Most comparisons are decided by the prefix, without reading the key.
    let mut order: Vec<([u32; 3], u32)> = indexes().map(|index| (pack_prefix(get_key(index)), index)).collect();
    let compare = |a: &([u32; 3], u32), b: &([u32; 3], u32)| a.0.cmp(&b.0).then_with(|| get_key(a.1).cmp(get_key(b.1)));
    order.par_sort_by(compare);
    let to_sorted_key = |position: usize| SortedKey {
        index: order[position].1,
        is_duplicate: position > 0 && compare(&order[position - 1], &order[position]).is_eq(),
    };
    indexes().map(|position| to_sorted_key(position as usize)).collect()
}

fn pack_prefix(key: &[u8]) -> [u32; 3] {
    let mut bytes = [0; 12];
    let len = key.len().min(bytes.len());
    bytes[..len].copy_from_slice(&key[..len]);
    std::array::from_fn(|index| u32::from_be_bytes(bytes.as_chunks().0[index]))
}

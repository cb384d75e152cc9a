//! Buffer operations that hide memory latency or spread page faults over threads.

use rayon::prelude::*;

/// Prefetches `items[index]` on x86-64. `index` may be out of bounds.
#[inline(always)]
pub fn prefetch<T>(items: &[T], index: usize) {
    let address = items.as_ptr().wrapping_add(index);
    cfg_select! {
        // SAFETY: a prefetch cannot fault, and every x86-64 processor has the instruction.
        target_arch = "x86_64" => unsafe {
            use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
            _mm_prefetch::<_MM_HINT_T0>(address.cast())
        },
        _ => _ = address,
    }
}

/// Appends `source[..count]`. Copying `WIDTH` items and truncating is faster than a copy of variable length.
#[inline(always)]
pub fn extend_fixed_width<T: Copy, const WIDTH: usize>(items: &mut Vec<T>, source: &[T], count: usize) {
    if count <= WIDTH
        && let Some(chunk) = source.first_chunk::<WIDTH>()
    {
        let end = items.len() + count;
        items.extend_from_slice(chunk);
        items.truncate(end);
    } else {
        extend_variable_width(items, &source[..count]);
    }
}

/// Not inlined, or the compiler merges both copies into one of variable length.
#[inline(never)]
fn extend_variable_width<T: Copy>(items: &mut Vec<T>, source: &[T]) {
    items.extend_from_slice(source);
}

/// Replaces a buffer shorter than `len` with zeros. Fresh zero pages cost nothing until they are touched.
pub fn ensure_len(buffer: &mut Vec<u32>, len: usize) {
    if buffer.len() < len {
        *buffer = vec![0; len];
    }
}

/// `vec![item; len]` in parallel. Page faults take most of the time.
pub fn par_fill<T: Copy + Send>(item: T, len: usize) -> Vec<T> {
    rayon::iter::repeat_n(item, len).with_min_len(1 << 16).collect()
}

/// `concat` in parallel.
pub fn par_concat<T: Copy + Send + Sync>(mut chunks: Vec<Vec<T>>) -> Vec<T> {
    if chunks.len() <= 1 {
        return chunks.pop().unwrap_or_default();
    }
    let len = chunks.iter().map(Vec::len).sum();
    let mut output = Vec::with_capacity(len);
    let mut spare = output.spare_capacity_mut();
    let slices =
        Vec::from_iter(chunks.iter().map(|chunk| spare.split_off_mut(..chunk.len()).expect("it has capacity")));
    slices.into_par_iter().zip(chunks).for_each(|(slice, chunk)| _ = slice.write_copy_of_slice(&chunk));
    // SAFETY: the slices partition the first `len` items, and each was initialized.
    unsafe { output.set_len(len) };
    output
}

/// Replaces each count by the sum of the counts up to and including it.
pub fn accumulate(counts: &mut [u32]) {
    let mut sum = 0;
    for count in counts {
        sum += *count;
        *count = sum;
    }
}

/// `sort_unstable`, compiled in this crate. For a primitive type, the compiler would reuse the copy in a dependency
/// that is built without optimization.
pub fn sort_integers<T: Copy + Ord>(values: &mut [T]) {
    values.sort_unstable_by_key(|&value| value);
}

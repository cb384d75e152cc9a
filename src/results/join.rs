//! Matches the queries of two files, with a Polars join on their start and target.
//!
//! The queries are first partitioned by hash, so that each join's hash tables fit the cache.

use std::hash::BuildHasher;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32};

use foldhash::quality::FixedState;
use polars::prelude::{DataFrame, DataFrameJoinOps, IntoColumn, PolarsResult, UInt32Chunked, UInt64Chunked};
use rayon::prelude::*;

use super::diff_input::DiffInput;

const QUERIES_PER_PARTITION: usize = 1 << 14;
const MAX_PARTITION_COUNT: usize = 1 << 10;

/// In place of a query's index in the old file.
const ADDED: u32 = u32::MAX;
const REPEATED: u32 = u32::MAX - 1;

/// Some queries of one chunk.
struct Partition {
    keys: Vec<u64>,
    indexes: Vec<u32>,
}

/// The index of each distinct query's first row in the old and in the new file. They are in the order of the
/// new file, followed by those that only the old file has.
pub fn match_queries([old, new]: &[DiffInput; 2]) -> PolarsResult<impl ParallelIterator<Item = [Option<u32>; 2]>> {
    let partition_count =
        (old.len().max(new.len()) / QUERIES_PER_PARTITION).next_power_of_two().min(MAX_PARTITION_COUNT);
    let [old_chunks, new_chunks] = [old, new].map(|input| partition_by_hash(input, partition_count));
    let (mut old_indexes, mut is_removed) = (vec![REPEATED; new.len()], vec![false; old.len()]);
    let (index_slots, removed_slots) =
        (&*AtomicU32::from_mut_slice(&mut old_indexes), &*AtomicBool::from_mut_slice(&mut is_removed));
    let join_partition = |partition| {
        let old = build_distinct_frame(&old_chunks, partition, "old")?;
        let joined = build_distinct_frame(&new_chunks, partition, "new")?.left_join(&old, ["key"], ["key"])?;
        old["old"].u32()?.into_no_null_iter().for_each(|index| removed_slots[index as usize].store(true, Relaxed));
        for (old, new) in joined["old"].u32()?.iter().zip(joined["new"].u32()?.into_no_null_iter()) {
            index_slots[new as usize].store(old.unwrap_or(ADDED), Relaxed);
            old.into_iter().for_each(|index| removed_slots[index as usize].store(false, Relaxed));
        }
        PolarsResult::Ok(())
    };
    // A thread that waits for the pool of Polars starts other tasks on its stack, so there are few of them.
    let task_size = partition_count.div_ceil(2 * rayon::current_num_threads());
    (0..partition_count).into_par_iter().with_min_len(task_size).try_for_each(join_partition)?;

    let in_new = old_indexes.into_par_iter().enumerate().filter(|&(_, old)| old != REPEATED);
    let removed = is_removed.into_par_iter().positions(|is_removed| is_removed);
    Ok(in_new
        .map(|(new, old)| [(old != ADDED).then_some(old), Some(new as u32)])
        .chain(removed.map(|old| [Some(old as u32), None])))
}

/// Returns the partitions of each chunk. `partition_count` must be a power of two.
fn partition_by_hash(input: &DiffInput, partition_count: usize) -> Vec<Vec<Partition>> {
    let partition_chunk = |(first_index, endpoints): (u32, &[[u32; 2]])| {
        let capacity = endpoints.len() / partition_count * 5 / 4;
        let create_partition =
            || Partition { keys: Vec::with_capacity(capacity), indexes: Vec::with_capacity(capacity) };
        let mut partitions = Vec::from_iter(std::iter::repeat_with(create_partition).take(partition_count));
        for (index, &[start, target]) in (first_index..).zip(endpoints) {
            let key = u64::from(start) << 32 | u64::from(target);
            let partition = &mut partitions[FixedState::default().hash_one(key) as usize & (partition_count - 1)];
            partition.keys.push(key);
            partition.indexes.push(index);
        }
        partitions
    };
    input.iterate_endpoints().map(partition_chunk).collect()
}

/// The `key` of each distinct query in `partition`, and the index of its first row in `index_column`.
fn build_distinct_frame(chunks: &[Vec<Partition>], partition: usize, index_column: &str) -> PolarsResult<DataFrame> {
    let keys = Vec::from_iter(chunks.iter().map(|chunk| &chunk[partition].keys[..])).concat();
    let indexes = Vec::from_iter(chunks.iter().map(|chunk| &chunk[partition].indexes[..])).concat();
    let keys = UInt64Chunked::from_vec("key".into(), keys).into_column();
    let first_rows = keys.as_materialized_series().arg_unique()?;
    DataFrame::new_infer_height(vec![keys, UInt32Chunked::from_vec(index_column.into(), indexes).into_column()])?
        .take(&first_rows)
}

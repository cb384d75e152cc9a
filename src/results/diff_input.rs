//! One side of a diff, in memory. Both sides share one word interner, so queries and paths compare as ids.

use std::sync::Mutex;

use arrow_array::Array;
use rayon::prelude::*;

use super::rows::{PathCells, ResultBatch};
use super::table::ResultTable;
use crate::engine::csr::Csr;
use crate::engine::error::Result;
use crate::engine::status::Status;
use crate::engine::words::arena::Interner;
use crate::engine::words::normalize::is_space;

#[derive(Debug)]
pub struct DiffInput {
    chunks: Vec<InternedChunk>,
    /// The index of each chunk's first query, followed by the query count.
    offsets: Vec<u32>,
}

#[derive(Debug)]
struct InternedChunk {
    endpoints: Vec<[u32; 2]>,
    statuses: Vec<Status>,
    /// 0 where the status has no ladder.
    steps: Vec<u32>,
    paths: Csr,
    /// Empty if the file has none.
    ladder_counts: Vec<u64>,
}

#[derive(Clone, Copy)]
pub struct StoredResult<'a> {
    pub endpoints: [u32; 2],
    pub status: Status,
    pub steps: Option<u32>,
    pub path: &'a [u32],
    pub ladder_count: Option<u64>,
}

impl DiffInput {
    pub fn read(table: ResultTable, words: &Mutex<Interner>) -> Result<Self> {
        let chunks = table.map_batches(|batch| InternedChunk::new(batch, words))?;
        let mut offsets = vec![0];
        for chunk in &chunks {
            offsets.push(offsets[offsets.len() - 1] + chunk.endpoints.len() as u32);
        }
        Ok(Self { chunks, offsets })
    }

    pub fn len(&self) -> usize {
        self.offsets[self.chunks.len()] as usize
    }

    /// Each chunk's starts and targets, with the index of its first query.
    pub fn iterate_endpoints(&self) -> impl IndexedParallelIterator<Item = (u32, &[[u32; 2]])> {
        self.chunks.par_iter().zip(&self.offsets).map(|(chunk, &offset)| (offset, &chunk.endpoints[..]))
    }

    #[inline]
    pub fn get(&self, query: u32) -> StoredResult<'_> {
        let chunk_index = self.offsets.partition_point(|&offset| offset <= query) - 1;
        let (chunk, row) = (&self.chunks[chunk_index], query - self.offsets[chunk_index]);
        let status = chunk.statuses[row as usize];
        let steps = status.has_ladder().then_some(chunk.steps[row as usize]);
        let ladder_count = chunk.ladder_counts.get(row as usize).copied();
        StoredResult {
            endpoints: chunk.endpoints[row as usize],
            status,
            steps,
            path: chunk.paths.row(row),
            ladder_count,
        }
    }
}

impl InternedChunk {
    /// Interns the batch's words locally first, so that it locks `shared_words` only once.
    fn new(batch: &ResultBatch, shared_words: &Mutex<Interner>) -> Self {
        let mut words = Interner::default();
        let rows = || batch.results.iter().map(|result| result.row);
        let [starts, targets] =
            batch.endpoints.each_ref().map(|cells| cells.map(|cell| words.intern(cell.trim_matches(is_space))));
        let mut endpoints: Vec<[u32; 2]> = rows().map(|row| [starts[row], targets[row]]).collect();

        let mut paths = Csr::default();
        if let PathCells::Lists { offsets, words: cells } = &batch.paths {
            let ids = cells.map(|word| words.intern(word));
            paths = rows().map(|row| &ids[offsets[row]..offsets[row + 1]]).collect();
        } else {
            for row in rows() {
                batch.paths.for_each_word(row, |word| paths.values.push(words.intern(word)));
                paths.finish_row();
            }
            paths.values.shrink_to_fit();
        }

        let shared_ids: Vec<u32> = {
            let mut shared_words = shared_words.lock().expect("nothing panics under this lock");
            (0..words.strings.len() as u32).map(|id| shared_words.intern(words.strings.get(id))).collect()
        };
        paths.values.iter_mut().chain(endpoints.as_flattened_mut()).for_each(|id| *id = shared_ids[*id as usize]);
        let (statuses, steps) = batch.results.iter().map(|result| (result.status, result.steps.unwrap_or(0))).collect();
        let counts = batch
            .ladder_counts
            .iter()
            .flat_map(|counts| rows().map(|row| if counts.is_valid(row) { counts.value(row) } else { 0 }));
        Self { endpoints, statuses, steps, paths, ladder_counts: counts.map(i64::cast_unsigned).collect() }
    }
}

//! Splits near-shortest ladders into output batches. Their number is not known before they are listed.

use std::collections::VecDeque;
use std::ops::Range;

use rayon::prelude::*;

use super::near_shortest::NearShortestPaths;
use super::results::QueryResults;
use super::rows::ResultRows;
use crate::engine::csr::Csr;

/// This many queries are listed in parallel. One with more words than the limit is listed again, as its rows are needed.
const QUERIES_PER_ROUND: usize = 256;
const MAX_BUFFERED_WORDS: usize = 1 << 15;

pub struct NearShortestRows {
    queries: Range<usize>,
    max_row_count: usize,
    /// The ladders of the first of `queries`, or `None` where they are too many to buffer.
    buffered: VecDeque<Option<Csr>>,
    unbuffered: Option<NearShortestPaths>,
    /// The number of the first query's rows that are in earlier batches.
    row_index: u64,
}

impl NearShortestRows {
    pub fn new(queries: Range<usize>, max_row_count: usize) -> Self {
        Self { queries, max_row_count, buffered: VecDeque::new(), unbuffered: None, row_index: 0 }
    }

    pub fn next_rows(&mut self, results: &QueryResults) -> Option<ResultRows> {
        let tuning = &results.vocabulary().listed.tuning;
        let (mut queries, mut path_indexes, mut paths, mut byte_count) = (Vec::new(), Vec::new(), Csr::default(), 0);
        while !self.queries.is_empty() && queries.len() < self.max_row_count && byte_count < tuning.batch_bytes {
            let query = self.queries.start;
            if self.buffered.is_empty() {
                let round = query..self.queries.end.min(query + QUERIES_PER_ROUND);
                self.buffered = round.into_par_iter().map(|query| buffer_paths(results, query)).collect();
            }
            let has_row = match &self.buffered[0] {
                Some(stored) => (self.row_index < stored.len() as u64)
                    .then(|| paths.push_row(stored.row(self.row_index as u32).iter().copied()))
                    .is_some(),
                None => {
                    let list_paths = || NearShortestPaths::list_reported(results, query).expect("it has many ladders");
                    self.unbuffered.get_or_insert_with(list_paths).append_next(&mut paths)
                }
            };
            if has_row {
                byte_count += results.estimate_path_bytes(query, paths.row(queries.len() as u32).len());
                queries.push(query as u32);
                path_indexes.push(self.row_index);
                self.row_index += 1;
            } else {
                self.buffered.pop_front();
                (self.queries.start, self.unbuffered, self.row_index) = (query + 1, None, 0);
            }
        }
        (!queries.is_empty()).then_some(ResultRows { queries, path_indexes, paths: Some(paths) })
    }
}

/// A query without a ladder has one empty row.
fn buffer_paths(results: &QueryResults, query: usize) -> Option<Csr> {
    let (mut paths, max_word_count) =
        (Csr::default(), results.vocabulary().listed.tuning.limit_task_size(MAX_BUFFERED_WORDS));
    let Some(mut ladders) = NearShortestPaths::list_reported(results, query) else {
        paths.finish_row();
        return Some(paths);
    };
    while ladders.append_next(&mut paths) {
        if paths.values.len() > max_word_count {
            return None;
        }
    }
    Some(paths)
}

//! Splits results into ranges of output rows of bounded size.

use std::ops::Range;

use super::options::Paths;
use super::results::QueryResults;
use crate::engine::csr::Csr;

/// The rows of one output batch, with their paths.
pub struct ResultRows {
    pub queries: Vec<u32>,
    /// Each row's position among its query's rows. Empty unless all paths are listed.
    pub path_indexes: Vec<u64>,
    /// Present unless the options request none. A row without a path is empty.
    pub paths: Option<Csr>,
}

/// The rows of one output batch. If all paths are listed, it may start or end within a query.
#[derive(Clone, Debug)]
pub struct RowRange {
    pub queries: Range<usize>,
    /// The number of the first query's rows that are in earlier ranges.
    skipped_row_count: u64,
    row_count: u64,
    word_count: u64,
}

impl RowRange {
    pub fn row_count(&self) -> usize {
        self.row_count as usize
    }

    /// The total number of words in the rows' paths.
    pub fn word_count(&self) -> usize {
        self.word_count as usize
    }

    /// The query of each row.
    pub fn list_queries(&self, results: &QueryResults) -> Vec<u32> {
        if self.row_count() == self.queries.len() {
            return (self.queries.start as u32..self.queries.end as u32).collect();
        }
        self.path_indexes(results).flat_map(|(query, indexes)| indexes.map(move |_| query as u32)).collect()
    }

    /// Each query, with the indexes of its rows that are in this range.
    #[inline]
    pub fn path_indexes(&self, results: &QueryResults) -> impl Iterator<Item = (usize, Range<u64>)> {
        let (mut first_index, mut remaining_rows) = (self.skipped_row_count, self.row_count);
        self.queries.clone().map(move |query| {
            if results.options.paths != Paths::All {
                return (query, 0..1);
            }
            let indexes = first_index..measure_query(results, query).0.min(first_index + remaining_rows);
            (first_index, remaining_rows) = (0, remaining_rows - (indexes.end - indexes.start));
            (query, indexes)
        })
    }
}

/// The state of splitting some queries' rows into ranges.
pub struct RowSplitter {
    /// The queries that have rows left, and how many rows of the first one are done.
    queries: Range<usize>,
    skipped_row_count: u64,
    max_row_count: u64,
}

impl RowSplitter {
    pub fn new(queries: Range<usize>, max_row_count: usize) -> Self {
        Self { queries, skipped_row_count: 0, max_row_count: max_row_count as u64 }
    }

    pub fn next_range(&mut self, results: &QueryResults) -> Option<RowRange> {
        let words = results.vocabulary().listed;
        let max_byte_count = words.tuning.batch_bytes as u64;
        let queries = self.queries.start..self.queries.start;
        let mut range = RowRange { queries, skipped_row_count: self.skipped_row_count, row_count: 0, word_count: 0 };
        // This runs on one thread. Usually all rows fit one range, which a vectorized sum shows.
        if results.options.paths != Paths::All {
            let word_count = self.queries.clone().map(|query| measure_query(results, query).1).sum();
            if word_count * results.max_word_bytes <= max_byte_count && self.queries.len() as u64 <= self.max_row_count
            {
                let queries = std::mem::take(&mut self.queries);
                return (!queries.is_empty()).then_some(RowRange {
                    row_count: queries.len() as u64,
                    queries,
                    word_count,
                    ..range
                });
            }
        }
        let mut byte_count = 0;
        for query in self.queries.clone() {
            let (row_count, path_length) = measure_query(results, query);
            let row_bytes = results.estimate_path_bytes(query, path_length as usize) as u64;
            let mut taken_count = (row_count - self.skipped_row_count).min(self.max_row_count - range.row_count);
            if byte_count + taken_count * row_bytes > max_byte_count {
                let fitting_count = max_byte_count.saturating_sub(byte_count) / row_bytes.max(1);
                taken_count = fitting_count.max((range.row_count == 0).into());
            }
            range.row_count += taken_count;
            byte_count += taken_count * row_bytes;
            range.word_count += taken_count * path_length;
            range.queries.end += usize::from(taken_count > 0);
            self.skipped_row_count += taken_count;
            if self.skipped_row_count < row_count {
                break;
            }
            (self.queries.start, self.skipped_row_count) = (query + 1, 0);
        }
        (range.row_count > 0).then_some(range)
    }
}

/// A query's number of rows, and the number of words in the path of each.
#[inline]
fn measure_query(results: &QueryResults, query: usize) -> (u64, u64) {
    match results.options.paths {
        Paths::None => (1, 0),
        Paths::One => (1, results.path_length(query).into()),
        Paths::All => (results.reported_path_count(query).max(1), results.path_length(query).into()),
    }
}

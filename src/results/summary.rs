//! Aggregates a result file.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use polars::prelude::{
    DataFrame, IntoSeries, NewChunkedArray, PolarsResult, Series, SeriesMethods, SortMultipleOptions, StringChunked,
    UInt64Chunked,
};

use super::rows::ResultBatch;
use super::table::ResultTable;
use crate::engine::error::Result;
use crate::engine::keyword::Keyword;
use crate::engine::status::Status;
use crate::io::table::table_error;

const MAX_LONGEST_LADDERS: usize = 5;
const MAX_UNLISTED_WORDS: usize = 10;

/// The statistics of a result file. All counts are of queries, not rows.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Summary {
    /// The number of queries.
    pub queries: u64,
    /// Each status, with its query count.
    pub statuses: Vec<(Status, u64)>,
    /// Each number of steps that occurs, with its query count.
    pub steps: Vec<(u32, u64)>,
    /// The distinct queries with the most steps, the earliest first among equals.
    pub longest: Vec<LongLadder>,
    /// The unlisted words that failed the most queries, with their query counts.
    pub unlisted: Vec<(String, u64)>,
}

/// One of the longest ladders of a result file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LongLadder {
    /// As in the file.
    pub start: String,
    /// As in the file.
    pub target: String,
    /// The steps between them.
    pub steps: u32,
    /// Empty if the file has no ladders.
    pub path: Vec<String>,
}

struct BatchSummary {
    /// Each query's steps above its status, which need one aggregation instead of two.
    outcomes: Series,
    unlisted: Series,
    longest: Vec<LongLadder>,
}

impl ResultTable {
    /// Reads the file, and aggregates it.
    ///
    /// ```
    /// let summary = word_ladder::ResultTable::open("tests/stored/v1/results.parquet", &Default::default())?.summary()?;
    /// assert_eq!(summary.longest[0].path, ["hit", "hot", "dot", "dog", "cog"]);
    /// # Ok::<(), word_ladder::Error>(())
    /// ```
    pub fn summary(self) -> Result<Summary> {
        aggregate(self.map_batches(BatchSummary::new)?).map_err(table_error)
    }
}

impl BatchSummary {
    fn new(batch: &ResultBatch) -> Self {
        let results = || batch.results.iter();
        let unlisted = results().filter_map(|result| match result.status {
            Status::StartNotInDictionary => Some(batch.get_endpoints(result.row)[0]),
            Status::TargetNotInDictionary => Some(batch.get_endpoints(result.row)[1]),
            _ => None,
        });
        let unlisted = StringChunked::from_iter_values("value".into(), unlisted).into_series();
        let outcomes = results().map(|result| u64::from(result.steps.unwrap_or(0)) << u8::BITS | result.status as u64);
        let outcomes = UInt64Chunked::from_vec("value".into(), outcomes.collect()).into_series();
        let mut longest: Vec<LongLadder> = Vec::new();
        for (row, steps) in results().filter_map(|result| Some((result.row, result.steps?))) {
            if longest.get(MAX_LONGEST_LADDERS - 1).is_none_or(|last| steps > last.steps) {
                let [start, target] = batch.get_endpoints(row).map(String::from);
                let mut path = Vec::new();
                batch.paths.for_each_word(row, |word| path.push(word.into()));
                insert_ranked(&mut longest, LongLadder { start, target, steps, path });
            }
        }
        Self { outcomes, unlisted, longest }
    }
}

fn insert_ranked(longest: &mut Vec<LongLadder>, ladder: LongLadder) {
    if !longest.contains(&ladder) {
        longest.push(ladder);
        longest.sort_by_key(|ladder| Reverse(ladder.steps));
        longest.truncate(MAX_LONGEST_LADDERS);
    }
}

fn aggregate(batches: Vec<BatchSummary>) -> PolarsResult<Summary> {
    let statuses = Status::ALL.iter().map(|&status| (status, 0)).collect();
    let mut summary = Summary { queries: 0, statuses, steps: Vec::new(), longest: Vec::new(), unlisted: Vec::new() };
    let mut batches = batches.into_iter();
    let Some(mut total) = batches.next() else { return Ok(summary) };
    for batch in batches {
        total.outcomes.append_owned(batch.outcomes)?;
        total.unlisted.append_owned(batch.unlisted)?;
        batch.longest.into_iter().for_each(|ladder| insert_ranked(&mut total.longest, ladder));
    }
    let count_values = |values: &Series| values.value_counts(false, true, "count".into(), false);

    let outcomes = count_values(&total.outcomes)?;
    let mut step_counts = BTreeMap::new();
    for (outcome, count) in outcomes["value"].u64()?.into_no_null_iter().zip(get_counts(&outcomes)?) {
        let (status, status_count) = &mut summary.statuses[usize::from(outcome as u8)];
        *status_count += count;
        summary.queries += count;
        if status.has_ladder() {
            *step_counts.entry((outcome >> u8::BITS) as u32).or_default() += count;
        }
    }
    summary.steps = step_counts.into_iter().collect();
    let most_frequent_first = SortMultipleOptions::new().with_order_descending_multi([true, false]);
    let unlisted =
        count_values(&total.unlisted)?.sort(["count", "value"], most_frequent_first)?.head(Some(MAX_UNLISTED_WORDS));
    summary.unlisted =
        unlisted["value"].str()?.iter().flatten().map(String::from).zip(get_counts(&unlisted)?).collect();
    Ok(Summary { longest: total.longest, ..summary })
}

fn get_counts(value_counts: &DataFrame) -> PolarsResult<impl Iterator<Item = u64>> {
    Ok(value_counts["count"].idx()?.into_no_null_iter().map(u64::from))
}

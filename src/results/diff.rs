//! Compares two result files.

use std::sync::Mutex;

use arrow_array::Int64Array;
use arrow_buffer::NullBuffer;
use arrow_schema::DataType::{Int32, Int64, Utf8};
use rayon::prelude::*;

use super::change::{Change, ResultPair};
use super::diff_input::{DiffInput, StoredResult};
use super::join::match_queries;
use super::table::ResultTable;
use crate::engine::NonExhaustive;
use crate::engine::csr::Csr;
use crate::engine::dictionary::Dictionary;
use crate::engine::error::{Error, Result};
use crate::engine::keyword::Keyword;
use crate::engine::tuning::Tuning;
use crate::engine::words::arena::{Interner, StringArena};
use crate::io::table::batches::{Batches, split_rows};
use crate::io::table::columns::{Column, build_schema, get_path_type};
use crate::io::table::table_error;

/// What a [`Diff`] explains, and which queries it keeps.
#[derive(Clone, Debug, Default)]
pub struct DiffOptions {
    /// The old and the new dictionary. They add `removed_words`, `added_words` and [`Change::EndRemoved`].
    pub dictionaries: Option<[Dictionary; 2]>,
    /// Unless this is empty, keep only the queries to which one of these applies, even if it is not the first.
    pub only: Vec<Change>,
    #[doc(hidden)]
    pub _non_exhaustive: NonExhaustive,
}

/// The queries whose results differ between two files.
#[derive(Debug)]
pub struct Diff {
    words: StringArena,
    /// For each of `words`, whether the old and the new dictionary list it.
    is_listed: Option<Vec<[bool; 2]>>,
    has_counts: bool,
    sides: [DiffInput; 2],
    /// In the order of the new file, followed by the removed queries in the order of the old file. Each has the
    /// query's index in the old and the new file.
    changes: Vec<(Change, [Option<u32>; 2])>,
}

impl Diff {
    /// Matches queries by their start and target, whatever the order of the rows. Of a query that
    /// a file has several times, the first counts. Ladders are compared if both files have them.
    ///
    /// ```
    /// use word_ladder::{Diff, ResultTable};
    ///
    /// let open = |name| ResultTable::open(format!("tests/stored/v1/{name}"), &Default::default());
    /// let diff = Diff::between(open("results.parquet")?, open("results.csv")?)?;
    /// assert!(diff.counts().iter().all(|&(_, count)| count == 0));
    /// # Ok::<(), word_ladder::Error>(())
    /// ```
    pub fn between(old: ResultTable, new: ResultTable) -> Result<Self> {
        Self::with_options(old, new, &DiffOptions::default())
    }

    /// Like [`between`](Self::between), with dictionaries or a selection of changes.
    pub fn with_options(old: ResultTable, new: ResultTable, options: &DiffOptions) -> Result<Self> {
        let [has_paths, has_counts] = ["path", "ladder_count"].map(|name| old.has_column(name) && new.has_column(name));
        if options.only.contains(&Change::EndRemoved) && options.dictionaries.is_none() {
            return Err(Error::usage("end_removed needs the old and the new dictionary"));
        } else if options.only.contains(&Change::OtherCount) && !has_counts {
            return Err(Error::usage("other_count needs the column ladder_count in both files"));
        }
        let words = Mutex::<Interner>::default();
        let sides = [DiffInput::read(old, &words)?, DiffInput::read(new, &words)?];
        let words = words.into_inner().expect("nothing panics under this lock").strings;
        let is_listed = options.dictionaries.as_ref().map(|dictionaries| {
            let look_up = |id| dictionaries.each_ref().map(|dictionary| dictionary.contains(words.get(id)));
            (0..words.len() as u32).into_par_iter().map(look_up).collect::<Vec<_>>()
        });
        let to_change = |queries| {
            let pair = ResultPair {
                results: get_results(&sides, queries),
                has_paths,
                is_listed: is_listed.as_deref().unwrap_or_default(),
            };
            let change = Change::ALL.iter().copied().find(|&change| pair.has_change(change))?;
            (options.only.is_empty() || options.only.iter().any(|&kept| pair.has_change(kept)))
                .then_some((change, queries))
        };
        let changes = match_queries(&sides).map_err(table_error)?.filter_map(to_change).collect();
        Ok(Self { words, is_listed, has_counts, sides, changes })
    }

    /// Each kind of change, with its query count.
    pub fn counts(&self) -> Vec<(Change, u64)> {
        let mut counts: Vec<_> = Change::ALL.iter().map(|&change| (change, 0)).collect();
        self.changes.iter().for_each(|&(change, _)| counts[change as usize].1 += 1);
        counts
    }

    /// A row for each query that changed.
    pub fn table(&self) -> Batches<'_> {
        let names = ["start", "target", "change", "old_steps", "new_steps", "old_path", "new_path"];
        let mut columns =
            Vec::from_iter(names.into_iter().zip([Utf8, Utf8, Utf8, Int32, Int32, get_path_type(), get_path_type()]));
        if self.has_counts {
            columns.extend([("old_ladder_count", Int64), ("new_ladder_count", Int64)]);
        }
        if self.is_listed.is_some() {
            columns.extend([("removed_words", get_path_type()), ("added_words", get_path_type())]);
        }
        let measure_row = |&(_, queries): &(Change, _)| {
            let results = get_results(&self.sides, queries).into_iter().flatten();
            results.map(|result| (result.path.len() + 1) * (4 + self.words.get_bytes(result.endpoints[0]).len())).sum()
        };
        let ranges = split_rows(self.changes.iter().map(measure_row), Tuning::DEFAULT.batch_bytes);
        Batches::from_chunks(build_schema(columns), ranges, |rows| self.build_columns(&self.changes[rows]))
    }

    fn build_columns(&self, changes: &[(Change, [Option<u32>; 2])]) -> Vec<Column> {
        let results: Vec<_> = changes.iter().map(|&(_, queries)| get_results(&self.sides, queries)).collect();
        let spell = |id| self.words.get(id);
        let iterate_paths =
            |side: usize| results.iter().map(move |results| results[side].map_or(&[][..], |result| result.path));
        let mut columns = Vec::from([0, 1].map(|index| {
            let ids = results.iter().filter_map(|[old, new]| Some(old.or(*new)?.endpoints[index]));
            Column::from_words(ids.collect(), self.words.len(), spell)
        }));
        columns.push(Column::from_keywords(changes.iter().map(|&(change, _)| change), |change| change as u32));
        columns.extend([0, 1].map(|side| Column::from_int32(results.iter().map(|results| results[side]?.steps))));
        columns.extend([0, 1].map(|side| Column::from_paths(iterate_paths(side).collect(), self.words.len(), spell)));
        if self.has_counts {
            let get_counts =
                |side: usize| results.iter().map(move |results| results[side]?.ladder_count.map(u64::cast_signed));
            columns.extend([0, 1].map(|side| Column::from_array(Int64Array::from_iter(get_counts(side)))));
        }
        if let Some(is_listed) = &self.is_listed {
            // The words of one side's path that only that side's dictionary has.
            columns.extend([0, 1].map(|side| {
                let is_exclusive = |&id: &u32| is_listed[id as usize][side] && !is_listed[id as usize][1 - side];
                let mut lists = Csr::default();
                iterate_paths(side).for_each(|path| lists.push_row(path.iter().copied().filter(is_exclusive)));
                let nulls = NullBuffer::from_iter(iterate_paths(side).map(|path| !path.is_empty()));
                Column::from_lists(lists, Some(nulls), self.words.len(), spell)
            }));
        }
        columns
    }
}

#[inline]
fn get_results(sides: &[DiffInput; 2], queries: [Option<u32>; 2]) -> [Option<StoredResult<'_>>; 2] {
    [queries[0].map(|query| sides[0].get(query)), queries[1].map(|query| sides[1].get(query))]
}

//! The table of generated pairs.

use arrow_schema::DataType::{self, Int32, Int64, Utf8};

use crate::engine::csr::Csr;
use crate::engine::puzzles::pair_details::PairDetails;
use crate::engine::puzzles::pairs::Pair;
use crate::engine::words::arena::Interner;
use crate::io::table::batches::Batches;
use crate::io::table::columns::{Column, build_schema, get_path_type};

const PAIR_COLUMNS: [(&str, DataType); 3] = [("start", Utf8), ("target", Utf8), ("expected_steps", Int32)];

impl<'a> From<&'a [Pair<'a>]> for Batches<'a> {
    /// A table that is ready to be solved: `start`, `target` and `expected_steps`.
    fn from(pairs: &'a [Pair<'a>]) -> Self {
        Self::from_rows(build_schema(PAIR_COLUMNS), pairs.len(), |rows| build_pair_columns(pairs[rows].iter()))
    }
}

impl<'a> From<&'a [PairDetails<'a>]> for Batches<'a> {
    /// The table of the pairs, with `expected_path`, `expected_ladder_count` and `max_rank`.
    fn from(details: &'a [PairDetails<'a>]) -> Self {
        let added = [("expected_path", get_path_type()), ("expected_ladder_count", Int64), ("max_rank", Int32)];
        Self::from_rows(build_schema(PAIR_COLUMNS.into_iter().chain(added)), details.len(), |rows| {
            let (details, mut words, mut paths) = (&details[rows], Interner::default(), Csr::default());
            details.iter().for_each(|details| paths.push_row(details.path.iter().map(|word| words.intern(word))));
            let mut columns = build_pair_columns(details.iter().map(|details| &details.pair));
            columns.extend([
                Column::from_paths(paths, words.strings.len(), |id| words.strings.get(id)),
                Column::from_int64(details.iter().map(|details| details.ladder_count)),
                Column::from_int32(details.iter().map(|details| details.max_rank)),
            ]);
            columns
        })
    }
}

fn build_pair_columns<'a>(pairs: impl Iterator<Item = &'a Pair<'a>> + Clone) -> Vec<Column> {
    vec![
        Column::from_strings(pairs.clone().map(|pair| pair.start)),
        Column::from_strings(pairs.clone().map(|pair| pair.target)),
        Column::from_int32(pairs.map(|pair| pair.steps)),
    ]
}

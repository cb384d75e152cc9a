//! Which columns of a frame hold the queries.

use pyo3::prelude::*;
use word_ladder::{Error, QueryKind, ReadOptions};

use crate::arguments::parse_keyword;
use crate::errors::convert_error;

#[derive(FromPyObject)]
pub struct ColumnOptions {
    kind: String,
    query_column: Option<String>,
    start_column: Option<String>,
    target_column: Option<String>,
    start: Option<String>,
    target: Option<String>,
    replace_results: bool,
}

impl ColumnOptions {
    pub fn into_read_options(self) -> PyResult<ReadOptions> {
        let Self { query_column, start_column, target_column, start, target, replace_results, .. } = self;
        let kind = parse_keyword("kind", &self.kind)?;
        Ok(ReadOptions {
            kind,
            query_column,
            start_column,
            target_column,
            start,
            target,
            replace_results,
            ..ReadOptions::default()
        })
    }
}

/// A column's index in the input, or `None` for the fixed word, and its name in the results.
type CarriedColumn = (Option<usize>, String);
/// The default name of a column that the engine reads, and its index among the carried columns.
type QueryColumn = (&'static str, usize);

/// The columns that precede the result columns, and those among them that hold the queries.
#[pyfunction]
pub fn arrange_columns(names: Vec<String>, columns: ColumnOptions) -> PyResult<(Vec<CarriedColumn>, Vec<QueryColumn>)> {
    let options = columns.into_read_options()?;
    let arrange = || {
        let arrangement = options.arrange_columns(&names, options.word_columns(&names)?)?;
        let ((sources, names), [first, second]): ((Vec<_>, Vec<_>), _) =
            (arrangement.columns.into_iter().unzip(), arrangement.endpoints);
        let query_columns = match options.kind {
            QueryKind::Words => vec![("word", first)],
            QueryKind::Ladders => {
                let endpoints = ["start", "target"].into_iter().zip(options.find_ladder_endpoints(&names, first)?);
                endpoints.filter_map(|(name, index)| Some((name, index?))).chain([("path", first)]).collect()
            }
            _ => vec![("start", first), ("target", second)],
        };
        Ok::<_, Error>((sources.into_iter().zip(options.kind.rename_carried_columns(&names)).collect(), query_columns))
    };
    arrange().map_err(convert_error)
}

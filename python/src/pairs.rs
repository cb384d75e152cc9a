//! Generated pairs.

use pyo3::prelude::*;
use word_ladder::{Batches, PairOptions, Rules, Solver, read_ends, read_pairs};

use crate::arguments::{PathOr, check_integer, check_optional_integer, check_range};
use crate::runtime::Runtime;
use crate::tables::Table;

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct PairArguments {
    n: i64,
    letters: (i64, i64),
    steps: (i64, i64),
    unique: bool,
    common: Option<i64>,
    start: Option<String>,
    target: Option<String>,
    distinct_ends: bool,
    exclude_ends: PathOr<String>,
    exclude_pairs: PathOr<(String, String)>,
    balance: bool,
    details: bool,
    allow_sensitive: bool,
    seed: u64,
}

impl PairArguments {
    pub fn generate(self, py: Python, solver: &Solver, runtime: &Runtime) -> PyResult<Table> {
        let Self { unique, start, target, distinct_ends, balance, allow_sensitive, seed, .. } = self;
        let (dictionary, Rules { moves, prefer, .. }) = (solver.dictionary(), solver.options().rules);
        let (letters, steps) = (check_range("letters", self.letters)?, check_range("steps", self.steps)?);
        let (count, common) =
            (check_integer("the number of pairs", 0, self.n)?, check_optional_integer("common", 1, self.common)?);
        let mut options = PairOptions {
            moves,
            prefer,
            letters,
            steps,
            unique,
            common,
            start,
            target,
            distinct_ends,
            balance,
            allow_sensitive,
            seed,
            ..PairOptions::default()
        };
        runtime.run(py, || {
            options.exclude_ends = match self.exclude_ends {
                PathOr::Path(path) => read_ends(path, dictionary)?,
                PathOr::Items(words) => words,
            };
            options.exclude_pairs = match self.exclude_pairs {
                PathOr::Path(path) => read_pairs(path, dictionary)?,
                PathOr::Items(pairs) => pairs,
            };
            let pairs = dictionary.pairs(count, &options, &runtime.progress)?;
            let details =
                self.details.then(|| dictionary.describe_pairs(&pairs, &options, &runtime.progress)).transpose()?;
            Table::collect(details.as_deref().map_or_else(|| Batches::from(&pairs[..]), Batches::from))
        })
    }
}

//! Shortest word ladders in bulk.
//!
//! A word ladder turns one word into another, a letter at a time, through listed words. A
//! [`Dictionary`] holds the words, and a [`Solver`] answers queries, sharing searches between them.
//!
//! ```
//! use word_ladder::{Dictionary, SolveOptions, Solver, WordOptions};
//!
//! let words = Dictionary::english(&WordOptions::default())?;
//! let solver = Solver::new(&words, SolveOptions::default())?;
//! let solutions = solver.solve(&[("cold", "warm"), ("head", "tail")])?;
//!
//! assert_eq!(solutions.get(0).steps(), Some(4));
//! for solution in solutions.iter() {
//!     println!("{}: {:?}", solution.status(), solution.ladder());
//! }
//! # Ok::<(), word_ladder::Error>(())
//! ```
//!
//! Work is spread over the current [rayon](https://docs.rs/rayon) pool, so `ThreadPool::install`
//! sets the number of threads. No answer depends on it.
//!
//! | feature | adds |
//! | --- | --- |
//! | none | [`Solver::solve`], [`Dictionary::pairs`] and [`Dictionary::analyze`], on Rust values |
//! | `tables` | files and Arrow: `Dictionary::open`, `QueryTable`, `Solver::solve_into`, `Solver::solve_table` |
//! | `polars` | `Solver::solve_frame`, `ResultTable::summary` and `Diff` |
//! | `cli` (default) | the `ladder` program |

#![warn(missing_docs)]
#![cfg_attr(
    not(feature = "polars"),
    allow(dead_code, unused_imports, reason = "parts of each layer serve only those above it")
)]

mod engine;
#[cfg(feature = "tables")]
mod io;
#[cfg(feature = "tables")]
mod pipeline;
#[cfg(feature = "tables")]
mod report;
#[cfg(feature = "polars")]
mod results;

pub use engine::analysis::metrics::{Analysis, Overview};
pub use engine::analysis::neighbourhoods::Neighbourhood;
pub use engine::analysis::options::{AnalyzeOptions, Metric};
pub use engine::dictionary::Dictionary;
pub use engine::error::{Error, Hint, InputKind, Result};
pub use engine::keyword::Keyword;
pub use engine::memory_limit::{MemoryLimit, limit_thread_count};
pub use engine::progress::Progress;
pub use engine::puzzles::check::{Judgement, Submission, Verdict};
pub use engine::puzzles::pair_details::PairDetails;
pub use engine::puzzles::pair_options::PairOptions;
pub use engine::puzzles::pairs::Pair;
pub use engine::rules::{Move, Moves, Prefer, Require, Rules};
pub use engine::solver::Solver;
pub use engine::solver::ladder_graph::LadderGraph;
pub use engine::solver::options::{Paths, SolveOptions, Strategy};
pub use engine::solver::solutions::{Solution, Solutions};
pub use engine::status::Status;
pub use engine::tuning::Tuning;
pub use engine::words::normalize::letters;
pub use engine::words::options::{Census, Commonness, Locale, Unit, WordOptions};
/// The release of Polars that frames must come from.
#[cfg(feature = "polars")]
pub use polars;
#[cfg(feature = "polars")]
pub use results::{
    change::Change,
    diff::{Diff, DiffOptions},
    summary::{LongLadder, Summary},
    table::ResultTable,
};
#[cfg(feature = "tables")]
pub use {
    io::{
        destination::Destination,
        display,
        format::Format,
        input_files::InputFile,
        read::arrangement::ColumnArrangement,
        read::options::{QueryKind, ReadOptions},
        read::queries::QueryTable,
        table::batches::Batches,
        text::dialect::Quote,
        word_list::{options::ListFormat, options::ListOptions, read_counts, read_excluded},
        write::output::{Output, WriteOptions},
    },
    pipeline::{
        analysis_directory::AnalysisFolder,
        analysis_tables::AnalysisTable,
        provenance::{FORMAT_VERSION, Provenance},
        result_schema::carried_names,
        totals::Totals,
        word_files::{read_ends, read_pairs, read_words},
    },
};

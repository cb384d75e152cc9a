//! The ladders of generated pairs.

use super::pair_options::PairOptions;
use super::pairs::Pair;
use crate::engine::csr::Csr;
use crate::engine::dictionary::Dictionary;
use crate::engine::error::{Error, Hint, Result};
use crate::engine::progress::Progress;
use crate::engine::rules::Rules;
use crate::engine::solver::Solver;
use crate::engine::solver::options::{Paths, SolveOptions};
use crate::engine::solver::queries::Queries;
use crate::engine::words::WordId;
use crate::engine::words::table::missing_ranks_error;

/// A pair with its solution, from [`Dictionary::describe_pairs`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PairDetails<'a> {
    /// The puzzle.
    pub pair: Pair<'a>,
    /// The first shortest ladder that meets [`PairOptions::common`].
    pub path: Vec<&'a str>,
    /// The number of shortest ladders in the whole dictionary.
    pub ladder_count: u64,
    /// The rank of the least common word of `path`, if the list has ranks.
    pub max_rank: Option<u32>,
}

/// The words that a puzzle's expected ladder may use: those up to some rank, or else all.
pub struct CandidateWords {
    pub dictionary: Dictionary,
    /// Each word's id in the full dictionary, unless this is the full dictionary.
    full_ids: Option<Vec<WordId>>,
}

impl CandidateWords {
    pub fn select(full: &Dictionary, max_rank: Option<u32>) -> Result<Self> {
        let Some(max_rank) = max_rank else { return Ok(Self { dictionary: full.clone(), full_ids: None }) };
        let ranks = full.ranks().ok_or_else(|| missing_ranks_error("restricting pairs to common words"))?;
        let full_ids = Vec::from_iter((0..full.len() as WordId).filter(|&id| ranks[id as usize] <= max_rank));
        if full_ids.is_empty() {
            return Err(Error::usage(format!("no word has a rank of {max_rank} or less")).with_hint(Hint::RaiseCommon));
        }
        Ok(Self { dictionary: Dictionary::from_table(full.table().select(&full_ids)), full_ids: Some(full_ids) })
    }

    #[inline]
    pub fn to_full_id(&self, id: WordId) -> WordId {
        self.full_ids.as_ref().map_or(id, |full_ids| full_ids[id as usize])
    }

    pub fn find_own_id(&self, full_id: WordId) -> Option<WordId> {
        self.full_ids.as_ref().map_or(Some(full_id), |full_ids| Some(full_ids.binary_search(&full_id).ok()? as WordId))
    }

    /// The first ladder of each pair among these words. The pairs and the ladders have ids of the full dictionary.
    pub fn find_paths(&self, pairs: &[[WordId; 2]], options: &PairOptions, progress: &Progress) -> Result<Csr> {
        let to_own_ids = |&[start, target]: &[WordId; 2]| Some([self.find_own_id(start)?, self.find_own_id(target)?]);
        let endpoints = pairs.iter().map(to_own_ids).collect::<Option<_>>().ok_or_else(reject_foreign_pair)?;
        let solver = create_solver(&self.dictionary, options, Paths::One, false, progress)?;
        let mut paths =
            solver.collect_first_paths(&solver.solve_queries(Queries { endpoints, ..Queries::default() })?)?;
        paths.values.iter_mut().for_each(|id| *id = self.to_full_id(*id));
        Ok(paths)
    }
}

fn create_solver(
    dictionary: &Dictionary,
    options: &PairOptions,
    paths: Paths,
    count: bool,
    progress: &Progress,
) -> Result<Solver> {
    let rules = Rules { moves: options.moves, prefer: options.prefer, ..Rules::default() };
    Ok(Solver::new(dictionary, SolveOptions { rules, paths, count, ..Default::default() })?
        .watched_by(&progress.create_child()))
}

fn reject_foreign_pair() -> Error {
    Error::usage("a pair was not generated from this dictionary with these options")
}

impl Dictionary {
    /// Solves `pairs`, which [`pairs`](Self::pairs) returned for the same `options`.
    pub fn describe_pairs<'a>(
        &'a self,
        pairs: &[Pair<'a>],
        options: &PairOptions,
        progress: &Progress,
    ) -> Result<Vec<PairDetails<'a>>> {
        let words = self.table();
        let queries = Queries::look_up(words, pairs.len(), |index| [pairs[index].start, pairs[index].target]);
        if queries.endpoints.as_flattened().iter().any(|&id| id as usize >= words.len()) {
            return Err(reject_foreign_pair());
        }
        let paths = CandidateWords::select(self, options.common)?.find_paths(&queries.endpoints, options, progress)?;
        let results = create_solver(self, options, Paths::None, true, progress)?.solve_queries(queries)?;
        let describe_pair = |(index, (&pair, ids)): (usize, (&Pair<'a>, &[WordId]))| {
            let inner_ids = ids
                .get(1..pair.steps as usize)
                .filter(|_| ids.len() == pair.steps as usize + 1)
                .ok_or_else(reject_foreign_pair)?;
            let path = [pair.start]
                .into_iter()
                .chain(inner_ids.iter().map(|&id| words.spelling(id)))
                .chain([pair.target])
                .collect();
            let max_rank = ids.iter().filter_map(|&id| words.get_rank(id)).max();
            Ok(PairDetails { pair, path, ladder_count: results.path_count(index), max_rank })
        };
        pairs.iter().zip(paths.iter()).enumerate().map(describe_pair).collect()
    }
}

//! The neighbourhoods of words and nonwords.

use std::borrow::Cow;

use rayon::prelude::*;

use super::options::Metric;
use crate::engine::csr::Csr;
use crate::engine::dictionary::Dictionary;
use crate::engine::error::{Error, Result};
use crate::engine::neighbours::frequency::NeighbourFrequency;
use crate::engine::solver::Solver;
use crate::engine::words::WordId;
use crate::engine::words::arena::StringArena;

const WORDS_PER_TASK: usize = 1 << 14;
const LOOKUP_BATCH_SIZE: usize = 32;

/// The measures of one word or nonword, from [`Solver::find_neighbours`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Neighbourhood<'a> {
    /// Whether the word is in the dictionary.
    pub is_listed: bool,
    /// The listed words that are one step away, in code-point order of their compared forms. `None` if the word is
    /// empty or has no form.
    pub neighbours: Option<Vec<&'a str>>,
    /// The word's frequency, if it is listed and the list has counts.
    pub count: Option<f64>,
    /// The word's rank, if it is listed and the list has ranks.
    pub rank: Option<u32>,
    /// The mean count of its neighbours, if it has any and the list has counts.
    pub neighbour_mean_count: Option<f64>,
    /// The number of neighbours with a higher count, if the list has counts. An unlisted word's count is 0.
    pub higher_count_neighbours: Option<u32>,
    /// Present on request, if there are 20 other words.
    pub old20: Option<f64>,
}

/// The neighbourhoods of consecutive rows.
pub struct NeighbourhoodChunk {
    pub rows: Vec<NeighbourhoodRow>,
    /// Empty unless it was requested.
    pub old20: Vec<Option<f64>>,
    keys: StringArena,
    /// The neighbours of the first rows, up to a bounded size. Those of the others are found again.
    stored_neighbours: Csr,
}

#[derive(Clone, Copy)]
pub struct NeighbourhoodRow {
    pub id: Option<WordId>,
    /// 0 if the word has no form.
    pub letter_count: u32,
    pub degree: u32,
    pub frequency: Option<NeighbourFrequency>,
}

impl NeighbourhoodChunk {
    pub fn measure<'a>(
        solver: &Solver,
        row_count: usize,
        get_text: impl Fn(usize) -> &'a str,
        has_old20: bool,
    ) -> Result<Self> {
        let (dictionary, words) = (solver.dictionary(), solver.dictionary().table());
        let mut finder = dictionary.create_neighbour_finder(solver.options().rules.moves);
        let max_stored_count = row_count * words.tuning.stored_words_per_query / 4;
        let (mut rows, mut keys, mut stored_neighbours) =
            (Vec::with_capacity(row_count), StringArena::default(), Csr::default());
        for first_row in (0..row_count).step_by(LOOKUP_BATCH_SIZE) {
            solver.progress().check_stopped()?;
            let texts: [&str; LOOKUP_BATCH_SIZE] =
                std::array::from_fn(|offset| get_text((first_row + offset).min(row_count - 1)));
            for (text, found) in texts.into_iter().zip(words.look_up_batch(&texts)).take(row_count - first_row) {
                let lookup = found.map_or_else(|| words.look_up(text), Ok);
                let (id, key, letter_count) = match &lookup {
                    Ok(found) => (Some(found.id), words.key(found.id), words.letter_count(found.id)),
                    Err(_) if words.has_form_column => (None, "", 0),
                    Err(unlisted) => (None, unlisted.word.key(), unlisted.word.letter_count),
                };
                let neighbours = finder.find_neighbours(key, letter_count);
                if stored_neighbours.len() == rows.len() && stored_neighbours.values.len() <= max_stored_count {
                    stored_neighbours.push_row(neighbours.iter().copied());
                }
                let frequency = words.counts().filter(|_| letter_count > 0).map(|counts| {
                    NeighbourFrequency::measure(
                        counts,
                        id.map_or(0.0, |id| counts[id as usize]),
                        neighbours.iter().copied(),
                    )
                });
                keys.push(key);
                rows.push(NeighbourhoodRow {
                    id,
                    letter_count: letter_count as u32,
                    degree: neighbours.len() as u32,
                    frequency,
                });
            }
        }
        let mut old20 = Vec::new();
        if has_old20 {
            let keys = Vec::from_iter(keys.iter().zip(rows.iter().map(|row| row.letter_count as usize)));
            old20 = dictionary.compute_old20(&keys, &solver.progress().create_child())?;
        }
        solver.progress().advance(row_count)?;
        Ok(Self { rows, old20, keys, stored_neighbours })
    }

    /// Returns a function that gives the neighbours of any row.
    pub fn create_reader<'a>(&'a self, solver: &'a Solver) -> impl FnMut(usize) -> Cow<'a, [WordId]> {
        let mut finder = solver.dictionary().create_neighbour_finder(solver.options().rules.moves);
        move |row| {
            if row < self.stored_neighbours.len() {
                return self.stored_neighbours.row(row as u32).into();
            }
            finder.find_neighbours(self.keys.get(row as u32), self.rows[row].letter_count as usize).to_vec().into()
        }
    }
}

impl NeighbourhoodRow {
    pub fn get_count(&self, dictionary: &Dictionary) -> Option<f64> {
        Some(dictionary.counts()?[self.id? as usize])
    }

    pub fn get_rank(&self, dictionary: &Dictionary) -> Option<u32> {
        dictionary.table().get_rank(self.id?)
    }
}

/// Whether `metrics` request OLD20, which is the only one that a nonword has.
pub fn requests_old20(metrics: &[Metric]) -> Result<bool> {
    match metrics.iter().find(|&&metric| metric != Metric::Old20) {
        Some(metric) => {
            Err(Error::usage(format!("{metric} is a measure of the whole graph, so only an analysis has it")))
        }
        None => Ok(!metrics.is_empty()),
    }
}

impl Solver {
    /// Measures the neighbourhood of each word or nonword. Of `metrics`, only [`Metric::Old20`] applies.
    ///
    /// ```
    /// use word_ladder::{Dictionary, Solver};
    ///
    /// let words = Dictionary::new(&["cat", "cot", "dog"], &Default::default())?;
    /// let solver = Solver::new(&words, Default::default())?;
    /// assert_eq!(solver.find_neighbours(&["cxt"], &[])?[0].neighbours, Some(vec!["cat", "cot"]));
    /// # Ok::<(), word_ladder::Error>(())
    /// ```
    pub fn find_neighbours<S: AsRef<str> + Sync>(
        &self,
        words: &[S],
        metrics: &[Metric],
    ) -> Result<Vec<Neighbourhood<'_>>> {
        let (has_old20, dictionary) = (requests_old20(metrics)?, self.dictionary());
        let measure_chunk = |texts: &[S]| {
            let chunk = NeighbourhoodChunk::measure(self, texts.len(), |row| texts[row].as_ref(), has_old20)?;
            let mut get_neighbours = chunk.create_reader(self);
            let describe_row = |(index, row): (usize, &NeighbourhoodRow)| Neighbourhood {
                is_listed: row.id.is_some(),
                neighbours: (row.letter_count > 0)
                    .then(|| get_neighbours(index).iter().map(|&id| dictionary.table().spelling(id)).collect()),
                count: row.get_count(dictionary),
                rank: row.get_rank(dictionary),
                neighbour_mean_count: row.frequency.and_then(|frequency| frequency.mean_count),
                higher_count_neighbours: row.frequency.map(|frequency| frequency.higher_count),
                old20: chunk.old20.get(index).copied().flatten(),
            };
            Ok(chunk.rows.iter().enumerate().map(describe_row).collect())
        };
        let chunks: Vec<Vec<_>> = words
            .par_chunks(dictionary.tuning().limit_task_size(WORDS_PER_TASK))
            .map(measure_chunk)
            .collect::<Result<_>>()?;
        Ok(chunks.into_iter().flatten().collect())
    }
}

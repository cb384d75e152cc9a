//! Judges submitted ladders.

use rayon::prelude::*;

use crate::engine::error::{Error, Result};
use crate::engine::keyword::reject_keyword;
use crate::engine::rules::{Require, Rules};
use crate::engine::solver::Solver;
use crate::engine::solver::options::{Paths, SolveOptions};
use crate::engine::solver::queries::{Queries, Vocabulary};
use crate::engine::words::alphabet::Letter;
use crate::engine::words::arena::StringArena;
use crate::engine::words::lookup::WordMatch;
use crate::engine::words::options::Unit;
use crate::engine::words::path_text::{is_separator_mark, split_path, split_path_at_marks};
use crate::engine::words::table::WordTable;
use crate::engine::words::{MISSING_WORD, WordId};

const LADDERS_PER_TASK: usize = 1 << 13;
const ROWS_PER_LOOKUP: usize = 64;
const LOOKUP_BATCH_SIZE: usize = 32;

/// The outcome of checking a ladder: the first error along it, if there is one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[derive(strum::Display, strum::EnumString, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "snake_case", parse_err_ty = Error, parse_err_fn = reject_keyword::<Self>)]
#[non_exhaustive]
pub enum Verdict {
    /// Every word and step is allowed.
    Valid,
    /// The ladder has no words.
    EmptyPath,
    /// The first word is not the start.
    WrongStart,
    /// A word is not in the dictionary, and the rules require that.
    UnlistedWord,
    /// A word is not one move from the one before it.
    IllegalStep,
    /// The last word is not the target.
    WrongTarget,
}

/// A ladder to check.
#[derive(Clone, Copy, Debug, Default)]
pub struct Submission<'a> {
    /// Its words.
    pub path: &'a [&'a str],
    /// The word that it must start with. By default its own first word.
    pub start: Option<&'a str>,
    /// The word that it must end with. By default its own last word.
    pub target: Option<&'a str>,
}

/// The result of checking one ladder, from [`Solver::check`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Judgement {
    /// The outcome.
    pub verdict: Verdict,
    /// The position from 1 of the word at fault.
    pub error_index: Option<u32>,
    /// The steps in the submitted ladder, unless it is empty.
    pub path_steps: Option<u32>,
    /// The steps in a shortest ladder for the query, if there is one.
    pub shortest_steps: Option<u32>,
}

impl Judgement {
    /// How many steps a valid ladder has more than the shortest.
    pub fn extra_steps(&self) -> Option<u32> {
        self.path_steps.filter(|_| self.verdict == Verdict::Valid)?.checked_sub(self.shortest_steps?)
    }
}

/// The rows of some submissions.
pub trait SubmissionRows {
    fn len(&self) -> usize;
    fn get_endpoints(&self, row: usize) -> [Option<&str>; 2];
    /// Appends the words of a path that is a list. For one that is text, returns it without and with any escaping.
    fn read_path<'a>(&'a self, row: usize, words: &mut Vec<&'a str>) -> Option<[&'a str; 2]>;
}

impl SubmissionRows for [Submission<'_>] {
    fn len(&self) -> usize {
        self.len()
    }

    fn get_endpoints(&self, row: usize) -> [Option<&str>; 2] {
        [self[row].start, self[row].target]
    }

    fn read_path<'a>(&'a self, row: usize, words: &mut Vec<&'a str>) -> Option<[&'a str; 2]> {
        words.extend(self[row].path);
        None
    }
}

/// Judgements that do not have their `shortest_steps` yet.
#[derive(Default)]
pub struct JudgedRows {
    pub judgements: Vec<Judgement>,
    /// For each row, the word at fault as it was typed, or an empty string.
    pub error_words: StringArena,
}

pub struct LadderChecker<'a> {
    words: &'a WordTable,
    rules: Rules,
    queries: Queries,
    letters: [Vec<Letter>; 2],
    /// The forms that the previous and the current word may have.
    forms: [Vec<WordId>; 2],
}

impl<'a> LadderChecker<'a> {
    /// Also returns the query of each row.
    pub fn judge_rows(solver: &'a Solver, rows: &(impl SubmissionRows + ?Sized)) -> Result<(Queries, JudgedRows)> {
        let (words, rules) = (solver.dictionary().table(), solver.options().rules);
        let mut checker =
            Self { words, rules, queries: Queries::default(), letters: Default::default(), forms: Default::default() };
        let (mut judged, mut texts, mut matches, mut row_ends) =
            (JudgedRows::default(), Vec::new(), Vec::new(), Vec::new());
        for first_row in (0..rows.len()).step_by(ROWS_PER_LOOKUP) {
            solver.progress().check_stopped()?;
            texts.clear();
            // Each row has its start and target, and then its path.
            for row in first_row..rows.len().min(first_row + ROWS_PER_LOOKUP) {
                texts.extend(rows.get_endpoints(row).map(Option::unwrap_or_default));
                let path_text = rows.read_path(row, &mut texts);
                path_text.inspect(|[text, _]| checker.split_text(text, &mut texts));
                row_ends.push((row, texts.len(), path_text));
            }
            texts.resize(texts.len().next_multiple_of(LOOKUP_BATCH_SIZE), "");
            matches.clear();
            texts
                .as_chunks::<LOOKUP_BATCH_SIZE>()
                .0
                .iter()
                .for_each(|batch| matches.extend(words.look_up_batch(batch)));

            let mut start = 0;
            for (row, end, path_text) in row_ends.drain(..) {
                let (are_given, range) =
                    (rows.get_endpoints(row).map(|text| text.is_some()), std::mem::replace(&mut start, end)..end);
                let mut result = checker.judge_row(&texts[range.clone()], &matches[range.clone()], are_given);
                let error_word = result.0.error_index.map_or("", |index| texts[range.start + 1 + index as usize]);
                if let Some(path_text) = path_text.filter(|_| result.0.verdict != Verdict::Valid) {
                    let endpoints = [texts[range.start], texts[range.start + 1]];
                    result = checker.judge_literally(path_text, endpoints, are_given).unwrap_or(result);
                }
                judged.error_words.push(if result.0.error_index.is_some() { error_word } else { "" });
                judged.judgements.push(result.0);
                checker.queries.push(words, result.1);
            }
        }
        Ok((checker.queries, judged))
    }

    fn split_text<'t>(&self, text: &'t str, words: &mut Vec<&'t str>) {
        let has_spaced_words = self.words.notation.unit == Unit::Token && !self.words.has_form_column;
        if has_spaced_words && text.contains(is_separator_mark) {
            words.extend(split_path_at_marks(text))
        } else {
            words.extend(split_path(text))
        }
    }

    /// A word may itself contain a separator mark, or look like escaping. Returns the result if the path is valid with
    /// only spaces as separators.
    fn judge_literally(
        &mut self,
        [text, raw_text]: [&str; 2],
        endpoints: [&str; 2],
        are_given: [bool; 2],
    ) -> Option<(Judgement, [WordMatch; 2])> {
        let has_marks = text.contains(|character| is_separator_mark(character) || character == '[');
        let readings = [has_marks.then_some(text), (raw_text != text).then_some(raw_text)];
        readings.into_iter().flatten().find_map(|text| {
            let texts = Vec::from_iter(endpoints.into_iter().chain(text.split_whitespace()));
            let (judgement, query) = self.judge_row(&texts, &vec![None; texts.len()], are_given);
            // Otherwise any text without a space would be a valid ladder of one unlisted word.
            let are_ends_known =
                query.iter().zip(are_given).all(|(end, is_given)| is_given || (end.id as usize) < self.words.len());
            (judgement.verdict == Verdict::Valid && are_ends_known).then_some((judgement, query))
        })
    }

    /// `texts` are a row's start and target, and then its path. Also returns the row's query.
    fn judge_row(
        &mut self,
        texts: &[&str],
        matches: &[Option<WordMatch>],
        are_given: [bool; 2],
    ) -> (Judgement, [WordMatch; 2]) {
        let mut look_up =
            |index: usize| matches[index].unwrap_or_else(|| self.queries.look_up_word(self.words, texts[index]));
        let ends = if texts.len() > 2 { [2, texts.len() - 1] } else { [0, 1] }.map(&mut look_up);
        let query = [0, 1].map(|side| if are_given[side] { look_up(side) } else { ends[side] });
        let path_steps = (texts.len() as u32).checked_sub(3);
        let error = path_steps
            .and_then(|_| self.find_error(&texts[2..], &matches[2..], ends.map(|end| end.id), query.map(|end| end.id)));
        let verdict = error
            .map_or(if path_steps.is_some() { Verdict::Valid } else { Verdict::EmptyPath }, |(_, verdict)| verdict);
        (
            Judgement {
                verdict,
                error_index: error.map(|(index, _)| index as u32 + 1),
                path_steps,
                shortest_steps: None,
            },
            query,
        )
    }

    fn find_error(
        &mut self,
        path: &[&str],
        matches: &[Option<WordMatch>],
        ends: [WordId; 2],
        query: [WordId; 2],
    ) -> Option<(usize, Verdict)> {
        let Self { words, rules, queries, letters, forms: [previous_forms, forms] } = self;
        let (vocabulary, last_index) = (Vocabulary { listed: words, unlisted: &queries.unlisted }, path.len() - 1);
        let is_unlisted = |id| id != MISSING_WORD && vocabulary.unlisted_index(id).is_some();
        let is_expected = |side: usize| {
            let (actual, expected) = (ends[side], query[side]);
            actual == expected
                || (is_unlisted(actual) && is_unlisted(expected) && vocabulary.key(actual) == vocabulary.key(expected))
        };
        let must_be_listed = [rules.require == Require::Both, rules.require != Require::None];
        let is_allowed =
            |side: usize| ends[side] != MISSING_WORD && vocabulary.is_valid_endpoint(ends[side], must_be_listed[side]);
        if !is_expected(0) {
            return Some((0, Verdict::WrongStart));
        } else if !is_allowed(0) || (last_index == 0 && !is_allowed(1)) {
            return Some((0, Verdict::UnlistedWord));
        }
        forms.clear();
        forms.push(ends[0]);
        for index in 1..=last_index {
            std::mem::swap(previous_forms, forms);
            forms.clear();
            if index == last_index {
                forms.extend(is_allowed(1).then_some(ends[1]));
            } else if let Some(found) = matches[index].or_else(|| words.look_up(path[index]).ok()) {
                forms.extend(words.list_forms(&found));
            }
            if forms.is_empty() {
                return Some((index, Verdict::UnlistedWord));
            }
            forms.retain(|&form| {
                previous_forms.iter().any(|&previous| vocabulary.are_adjacent([previous, form], rules.moves, letters))
            });
            if forms.is_empty() {
                return Some((index, Verdict::IllegalStep));
            }
        }
        (!is_expected(1)).then_some((last_index, Verdict::WrongTarget))
    }
}

impl Solver {
    /// Judges each ladder by this solver's rules.
    ///
    /// ```
    /// use word_ladder::{Dictionary, Solver, Submission, Verdict};
    ///
    /// let solver = Solver::new(&Dictionary::english(&Default::default())?, Default::default())?;
    /// let path = &["cold", "bold", "gold", "golf"];
    /// let judgements = solver.check(&[Submission { path, ..Default::default() }])?;
    /// assert_eq!((judgements[0].verdict, judgements[0].extra_steps()), (Verdict::Valid, Some(1)));
    /// # Ok::<(), word_ladder::Error>(())
    /// ```
    pub fn check(&self, submissions: &[Submission]) -> Result<Vec<Judgement>> {
        let tasks = submissions.par_chunks(self.dictionary().tuning().limit_task_size(LADDERS_PER_TASK));
        let (queries, mut chunks): (Vec<_>, Vec<_>) =
            tasks.map(|rows| LadderChecker::judge_rows(self, rows)).collect::<Result<_>>()?;
        self.add_shortest_steps(queries, &mut chunks)?;
        Ok(chunks.into_iter().flat_map(|chunk| chunk.judgements).collect())
    }

    /// `queries` are those of each of `chunks`.
    pub(crate) fn add_shortest_steps(&self, queries: Vec<Queries>, chunks: &mut [JudgedRows]) -> Result<()> {
        let options = SolveOptions {
            rules: self.options().rules,
            paths: Paths::None,
            max_steps: self.options().max_steps,
            ..Default::default()
        };
        let solver = Self::new(self.dictionary(), options)?.watched_by(self.progress());
        let results = solver.solve_queries(Queries::concat(self.dictionary().table(), queries))?;
        let judgements = chunks.iter_mut().flat_map(|chunk| &mut chunk.judgements);
        judgements.enumerate().for_each(|(query, judgement)| judgement.shortest_steps = results.steps(query));
        Ok(())
    }
}

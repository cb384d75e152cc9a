//! Builds a [`WordTable`] from a list's entries: normalize, merge duplicates, rank, filter.
//!
//! If words are compared by forms other than their spellings, the entries are merged twice, by spelling and by
//! form, and each entry links one spelling to one form.

use rayon::prelude::*;

use super::filters::{SpelledWord, apply_filters};
use super::frequencies::replace_nan;
use super::limits::check_list_size;
use super::merge::{MAX_LETTER_COUNT, NormalizedList};
use super::normalize::CaseFolding;
use super::notation::Notation;
use super::options::{Census, Commonness, Locale, Unit, WordOptions};
use super::table::{Spellings, WordTable, missing_ranks_error};
use super::{MISSING_WORD, WordId};
use crate::engine::csr::Csr;
use crate::engine::error::{Cause, Error, Hint, Result};

const ENTRIES_PER_TASK: usize = 1 << 14;

pub struct TableBuilder<'a, S> {
    pub entries: &'a [S],
    /// The form of each entry, if the list has a column of them.
    pub forms: Option<&'a [S]>,
    pub commonness: Commonness<'a>,
    pub options: &'a WordOptions,
    /// Turns a cause into an error, given the index of the entry at fault if there is one.
    pub locate: &'a dyn Fn(Option<usize>, Cause) -> Error,
}

impl<S: AsRef<str> + Sync> TableBuilder<'_, S> {
    pub fn build(&self) -> Result<WordTable> {
        self.check_sizes().map_err(|cause| (self.locate)(None, cause))?;
        let notation = Notation::new(self.options, CaseFolding::None)?;
        let mut table = if self.forms.is_none() && notation.is_plain() {
            self.build_plain()?
        } else {
            self.build_with_forms(notation)?
        };
        table.fit_memory(self.options.memory_limit);
        Ok(table)
    }

    fn check_sizes(&self) -> Result<(), Cause> {
        let entry_count = self.entries.len();
        let value_count = match self.commonness {
            Commonness::Unknown => entry_count,
            Commonness::Counts(counts) => counts.len(),
            Commonness::Ranks(ranks) => ranks.len(),
        };
        if value_count != entry_count {
            return Err(format!("there are {entry_count} words but {value_count} counts or ranks").into());
        } else if let Some(forms) = self.forms.filter(|forms| forms.len() != entry_count) {
            return Err(format!("there are {entry_count} words but {} forms", forms.len()).into());
        }
        let own_counts = if let Commonness::Counts(counts) = self.commonness { counts } else { &[] };
        let joined_counts = self.options.counts.iter().flatten().map(|(_, count)| count);
        if let Some(count) = own_counts.iter().chain(joined_counts).find(|count| count.is_infinite()) {
            return Err(format!("a count must be finite, not {count}").into());
        }
        let texts = self.entries.par_iter().chain(self.forms.unwrap_or_default());
        let byte_count: usize = texts.with_min_len(ENTRIES_PER_TASK).map(|text| text.as_ref().len()).sum();
        check_list_size(entry_count, byte_count, self.options.memory_limit)
    }

    fn build_plain(&self) -> Result<WordTable> {
        let options = self.options;
        let has_frequencies =
            options.ranked || options.counts.is_some() || !matches!(self.commonness, Commonness::Unknown);
        let (mut words, ids) = self.merge(self.fold_case(self.entries), has_frequencies)?;
        let joined_counts = self.join_counts(&words, &words, ids.iter().map(|&id| Some([id; 2])));
        words.assign_frequencies(
            &ids,
            joined_counts.as_deref().map_or(self.commonness, Commonness::Counts),
            options.ranked,
        );
        if !options.has_filters() {
            return Ok(words);
        }
        words.exclude(options.exclude.iter());
        let spell_word = |id| SpelledWord { word: id, spelling: id, first_entry: 0, count: 0.0 };
        let mut items = Vec::from_iter((0..words.len() as WordId).map(spell_word));
        self.filter(&mut items, &words, &words)
    }

    fn build_with_forms(&self, notation: Notation) -> Result<WordTable> {
        let options = self.options;
        let is_transcription = matches!(notation.unit, Unit::Ipa | Unit::Token);
        let (mut spellings, spelling_ids) = if self.forms.is_none() && is_transcription {
            let texts: Vec<_> = self.entries.par_iter().map(|entry| notation.spell(entry.as_ref())).collect();
            self.merge(NormalizedList::new(&texts, CaseFolding::None.into(), options.tuning), true)?
        } else {
            self.merge(self.fold_case(self.entries), true)?
        };
        let notation =
            if self.forms.is_some() { notation } else { Notation::new(options, spellings.notation.case_folding)? };
        let (mut words, mut ids) =
            self.merge(NormalizedList::new(self.forms.unwrap_or(self.entries), notation, options.tuning), true)?;
        words.has_form_column = self.forms.is_some();
        ids.iter_mut()
            .zip(&spelling_ids)
            .filter(|(_, spelling)| **spelling == MISSING_WORD)
            .for_each(|(id, _)| *id = MISSING_WORD);

        let links =
            ids.iter().zip(&spelling_ids).map(|(&id, &spelling)| (id != MISSING_WORD).then_some([id, spelling]));
        let joined_counts = self.join_counts(&words, &spellings, links.clone());
        let commonness = joined_counts.as_deref().map_or(self.commonness, Commonness::Counts);
        words.assign_frequencies(&ids, commonness, options.ranked);
        let mut items = group_links(links, commonness);
        let (linked_count, word_count) =
            (ids.iter().filter(|&&id| id != MISSING_WORD).count(), items.chunk_by(|a, b| a.word == b.word).count());
        let phrases = spellings.census.phrases.max(words.census.phrases);
        words.census = Census {
            blanks: ids.len() - linked_count - phrases,
            phrases,
            merged: linked_count - word_count,
            merged_by_case: spellings.census.merged_by_case.min(linked_count - items.len()),
            merged_by_form: items.len() - word_count,
            ..spellings.census.clone()
        };

        spellings.exclude(options.exclude.iter().map(|text| words.spell(text)));
        if self.forms.is_none() {
            words.exclude(options.exclude.iter());
        }
        let mut table = self.filter(&mut items, &words, &spellings)?;
        for (id, group) in (0..).zip(items.chunk_by_mut(|a, b| a.word == b.word)) {
            // The counts of removed spellings are left out.
            table.counts.iter_mut().for_each(|counts| counts[id as usize] = group.iter().map(|item| item.count).sum());
            group.iter_mut().for_each(|item| item.word = id);
        }
        items.par_sort_by_key(|item| item.first_entry);
        let forms = Csr::from_entries(spellings.len(), items.iter().map(|item| (item.spelling, item.word)));
        table.spellings = Some(Box::new(Spellings { table: spellings, forms }));
        Ok(table)
    }

    /// Normalizes `entries` with the case folding that suits them.
    fn fold_case<'e>(&self, entries: &'e [S]) -> NormalizedList<'e, S> {
        let normalize =
            |case_folding: CaseFolding| NormalizedList::new(entries, case_folding.into(), self.options.tuning);
        match self.options.locale {
            _ if self.options.case_sensitive => normalize(CaseFolding::None),
            Locale::Turkish => normalize(CaseFolding::Turkish),
            Locale::None => normalize(CaseFolding::Simple),
            Locale::Auto => Some(normalize(CaseFolding::Simple))
                .filter(|list| !list.is_turkish())
                .unwrap_or_else(|| normalize(CaseFolding::Turkish)),
        }
    }

    fn merge(&self, list: NormalizedList<impl AsRef<str> + Sync>, needs_ids: bool) -> Result<(WordTable, Vec<WordId>)> {
        if let Some(entry_index) = list.find_overlong_entry() {
            let message = format!("an entry exceeds the limit of {MAX_LETTER_COUNT} letters");
            return Err((self.locate)(Some(entry_index), message.into()));
        }
        let (table, ids) = list.merge(needs_ids);
        let cause = match (table.len(), table.census.phrases) {
            (0, 0) => "the list has no words".into(),
            (0, _) => Cause::new(
                "the list has no words: every entry contains a space, and was skipped as a phrase",
                Hint::SetTokenUnit,
            ),
            _ => return Ok((table, ids)),
        };
        Err((self.locate)(None, cause))
    }

    /// Each entry's part of the counts in the options. `links` has each entry's word and spelling. A spelling's count
    /// goes once to each of its words, and that of any other text to the word with its form.
    fn join_counts(
        &self,
        words: &WordTable,
        spellings: &WordTable,
        links: impl Iterator<Item = Option<[WordId; 2]>>,
    ) -> Option<Vec<f64>> {
        let counts = self.options.counts.as_ref()?;
        let (mut by_spelling, mut by_word) = (vec![0.0; spellings.len()], vec![0.0; words.len()]);
        for (text, count) in counts.iter().filter(|(_, count)| !count.is_nan()) {
            if let Some(spelling) = spellings.find_text(&words.spell(text)) {
                by_spelling[spelling as usize] += count;
            } else if let Some(id) = words.find_text(text).filter(|_| !words.has_form_column) {
                by_word[id as usize] += count;
            }
        }
        let mut seen = foldhash::HashSet::default();
        let take_count = |link: Option<[WordId; 2]>| match link {
            Some(link @ [id, spelling]) if id != MISSING_WORD && seen.insert(link) => {
                by_spelling[spelling as usize] + std::mem::take(&mut by_word[id as usize])
            }
            _ => 0.0,
        };
        Some(links.map(take_count).collect())
    }

    /// Filters `items`, and returns their words. Each is shown by its most frequent spelling, or else its first.
    fn filter(&self, items: &mut Vec<SpelledWord>, words: &WordTable, spellings: &WordTable) -> Result<WordTable> {
        if self.options.top.is_some() && words.ranks().is_none() {
            return Err(missing_ranks_error("keeping the most common words"));
        } else if items.is_empty() {
            return Err((self.locate)(None, "no entry has both a word and a form".into()));
        }
        let filters = apply_filters(items, words, spellings, self.options);
        if let Some(filter) = filters.iter().find(|filter| filter.remaining_word_count == 0) {
            return Err((self.locate)(None, Cause::new("a filter leaves no words", Hint::RemoveFilter(filter.name))));
        }
        let select_displayed = |group: &[SpelledWord]| {
            let displayed =
                group.iter().min_by(|a, b| b.count.total_cmp(&a.count).then(a.first_entry.cmp(&b.first_entry)));
            displayed.map(|item| (item.word, item.spelling))
        };
        let (ids, displayed): (Vec<_>, Vec<_>) =
            items.chunk_by(|a, b| a.word == b.word).filter_map(select_displayed).unzip();
        let mut table = words.select_spelled(&ids, |index| spellings.spelling(displayed[index]));
        table.census.filters = filters.iter().map(|filter| (filter.name, filter.remaining_word_count)).collect();
        table.filter_labels = label_filters(self.options, &table);
        table.filters = filters;
        Ok(table)
    }
}

/// The distinct pairs of a word and a spelling among `links`, sorted by word.
fn group_links(links: impl Iterator<Item = Option<[WordId; 2]>>, commonness: Commonness) -> Vec<SpelledWord> {
    let get_count = |entry_index: u32| {
        if let Commonness::Counts(counts) = commonness { replace_nan(counts[entry_index as usize]) } else { 0.0 }
    };
    let spell_word = |(first_entry, link): (u32, Option<[WordId; 2]>)| {
        link.map(|[word, spelling]| SpelledWord { word, spelling, first_entry, count: get_count(first_entry) })
    };
    let mut items = Vec::from_iter((0..).zip(links).filter_map(spell_word));
    items.par_sort_by_key(|item| (item.word, item.spelling));
    items.dedup_by(|item, first| {
        let is_duplicate = (item.word, item.spelling) == (first.word, first.spelling);
        first.count += if is_duplicate { item.count } else { 0.0 };
        is_duplicate
    });
    items
}

/// Short descriptions of the options that decide the words and their letters, for a title.
fn label_filters(options: &WordOptions, table: &WordTable) -> Vec<String> {
    let labels = [
        (options.top.is_some(), format!("top {}", options.top.unwrap_or(0))),
        (options.letters_only, "letters only".into()),
        (options.lowercase_only, "lowercase only".into()),
        (!options.exclude.is_empty(), format!("{} excluded", options.exclude.len())),
        (table.has_form_column, "compared by form".into()),
        (options.unit != Unit::Grapheme, format!("unit {}", options.unit)),
        (!options.digraphs.is_empty(), format!("digraphs {}", options.digraphs.join(" "))),
        (options.ignore_accents, "accents ignored".into()),
        (options.ignore_stress, "stress ignored".into()),
    ];
    labels.into_iter().filter_map(|(applies, label)| applies.then_some(label)).collect()
}

//! The numbered words of a dictionary.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::OnceLock;

use borsh::{BorshDeserialize, BorshSerialize};
use foldhash::HashSet;
use rayon::prelude::*;
use xxhash_rust::xxh3::{xxh3_64, xxh3_128_with_seed};

use super::WordId;
use super::alphabet::{Alphabet, Letter};
use super::arena::StringArena;
use super::filters::AppliedFilter;
use super::normalize::NormalizedWord;
use super::notation::Notation;
use super::options::Census;
use super::partition::LengthPartition;
use crate::engine::csr::Csr;
use crate::engine::error::{Error, Hint, Result};
use crate::engine::memory_limit::MemoryLimit;
use crate::engine::rules::Prefer;
use crate::engine::tuning::Tuning;

#[derive(Debug, BorshSerialize, BorshDeserialize)]
pub struct WordTable {
    pub(super) letter_counts: Vec<u16>,
    /// Indexed by letter count.
    pub(super) partitions: Vec<LengthPartition>,
    pub(super) ranks: Option<Vec<u32>>,
    pub(super) counts: Option<Vec<f64>>,
    pub notation: Notation,
    /// Present if the keys are forms, and not the case-folded spellings.
    #[borsh(deserialize_with = "deserialize_spellings")]
    pub spellings: Option<Box<Spellings>>,
    /// Whether the list gave the forms, so that an unlisted word has none.
    pub has_form_column: bool,
    /// Whether this is the embedded list, whose sensitive words are known.
    pub is_embedded: bool,
    /// The keys of the excluded words.
    pub excluded: HashSet<String>,
    pub filter_labels: Vec<String>,
    #[borsh(skip)]
    pub filters: Vec<AppliedFilter>,
    #[borsh(skip)]
    pub(super) alphabet: Alphabet,
    #[borsh(skip)]
    pub(super) has_clusters: OnceLock<bool>,
    #[borsh(skip)]
    pub census: Census,
    #[borsh(skip)]
    pub tuning: Tuning,
    #[borsh(skip)]
    pub memory_limit: Option<MemoryLimit>,
}

/// The spellings of a list whose words are compared by other forms.
#[derive(Debug, BorshSerialize, BorshDeserialize)]
pub struct Spellings {
    /// It includes those that a filter removed.
    pub table: WordTable,
    /// The words of each spelling, in the order of their entries.
    pub forms: Csr,
}

/// The crate deserializes a `Box` only if its content is `Clone`.
fn deserialize_spellings(reader: &mut impl std::io::Read) -> std::io::Result<Option<Box<Spellings>>> {
    Ok(Option::deserialize_reader(reader)?.map(Box::new))
}

impl WordTable {
    /// `by_length` has the sorted keys and the spellings for each letter count from 0.
    pub(super) fn new(
        by_length: impl IntoIterator<Item = (StringArena, StringArena)>,
        notation: Notation,
        tuning: Tuning,
    ) -> Self {
        let (mut letter_counts, mut partitions) = (Vec::new(), Vec::new());
        for (letter_count, (keys, spellings)) in (0..).zip(by_length) {
            let first_id = letter_counts.len();
            letter_counts.resize(first_id + keys.len(), letter_count);
            partitions.push(LengthPartition::new(first_id as WordId, keys, spellings, tuning.word_hash_mask));
        }
        Self {
            letter_counts,
            partitions,
            ranks: None,
            counts: None,
            notation,
            spellings: None,
            has_form_column: false,
            is_embedded: false,
            excluded: HashSet::default(),
            filter_labels: Vec::new(),
            filters: Vec::new(),
            alphabet: Alphabet::default(),
            has_clusters: OnceLock::new(),
            census: Census::default(),
            tuning,
            memory_limit: None,
        }
    }

    /// The words `ids`, which are ascending, for a job that refers to them only by id.
    pub fn select(&self, ids: &[WordId]) -> Self {
        self.select_spelled(ids, |index| self.spelling(ids[index]))
    }

    /// `get_spelling` takes an index into `ids`.
    pub(super) fn select_spelled<'a>(&self, ids: &[WordId], get_spelling: impl Fn(usize) -> &'a str + Sync) -> Self {
        let select_partition = |partition: &LengthPartition| {
            let [start, end] =
                [partition.ids().start, partition.ids().end].map(|bound| ids.partition_point(|&id| id < bound));
            let keys: StringArena = ids[start..end].iter().map(|&id| partition.key(id)).collect();
            let spellings = (start..end).map(&get_spelling).zip(keys.iter());
            let spellings = spellings.map(|(spelling, key)| if spelling == key { "" } else { spelling }).collect();
            (keys, spellings)
        };
        let by_length: Vec<_> = self.partitions.par_iter().with_max_len(1).map(select_partition).collect();
        Self {
            ranks: self.ranks.as_ref().map(|ranks| ids.iter().map(|&id| ranks[id as usize]).collect()),
            counts: self.counts.as_ref().map(|counts| ids.iter().map(|&id| counts[id as usize]).collect()),
            has_form_column: self.has_form_column,
            excluded: self.excluded.clone(),
            filter_labels: self.filter_labels.clone(),
            census: self.census.clone(),
            ..Self::new(by_length, self.notation.clone(), self.tuning)
        }
    }

    /// Sizes the jobs on these words for `memory_limit`.
    pub fn fit_memory(&mut self, memory_limit: Option<MemoryLimit>) {
        let tables = [&*self].into_iter().chain(self.spellings.as_ref().map(|spellings| &spellings.table));
        let word_count = tables.clone().map(Self::len).sum();
        let text_bytes = tables.flat_map(|table| &table.partitions).map(LengthPartition::count_text_bytes).sum();
        self.tuning = memory_limit.map_or(self.tuning, |limit| limit.fit_tuning(self.tuning, word_count, text_bytes));
        self.memory_limit = memory_limit;
    }

    pub(super) fn exclude(&mut self, texts: impl Iterator<Item = impl AsRef<str>>) {
        self.excluded = texts.map(|text| self.notation.normalize(text.as_ref()).key().to_owned()).collect();
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.letter_counts.len()
    }

    /// The normalized form in which the word is compared.
    #[inline]
    pub fn key(&self, id: WordId) -> &str {
        self.partitions[self.letter_count(id)].key(id)
    }

    #[inline]
    pub fn spelling(&self, id: WordId) -> &str {
        self.partitions[self.letter_count(id)].spelling(id)
    }

    #[inline]
    pub fn letter_count(&self, id: WordId) -> usize {
        self.letter_counts[id as usize].into()
    }

    /// The letter counts that have words, in ascending order.
    pub fn lengths(&self) -> impl Iterator<Item = usize> {
        (1..self.partitions.len()).filter(|&letter_count| !self.ids_with_length(letter_count).is_empty())
    }

    pub fn max_letter_count(&self) -> usize {
        self.letter_count(self.len() as WordId - 1)
    }

    pub fn ids_with_length(&self, letter_count: usize) -> Range<WordId> {
        self.partitions.get(letter_count).map_or(0..0, LengthPartition::ids)
    }

    /// About the most bytes that a word with this many letters takes in an output batch, including its offset.
    #[inline]
    pub fn estimate_word_bytes(&self, letter_count: usize) -> usize {
        4 + self.partitions.get(letter_count).map_or(0, |partition| partition.max_word_bytes).max(letter_count)
    }

    pub fn ranks(&self) -> Option<&[u32]> {
        self.ranks.as_deref()
    }

    pub fn counts(&self) -> Option<&[f64]> {
        self.counts.as_deref()
    }

    #[inline]
    pub fn get_rank(&self, id: WordId) -> Option<u32> {
        self.ranks().map(|ranks| ranks[id as usize])
    }

    /// The ranks if `prefer` needs them, which is an error if there are none.
    pub fn require_ranks_for(&self, prefer: Prefer) -> Result<Option<&[u32]>> {
        match prefer {
            Prefer::None => Ok(None),
            Prefer::Common => self.ranks().map(Some).ok_or_else(|| missing_ranks_error("preferring common words")),
        }
    }

    #[inline]
    pub fn find(&self, word: &NormalizedWord) -> Option<WordId> {
        self.partitions.get(word.letter_count)?.find(word.key().as_bytes())
    }

    /// The word whose key is that of `text`.
    pub(super) fn find_text(&self, text: &str) -> Option<WordId> {
        self.find(&self.notation.normalize(text))
    }

    /// The text under which `text` is in the table of spellings.
    pub(super) fn spell<'a>(&self, text: &'a str) -> Cow<'a, str> {
        if self.has_form_column { text.into() } else { self.notation.spell(text) }
    }

    /// The table whose keys are case-folded spellings.
    #[inline]
    pub fn spelling_table(&self) -> &Self {
        self.spellings.as_ref().map_or(self, |spellings| &spellings.table)
    }

    /// The length of `output` must be the letter count of `key`, which need not be listed.
    #[inline]
    pub fn encode_word(&self, key: &str, output: &mut [Letter]) {
        self.alphabet.encode_word(&self.notation, key, output);
    }

    /// Replaces the content of `buffer` by the letters of `key`.
    #[inline]
    pub fn encode_into<'b>(&self, (key, letter_count): (&str, usize), buffer: &'b mut Vec<Letter>) -> &'b [Letter] {
        buffer.resize(letter_count, 0);
        self.encode_word(key, buffer);
        buffer
    }

    /// An order-independent hash of the spellings, their ranks and forms, and the excluded words.
    pub fn compute_fingerprint(&self) -> u128 {
        let hash = |(text, seed): (&str, u64)| xxh3_128_with_seed(text.as_bytes(), seed);
        let listed = (0..self.len() as WordId)
            .into_par_iter()
            .map(|id| (self.spelling(id), self.get_rank(id).unwrap_or(0).into()));
        let excluded = self.spelling_table().excluded.par_iter().map(|key| (key.as_str(), u64::MAX));
        let sum = listed.chain(excluded).map(hash).reduce(|| 0, u128::wrapping_add);
        let Some(Spellings { table, forms }) = self.spellings.as_deref() else { return sum };

        let links = (0..table.len() as WordId).into_par_iter().flat_map_iter(|spelling| {
            let seed = xxh3_64(table.spelling(spelling).as_bytes());
            (0..).zip(forms.row(spelling)).map(move |(index, &id)| (self.key(id), seed.wrapping_add(index)))
        });
        let Notation { unit, digraphs, ignore_accents, ignore_stress, .. } = &self.notation;
        let options =
            format!("{unit} {} {ignore_accents} {ignore_stress} {}", digraphs.join(","), self.has_form_column);
        links.chain([(options.as_str(), 0)]).map(hash).reduce(|| 0, u128::wrapping_add).wrapping_add(sum)
    }
}

pub fn missing_ranks_error(purpose: &str) -> Error {
    Error::usage(format!("{purpose} requires ranks, and the word list has no counts")).with_hint(Hint::SetRanked)
}

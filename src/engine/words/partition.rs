//! The words of one length, in code-point order.

use std::cmp::Ordering;
use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use borsh::{BorshDeserialize, BorshSerialize};

use super::WordId;
use super::arena::StringArena;
use super::index::WordIndex;

/// One binary search costs about as much as indexing this many words.
const INDEXED_WORDS_PER_SEARCH: usize = 32;

#[derive(Debug, Default, BorshSerialize, BorshDeserialize)]
pub struct LengthPartition {
    first_id: WordId,
    keys: StringArena,
    /// An empty string where the spelling is the key, and `None` if it is for every word.
    spellings: Option<StringArena>,
    /// Built once binary searches have cost as much as it does, so that a small job never builds it.
    #[borsh(skip)]
    index: OnceLock<WordIndex>,
    #[borsh(skip)]
    search_count: AtomicUsize,
    hash_mask: u64,
    /// No key or spelling is longer than this.
    pub max_word_bytes: usize,
}

impl LengthPartition {
    pub fn new(first_id: WordId, keys: StringArena, spellings: StringArena, hash_mask: u64) -> Self {
        let measure =
            |arena: &StringArena| arena.offsets.array_windows().map(|[start, end]| end - start).fold(0, u32::max);
        let max_word_bytes = measure(&keys).max(measure(&spellings)) as usize;
        let spellings = Some(spellings).filter(|spellings| !spellings.text.is_empty());
        Self { first_id, keys, spellings, hash_mask, max_word_bytes, ..Self::default() }
    }

    pub fn count_text_bytes(&self) -> usize {
        self.keys.text.len() + self.spellings.as_ref().map_or(0, |spellings| spellings.text.len())
    }

    pub fn ids(&self) -> Range<WordId> {
        self.first_id..self.first_id + self.keys.len() as WordId
    }

    #[inline]
    pub fn key(&self, id: WordId) -> &str {
        self.keys.get(id - self.first_id)
    }

    #[inline(always)]
    pub fn key_bytes(&self, id: WordId) -> &[u8] {
        self.keys.get_bytes(id - self.first_id)
    }

    #[inline]
    pub fn spelling(&self, id: WordId) -> &str {
        let spelling = self.spellings.as_ref().map_or("", |spellings| spellings.get(id - self.first_id));
        if spelling.is_empty() { self.key(id) } else { spelling }
    }

    #[inline(always)]
    pub fn index(&self) -> Option<&WordIndex> {
        self.index.get()
    }

    pub fn find(&self, key: &[u8]) -> Option<WordId> {
        if let Some(index) = self.index() {
            let id = index.probe(index.compute_tag(key)).find()?;
            if self.key_bytes(id) == key {
                return Some(id);
            }
        } else if self.search_count.fetch_add(1, Relaxed) == self.keys.len() / INDEXED_WORDS_PER_SEARCH {
            // Only one thread gets here. The others keep using binary search meanwhile.
            self.index.get_or_init(|| WordIndex::new(&self.keys, self.first_id, self.hash_mask));
        }
        self.binary_search(key)
    }

    fn binary_search(&self, key: &[u8]) -> Option<WordId> {
        let mut ids = self.ids();
        while !ids.is_empty() {
            let middle = ids.start.midpoint(ids.end);
            match self.key_bytes(middle).cmp(key) {
                Ordering::Less => ids.start = middle + 1,
                Ordering::Greater => ids.end = middle,
                Ordering::Equal => return Some(middle),
            }
        }
        None
    }
}

//! A hash table over the words of one length, in which a lookup is one prefetchable cache miss.
//!
//! Each slot has a word's id beside its tag. A [`PackedAscii`] word is its own tag, so a match is
//! final. Any other word's tag is a hash, and a match must be confirmed. Of words with equal tags,
//! only the first is stored. With a `hashbrown` table of ids instead, a job without ladders takes 18% longer.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;

use super::WordId;
use super::arena::StringArena;
use super::packed_ascii::PackedAscii;
use crate::engine::memory::prefetch;

const EMPTY: WordId = WordId::MAX;

/// Set in hashed tags. No packed ASCII word has this bit.
const HASHED_BIT: u64 = 1 << 63;

/// The number of buckets that are prefetched together while the table is built.
const INSERT_BATCH_SIZE: usize = 32;

#[derive(Clone, Copy, Debug)]
pub struct Tag(u64, u32);

impl Tag {
    #[inline(always)]
    fn is_exact(self) -> bool {
        self.0 & HASHED_BIT == 0
    }
}

impl From<PackedAscii> for Tag {
    #[inline(always)]
    fn from(PackedAscii(outer, middle): PackedAscii) -> Self {
        Self(outer, middle)
    }
}

/// Four slots, which fill one cache line.
#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
struct Bucket {
    tag_highs: [u64; 4],
    tag_lows: [u32; 4],
    ids: [WordId; 4],
}

#[derive(Debug)]
pub struct WordIndex {
    buckets: Vec<Bucket>,
    hash_mask: u64,
}

impl WordIndex {
    /// The words have consecutive ids from `first_id`.
    pub fn new(keys: &StringArena, first_id: WordId, hash_mask: u64) -> Self {
        let empty = Bucket { tag_highs: [0; 4], tag_lows: [0; 4], ids: [EMPTY; 4] };
        let mut index = Self { buckets: vec![empty; keys.len() / 2 + 1], hash_mask };
        let mut batch = Vec::with_capacity(INSERT_BATCH_SIZE);
        for batch_start in (0..keys.len() as u32).step_by(INSERT_BATCH_SIZE) {
            for key_index in (batch_start..keys.len() as u32).take(INSERT_BATCH_SIZE) {
                let tag = index.compute_tag(keys.get_bytes(key_index));
                batch.push((tag, index.probe(tag).bucket_index));
            }
            for (id, (tag, bucket_index)) in (first_id + batch_start..).zip(batch.drain(..)) {
                index.insert(id, tag, bucket_index);
            }
        }
        index
    }

    #[inline]
    fn insert(&mut self, id: WordId, tag: Tag, mut bucket_index: usize) {
        if !tag.is_exact() && (Probe { buckets: &self.buckets, bucket_index, tag }).find().is_some() {
            return;
        }
        while self.buckets[bucket_index].ids[3] != EMPTY {
            bucket_index = (bucket_index + 1) % self.buckets.len();
        }
        let bucket = &mut self.buckets[bucket_index];
        let slot = bucket.ids.iter().filter(|&&id| id != EMPTY).count();
        (bucket.tag_highs[slot], bucket.tag_lows[slot], bucket.ids[slot]) = (tag.0, tag.1, id);
    }

    pub fn compute_tag(&self, key: &[u8]) -> Tag {
        PackedAscii::new(key).map_or_else(|| self.hash_key(key), Tag::from)
    }

    #[inline]
    pub fn hash_key(&self, key: &[u8]) -> Tag {
        Tag(FixedState::default().hash_one(key) & self.hash_mask | HASHED_BIT, 0)
    }

    /// Starts a lookup, and prefetches its bucket.
    #[inline(always)]
    pub fn probe(&self, tag: Tag) -> Probe<'_> {
        let product = u128::from(tag.0 ^ 0x9E37_79B9_7F4A_7C15) * u128::from(u64::from(tag.1) ^ 0xBF58_476D_1CE4_E5B9);
        let hash = (product as u64 ^ (product >> 64) as u64).wrapping_mul(0x94D0_49BB_1331_11EB);
        let bucket_index = ((u128::from(hash) * self.buckets.len() as u128) >> 64) as usize;
        prefetch(&self.buckets, bucket_index);
        Probe { buckets: &self.buckets, bucket_index, tag }
    }
}

#[derive(Clone, Copy)]
pub struct Probe<'a> {
    buckets: &'a [Bucket],
    bucket_index: usize,
    tag: Tag,
}

impl Probe<'_> {
    /// Whether a result of `find` needs no confirmation.
    #[inline(always)]
    pub fn is_exact(&self) -> bool {
        self.tag.is_exact()
    }

    /// A word with the tag, if there is one.
    #[inline(always)]
    pub fn find(mut self) -> Option<WordId> {
        loop {
            let Bucket { tag_highs, tag_lows, ids } = &self.buckets[self.bucket_index];
            let mut found = EMPTY;
            for slot in 0..4 {
                let differs = (tag_highs[slot] ^ self.tag.0) | u64::from(tag_lows[slot] ^ self.tag.1) != 0;
                found &= ids[slot] | u32::from(differs).wrapping_neg();
            }
            if found != EMPTY {
                return Some(found);
            } else if ids[3] == EMPTY {
                return None;
            }
            self.bucket_index = if self.bucket_index + 1 == self.buckets.len() { 0 } else { self.bucket_index + 1 };
        }
    }
}

//! A blocked Bloom filter that counts to two. Most hashes match no other, and it shows that from cache.

const BITS_PER_HASH: usize = 16;

pub struct BloomFilter {
    /// The bits of the hashes that were inserted, and of those that were inserted when already present.
    blocks: Vec<[u32; 2]>,
    shift: u32,
}

impl BloomFilter {
    pub fn new(hashes: &[u64]) -> Self {
        let block_count = (BITS_PER_HASH * hashes.len() / 32).next_power_of_two().max(16);
        let mut filter = Self { blocks: vec![[0; 2]; block_count], shift: 64 - block_count.ilog2() };
        for &hash in hashes {
            let (block_index, bits) = filter.locate(hash);
            let [once, twice] = &mut filter.blocks[block_index];
            *twice |= bits * u32::from(*once & bits == bits);
            *once |= bits;
        }
        filter
    }

    /// False only if `hash` was inserted fewer than `min_count` times, which must be 1 or 2.
    #[inline]
    pub fn may_contain(&self, hash: u64, min_count: usize) -> bool {
        let (block_index, bits) = self.locate(hash);
        self.blocks[block_index][min_count - 1] & bits == bits
    }

    /// Uses the high bits, which are the best mixed in a multiplicative hash.
    #[inline]
    fn locate(&self, hash: u64) -> (usize, u32) {
        let high_bits = hash >> (self.shift - 10);
        ((high_bits >> 10) as usize, 1 << (high_bits % 32) | 1 << (high_bits / 32 % 32))
    }
}

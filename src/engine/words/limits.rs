//! The limits on the size of a word list. Readers check them as they go, so that they stop early.

use crate::engine::error::Cause;
use crate::engine::memory_limit::MemoryLimit;

pub const MAX_ENTRY_COUNT: usize = 100_000_000;
pub const MAX_LIST_BYTES: usize = 1 << 30;

pub fn check_list_size(entry_count: usize, text_bytes: usize, memory_limit: Option<MemoryLimit>) -> Result<(), Cause> {
    if entry_count > MAX_ENTRY_COUNT || text_bytes > MAX_LIST_BYTES {
        return Err("the list exceeds the limit of 100 million entries or 1 GiB".into());
    }
    memory_limit.map_or(Ok(()), |limit| limit.check_dictionary(entry_count, text_bytes))
}

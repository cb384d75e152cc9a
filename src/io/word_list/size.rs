//! Measures the text of a word list as it is read.

use crate::engine::error::Cause;
use crate::engine::memory_limit::MemoryLimit;
use crate::engine::words::limits::check_list_size;
use crate::io::text::block::count_lines;

pub struct ListSize {
    /// In some layouts, a line may hold any number of entries. These may separate them, and each has its count.
    separators: [(u8, usize); 2],
    line_count: usize,
    byte_count: usize,
}

impl ListSize {
    pub fn new(separators: [u8; 2]) -> Self {
        Self { separators: separators.map(|separator| (separator, 0)), line_count: 0, byte_count: 0 }
    }

    /// Fails once the text so far exceeds a limit.
    pub fn add_text(&mut self, text: &[u8], memory_limit: Option<MemoryLimit>) -> Result<(), Cause> {
        self.line_count += count_lines(text);
        self.byte_count += text.len();
        for (separator, count) in &mut self.separators {
            *count += memchr::memchr_iter(*separator, text).count();
            check_list_size(*count, 0, None)?;
        }
        check_list_size(self.line_count, self.byte_count, memory_limit)
    }
}

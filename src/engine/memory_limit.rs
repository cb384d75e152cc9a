//! Fits a job's buffers to a limit on memory. The constants come from measured peaks.

use std::num::NonZeroUsize;
use std::str::FromStr;
use std::sync::LazyLock;
use std::thread::available_parallelism;

use bytesize::ByteSize;

use super::error::{Cause, Error, Hint};
use super::tuning::{ChunkSize, Tuning};

/// More threads than this, or than the cores if there are more, only take time and memory.
const MAX_THREAD_COUNT: usize = 32;
const BYTES_PER_THREAD: u64 = 64 << 20;
/// The program's code, and the buffers of its libraries.
const BASE_BYTES: u64 = 40 << 20;
/// A word's share of the table, the word index and a graph, and the copies of its text while it is read.
const BYTES_PER_WORD: u64 = 60;
const TEXT_COPY_COUNT: u64 = 2;
/// A row's share of the two windows that are in memory at once.
const BYTES_PER_WINDOW_ROW: usize = 300;
const MIN_CHUNK_ROWS: usize = 1 << 10;

static CORE_COUNT: LazyLock<usize> = LazyLock::new(|| available_parallelism().map_or(1, usize::from));

/// A limit on the memory of the whole process. Jobs size their windows, buffers and indexes to fit it, which never
/// changes an answer.
///
/// ```
/// let limit: word_ladder::MemoryLimit = "1.5G".parse()?;
/// assert_eq!(limit.bytes(), 1_500_000_000);
/// # Ok::<(), word_ladder::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MemoryLimit {
    bytes: u64,
    /// A limit that was only detected must not change the bytes of an output, or refuse a job that may fit.
    is_explicit: bool,
}

impl MemoryLimit {
    /// A limit that may also change how an output is cut into row groups.
    pub fn new(bytes: u64) -> Self {
        Self { bytes, is_explicit: true }
    }

    pub(crate) fn from_detected(bytes: u64) -> Self {
        Self { bytes, is_explicit: false }
    }

    /// The size in bytes.
    pub fn bytes(self) -> u64 {
        self.bytes
    }

    /// Fails if a dictionary of this size cannot fit.
    pub(crate) fn check_dictionary(self, word_count: usize, text_bytes: usize) -> Result<(), Cause> {
        let required_bytes = estimate_dictionary_bytes(word_count, text_bytes);
        if required_bytes <= self.bytes.saturating_mul(if self.is_explicit { 1 } else { 2 }) {
            return Ok(());
        }
        let [required, limit] = [required_bytes, self.bytes].map(|bytes| ByteSize(bytes).display().si());
        let message =
            format!("the dictionary alone does not fit the memory limit of {limit}: it needs at least {required}");
        Err(Cause::new(message, Hint::RaiseMemoryLimit))
    }

    /// Divides what a dictionary leaves: half for windows, a quarter for indexes, and the rest for searches and batches.
    pub(crate) fn fit_tuning(self, tuning: Tuning, word_count: usize, text_bytes: usize) -> Tuning {
        let free_bytes = self.bytes.saturating_sub(estimate_dictionary_bytes(word_count, text_bytes));
        let free_bytes = usize::try_from(free_bytes).unwrap_or(usize::MAX);
        let thread_count = limit_thread_count(NonZeroUsize::new(*CORE_COUNT), Some(self)).map_or(1, usize::from);
        let mut fitted = Tuning {
            window_rows: tuning.window_rows.min((free_bytes / 2 / BYTES_PER_WINDOW_ROW).max(2 * MIN_CHUNK_ROWS)),
            window_bytes: tuning.window_bytes.min((free_bytes / 8).max(1 << 20)),
            max_matrix_bytes: tuning.max_matrix_bytes.min(free_bytes / 4),
            max_search_bytes: tuning.max_search_bytes.min(free_bytes / 8 / thread_count),
            ..tuning
        };
        if self.is_explicit {
            let ChunkSize { rows, bytes } = tuning.chunk_size;
            let rows = rows.min((fitted.window_rows / 8).max(MIN_CHUNK_ROWS));
            fitted.chunk_size = ChunkSize { rows, bytes: bytes.min(fitted.window_bytes / 4) };
            fitted.batch_bytes = tuning.batch_bytes.min(fitted.window_bytes / 2);
        }
        fitted
    }
}

fn estimate_dictionary_bytes(word_count: usize, text_bytes: usize) -> u64 {
    BASE_BYTES + BYTES_PER_WORD * word_count as u64 + TEXT_COPY_COUNT * text_bytes as u64
}

impl FromStr for MemoryLimit {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let size: ByteSize =
            text.parse().map_err(|_| Error::usage(format!("{text:?} is not a size such as 500M, 2G or 512MiB")))?;
        Ok(Self::new(size.as_u64()))
    }
}

/// The number of threads to start for `requested`. `None` stands for rayon's default, one for each core.
pub fn limit_thread_count(requested: Option<NonZeroUsize>, memory_limit: Option<MemoryLimit>) -> Option<NonZeroUsize> {
    let affordable_count = memory_limit.map(|limit| (limit.bytes / BYTES_PER_THREAD).max(1) as usize);
    let count = match requested {
        Some(requested) => {
            requested.get().min(MAX_THREAD_COUNT.max(*CORE_COUNT)).min(affordable_count.unwrap_or(usize::MAX))
        }
        None => affordable_count.filter(|&count| count < *CORE_COUNT)?,
    };
    NonZeroUsize::new(count)
}

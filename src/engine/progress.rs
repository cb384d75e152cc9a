//! Progress reporting and cancellation.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use super::error::{Error, Result};

/// Lets another thread observe or cancel a job. Clones share one state.
#[derive(Clone, Debug, Default)]
pub struct Progress {
    counters: Arc<Counters>,
    is_stopped: Arc<AtomicBool>,
}

#[derive(Debug, Default)]
struct Counters {
    done: AtomicU64,
    total: AtomicU64,
    pending_index_distances: AtomicU64,
}

impl Progress {
    /// The work done so far: in queries when solving, otherwise in a job-specific unit.
    pub fn done(&self) -> u64 {
        self.counters.done.load(Relaxed)
    }

    /// The total expected work, once the job can estimate it.
    pub fn total(&self) -> Option<u64> {
        Some(self.counters.total.load(Relaxed)).filter(|&total| total > 0)
    }

    /// While distance indexes are being built, the number of distances that remain to be computed.
    pub fn pending_index_distances(&self) -> Option<u64> {
        Some(self.counters.pending_index_distances.load(Relaxed)).filter(|&count| count > 0)
    }

    pub(crate) fn add_pending_index_distances(&self, count: i64) {
        self.counters.pending_index_distances.fetch_add(count.cast_unsigned(), Relaxed);
    }

    /// Makes the job return [`Error::Stopped`] at its next cancellation check.
    pub fn stop(&self) {
        self.is_stopped.store(true, Relaxed);
    }

    /// For a subtask that is cancelled with the job, but counts its work in another unit.
    pub(crate) fn create_child(&self) -> Self {
        Self { counters: Arc::default(), is_stopped: self.is_stopped.clone() }
    }

    pub(crate) fn set_total(&self, total: u64) {
        self.counters.total.store(total, Relaxed);
    }

    /// Records completed work, and checks for cancellation.
    pub(crate) fn advance(&self, amount: usize) -> Result<()> {
        self.counters.done.fetch_add(amount as u64, Relaxed);
        self.check_stopped()
    }

    pub(crate) fn check_stopped(&self) -> Result<()> {
        if self.is_stopped.load(Relaxed) { Err(Error::Stopped) } else { Ok(()) }
    }
}

//! Per-thread search state.

use std::cell::RefCell;

use super::bfs::Bfs;
use super::bfs_tree::BfsTree;
use super::path_count::PathCounter;

/// Reused between queries, so that a short search costs only what it visits.
#[derive(Default)]
pub struct SearchBuffers {
    pub forward: Bfs,
    pub backward: Bfs,
    pub tree: BfsTree,
    pub counter: PathCounter,
    /// All 0 between searches.
    pub visited_flags: Vec<u32>,
}

impl SearchBuffers {
    /// `search` must not call into the thread pool, which could start another search on this thread.
    pub fn with<T>(search: impl FnOnce(&mut Self) -> T) -> T {
        thread_local!(static BUFFERS: RefCell<SearchBuffers> = RefCell::default());
        BUFFERS.with_borrow_mut(search)
    }
}

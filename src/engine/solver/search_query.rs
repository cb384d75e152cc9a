//! A query in terms of vertices, and its packed outcome.

use crate::engine::graph::augmented::Endpoint;
use crate::engine::keyword::Keyword;
use crate::engine::status::Status;

/// A query that needs a search.
#[derive(Clone, Copy, Debug)]
// With this layout, the counting sort converts arrays to queries in place.
#[repr(C)]
pub struct SearchQuery {
    /// The query's index in its batch.
    pub index: u32,
    pub component: u32,
    /// The endpoint that the search runs from: the start, unless the planner reversed the query.
    pub source: Endpoint,
    pub destination: Endpoint,
}

impl SearchQuery {
    #[inline]
    pub fn has_same_source(&self, other: &Self) -> bool {
        self.source == other.source
    }

    pub fn reversed(self) -> Self {
        Self { source: self.destination, destination: self.source, ..self }
    }
}

/// A query's step count or, in the highest values, the status that says why it has none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Outcome(pub u32);

impl Outcome {
    const FIRST_FAILURE: u32 = u32::MAX - Status::ALL.len() as u32;

    pub fn from_failure(status: Status) -> Self {
        Self(Self::FIRST_FAILURE + status as u32)
    }

    /// The number of words in a path, or 0 if there is none.
    #[inline]
    pub fn path_length(self) -> u32 {
        (self.0 + 1) * u32::from(self.0 < Self::FIRST_FAILURE)
    }

    #[inline]
    pub fn status(self) -> Status {
        Status::ALL[(self.0.wrapping_sub(Self::FIRST_FAILURE) as usize).min(Status::Found as usize)]
    }
}

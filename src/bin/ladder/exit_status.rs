//! The program's exit codes.

use std::process::ExitCode;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ExitStatus {
    Success = 0,
    /// The command completed, but found no ladder, found changes, or missed a threshold.
    NegativeResult = 1,
    InvalidInput = 2,
    WriteFailed = 3,
}

impl From<ExitStatus> for ExitCode {
    fn from(status: ExitStatus) -> Self {
        Self::from(status as u8)
    }
}

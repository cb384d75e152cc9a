//! Messages and progress on standard error.

pub mod counts;
mod progress_bar;
pub mod streams;

use std::io::{self, IsTerminal, Write};
use std::time::Instant;

use console::style;
use word_ladder::display::printable;
use word_ladder::{Output, Progress};

pub struct Terminal {
    quiet: bool,
    start_time: Instant,
}

impl Terminal {
    pub fn new(quiet: bool) -> Self {
        Self { quiet, start_time: Instant::now() }
    }

    pub fn elapsed_seconds(&self) -> f64 {
        self.start_time.elapsed().as_secs_f64()
    }

    // Write errors are ignored, so that a closed standard error does not fail a job.
    pub fn print_info(&self, message: &str) {
        if !self.quiet {
            _ = writeln!(io::stderr(), "{}", printable(message));
        }
    }

    pub fn print_warning(&self, message: &str) {
        _ = writeln!(io::stderr(), "{} {}", style("warning:").for_stderr().yellow().bold(), printable(message));
    }

    pub fn print_error(&self, message: &str) {
        _ = writeln!(io::stderr(), "{} {}", style("error:").for_stderr().red().bold(), printable(message));
    }

    /// Like `run_with_progress`, for a job that writes to `output`. A table on the terminal gets no bar.
    pub fn write_with_progress<T>(&self, unit: &str, output: Output, job: impl FnOnce(Output, &Progress) -> T) -> T {
        if output.is_terminal() {
            job(output, &Progress::default())
        } else {
            self.run_with_progress(Some(unit), |progress| job(output, progress))
        }
    }

    /// Runs `job`, with a progress bar if standard error is a terminal. `unit` names what the job counts.
    pub fn run_with_progress<T>(&self, unit: Option<&str>, job: impl FnOnce(&Progress) -> T) -> T {
        if self.quiet || !io::stderr().is_terminal() {
            job(&Progress::default())
        } else {
            progress_bar::run_with_bar(unit, job)
        }
    }
}

//! The `ladder` program. Each command parses, calls the library and prints.

mod args;
mod commands;
mod exit_status;
mod hints;
mod terminal;

use std::io::ErrorKind;
use std::num::NonZeroUsize;
use std::process::ExitCode;

use clap::Parser;
use word_ladder::{Error, MemoryLimit, Result, limit_thread_count};

use commands::Cli;
use exit_status::ExitStatus;
use terminal::Terminal;

const SCARCE_MEMORY_BYTES: u64 = 1_000_000_000;
const AMPLE_MEMORY_BYTES: u64 = 4 << 30;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    let Cli { command, threads, memory_limit, quiet } = Cli::parse();
    let memory_limit = memory_limit.or_else(MemoryLimit::read_container_limit);
    configure_allocator(memory_limit);
    let terminal = Terminal::new(quiet);
    let thread_count = limit_thread_count(threads.or_else(|| command.get_thread_limit()), memory_limit);
    let status = match start_thread_pool(thread_count).and_then(|()| command.run(&terminal)) {
        Ok(status) => status,
        Err(Error::Write { source, .. }) if source.kind() == ErrorKind::BrokenPipe => ExitStatus::Success,
        Err(error) => {
            terminal.print_error(&hints::describe_error(&error));
            if matches!(error, Error::Write { .. }) { ExitStatus::WriteFailed } else { ExitStatus::InvalidInput }
        }
    };
    status.into()
}

/// With ample memory, each window reuses that of the previous one, which avoids page faults. With little, freed memory
/// is returned at once, which lowers the peak by a fifth.
fn configure_allocator(memory_limit: Option<MemoryLimit>) {
    let purge_delay = match memory_limit.map_or(u64::MAX, MemoryLimit::bytes) {
        ..SCARCE_MEMORY_BYTES => 0,
        AMPLE_MEMORY_BYTES.. => -1,
        _ => return,
    };
    // SAFETY: options are plain numbers, and no other thread has been started yet.
    unsafe { mimalloc::sys::mi_option_set_default(mimalloc::sys::mi_option_purge_delay, purge_delay) };
}

fn start_thread_pool(threads: Option<NonZeroUsize>) -> Result<()> {
    if let Some(threads) = threads {
        // SAFETY: no other thread has been started yet. Polars has no other way to size its pool.
        unsafe { std::env::set_var("POLARS_MAX_THREADS", threads.to_string()) };
    }
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.map_or(0, usize::from)).use_current_thread();
    pool.build_global().map_err(|error| Error::usage(format!("cannot start the threads ({error}); lower --threads")))
}

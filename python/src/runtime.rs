//! Runs the engine without the GIL, in a way that survives Ctrl-C and `fork`.

use std::num::NonZeroUsize;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use pyo3::exceptions::PyOSError;
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};
use word_ladder::{Error, MemoryLimit, Progress, Result, limit_thread_count};

use crate::arguments::check_optional_integer;
use crate::errors::convert_error;

const SIGNAL_CHECK_INTERVAL: Duration = Duration::from_millis(20);

/// Where a job runs, and how it is stopped.
#[derive(Clone, Default)]
pub struct Runtime {
    pub threads: Option<NonZeroUsize>,
    pub progress: Progress,
    /// Whether the job pulls batches from other code, which may itself call the engine and wait for it.
    /// Such a job would deadlock a shared pool, so it gets one to itself.
    pub reads_foreign_stream: bool,
}

impl Runtime {
    pub fn new(threads: Option<i64>, memory_limit: Option<MemoryLimit>) -> PyResult<Self> {
        let threads = check_optional_integer("threads", 1, threads)?.and_then(NonZeroUsize::new);
        Ok(Self { threads: limit_thread_count(threads, memory_limit), ..Self::default() })
    }

    /// Runs the job on the pool, while this thread checks for signals.
    pub fn run<T: Send>(&self, py: Python, job: impl FnOnce() -> Result<T> + Send) -> PyResult<T> {
        let pool = self.get_pool(py)?;
        py.detach(|| {
            let (sender, receiver) = mpsc::channel();
            pool.in_place_scope(|scope| {
                scope.spawn(move |_| _ = sender.send(job()));
                loop {
                    match receiver.recv_timeout(SIGNAL_CHECK_INTERVAL) {
                        Ok(result) => return result.map_err(convert_error),
                        Err(RecvTimeoutError::Timeout) => {
                            Python::attach(|py| py.check_signals()).inspect_err(|_| self.progress.stop())?
                        }
                        // The job panicked, and the scope resumes that panic.
                        Err(RecvTimeoutError::Disconnected) => return Err(convert_error(Error::Stopped)),
                    }
                }
            })
        })
    }

    /// Holding the GIL keeps a `fork` from copying the lock while it is taken.
    fn get_pool(&self, _gil: Python) -> PyResult<Arc<ThreadPool>> {
        // A forked child has its parent's pools but none of their threads, so the process id is part of the key.
        type Key = (u32, Option<NonZeroUsize>, bool);
        static POOLS: Mutex<Vec<(Key, Arc<ThreadPool>)>> = Mutex::new(Vec::new());
        let key = (std::process::id(), self.threads, self.reads_foreign_stream);
        let mut pools = POOLS.lock().expect("nothing panics under this lock");
        let is_available = |pool| !self.reads_foreign_stream || Arc::strong_count(pool) == 1;
        if let Some((_, pool)) = pools.iter().find(|(pool_key, pool)| *pool_key == key && is_available(pool)) {
            return Ok(pool.clone());
        }
        let pool = ThreadPoolBuilder::new().num_threads(self.threads.map_or(0, usize::from)).build();
        let pool = Arc::new(pool.map_err(|error| PyOSError::new_err(error.to_string()))?);
        pools.push((key, pool.clone()));
        Ok(pool)
    }
}

//! The destination of an output. A file replaces the old one only when it is complete.

use std::fs::File;
use std::io::{self, IsTerminal, Write};
use std::path::{Path, is_separator};

use super::atomic_file::AtomicFile;
use super::format::is_standard_stream;
use super::overwrite::would_overwrite;
use super::paths::{parse_descriptor, reject_url, resolve_path};
use crate::engine::error::{Error, Result};

/// A file or standard output, ready to be written. Dropping it leaves any old file as it was.
#[derive(Debug)]
pub struct Destination {
    name: String,
    sink: Sink,
    /// Whether output is discarded, rather than an error, once the reader of a pipe has closed it.
    ignores_closed_pipe: bool,
    is_pipe_closed: bool,
}

#[derive(Debug)]
enum Sink {
    Standard(io::Stdout),
    /// A pipe or a device, which cannot be replaced.
    Special(File),
    AtomicFile(AtomicFile),
}

impl Destination {
    /// Opens `path`, or `-` for standard output, creating any missing directories. Refuses a path that is one
    /// of `inputs`, or that would be read as part of one.
    pub fn create(path: impl AsRef<Path>, inputs: &[&Path]) -> Result<Self> {
        let path = path.as_ref();
        reject_url(path)?;
        let last_component = path.as_os_str().as_encoded_bytes().rsplit(|&byte| is_separator(byte.into())).next();
        if !is_standard_stream(path) && (matches!(last_component, Some(b"" | b"." | b"..")) || path.is_dir()) {
            let example = path.join("results.parquet");
            return Err(Error::usage(format!(
                "the output {} is a directory; name a file, such as {}",
                path.display(),
                example.display()
            )));
        }
        if let Some(input) = inputs.iter().find(|input| would_overwrite(path, input)) {
            return Err(Error::usage(format!(
                "the output {} would change the input {}; choose another path",
                path.display(),
                input.display()
            )));
        }
        let name: String =
            if is_standard_stream(path) { "standard output".into() } else { path.to_string_lossy().into() };
        let sink = Sink::open(path).map_err(write_error(&name))?;
        Ok(Self { name, sink, ignores_closed_pipe: false, is_pipe_closed: false })
    }

    /// Discards further output if the reader of a pipe closes it, instead of failing.
    pub fn ignore_closed_pipe(self) -> Self {
        Self { ignores_closed_pipe: true, ..self }
    }

    /// Whether output was discarded because of [`ignore_closed_pipe`](Self::ignore_closed_pipe).
    pub fn is_pipe_closed(&self) -> bool {
        self.is_pipe_closed
    }

    /// Runs `operation` on the sink. If the pipe is closed and that is ignored, returns `discarded`.
    fn use_sink<T>(&mut self, discarded: T, operation: impl FnOnce(&mut dyn Write) -> io::Result<T>) -> io::Result<T> {
        if self.is_pipe_closed {
            return Ok(discarded);
        }
        let result = operation(match &mut self.sink {
            Sink::Standard(stdout) => stdout,
            Sink::Special(file) => file,
            Sink::AtomicFile(file) => file,
        });
        self.is_pipe_closed =
            self.ignores_closed_pipe && result.as_ref().is_err_and(|error| error.kind() == io::ErrorKind::BrokenPipe);
        if self.is_pipe_closed { Ok(discarded) } else { result }
    }

    pub(crate) fn is_terminal(&self) -> bool {
        match &self.sink {
            Sink::Standard(output) => output.is_terminal(),
            Sink::Special(file) => file.is_terminal(),
            Sink::AtomicFile(_) => false,
        }
    }

    pub(crate) fn is_file(&self) -> bool {
        matches!(self.sink, Sink::AtomicFile(_))
    }

    /// The bytes written to a file so far.
    pub(crate) fn size(&self) -> u64 {
        if let Sink::AtomicFile(file) = &self.sink { file.size() } else { 0 }
    }

    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    /// Writes the whole content.
    pub fn fill(mut self, content: &[u8]) -> Result<Self> {
        self.write_all(content).map_err(write_error(&self.name))?;
        self.sync()
    }

    /// Flushes and syncs, so that `commit` is unlikely to fail.
    pub(crate) fn sync(mut self) -> Result<Self> {
        match &mut self.sink {
            Sink::AtomicFile(file) => file.sync(),
            _ => self.flush(),
        }
        .map_err(write_error(&self.name))?;
        Ok(self)
    }

    /// Replaces the old file with the new one.
    pub fn commit(mut self) -> Result<()> {
        self.flush().map_err(write_error(&self.name))?;
        match self {
            Self { sink: Sink::AtomicFile(file), name, .. } => file.commit().map_err(write_error(&name)),
            _ => Ok(()),
        }
    }
}

pub fn write_error(name: &str) -> impl Fn(io::Error) -> Error {
    move |source| Error::Write { file: name.into(), source }
}

impl Sink {
    fn open(path: &Path) -> io::Result<Self> {
        if is_standard_stream(path) {
            return Ok(Self::Standard(io::stdout()));
        }
        // A symbolic link is kept, and its target is replaced.
        let resolved = resolve_path(path)?;
        #[cfg(unix)]
        if let Some(descriptor) = parse_descriptor(&resolved) {
            resolved.symlink_metadata()?;
            // SAFETY: the descriptor is open, since its path exists, and it is borrowed only to duplicate it.
            let borrowed = unsafe { std::os::fd::BorrowedFd::borrow_raw(descriptor) };
            return Ok(Self::Special(borrowed.try_clone_to_owned()?.into()));
        }
        if path.metadata().or_else(|_| resolved.metadata()).is_ok_and(|file| !file.is_file()) {
            return Ok(Self::Special(File::options().append(true).open(if path.exists() {
                path
            } else {
                &resolved
            })?));
        }
        AtomicFile::create(&resolved).map(Self::AtomicFile)
    }
}

impl Write for Destination {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.use_sink(bytes.len(), |sink| sink.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.use_sink((), |sink| sink.flush())
    }
}

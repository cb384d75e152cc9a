//! Opens an input: a file or standard input, perhaps compressed.

use std::fs::File;
use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread::JoinHandle;

use zip::ZipArchive;

use super::format::{Compression, is_standard_stream};
use super::paths::reject_url;
use super::shared_file::SharedFile;
use crate::engine::error::{Error, Result};

pub type Stream = Box<dyn Read + Send>;

pub struct Source {
    pub path: PathBuf,
    pub name: Arc<str>,
    /// The index and the name of the file in a ZIP archive.
    member: Option<(usize, PathBuf)>,
}

impl Source {
    pub fn new(path: &Path) -> Result<Self> {
        reject_url(path)?;
        let name = if is_standard_stream(path) { "standard input".into() } else { path.to_string_lossy().into() };
        let mut source = Self { path: path.into(), name, member: None };
        if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("zip")) {
            source.member = Some(source.find_only_member()?);
        }
        Ok(source)
    }

    fn find_only_member(&self) -> Result<(usize, PathBuf)> {
        let archive = self.open_archive().map_err(read_error(&self.name))?;
        let names = archive
            .file_names()
            .collect::<Result<Vec<_>, _>>()
            .map_err(|error| read_error(&self.name)(error.into()))?;
        // macOS adds hidden files to an archive.
        let is_content =
            |name: &str| !name.ends_with('/') && !name.rsplit('/').next().is_some_and(|last| last.starts_with('.'));
        match Vec::from_iter(names.iter().enumerate().filter(|(_, name)| is_content(name)))[..] {
            [(index, name)] => Ok((index, name.as_ref().into())),
            ref members => Err(Error::input(
                &self.name,
                None,
                format!("the archive holds {} files, not one; extract them", members.len()),
            )),
        }
    }

    fn open_archive(&self) -> io::Result<ZipArchive<SharedFile>> {
        Ok(ZipArchive::new(SharedFile::new(File::open(&self.path)?)?)?)
    }

    /// The path whose extension gives the format.
    pub fn content_path(&self) -> &Path {
        self.member.as_ref().map_or(&self.path, |(_, path)| path)
    }

    pub fn can_reopen(&self) -> bool {
        can_reopen(&self.path)
    }

    /// The first few bytes, or `None` for a pipe, which is not read.
    fn read_prefix(&self) -> Result<Option<Vec<u8>>> {
        if !self.can_reopen() {
            return Ok(None);
        }
        let mut prefix = Vec::new();
        self.open_stream()?.take(8).read_to_end(&mut prefix).map_err(read_error(&self.name))?;
        Ok(Some(prefix))
    }

    /// False for a pipe.
    pub fn starts_with(&self, candidates: &[&[u8]]) -> Result<bool> {
        Ok(self.read_prefix()?.is_some_and(|prefix| candidates.iter().any(|candidate| prefix.starts_with(candidate))))
    }

    /// Whether the content is at most a line break. False for a pipe.
    pub fn is_empty(&self) -> Result<bool> {
        Ok(self.read_prefix()?.is_some_and(|prefix| prefix.len() <= 2 && prefix.trim_ascii().is_empty()))
    }

    /// The size of an uncompressed regular file.
    pub fn size(&self) -> Option<u64> {
        let is_plain =
            self.member.is_none() && !is_standard_stream(&self.path) && Compression::from_path(&self.path).is_none();
        self.path.metadata().ok().filter(|file| is_plain && file.is_file()).map(|file| file.len())
    }

    pub fn open_stream(&self) -> Result<Stream> {
        self.open_decompressed().map_err(read_error(&self.name))
    }

    fn open_decompressed(&self) -> io::Result<Stream> {
        let stream: Stream = if let Some((index, _)) = self.member {
            stream_member(self.open_archive()?, index)?
        } else {
            let is_stdin = is_standard_stream(&self.path);
            let file =
                if is_stdin { same_file::Handle::stdin()?.as_file().try_clone()? } else { File::open(&self.path)? };
            if file.metadata()?.is_file() { Box::new(SharedFile::new(file)?) } else { Box::new(file) }
        };
        Ok(match Compression::from_path(self.content_path()) {
            None => stream,
            Some(Compression::Gzip) => Box::new(flate2::read::MultiGzDecoder::new(stream)),
            Some(Compression::Zstd) => Box::new(zstd::Decoder::new(stream)?),
        })
    }

    /// For formats that are not read in one pass. A pipe or a compressed file is first copied to an
    /// anonymous temporary file.
    pub fn open_seekable(&self) -> Result<SharedFile> {
        self.make_seekable(self.open_stream()?)
    }

    /// Like `open_seekable`, for a caller that has opened `stream` and consumed none of it.
    pub fn make_seekable(&self, stream: impl Read) -> Result<SharedFile> {
        let file = if self.size().is_some() { File::open(&self.path) } else { copy_to_temporary_file(stream) };
        file.and_then(SharedFile::new).map_err(read_error(&self.name))
    }
}

/// Whether the input can be read more than once, unlike a pipe.
pub fn can_reopen(path: &Path) -> bool {
    !is_standard_stream(path) && path.is_file()
}

/// The reader of a ZIP member borrows its archive, so a thread owns both and sends the bytes.
fn stream_member(mut archive: ZipArchive<SharedFile>, index: usize) -> io::Result<Stream> {
    let (pipe, mut writer) = io::pipe()?;
    let thread = std::thread::Builder::new().spawn(move || io::copy(&mut archive.by_index(index)?, &mut writer))?;
    Ok(Box::new(pipe.chain(ThreadOutcome(Some(thread)))))
}

/// An empty stream, which fails if the thread did.
struct ThreadOutcome(Option<JoinHandle<io::Result<u64>>>);

impl Read for ThreadOutcome {
    fn read(&mut self, _buffer: &mut [u8]) -> io::Result<usize> {
        let outcome = self.0.take().map_or(Ok(Ok(0)), JoinHandle::join);
        outcome.unwrap_or_else(|_| Err(io::Error::other("the archive could not be decoded"))).map(|_| 0)
    }
}

fn copy_to_temporary_file(mut stream: impl Read) -> io::Result<File> {
    let mut copy = tempfile::tempfile()?;
    io::copy(&mut stream, &mut copy)?;
    copy.rewind().map(|()| copy)
}

pub fn read_error(name: &str) -> impl Fn(io::Error) -> Error {
    move |source| Error::Read { file: name.into(), source }
}

//! A regular file that several readers share, and that must not change while they read it.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::sync::{Arc, Mutex};
use std::time::SystemTime;

use bytes::Bytes;
use parquet::file::reader::{ChunkReader, Length};

/// Each clone has its own position, which clones of a `File` do not.
#[derive(Clone)]
pub struct SharedFile {
    file: Arc<Mutex<File>>,
    size: u64,
    modified: Option<SystemTime>,
    position: u64,
}

impl SharedFile {
    pub fn new(mut file: File) -> io::Result<Self> {
        let (metadata, position) = (file.metadata()?, file.stream_position()?);
        Ok(Self {
            file: Arc::new(Mutex::new(file)),
            size: metadata.len(),
            modified: metadata.modified().ok(),
            position,
        })
    }

    fn clone_at(&self, position: u64) -> Self {
        Self { position, ..self.clone() }
    }

    /// Whether another file of the same format follows the data that ends at `offset`. Both Parquet
    /// and Arrow files start and end with `magic`, and their readers would decode only one of them.
    pub fn has_concatenated_file(&self, offset: u64, magic: &[u8]) -> io::Result<bool> {
        const MAX_FOOTER_BYTES: u64 = 16 << 20;
        let mut footer = Vec::new();
        self.clone_at(offset).take(MAX_FOOTER_BYTES).read_to_end(&mut footer)?;
        Ok(memchr::memmem::find(&footer, &magic.repeat(2)).is_some())
    }

    pub fn position(&self) -> u64 {
        self.position
    }
}

impl Read for SharedFile {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut file = self.file.lock().expect("nothing panics under this lock");
        file.seek(SeekFrom::Start(self.position))?;
        let byte_count = file.read(buffer)?;
        let metadata = file.metadata()?;
        if (metadata.len(), metadata.modified().ok()) != (self.size, self.modified) {
            return Err(io::Error::other("the file was modified while it was being read"));
        }
        self.position += byte_count as u64;
        Ok(byte_count)
    }
}

impl Seek for SharedFile {
    fn seek(&mut self, target: SeekFrom) -> io::Result<u64> {
        let position = match target {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::Current(offset) => self.position.checked_add_signed(offset),
            SeekFrom::End(offset) => self.size.checked_add_signed(offset),
        };
        self.position = position.ok_or(io::ErrorKind::UnexpectedEof)?;
        Ok(self.position)
    }
}

impl Length for SharedFile {
    fn len(&self) -> u64 {
        self.size
    }
}

impl ChunkReader for SharedFile {
    type T = BufReader<Self>;

    fn get_read(&self, start: u64) -> parquet::errors::Result<Self::T> {
        Ok(BufReader::new(self.clone_at(start)))
    }

    fn get_bytes(&self, start: u64, length: usize) -> parquet::errors::Result<Bytes> {
        if start.saturating_add(length as u64) > self.size {
            return Err(io::Error::from(io::ErrorKind::UnexpectedEof).into());
        }
        let mut bytes = vec![0; length];
        self.clone_at(start).read_exact(&mut bytes)?;
        Ok(bytes.into())
    }
}

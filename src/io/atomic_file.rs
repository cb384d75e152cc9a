//! A file that atomically replaces the old one on commit, and is synced in the background as it grows.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::sync::mpsc::{SyncSender, sync_channel};
use std::thread::JoinHandle;

use atomic_write_file::AtomicWriteFile;

/// A background sync starts after this many bytes, so that the final sync is short.
const BYTES_PER_SYNC: usize = 1 << 20;

#[derive(Debug)]
pub struct AtomicFile {
    file: BufWriter<AtomicWriteFile>,
    unsynced_bytes: usize,
    syncer: Option<(SyncSender<()>, JoinHandle<io::Result<()>>)>,
}

impl AtomicFile {
    pub fn create(path: &Path) -> io::Result<Self> {
        if let Some(directory) = path.parent() {
            fs::create_dir_all(directory)?;
        }
        remove_stale_temporary_files(path);
        let file = AtomicWriteFile::open(path)?;
        // The lock marks the file as in use, where the file system supports locks.
        _ = file.try_lock();
        Ok(Self { file: BufWriter::with_capacity(1 << 18, file), unsynced_bytes: 0, syncer: None })
    }

    pub fn size(&self) -> u64 {
        self.file.get_ref().metadata().map_or(0, |file| file.len())
    }

    fn start_sync(&mut self) -> io::Result<()> {
        let (requests, _) = match &mut self.syncer {
            Some(syncer) => syncer,
            none => {
                let file = self.file.get_ref().try_clone()?;
                let (requests, receiver) = sync_channel(1);
                none.insert((requests, std::thread::spawn(move || receiver.iter().try_for_each(|()| file.sync_data()))))
            }
        };
        _ = requests.try_send(());
        Ok(())
    }

    fn stop_syncer(&mut self) -> io::Result<()> {
        if let Some((requests, thread)) = self.syncer.take() {
            drop(requests);
            thread.join().expect("syncing does not panic")?;
        }
        Ok(())
    }

    pub fn sync(&mut self) -> io::Result<()> {
        self.file.flush()?;
        self.stop_syncer()?;
        self.file.get_ref().sync_all()
    }

    pub fn commit(mut self) -> io::Result<()> {
        self.stop_syncer()?;
        self.file.into_inner()?.commit()
    }
}

impl Write for AtomicFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let byte_count = self.file.write(&bytes[..bytes.len().min(BYTES_PER_SYNC)])?;
        self.unsynced_bytes += byte_count;
        if self.unsynced_bytes >= BYTES_PER_SYNC {
            self.unsynced_bytes = 0;
            self.start_sync()?;
        }
        Ok(byte_count)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

/// On Linux the temporary file is anonymous. Elsewhere `atomic-write-file` documents its name as
/// `.NAME.XXXXXX`. One that is an hour old and not locked was left by a killed process.
fn remove_stale_temporary_files(path: &Path) {
    let (Some(directory), Some(name)) = (path.parent(), path.file_name()) else { return };
    let prefix = format!(".{}.", name.to_string_lossy());
    let is_random = |suffix: &str| {
        suffix.len() == 6
            && suffix.bytes().all(|byte| byte.is_ascii_alphanumeric())
            && suffix.contains(char::is_uppercase)
            && suffix.contains(char::is_lowercase)
    };
    for entry in fs::read_dir(directory).into_iter().flatten().flatten() {
        if entry.file_name().to_string_lossy().strip_prefix(&prefix).is_some_and(is_random)
            && entry.metadata().is_ok_and(|file| {
                file.is_file() && file.modified().is_ok_and(|time| time.elapsed().is_ok_and(|age| age.as_secs() > 3600))
            })
            && File::open(entry.path()).is_ok_and(|file| file.try_lock().is_ok())
        {
            _ = fs::remove_file(entry.path());
        }
    }
}

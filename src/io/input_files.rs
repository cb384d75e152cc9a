//! Expands files, directories and glob patterns into the list of files to read.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use glob::{MatchOptions, Pattern};
use percent_encoding::percent_decode_str;
use walkdir::{DirEntry, WalkDir};

use super::paths::{reject_url, resolve_path};
use crate::engine::error::{Error, Result};

const MATCH_OPTIONS: MatchOptions =
    MatchOptions { case_sensitive: true, require_literal_separator: true, require_literal_leading_dot: true };

/// A file that holds queries.
#[derive(Clone, Debug)]
pub struct InputFile {
    path: PathBuf,
    /// Its `key=value` directories. A value is `None` if it is Hive's marker for null.
    pub(crate) partition: Vec<(String, Option<String>)>,
    /// Whether it is one of a set of files, as opposed to the only argument.
    pub(crate) is_in_set: bool,
}

impl InputFile {
    /// The files that `arguments` name, in argument order and then in name order. Each argument is a file,
    /// a directory, a glob pattern, or `-` for standard input.
    pub fn list(arguments: &[impl AsRef<Path>]) -> Result<Vec<Self>> {
        let (mut files, mut checked_directories) = (Vec::new(), HashSet::new());
        for argument in arguments.iter().map(AsRef::as_ref) {
            reject_url(argument)?;
            let (name, old_count) = (argument.to_string_lossy(), files.len());
            let to_error = |source| Error::Read { file: name.to_string(), source };
            let matches = expand_pattern(argument).transpose().map_err(to_error)?;
            // The directories of the only argument are where the data is, and not part of it.
            let is_only_path = arguments.len() == 1 && matches.is_none();
            for root in matches.unwrap_or_else(|| vec![argument.into()]) {
                if !root.is_dir() {
                    if !is_only_path
                        && let Some(parent) =
                            root.parent().filter(|parent| checked_directories.insert(parent.to_path_buf()))
                    {
                        reject_transactional_ancestors(&Path::new(".").join(parent))?;
                    }
                    files.push(Self::new(root, if is_only_path { 0 } else { usize::MAX }));
                    continue;
                }
                reject_transactional_ancestors(&root)?;
                for entry in walk_dataset(&root) {
                    let entry = entry.map_err(|error| to_error(error.into()))?;
                    let depth = if is_only_path { entry.depth() } else { usize::MAX };
                    if entry.file_type().is_dir() {
                        reject_transactional_table(entry.path())?;
                    } else if !is_manifest(entry.path()) {
                        files.push(Self::new(entry.into_path(), depth));
                    }
                }
            }
            if files.len() == old_count {
                let problem = if argument.is_dir() {
                    "this directory has no files of queries"
                } else {
                    "no file matches this pattern"
                };
                return Err(Error::input(&name, None, problem));
            }
        }
        Ok(files)
    }

    /// The last `depth` components of `path` may be partitions.
    fn new(path: PathBuf, depth: usize) -> Self {
        let decode = |text| percent_decode_str(text).decode_utf8_lossy().into_owned();
        let directories = Vec::from_iter(path.iter().rev().take(depth).skip(1).map(|name| name.to_string_lossy()));
        let pairs = directories.iter().rev().filter_map(|name| name.split_once('='));
        let partition = pairs
            .map(|(key, value)| (decode(key), (value != "__HIVE_DEFAULT_PARTITION__").then(|| decode(value))))
            .collect();
        Self { path, partition, is_in_set: depth > 0 }
    }

    /// The path, which starts with the argument that it came from.
    pub fn path(&self) -> &Path {
        &self.path
    }
}

/// Returns `None` if `argument` is an existing path, or is not a pattern.
pub(crate) fn expand_pattern(argument: &Path) -> Option<io::Result<Vec<PathBuf>>> {
    let pattern = argument.to_str().filter(|text| text.contains(['*', '?', '[']) && !argument.exists())?;
    let paths = glob::glob_with(pattern, MATCH_OPTIONS).ok()?.map(|path| path.map_err(io::Error::from));
    // A name that the pattern spells out is not skipped.
    let is_skipped = |name: &OsStr| is_skipped_name(name) && !argument.iter().any(|literal| literal == name);
    Some(paths.collect::<io::Result<Vec<_>>>().map(|mut paths| {
        paths.retain(|path| !path.iter().any(is_skipped) && !is_manifest(path));
        paths.sort();
        // `**` matches a directory and also its contents.
        paths.dedup_by(|path, earlier| path.starts_with(earlier));
        paths
    }))
}

/// Whether `pattern` would match `resolved` or a directory above it, if that existed.
pub(crate) fn matches_pattern(pattern: &Path, resolved: &Path) -> bool {
    let is_literal = |path: &&Path| !path.to_string_lossy().contains(['*', '?', '[']);
    let base = pattern.ancestors().find(is_literal).unwrap_or(Path::new(""));
    let relative = resolve_path(&Path::new(".").join(base)).ok().and_then(|base| resolved.strip_prefix(base).ok());
    let pattern = pattern.strip_prefix(base).ok().and_then(|pattern| Pattern::new(pattern.to_str()?).ok());
    let Some((relative, pattern)) = relative.zip(pattern) else { return false };
    !relative.iter().any(is_skipped_name)
        && relative.ancestors().any(|path| !path.is_empty() && pattern.matches_path_with(path, MATCH_OPTIONS))
}

/// Whether a file or directory with this name is left out of a set of inputs.
pub(crate) fn is_skipped_name(name: &OsStr) -> bool {
    let name = name.to_string_lossy().to_lowercase();
    let is_hidden = name.starts_with('.') || (name.starts_with('_') && !name.contains('='));
    let is_hadoop_marker = name.ends_with("._copying_") || name.ends_with("_$folder$");
    is_hidden || is_hadoop_marker || ["readme", "readme.md", "readme.txt", "readme.rst"].contains(&name.as_str())
}

fn is_manifest(path: &Path) -> bool {
    const PREFIX: &[u8] = b"{\n  \"format_version\": ";
    let mut start = Vec::new();
    let is_read = path.extension().is_some_and(|extension| extension == "json")
        && path.is_file()
        && File::open(path).and_then(|file| file.take(64).read_to_end(&mut start)).is_ok();
    is_read && start.starts_with(PREFIX) && memchr::memmem::find(&start, b"\"program_version\"").is_some()
}

/// The directories and files that are read for the input `directory`, in name order.
pub(crate) fn walk_dataset(directory: &Path) -> impl Iterator<Item = Result<DirEntry, walkdir::Error>> + use<> {
    let entries = WalkDir::new(directory).follow_links(true).sort_by_file_name().into_iter();
    entries.filter_entry(|entry| entry.depth() == 0 || !is_skipped_name(entry.file_name()))
}

/// A partition or the `data` directory of a transactional table has its deleted rows too.
fn reject_transactional_ancestors(directory: &Path) -> Result<()> {
    for ancestor in directory.canonicalize().iter().flat_map(|path| path.ancestors()) {
        reject_transactional_table(ancestor)?;
        if !ancestor.file_name().is_some_and(|name| name == "data" || name.to_string_lossy().contains('=')) {
            break;
        }
    }
    Ok(())
}

/// The files of a transactional table include deleted rows, which only its log identifies.
fn reject_transactional_table(directory: &Path) -> Result<()> {
    let mut metadata_files = std::fs::read_dir(directory.join("metadata")).into_iter().flatten().flatten();
    let table_format = if directory.join("_delta_log").is_dir() {
        "a Delta Lake"
    } else if directory.join(".hoodie").is_dir() {
        "an Apache Hudi"
    } else if metadata_files.any(|file| file.file_name().to_string_lossy().contains(".metadata.json")) {
        "an Apache Iceberg"
    } else {
        return Ok(());
    };
    let message = format!(
        "this is {table_format} table, whose files include deleted rows; export a snapshot by reading the table in \
         Spark, Polars or DuckDB and writing it as plain Parquet"
    );
    Err(Error::input(&directory.to_string_lossy(), None, message))
}

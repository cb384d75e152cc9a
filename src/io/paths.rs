//! Resolves paths.

use std::io;
use std::path::{Component, Path, PathBuf};

use crate::engine::error::{Error, Result};

/// Linux's limit for one lookup.
const MAX_SYMLINKS: usize = 40;

/// Refuses `s3://bucket/key` and `dbfs:/key`, which the file system would take for relative paths.
pub fn reject_url(path: &Path) -> Result<()> {
    let text = path.to_string_lossy();
    // One letter is a Windows drive.
    let is_scheme = |scheme: &str| {
        scheme.len() > 1
            && scheme.starts_with(|c: char| c.is_ascii_alphabetic())
            && scheme.chars().all(|c| c.is_ascii_alphanumeric() || "+-.".contains(c))
    };
    match text.split_once(":/") {
        Some((scheme, _)) if is_scheme(scheme) => Err(Error::usage(format!(
            "{text} is a URL, and only local paths are supported; use a local file and copy it with the storage \
             service's own tool, or pipe the data through -"
        ))),
        _ => Ok(()),
    }
}

/// The absolute path without symbolic links, `.` or `..`. Unlike `canonicalize`, this also resolves
/// dangling links and directories that do not exist yet. It stops at a file descriptor's path.
pub fn resolve_path(path: &Path) -> io::Result<PathBuf> {
    let mut pending = std::path::absolute(path)?;
    'restart: for _ in 0..=MAX_SYMLINKS {
        let mut resolved = PathBuf::new();
        let mut components = pending.components();
        while let Some(component) = components.next() {
            if component == Component::ParentDir {
                resolved.pop();
                continue;
            }
            resolved.push(component);
            let is_final_descriptor = components.as_path() == "" && parse_descriptor(&resolved).is_some();
            if !is_final_descriptor && let Ok(target) = resolved.read_link() {
                resolved.pop();
                resolved.push(target);
                resolved.extend(components);
                pending = resolved;
                continue 'restart;
            }
        }
        return Ok(resolved);
    }
    Err(io::Error::other("too many levels of symbolic links"))
}

/// The file descriptor of this process that a resolved path names, such as 1 for `/dev/stdout`.
pub fn parse_descriptor(resolved: &Path) -> Option<i32> {
    let directory = resolved.parent().filter(|directory| directory.ends_with("fd"))?;
    let is_own = directory == "/dev/fd" || directory.starts_with(format!("/proc/{}", std::process::id()));
    resolved.file_name().filter(|_| is_own)?.to_str()?.parse().ok()
}

//! Decides whether writing an output would change an input.

use std::io;
use std::path::Path;

use same_file::Handle;

use super::format::is_standard_stream;
use super::input_files::{expand_pattern, is_skipped_name, matches_pattern, walk_dataset};
use super::paths::resolve_path;

/// Whether writing `output` would replace a file of `input`, or add a file to it.
pub fn would_overwrite(output: &Path, input: &Path) -> bool {
    let resolve =
        |path: &Path| if is_standard_stream(path) { path.into() } else { resolve_path(path).unwrap_or(path.into()) };
    let output = resolve(output);
    let output_handle = open_regular_file(&output, Handle::stdout);
    let overlaps = |input: &Path| {
        let input = resolve(input);
        if input.is_dir() {
            output.strip_prefix(input).is_ok_and(|relative| !relative.iter().any(is_skipped_name))
        } else if output_handle.is_some() {
            output_handle == open_regular_file(&input, Handle::stdin)
        } else {
            !is_standard_stream(&output) && !output.exists() && output == input
        }
    };
    if let Some(matches) = expand_pattern(input) {
        return matches_pattern(input, &output) || matches.iter().flatten().any(|path| would_overwrite(&output, path));
    }
    if is_standard_stream(input) || !input.is_dir() {
        return overlaps(input);
    }
    walk_dataset(input).any(|entry| match entry {
        Ok(entry) => overlaps(entry.path()),
        Err(error) => error.path().is_some_and(overlaps),
    })
}

fn open_regular_file(path: &Path, open_standard: fn() -> io::Result<Handle>) -> Option<Handle> {
    // Opening a named pipe would block.
    let handle =
        if is_standard_stream(path) { open_standard() } else { path.is_file().then(|| Handle::from_path(path))? };
    handle.ok().filter(|handle| handle.as_file().metadata().is_ok_and(|file| file.is_file()))
}

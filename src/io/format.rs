//! File formats, and their extensions.

use std::path::Path;

use crate::engine::error::Error;
use crate::engine::keyword::reject_keyword;

/// A format for tables.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[derive(strum::Display, strum::EnumString, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "kebab-case", parse_err_ty = Error, parse_err_fn = reject_keyword::<Self>)]
#[non_exhaustive]
pub enum Format {
    /// Comma-separated text. Other delimiters are recognised when reading.
    Csv,
    /// Tab-separated text.
    Tsv,
    /// Apache Parquet.
    Parquet,
    /// Arrow IPC: written as a file, read as a file or a stream.
    Arrow,
    /// JSON Lines: an object on each line.
    #[strum(serialize = "jsonl")]
    JsonLines,
}

impl Format {
    /// The format that the extension of `path` names, ignoring `.gz` and `.zst`.
    pub fn of(path: &Path) -> Option<Self> {
        match get_extension(path).as_str() {
            "pq" => Some(Self::Parquet),
            "ipc" | "feather" | "arrows" => Some(Self::Arrow),
            "ndjson" => Some(Self::JsonLines),
            "tab" => Some(Self::Tsv),
            other => other.parse().ok(),
        }
    }

    pub(crate) fn is_text(self) -> bool {
        !matches!(self, Self::Parquet | Self::Arrow)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Compression {
    Gzip,
    Zstd,
}

impl Compression {
    pub fn from_path(path: &Path) -> Option<Self> {
        match get_last_extension(path).as_str() {
            "gz" => Some(Self::Gzip),
            "zst" => Some(Self::Zstd),
            _ => None,
        }
    }
}

/// The lower-case extension, ignoring `.gz` and `.zst`.
pub fn get_extension(path: &Path) -> String {
    get_last_extension(&if Compression::from_path(path).is_some() { path.with_extension("") } else { path.into() })
}

fn get_last_extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Whether `path` is `-`, which means standard input or output.
pub fn is_standard_stream(path: &Path) -> bool {
    path == "-"
}

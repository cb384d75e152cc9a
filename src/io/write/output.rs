//! The destination and format of one table.

use std::path::Path;

use crate::engine::NonExhaustive;
use crate::engine::error::{Error, Hint, Result};
use crate::io::destination::Destination;
use crate::io::format::{Compression, Format};

/// How to write a table.
#[derive(Clone, Copy, Debug, Default)]
pub struct WriteOptions {
    /// By default from the extension. Standard output gets CSV, or aligned text on a terminal.
    pub format: Option<Format>,
    /// Do not guard cells such as `=1+1` with an apostrophe, which stops a spreadsheet from evaluating them.
    pub raw_text: bool,
    #[doc(hidden)]
    pub _non_exhaustive: NonExhaustive,
}

/// The destination of one table, with its format.
#[derive(Debug)]
pub struct Output {
    pub(super) destination: Destination,
    /// `None` for aligned text.
    pub(super) format: Option<Format>,
    pub(super) compression: Option<Compression>,
    pub(super) raw_text: bool,
}

impl Output {
    /// See [`Destination::create`]. Text is compressed if the name ends in `.gz` or `.zst`.
    pub fn create(path: impl AsRef<Path>, options: WriteOptions, inputs: &[&Path]) -> Result<Self> {
        let path = path.as_ref();
        let destination = Destination::create(path, inputs)?;
        let compression = Compression::from_path(path);
        let format = options.format.or(Format::of(path)).or((!destination.is_terminal()).then_some(Format::Csv));
        if destination.is_file() && options.format.or(Format::of(path)).is_none() {
            let extensions = ".parquet, .csv, .tsv, .jsonl or .arrow";
            let message =
                format!("the format of {} is unknown, because its name does not end in {extensions}", path.display());
            return Err(Error::usage(message).with_hint(Hint::SetOutputFormat));
        }
        match format.filter(|format| !format.is_text()) {
            Some(format) if destination.is_terminal() => {
                Err(Error::usage(format!("{format} cannot be written to a terminal; write it to a file")))
            }
            Some(format) if compression.is_some() => Err(Error::usage(format!(
                "{format} cannot be read if the whole file is compressed; remove the .gz or .zst"
            ))),
            _ => Ok(Self { destination, format, compression, raw_text: options.raw_text }),
        }
    }

    /// Whether the table will appear on a terminal.
    pub fn is_terminal(&self) -> bool {
        self.destination.is_terminal()
    }

    /// See [`Destination::ignore_closed_pipe`].
    pub fn ignore_closed_pipe(self) -> Self {
        Self { destination: self.destination.ignore_closed_pipe(), ..self }
    }

    pub(crate) fn is_text(&self) -> bool {
        self.format.is_none_or(Format::is_text)
    }

    /// Whether the format is written faster from dictionary-encoded words than from strings.
    pub(crate) fn prefers_dictionary_encoding(&self) -> bool {
        self.format != Some(Format::Arrow)
    }
}

//! Reads the small files of words that options name.

use std::path::Path;

use crate::engine::dictionary::Dictionary;
use crate::engine::error::{Error, Hint, Result};
use crate::io::format::is_standard_stream;
use crate::io::read::options::{QueryKind, ReadOptions};
use crate::io::read::queries::QueryTable;
use crate::io::table::conversion::{cast_to_strings, get_cell};
use crate::io::word_list::read_excluded;

/// Reads the starts and targets of a table of queries. An empty file has none.
pub fn read_pairs(path: impl AsRef<Path>, dictionary: &Dictionary) -> Result<Vec<(String, String)>> {
    read_rows(path.as_ref(), QueryKind::Pairs, dictionary)
}

/// Reads a plain list of words, or the column of words in a table. Empty cells are left out.
pub fn read_words(path: impl AsRef<Path>, dictionary: &Dictionary) -> Result<Vec<String>> {
    let words = read_rows(path.as_ref(), QueryKind::Words, dictionary)?.into_iter().map(|(word, _)| word);
    Ok(words.filter(|word| !word.trim().is_empty()).collect())
}

/// Reads a word list, or both columns of a table of queries.
pub fn read_ends(path: impl AsRef<Path>, dictionary: &Dictionary) -> Result<Vec<String>> {
    let path = path.as_ref();
    // A pipe can be read only once.
    if (path.is_file() || path.is_dir())
        && !is_standard_stream(path)
        && let Ok(pairs) = read_pairs(path, dictionary)
    {
        return Ok(pairs.into_iter().flat_map(<[String; 2]>::from).collect());
    }
    read_excluded(path, None).map_err(|error| error.with_hint(Hint::UseOneWordPerLine))
}

fn read_rows(path: &Path, kind: QueryKind, dictionary: &Dictionary) -> Result<Vec<(String, String)>> {
    let read = || {
        if path.metadata().is_ok_and(|file| file.is_file() && file.len() == 0) {
            return Ok(Vec::new());
        }
        let QueryTable { table, endpoints, .. } =
            QueryTable::open(path, &ReadOptions { kind, ..ReadOptions::default() }, dictionary)?;
        let mut rows = Vec::new();
        for chunk in table.chunks {
            let batch = chunk?.decode()?;
            let [starts, targets] = endpoints.map(|column| cast_to_strings(batch.column(column), &table.name));
            let (starts, targets) = (starts?, targets?);
            rows.extend(
                (0..batch.num_rows()).map(|row| (get_cell(&starts, row).into(), get_cell(&targets, row).into())),
            );
        }
        Result::Ok(rows)
    };
    // These files have no options of their own.
    let hint = if kind == QueryKind::Pairs { Hint::UsePairHeader } else { Hint::UseOneWordPerLine };
    read().map_err(|error: Error| if error.hint().is_some() { error.with_hint(hint) } else { error })
}

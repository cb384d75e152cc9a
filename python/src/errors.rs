//! Converts engine errors to Python exceptions, with hints written as keyword arguments.

use std::io;

use pyo3::exceptions::{PyKeyboardInterrupt, PyValueError};
use pyo3::prelude::*;
use word_ladder::{Error, Hint, InputKind};

pub fn convert_error(error: Error) -> PyErr {
    match (&error, error.hint().and_then(describe_hint)) {
        (Error::Read { source, .. } | Error::Write { source, .. }, _) => {
            io::Error::new(source.kind(), error.to_string()).into()
        }
        (Error::Stopped, _) => PyKeyboardInterrupt::new_err(()),
        (_, Some(hint)) => PyValueError::new_err(format!("{error}; {hint}")),
        (_, None) => PyValueError::new_err(error.to_string()),
    }
}

/// Returns `None` for the hints whose option has no Python keyword.
fn describe_hint(hint: Hint) -> Option<String> {
    let text = match hint {
        Hint::RemoveFilter(name) => return Some(format!("change or remove {}=", name.replace('-', "_"))),
        Hint::SetListFormat(formats) => return Some(format!("pass format=\"{}\"", formats.join("\" or \""))),
        Hint::SetWordPattern(pattern) => return Some(format!("try word_pattern=r'{pattern}'")),
        Hint::RelaxCondition(name) => return Some(format!("request fewer, or change {}=", name.replace('-', "_"))),
        Hint::AllowSensitive => "request fewer, or pass allow_sensitive=True",
        Hint::RaiseMemoryLimit => "raise memory_limit=",
        Hint::SetTokenUnit => r#"pass unit="token" if spaces separate the letters of each word"#,
        Hint::SetFormColumn => "pass form_column=, a name or a number from 1",
        Hint::SetQueryColumn => "pass query_column=, a name or a number from 1",
        Hint::SetPathColumn => "pass path_column=, a name or a number from 1",
        Hint::UseWordAndCountHeader => "save the counts as a table with the header word,count",
        Hint::UsePairHeader => "save the pairs as a UTF-8 table with the header start,target",
        Hint::SetEncoding(InputKind::CountList) => "save the file as UTF-8, or pass a mapping as counts=",
        Hint::SetSheet(InputKind::WordList) => "choose one with sheet=",
        Hint::SetStemsOnly => "pass stems_only=True to read the stems alone",
        Hint::SetRanked => "pass counts=, or ranked=True if the most common words come first",
        Hint::ClearRanked => "remove ranked=True",
        Hint::SetAllPaths => r#"pass paths="all""#,
        Hint::RaiseCommon => "raise common=",
        Hint::SetEncoding(InputKind::WordList) => r#"pass encoding=, such as "latin1""#,
        Hint::SetEncoding(InputKind::ExcludeList) => "save the file as UTF-8, or pass its words as exclude=",
        Hint::NameEndpointColumns | Hint::NameOrNumberEndpointColumns => {
            "pass start_column= and target_column=, as names or numbers from 1"
        }
        Hint::SetWordColumn => "pass word_column=, a name or a number from 1",
        Hint::SetWordColumnOrListFormat => r#"pass word_column=, or format="list" if every cell is a word"#,
        Hint::SetWordColumnForHeader => {
            "pass word_column= as a name if the row is a header, and as a number if it is not"
        }
        Hint::SetCountColumn => "pass count_column=, a name or a number from 1",
        Hint::UseOneWordPerLine => "write the list with one word per line",
        _ => return None,
    };
    Some(text.into())
}

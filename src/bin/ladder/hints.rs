//! Renders an error's typed hint as command-line options.

use word_ladder::{Error, Hint, InputKind};

pub fn describe_error(error: &Error) -> String {
    match error.hint().and_then(describe_hint) {
        Some(hint) => format!("{error}; {hint}"),
        None => error.to_string(),
    }
}

fn describe_hint(hint: Hint) -> Option<String> {
    let text = match hint {
        Hint::RemoveFilter(name) => return Some(format!("change or remove --{name}")),
        Hint::SetListFormat(formats) => {
            return Some(format!("set --dictionary-format {}", formats.join(" or --dictionary-format ")));
        }
        Hint::SetWordPattern(pattern) => return Some(format!("try --word-pattern '{pattern}'")),
        Hint::RelaxCondition(name) => return Some(format!("request fewer, or change --{name}")),
        Hint::AllowSensitive => "request fewer, or add --allow-sensitive",
        Hint::RaiseMemoryLimit => "raise --memory-limit",
        Hint::SetTokenUnit => "add --unit token if spaces separate the letters of each word",
        Hint::SetFormColumn => "set --form-column, by name or by number from 1",
        Hint::SetQueryColumn => "set --query-column, by name or by number from 1",
        Hint::SetPathColumn => "set --path-column, or add --no-header if each line is a ladder",
        Hint::UseWordAndCountHeader => "save the counts as a table with the header word,count",
        Hint::UsePairHeader => "save the pairs as a UTF-8 table with the header start,target",
        Hint::SetEncoding(InputKind::CountList) => "set --counts-encoding, such as latin1",
        Hint::SetRanked => "use a list with counts or --counts, or add --ranked if its most common words come first",
        Hint::ClearRanked => "remove --ranked",
        Hint::SetAllPaths => "add --paths all",
        Hint::RaiseCommon => "raise --common",
        Hint::SetEncoding(InputKind::WordList) => "set --dictionary-encoding, such as latin1",
        Hint::SetEncoding(InputKind::ExcludeList) => "set --exclude-encoding, such as latin1",
        Hint::SetEncoding(_) => "set --encoding, such as latin1",
        Hint::SetInputFormat => "set --input-format",
        Hint::SetOutputFormat => "change the extension, or set --format",
        Hint::SetDelimiterOrFixedEndpoint => "set --delimiter or, for one column of words, --start or --target",
        Hint::SetSheet(InputKind::Table) => "choose one with --sheet",
        Hint::SetSheet(_) => "choose one with --dictionary-sheet",
        Hint::SetStemsOnly => "add --stems-only to read the stems alone",
        Hint::SetHeader => "add --header or --no-header",
        Hint::SetQuoting => "set --quote double or --quote none",
        Hint::ChangeQuoteStyle => "if quotes are escaped in another way, set --quote backslash or --quote none",
        Hint::NameEndpointColumns => "set --start-column and --target-column",
        Hint::NameOrNumberEndpointColumns => {
            "set --start-column and --target-column by name or by number from 1, with --no-header if there is none"
        }
        Hint::SetWordColumn => "set --word-column, by name or by number from 1",
        Hint::SetWordColumnOrListFormat => "set --word-column, or --dictionary-format list if every cell is a word",
        Hint::SetWordColumnForHeader => "set --word-column by name if the row is a header, and by number if it is not",
        Hint::SetCountColumn => "set --count-column, by name or by number from 1",
        Hint::UseOneWordPerLine => "write the list with one word per line",
        _ => return None,
    };
    Some(text.into())
}

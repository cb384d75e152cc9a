//! How the rows of delimited text split into cells.

use csv::ByteRecord;

use crate::engine::error::Error;
use crate::engine::keyword::reject_keyword;

/// How the cells of delimited text are quoted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[derive(strum::Display, strum::EnumString, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "kebab-case", parse_err_ty = Error, parse_err_fn = reject_keyword::<Self>)]
#[non_exhaustive]
pub enum Quote {
    /// A cell may be in double quotes, with any quote inside it doubled, as in RFC 4180.
    Double,
    /// A cell may be in double quotes, with a backslash before any quote or backslash inside it.
    Backslash,
    /// A quote is an ordinary character.
    None,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dialect {
    /// A space means any run of spaces.
    pub delimiter: u8,
    pub quote: Quote,
}

impl Dialect {
    pub fn create_reader(self, bytes: &[u8]) -> csv::Reader<&[u8]> {
        csv::ReaderBuilder::new()
            .has_headers(false)
            .flexible(true)
            .delimiter(self.delimiter)
            .quoting(self.quote != Quote::None)
            .double_quote(self.quote == Quote::Double)
            .escape((self.quote == Quote::Backslash).then_some(b'\\'))
            .from_reader(bytes)
    }

    pub fn iterate_cells(self, record: &ByteRecord) -> impl Iterator<Item = &[u8]> {
        record.iter().filter(move |cell| self.delimiter != b' ' || !cell.is_empty())
    }
}

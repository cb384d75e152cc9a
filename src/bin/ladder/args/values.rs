//! Parsers for option values.

use std::ops::RangeInclusive;
use std::str::FromStr;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use word_ladder::{Error, Keyword};

pub fn build_keyword_parser<K: Keyword + FromStr<Err = Error> + Send + Sync>() -> impl TypedValueParser<Value = K> {
    PossibleValuesParser::new(K::ALL.iter().map(|keyword| keyword.name())).try_map(|name| name.parse())
}

/// `A..B` with both ends included, `A..`, `..B` or `A`.
pub fn parse_range(text: &str) -> Result<RangeInclusive<u32>, &'static str> {
    let (low, high) = text.split_once("..").unwrap_or((text, text));
    let parse_bound = |bound: &str, default| if bound.is_empty() { Some(default) } else { bound.parse().ok() };
    let range = parse_bound(low, 1).zip(parse_bound(high, u32::MAX)).map(|(low, high)| low..=high);
    range.filter(|range| !range.is_empty()).ok_or("write a number, or a range from low to high such as 4..12")
}

pub fn parse_percent(text: &str) -> Result<f64, &'static str> {
    text.trim_end_matches('%')
        .parse()
        .ok()
        .filter(|percent| (0.0..=100.0).contains(percent))
        .ok_or("write a number from 0 to 100")
}

pub fn parse_delimiter(text: &str) -> Result<u8, &'static str> {
    match text.as_bytes() {
        b"tab" | b"\\t" => Ok(b'\t'),
        b"space" => Ok(b' '),
        &[byte] if !b"\"\r\n".contains(&byte) => Ok(byte),
        _ => Err("write one ASCII character, `tab` or `space`"),
    }
}

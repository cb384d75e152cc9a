//! Word lists in JSON.

use arrow_array::StringArray;
use serde_json::{Map, Value};

use super::columns::{SelectedColumns, WordColumns, select_columns};
use super::counts::is_number;
use super::options::{ListFormat, ListOptions};
use crate::engine::error::{Cause, Error, Hint, Result};
use crate::io::read::column_names::format_names;

/// An object of arrays with fewer keys than this may group words rather than be keyed by them.
const MIN_WORD_KEY_COUNT: usize = 8;
/// Matches the strings of arrays, and not keys.
const ARRAY_ITEM_PATTERN: &str = r#""([^"\s,]+)"\s*(?:[,\]]|$)"#;

/// Returns `None` if the list is neither declared to be JSON nor starts like it.
pub fn parse_json(text: &str, format: Option<ListFormat>, file: &str) -> Result<Option<Value>> {
    let prefix = String::from_iter(text.chars().filter(|c| !c.is_whitespace()).take(2));
    let starts_like_json = ["[\"", "{\"", "[{", "[[", "[]", "{}"].contains(&prefix.as_str());
    if !format.map_or(starts_like_json, |format| format == ListFormat::Json) {
        return Ok(None);
    }
    let values = serde_json::Deserializer::from_str(text).into_iter().collect::<Result<Vec<Value>, _>>();
    let mut values = values.map_err(|error| {
        let hint = format.is_none().then_some(Hint::SetListFormat(&["list", "lines"]));
        Error::input(file, error.line() as u64, format!("invalid JSON: {error}")).with_hint(hint)
    })?;
    // JSON Lines is equivalent to an array.
    Ok(Some(if values.len() == 1 { values.remove(0) } else { Value::Array(values) }))
}

pub fn extract_json_columns(value: &Value, options: &ListOptions) -> Result<WordColumns, Cause> {
    let items = match value {
        Value::Object(object) => return extract_from_object(object, options),
        Value::Array(items) => &items[..],
        scalar => std::slice::from_ref(scalar),
    };
    let mut forms = Vec::new();
    let rows: Vec<(&Value, &Value)> = match items.first() {
        Some(Value::Object(first)) => {
            let names = Vec::from_iter(first.keys());
            let strings = (0..names.len()).filter(|&index| first[names[index]].is_string());
            let SelectedColumns { word, count, form } = select_columns(&names, strings, options)?;
            forms.extend(form.map(|form| items.iter().map(|item| item[names[form]].as_str()).collect::<StringArray>()));
            items
                .iter()
                .map(|item| (&item[names[word]], count.map_or(&Value::Null, |count| &item[names[count]])))
                .collect()
        }
        Some(Value::Array(first)) if first.get(1).is_some_and(Value::is_number) => {
            items.iter().map(|item| (&item[0], &item[1])).collect()
        }
        _ => items.iter().map(|item| (item, &Value::Null)).collect(),
    };
    if let Some(index) = rows.iter().position(|(word, _)| !word.is_string() && !word.is_null()) {
        let expected = "the list must be an array of words, or an object keyed by word";
        return Err(format!("entry {} is not a string; {expected}", index + 1).into());
    }
    let words = rows.iter().map(|(word, _)| word.as_str()).collect();
    Ok(WordColumns { forms, ..build_columns(words, rows.iter().map(|(_, count)| *count)) })
}

fn extract_from_object(object: &Map<String, Value>, options: &ListOptions) -> Result<WordColumns, Cause> {
    if let Some(array @ Value::Array(_)) = options.word_column.as_ref().and_then(|key| object.get(key)) {
        return extract_json_columns(array, &ListOptions { word_column: None, ..options.clone() });
    }
    let arrays = Vec::from_iter(
        object
            .iter()
            .filter_map(|(key, value)| Some((key, value, value.as_array().filter(|items| !items.is_empty())?))),
    );
    if let Some((_, array, _)) = arrays
        .iter()
        .find(|(key, ..)| key.eq_ignore_ascii_case("words") && (arrays.len() == 1 || object.len() < MIN_WORD_KEY_COUNT))
    {
        return extract_json_columns(array, options);
    }
    let item_count: usize = arrays.iter().map(|(.., items)| items.len()).sum();
    let has_description = object.values().any(|value| !value.is_array() && !value.is_null());
    let are_keys_labels = object.keys().all(|key| key.chars().count() == 1 || is_number(key));
    // A list that is keyed by word has more keys than each of its arrays has items.
    if !arrays.is_empty()
        && (object.len() < MIN_WORD_KEY_COUNT || item_count > object.len() * arrays.len() || are_keys_labels)
    {
        let keys = format_names(arrays.iter().map(|(key, ..)| key));
        if !has_description && !are_keys_labels {
            let hint = if arrays.len() == 1 { Hint::SetWordColumn } else { Hint::SetWordPattern(ARRAY_ITEM_PATTERN) };
            return Err(Cause::new(format!("the keys ({keys}) may be words, or the names of lists of words"), hint));
        }
        let items = Value::Array(arrays.iter().flat_map(|(.., items)| *items).cloned().collect());
        return Ok(WordColumns {
            notes: vec![format!("read the arrays {keys}")],
            ..extract_json_columns(&items, options)?
        });
    }
    let counts = object.values().map(|value| options.count_column.as_ref().map_or(value, |key| &value[key]));
    Ok(build_columns(object.keys().map(Some).collect(), counts))
}

fn build_columns<'a>(words: StringArray, counts: impl Iterator<Item = &'a Value> + Clone) -> WordColumns {
    let has_counts = counts.clone().any(Value::is_number);
    let counts = counts.filter(|_| has_counts).map(|count| count.as_f64().unwrap_or(0.0)).collect();
    WordColumns { words: vec![words], counts, ..WordColumns::default() }
}

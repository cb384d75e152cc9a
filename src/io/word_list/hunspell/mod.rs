//! Expands a Hunspell dictionary to the words that it accepts, without compounds.
//!
//! `spellbook` checks a word but cannot list words. So affixes are applied here to generate candidates, and
//! `spellbook` decides which of them are words: it knows the forbidden, affix-only and compound-only flags.

mod affixes;

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use arrow_array::StringArray;
use encoding_rs::Encoding;
use rayon::prelude::*;

use super::columns::WordColumns;
use super::lines::split_lines;
use crate::engine::error::{Cause, Error, Hint, Result};
use crate::engine::memory_limit::MemoryLimit;
use crate::engine::words::arena::StringArena;
use crate::engine::words::limits::check_list_size;
use crate::io::display::grouped;
use crate::io::source::{Source, read_error};
use crate::io::text::reader::find_encoding;
use affixes::AffixTable;

const STEMS_PER_TASK: usize = 1 << 10;
const BYTES_PER_ARRAY: usize = 1 << 20;
const MAX_FORMS_PER_STEM: usize = 4_000_000;
const MAX_BYTES_PER_STEM: usize = 128 << 20;
/// The size of the expansion is first estimated from about this many stems.
const SAMPLED_STEM_COUNT: usize = 256;

/// The `.aff` file beside a `.dic` file.
pub struct AffixFile {
    name: String,
    text: String,
    /// The label of the encoding of both files.
    pub encoding: String,
}

impl AffixFile {
    /// Returns `None` if there is no such file. `encoding` overrides the one that it declares.
    pub fn read_beside(source: &Source, encoding: Option<&str>) -> Result<Option<Self>> {
        let candidates: [PathBuf; 2] = ["aff", "AFF"].map(|extension| source.path.with_extension(extension));
        let Some(path) = candidates.into_iter().find(|path| source.can_reopen() && path.is_file()) else {
            return Ok(None);
        };
        let name = path.to_string_lossy().into_owned();
        let bytes = std::fs::read(path).map_err(read_error(&name))?;
        let has_mark = Encoding::for_bom(&bytes).is_some();
        let ascii = String::from_utf8_lossy(&bytes);
        let declared = split_lines(&ascii).find_map(|line| line.strip_prefix("SET")?.split_whitespace().next());
        // Latin-1 is the default of Hunspell.
        let label = encoding.or(declared).unwrap_or(if has_mark { "utf-8" } else { "latin1" });
        let encoding = label.replace("microsoft-", "").replace("TIS620-2533", "tis-620");
        // Comments are often in another encoding, so malformed bytes are not an error.
        let text = find_encoding(&encoding)?.decode(&bytes).0.into_owned();
        Ok(Some(Self { name, text, encoding }))
    }

    /// `dictionary` is the content of the `.dic` file, which is named `file_name`.
    pub fn expand(&self, dictionary: &str, file_name: &str, memory_limit: Option<MemoryLimit>) -> Result<WordColumns> {
        let table = AffixTable::parse(&self.text);
        let lines = split_lines(dictionary)
            .skip(1)
            .filter(|line| !line.trim().is_empty() && !line.starts_with([' ', '\t', '/', '#']));
        let stems = Vec::from_iter(lines);
        let reject_size = |cause: Cause| {
            let message = format!("with its affixes, {}", cause.message);
            Error::input(file_name, None, message).with_hint(cause.hint.unwrap_or(Hint::SetStemsOnly))
        };
        // A sample refuses most such lists at once, but a few stems may have most of the forms.
        check_expansion(&table, &stems, stems.len() / SAMPLED_STEM_COUNT + 1).map_err(reject_size)?;
        let (entry_count, byte_count) = (AtomicUsize::new(0), AtomicUsize::new(0));
        let record_forms = |forms: &StringArena| {
            let entry_count = entry_count.fetch_add(forms.len(), Relaxed) + forms.len();
            check_list_size(
                entry_count,
                byte_count.fetch_add(forms.text.len(), Relaxed) + forms.text.len(),
                memory_limit,
            )
        };
        let rules = self.remove_compounding();
        let checker = spellbook::Dictionary::new(
            &table.resolve_numeric_aliases(&rules),
            &table.resolve_numeric_aliases(dictionary),
        )
        .map_err(|error| {
            let is_in_affixes = matches!(error.source, spellbook::ParseDictionaryErrorSource::Aff);
            let line = error.line_number.map(|line| line as u64);
            Error::input(if is_in_affixes { &self.name } else { file_name }, line, error.kind)
                .with_hint(Hint::SetStemsOnly)
        })?;

        let expand_chunk = |stems: &[&str]| {
            let (mut arrays, mut words, mut unused_count) = (Vec::new(), StringArena::default(), 0);
            for (index, stem) in stems.iter().enumerate() {
                let (mut forms, old_len) = (StringArena::default(), words.len());
                let outcome = table.generate_forms(stem, &mut |form| {
                    forms.push(&table.convert_output(form));
                    if forms.len() > MAX_FORMS_PER_STEM || forms.text.len() > MAX_BYTES_PER_STEM {
                        ControlFlow::Break(())
                    } else {
                        ControlFlow::Continue(())
                    }
                });
                if outcome.is_break() {
                    return Err(format!("a stem exceeds the limit of {MAX_FORMS_PER_STEM} forms or 128 MiB").into());
                }
                let mut forms = Vec::from_iter(forms.iter());
                forms.sort_unstable();
                forms.dedup();
                // Checking takes most of the time.
                forms
                    .into_iter()
                    .filter(|form| !table.has_restrictions || checker.check(form))
                    .for_each(|form| words.push(form));
                unused_count += usize::from(words.len() == old_len);
                if words.text.len() > BYTES_PER_ARRAY || index + 1 == stems.len() {
                    record_forms(&words)?;
                    arrays.push(StringArray::from_iter_values(Vec::from_iter(std::mem::take(&mut words).iter())));
                }
            }
            Ok((arrays, unused_count))
        };
        let chunks = stems.par_chunks(STEMS_PER_TASK).map(expand_chunk);
        let (words, unused_counts): (Vec<_>, Vec<_>) = chunks.collect::<Result<_, Cause>>().map_err(reject_size)?;
        let mut notes = vec![format!("applied the affixes of {} to {} stems", self.name, grouped(stems.len() as u64))];
        let unused_count = unused_counts.into_iter().sum::<usize>() as u64;
        notes.extend(
            (unused_count > 0)
                .then(|| format!("skipped {} of them as forbidden or only part of compounds", grouped(unused_count))),
        );
        Ok(WordColumns { words: words.into_iter().flatten().collect(), notes, ..WordColumns::default() })
    }

    /// Without these rules, a stem that is not a word cannot pass as a compound of two that are.
    fn remove_compounding(&self) -> String {
        let is_kept = |line: &&str| !["COMPOUND", "CHECKCOMPOUND", "BREAK"].iter().any(|key| line.starts_with(key));
        // Blank lines keep the line numbers.
        let lines = split_lines(&self.text).map(|line| Some(line).filter(is_kept).unwrap_or_default());
        lines.chain(["BREAK 0"]).flat_map(|line| [line, "\n"]).collect()
    }
}

/// Estimates the size of the expansion from every stem at this `interval`.
fn check_expansion(table: &AffixTable, stems: &[&str], interval: usize) -> Result<(), Cause> {
    let (mut entry_count, mut byte_count) = (0, 0);
    let mut add_form = |form: &str| {
        (entry_count, byte_count) = (entry_count + interval, byte_count + interval * form.len());
        if check_list_size(entry_count, byte_count, None).is_ok() {
            ControlFlow::Continue(())
        } else {
            ControlFlow::Break(())
        }
    };
    _ = stems.iter().step_by(interval).try_for_each(|stem| table.generate_forms(stem, &mut add_form));
    check_list_size(entry_count, byte_count, None)
}

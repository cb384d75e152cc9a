//! Finds the columns that hold the queries, by name.

use foldhash::HashMap;

use super::options::{QueryKind, ReadOptions};
use crate::engine::error::{Cause, Hint, Result};
use crate::io::table::UNNAMED_TABLE;

const START_NAMES: &[&str] = &["start", "source", "from", "begin", "beginword", "startword", "sourceword", "word1"];
const TARGET_NAMES: &[&str] = &["target", "to", "end", "endword", "targetword", "goal", "word2"];
const WORD_NAMES: &[&str] = &["word", "words"];
const STIMULUS_NAMES: &[&str] = &["query", "stimulus", "stimuli", "nonword", "item", "string", "spelling"];

/// The only column that each query needs, unless it needs two.
pub struct SingleColumn<'a> {
    pub requested: Option<&'a str>,
    /// Its name in a table without a header.
    pub default_name: &'static str,
    /// By precedence. The last apply only in a table of one column.
    known_names: [&'static [&'static str]; 4],
    pub hint: Hint,
}

impl ReadOptions {
    pub(crate) fn get_single_column(&self) -> Option<SingleColumn<'_>> {
        let (requested, known_names, hint): (_, [&[&str]; 4], _) = match (self.kind, self.get_fixed_endpoint()) {
            (QueryKind::Pairs, None) => return None,
            (QueryKind::Pairs, Some((0, _))) => (
                &self.target_column,
                [&TARGET_NAMES[..1], TARGET_NAMES, WORD_NAMES, START_NAMES],
                Hint::NameEndpointColumns,
            ),
            (QueryKind::Pairs, Some(_)) => (
                &self.start_column,
                [&START_NAMES[..1], START_NAMES, WORD_NAMES, TARGET_NAMES],
                Hint::NameEndpointColumns,
            ),
            (QueryKind::Words, _) => (
                &self.query_column,
                [WORD_NAMES, STIMULUS_NAMES, &START_NAMES[..1], &TARGET_NAMES[..1]],
                Hint::SetQueryColumn,
            ),
            (QueryKind::Ladders, _) => {
                (&self.query_column, [&["path"], &["ladder"], &["paths", "ladders"], &[]], Hint::SetPathColumn)
            }
        };
        Some(SingleColumn { requested: requested.as_deref(), default_name: known_names[0][0], known_names, hint })
    }

    /// Whether an option names or numbers a column of the queries.
    pub(crate) fn requests_columns(&self) -> bool {
        let are_endpoints_requested = self.start_column.is_some() || self.target_column.is_some();
        self.get_single_column().map_or(are_endpoints_requested, |column| column.requested.is_some())
    }

    /// The start and target columns of a table of ladders. Unless an option sets a side, it has both or neither.
    #[doc(hidden)]
    pub fn find_ladder_endpoints(&self, names: &[impl AsRef<str>], path_column: usize) -> Result<[Option<usize>; 2]> {
        let mut columns = [None; 2];
        let sides = [(&self.start, &self.start_column, START_NAMES), (&self.target, &self.target_column, TARGET_NAMES)];
        for (slot, (_, requested, known_names)) in columns.iter_mut().zip(sides).filter(|(_, side)| side.0.is_none()) {
            let (requested, hint) = (requested.as_deref(), Hint::NameEndpointColumns);
            let side = SingleColumn {
                requested,
                default_name: known_names[0],
                known_names: [&known_names[..1], known_names, &[], &[]],
                hint,
            };
            let numbered = requested.and_then(parse_column_number).filter(|&column| column < names.len());
            let named = side.find_named(names).map_err(|cause| cause.locate(UNNAMED_TABLE, None))?;
            *slot = named.or(numbered).filter(|&column| column != path_column);
            if slot.is_none() && requested.is_some() {
                return Err(Cause::new(side.describe_missing(names), hint).locate(UNNAMED_TABLE, None));
            }
        }
        let is_side_set = sides.iter().any(|(fixed, requested, _)| fixed.is_some() || requested.is_some());
        Ok(if is_side_set || !columns.contains(&None) { columns } else { [None; 2] })
    }

    /// The indexes of the start and target columns of a typed table with these column names. If a query
    /// needs one column, both are that column.
    pub fn word_columns(&self, names: &[impl AsRef<str>]) -> Result<[usize; 2]> {
        select_endpoint_columns(names, self).map_err(|cause| cause.locate(UNNAMED_TABLE, None))
    }
}

/// Removes case and separators, so that `Begin Word` equals `beginWord`.
pub fn normalize_name(name: &str) -> String {
    name.to_lowercase().replace(|c: char| c.is_whitespace() || c == '_' || c == '-', "")
}

pub fn is_endpoint_name(name: &str) -> bool {
    START_NAMES.iter().chain(TARGET_NAMES).any(|&known| normalize_name(name) == known)
}

/// The columns whose name is `requested`: exactly if there are any, and otherwise after normalization.
pub fn find_columns(names: &[impl AsRef<str>], requested: &str) -> Vec<usize> {
    let exact = Vec::from_iter((0..names.len()).filter(|&column| names[column].as_ref() == requested));
    if !exact.is_empty() {
        return exact;
    }
    let requested = normalize_name(requested);
    (0..names.len()).filter(|&column| normalize_name(names[column].as_ref()) == requested).collect()
}

/// Makes column names distinct, as `name`, `name_2`, `name_3` and so on.
#[derive(Default)]
pub struct UniqueNames {
    /// For each name in use, the last suffix that was tried for it.
    last_suffixes: HashMap<String, usize>,
}

impl UniqueNames {
    pub fn insert(&mut self, name: &str) -> String {
        let mut candidate = name.to_owned();
        while self.last_suffixes.contains_key(&candidate) {
            let suffix = self.last_suffixes.get_mut(name).expect("the first candidate is in use");
            *suffix += 1;
            candidate = format!("{name}_{suffix}");
        }
        self.last_suffixes.insert(candidate.clone(), 1);
        candidate
    }
}

/// Converts a column number from 1 to an index.
pub fn parse_column_number(requested: &str) -> Option<usize> {
    requested.parse::<usize>().ok()?.checked_sub(1)
}

/// Returns `None` if `names` do not identify both columns, and an error if they are ambiguous.
pub fn find_named_endpoints(names: &[impl AsRef<str>], options: &ReadOptions) -> Result<Option<[usize; 2]>, Cause> {
    let requested = [&options.start_column, &options.target_column];
    if let Some(single) = options.get_single_column() {
        return Ok(single.find_named(names)?.map(|column| [column; 2]));
    }
    // `start` and `target` take precedence over their synonyms.
    for known_names in [[&START_NAMES[..1], &TARGET_NAMES[..1]], [START_NAMES, TARGET_NAMES]] {
        let [mut starts, mut targets] = [0, 1].map(|side| match requested[side] {
            // Two numbers identify the columns of any row, so they do not show that it is a header.
            Some(name) if requested[1 - side].as_deref().and_then(parse_column_number).is_some() => {
                find_columns(names, name)
            }
            Some(name) => Some(find_columns(names, name))
                .filter(|columns| !columns.is_empty())
                .unwrap_or_else(|| Vec::from_iter(parse_column_number(name).filter(|&column| column < names.len()))),
            None => known_names[side].iter().flat_map(|name| find_columns(names, name)).collect(),
        });
        // A column that is requested for one side is not a default for the other.
        match requested {
            [Some(_), None] => targets.retain(|column| !starts.contains(column)),
            [None, Some(_)] => starts.retain(|column| !targets.contains(column)),
            _ => {}
        }
        match (&starts[..], &targets[..]) {
            ([], _) | (_, []) => {}
            (&[start], &[target]) if start != target => return Ok(Some([start, target])),
            _ => {
                let candidates = format_names(starts.iter().chain(&targets).map(|&column| &names[column]));
                return Err(Cause::new(
                    format!("the start and the target could be any of {candidates}"),
                    Hint::NameEndpointColumns,
                ));
            }
        }
    }
    Ok(None)
}

impl SingleColumn<'_> {
    fn find_named(&self, names: &[impl AsRef<str>]) -> Result<Option<usize>, Cause> {
        let by_precedence = &self.known_names[..if names.len() == 1 { 4 } else { 3 }];
        let only_requested = [self.requested.as_slice()];
        for known_names in if self.requested.is_some() { &only_requested[..] } else { by_precedence } {
            match Vec::from_iter(known_names.iter().flat_map(|name| find_columns(names, name)))[..] {
                [] => {}
                [column] => return Ok(Some(column)),
                _ => {
                    return Err(Cause::new(
                        format!("the words could be in any of {}", format_names(names.iter())),
                        self.hint,
                    ));
                }
            }
        }
        Ok(None)
    }

    fn describe_missing(&self, names: &[impl AsRef<str>]) -> String {
        format!(
            "the column {:?} is not among {}",
            self.requested.unwrap_or(self.default_name),
            format_names(names.iter())
        )
    }
}

/// The columns, if both options give one by number.
pub fn find_numbered_endpoints(options: &ReadOptions, column_count: usize) -> Option<[usize; 2]> {
    if let Some(SingleColumn { requested, .. }) = options.get_single_column() {
        let column = requested.map_or((column_count == 1).then_some(0), parse_column_number)?;
        return (column < column_count).then_some([column; 2]);
    }
    let start = parse_column_number(options.start_column.as_deref()?)?;
    let target = parse_column_number(options.target_column.as_deref()?)?;
    (start != target && start.max(target) < column_count).then_some([start, target])
}

/// The start and target columns of a typed table.
pub fn select_endpoint_columns(names: &[impl AsRef<str>], options: &ReadOptions) -> Result<[usize; 2], Cause> {
    let columns = find_named_endpoints(names, options)?.or(find_numbered_endpoints(options, names.len()));
    let hint = options.get_single_column().map_or(Hint::NameEndpointColumns, |column| column.hint);
    columns.ok_or_else(|| Cause::new(describe_missing_endpoints(names, options), hint))
}

pub fn describe_missing_endpoints(names: &[impl AsRef<str>], options: &ReadOptions) -> String {
    let start = options.start_column.as_deref().unwrap_or("start");
    let target = options.target_column.as_deref().unwrap_or("target");
    if let Some(single) = options.get_single_column() {
        return single.describe_missing(names);
    }
    format!("the columns {start:?} and {target:?} are not both among {}", format_names(names.iter()))
}

/// Quotes the first few names or cells, for a message.
pub fn format_names(names: impl Iterator<Item = impl AsRef<str>>) -> String {
    let quoted = names.take(12).map(|name| format!("{:?}", String::from_iter(name.as_ref().chars().take(40))));
    Vec::from_iter(quoted).join(", ")
}

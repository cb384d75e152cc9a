//! The dictionary and rules of a result, as stored in Parquet and Arrow metadata.

use std::collections::HashMap;

use arrow_schema::Schema;
use serde_json::{Value, json};

use crate::engine::keyword::Keyword;
use crate::engine::solver::Solver;

/// The version of result files and manifests. It increases only when a reader must distinguish them.
pub const FORMAT_VERSION: u32 = 1;

const VERSION_KEY: &str = "word_ladder.format_version";
const RULES_KEY: &str = "word_ladder.rules";
const DICTIONARY_KEY: &str = "word_ladder.dictionary_hash";

/// The dictionary and the rules behind some results.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Provenance {
    /// See [`Dictionary::fingerprint`](crate::Dictionary::fingerprint).
    pub dictionary_hash: String,
    /// A JSON object of the other settings that decide which ladder a query gets.
    pub rules: Value,
}

impl Provenance {
    /// The provenance of the results of `solver`.
    pub fn of(solver: &Solver) -> Self {
        let rules = solver.options().rules;
        let words = solver.dictionary().options();
        let mut rules = json!({
            "moves": rules.moves.to_string(),
            "require": rules.require.name(),
            "prefer": rules.prefer.name(),
            "case_sensitive": words.case_sensitive,
            "locale": words.locale.name(),
        });
        if let Some(max_steps) = solver.options().max_steps {
            rules["max_steps"] = max_steps.into();
        }
        Self { dictionary_hash: solver.dictionary().fingerprint(), rules }
    }

    /// The provenance in the metadata of `schema`, if any.
    pub fn read(schema: &Schema) -> Option<Self> {
        let rules = serde_json::from_str(schema.metadata().get(RULES_KEY)?).ok()?;
        Some(Self { dictionary_hash: schema.metadata().get(DICTIONARY_KEY)?.clone(), rules })
    }

    pub(super) fn into_metadata(self) -> HashMap<String, String> {
        let entries = [
            (VERSION_KEY, FORMAT_VERSION.to_string()),
            (RULES_KEY, self.rules.to_string()),
            (DICTIONARY_KEY, self.dictionary_hash),
        ];
        entries.into_iter().map(|(key, value)| (key.into(), value)).collect()
    }
}

//! The JSON manifest of a run, for schedulers. Each stage adds its keys, so a failed run has those that it reached.

use std::path::{Path, PathBuf};

use chrono::{SecondsFormat, Utc};
use serde_json::{Map, Value, json};
use word_ladder::{FORMAT_VERSION, InputFile, Keyword, Provenance, Solver, Status, Totals};

pub enum RunOutcome {
    Succeeded,
    MinFoundMissed,
    Failed(String),
}

pub struct Manifest(Value);

fn format_now() -> String {
    Utc::now().to_rfc3339_opts(SecondsFormat::Millis, true)
}

impl Manifest {
    /// `options` is an object of the options that the solver does not record itself.
    pub fn new(first_input: &Path, output: &Path, dictionary: Option<&PathBuf>, options: Value) -> Self {
        Self(json!({
            "format_version": FORMAT_VERSION,
            "program_version": env!("CARGO_PKG_VERSION"),
            "outcome": null,
            "error": null,
            "started_at": format_now(),
            "finished_at": null,
            "input": first_input.to_string_lossy(),
            "input_files": [],
            "output": output.to_string_lossy(),
            "output_written": false,
            "options": options,
            "dictionary": {
                "path": dictionary.map(|path| path.to_string_lossy()),
                "hash": null,
                "words": null,
                "entries": null,
                "merged": null,
                "skipped": null,
            },
            "queries": null,
            "statuses": null,
            "unlisted_starts": null,
            "unlisted_targets": null,
            "seconds": { "load": null, "solve": null, "total": null },
        }))
    }

    pub fn record_files(&mut self, files: &[InputFile]) {
        self.0["input_files"] = files.iter().map(|file| file.path().to_string_lossy()).collect();
    }

    pub fn record_solver(&mut self, solver: &Solver, elapsed_seconds: f64) {
        let (Provenance { dictionary_hash, rules, .. }, census) =
            (Provenance::of(solver), solver.dictionary().census());
        for (name, value) in rules.as_object().into_iter().flatten() {
            self.0["options"][name] = value.clone();
        }
        let dictionary = &mut self.0["dictionary"];
        dictionary["hash"] = dictionary_hash.into();
        dictionary["words"] = solver.dictionary().len().into();
        dictionary["entries"] = census.entries.into();
        dictionary["merged"] = census.merged.into();
        dictionary["skipped"] = (census.phrases + census.blanks).into();
        self.0["seconds"]["load"] = elapsed_seconds.into();
    }

    pub fn record_totals(&mut self, totals: &Totals) {
        let statuses = Status::ALL.iter().map(|&status| (status.name().into(), totals.with(status).into()));
        self.0["queries"] = totals.queries().into();
        self.0["statuses"] = Map::from_iter(statuses).into();
        self.0["unlisted_starts"] = totals.unlisted_starts.into();
        self.0["unlisted_targets"] = totals.unlisted_targets.into();
    }

    pub fn format(&self, outcome: RunOutcome, is_output_written: bool, elapsed_seconds: f64) -> String {
        let (outcome, error) = match outcome {
            RunOutcome::Succeeded => ("succeeded", None),
            RunOutcome::MinFoundMissed => ("min_found_missed", None),
            RunOutcome::Failed(message) => ("failed", Some(message)),
        };
        let mut manifest = self.0.clone();
        manifest["outcome"] = outcome.into();
        manifest["error"] = error.into();
        manifest["finished_at"] = format_now().into();
        manifest["output_written"] = is_output_written.into();
        manifest["seconds"]["solve"] =
            self.0["seconds"]["load"].as_f64().map(|load_seconds| elapsed_seconds - load_seconds).into();
        manifest["seconds"]["total"] = elapsed_seconds.into();
        format!("{manifest:#}\n")
    }
}

//! The directory that an analysis is written to.
//!
//! The report lists the tables that were written with it, and their sizes. The next run uses that list to
//! distinguish its own stale tables from a user's files of the same names.

use std::fs;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::analysis_tables::AnalysisTable;
use crate::engine::analysis::metrics::Analysis;
use crate::engine::error::{Error, Result};
use crate::engine::keyword::Keyword;
use crate::io::destination::{Destination, write_error};
use crate::io::format::Format;
use crate::io::paths::{reject_url, resolve_path};
use crate::io::write::output::{Output, WriteOptions};

const TABLE_LIST_PREFIX: &str = "<!-- word-ladder tables:";

/// An output directory that has been checked, and is ready for an analysis.
#[derive(Debug)]
pub struct AnalysisFolder {
    tables: Vec<(AnalysisTable, PathBuf, Output)>,
    report: Destination,
    /// Tables of an earlier run that this run does not replace.
    stale_tables: Vec<PathBuf>,
}

impl AnalysisFolder {
    /// Creates the directory if necessary, and checks that its files can be written. Tables are Parquet
    /// unless `options` has another format. No file in `inputs` is replaced or removed.
    pub fn create(
        directory: impl AsRef<Path>,
        options: WriteOptions,
        with_edges: bool,
        inputs: &[&Path],
    ) -> Result<Self> {
        let directory = directory.as_ref();
        reject_url(directory)?;
        // The checks below must see the files that `missing/../directory` will name once it is created.
        let resolved = resolve_path(directory).map_err(write_error(&directory.to_string_lossy()))?;
        let directory = if directory.exists() { directory } else { &resolved };
        let output_format = options.format.unwrap_or(Format::Parquet);
        let report_path = directory.join("report.html");
        let old_report = fs::read_to_string(&report_path).unwrap_or_default();
        if report_path.is_file() && !old_report.contains(TABLE_LIST_PREFIX) {
            return Err(refuse_overwrite(&report_path));
        }
        let old_entries: Vec<&str> = old_report
            .lines()
            .filter_map(|line| line.strip_prefix(TABLE_LIST_PREFIX))
            .flat_map(str::split_whitespace)
            .collect();
        let is_old_table = |path: &Path| {
            fs::metadata(path).is_ok_and(|file| old_entries.contains(&format_entry(path, file.len()).as_str()))
        };
        let is_input = |path: &Path| {
            inputs.iter().any(|input| input.is_file() && same_file::is_same_file(input, path).unwrap_or(true))
        };

        let (mut tables, mut stale_tables) = (Vec::new(), Vec::new());
        for &table in AnalysisTable::ALL {
            for &format in Format::ALL {
                let path = directory.join(format!("{table}.{format}"));
                if format == output_format && (with_edges || table != AnalysisTable::Edges) {
                    tables.push((table, path.clone(), Output::create(&path, options, inputs)?));
                    // The size is not compared, because a killed run may have replaced only the report.
                    if path.is_file()
                        && !old_entries.iter().any(|entry| entry.starts_with(&format!("{table}.{format}:")))
                    {
                        return Err(refuse_overwrite(&path));
                    }
                } else if is_old_table(&path) && !is_input(&path) {
                    stale_tables.push(path);
                }
            }
        }
        Ok(Self { tables, report: Destination::create(report_path, inputs)?, stale_tables })
    }

    /// Writes every file, and then commits them all. `title` names the word list in the report.
    pub fn write(self, analysis: &Analysis, title: &str) -> Result<()> {
        let write_table = |(table, path, output): (_, PathBuf, Output)| {
            let file = output.write(analysis.table(table))?;
            Ok((format_entry(&path, file.size()), file))
        };
        let (tables, report) = rayon::join(
            || self.tables.into_par_iter().map(write_table).collect::<Result<_>>(),
            || analysis.report(title),
        );
        let (entries, files): (Vec<String>, Vec<Destination>) = tables?;
        // The report is committed first, so that a killed run leaves no table that the report does not list.
        self.report.fill(format!("{report}\n{TABLE_LIST_PREFIX} {} -->\n", entries.join(" ")).as_bytes())?.commit()?;
        files.into_par_iter().try_for_each(Destination::commit)?;
        self.stale_tables
            .iter()
            .try_for_each(|path| fs::remove_file(path).map_err(write_error(&path.to_string_lossy())))
    }
}

fn refuse_overwrite(path: &Path) -> Error {
    Error::usage(format!(
        "{} was not written by an earlier analysis, and would be lost; move it, or choose another directory",
        path.display()
    ))
}

fn format_entry(path: &Path, size: u64) -> String {
    format!("{}:{size}", path.file_name().unwrap_or_default().display())
}

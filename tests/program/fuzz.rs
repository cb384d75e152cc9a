//! Seeded fuzzing of the parsing that this crate does itself. `FUZZ_CASES` makes it run longer.

use std::collections::BTreeSet;

use arrow_array::cast::AsArray;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use word_ladder::{Dictionary, Error, Keyword, ListFormat, ListOptions, QueryTable, ReadOptions, Solver};

use crate::parser_harness::{SAMPLES, exercise_parser};
use crate::test_directory::TestDirectory;

const PIECES: &[&str] = &[
    "cold", "cord", "Warm", "WORD", "word", "start", "target", "from", "to", "count", "sep=", "é", "कि", "İ", "12",
    "1,200", "1.", "0", "\n", "\n", "\n", "\n", "\r\n", "\r", ",", ",", ",", ";", "\t", "|", " ", " ", "\"", "\"", "'",
    "#", "/", ":", " - ", "===", "[", "]", "{", "}", "=", "\u{FEFF}", "\u{A0}",
];

fn build_config() -> ProptestConfig {
    let cases = std::env::var("FUZZ_CASES").map_or(1500, |cases| cases.parse().unwrap());
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(1877), failure_persistence: None, ..ProptestConfig::default() }
}

fn random_text(max_piece_count: usize) -> impl Strategy<Value = String> {
    prop::collection::vec(select(PIECES), 0..max_piece_count).prop_map(|pieces| pieces.concat())
}

/// The cells of each row as the crate reads them, before the result columns.
fn read_cells(directory: &TestDirectory, text: &str, options: &ReadOptions) -> word_ladder::Result<Vec<Vec<String>>> {
    let words = Dictionary::new(&["cold", "cord"], &Default::default())?;
    let queries = QueryTable::open(directory.write("q.csv", text).path("q.csv"), options, &words)?;
    let batches = Solver::new(&words, Default::default())?.solve_table(queries).collect()?;
    let cells = |batch: &arrow_array::RecordBatch, row| {
        batch.columns()[..batch.num_columns() - 4]
            .iter()
            .map(|column| column.as_string::<i32>().value(row).into())
            .collect()
    };
    Ok(batches
        .iter()
        .flat_map(|batch| (0..batch.num_rows()).map(|row| cells(batch, row)).collect::<Vec<_>>())
        .collect())
}

/// Malformed text must give an input error that names the file. A caught panic or an I/O error is a failure.
#[track_caller]
fn assert_is_input_error(error: Option<&Error>, file_name: &str) {
    match error {
        None => {}
        Some(Error::Input { file, .. }) => assert!(file.ends_with(file_name), "{file}"),
        Some(other) => panic!("expected an input error: {other:?}"),
    }
}

/// Replaces a short range of a text, by random text or by another part of it.
fn mutate_text(text: &str, (position, length, source, insertion): (Index, usize, Option<Index>, String)) -> String {
    let mut characters = Vec::from_iter(text.chars().chain(['\n']));
    let get_range =
        |index: Index| index.index(characters.len())..characters.len().min(index.index(characters.len()) + length);
    let replacement = source.map_or_else(|| insertion.chars().collect(), |index| characters[get_range(index)].to_vec());
    characters.splice(get_range(position), replacement);
    String::from_iter(characters)
}

#[test]
fn every_sample_is_accepted() {
    for &(role, name, content) in SAMPLES {
        let directory = TestDirectory::new("", "");
        assert!(
            (0..4).any(|variant| exercise_parser(&directory.path(""), role, name, variant, content.as_bytes())),
            "{content}"
        );
    }
}

proptest! {
    #![proptest_config(build_config())]

    #[test]
    fn any_word_list_gives_words_from_the_file_or_an_error(
        text in random_text(24),
        name in select(&["w.txt", "w.txt", "w.csv", "w.tsv", "w.dic"][..]),
        format in prop::option::weighted(0.2, select(ListFormat::ALL)),
        word_column in prop::option::weighted(0.1, "word|1|2"),
        count_column in prop::option::weighted(0.1, "count|1|2"),
    ) {
        let directory = TestDirectory::new("", "");
        let options = ListOptions { format, word_column, count_column, ..Default::default() };
        let result = Dictionary::open(directory.write(name, &text).path(name), &options, &Default::default());
        assert_is_input_error(result.as_ref().err(), name);
        for word in result.iter().flat_map(|(words, _)| words.words()) {
            prop_assert!(!word.contains(char::is_whitespace), "{word:?}");
            prop_assert!(text.replace('"', "").contains(&word.replace('"', "")), "{word:?}");
        }
    }

    #[test]
    fn any_mutated_sample_is_read_or_refused(
        (role, name, content) in select(SAMPLES),
        variant in 0..16u8,
        mutations in prop::collection::vec((any::<Index>(), 0..8usize, any::<Option<Index>>(), random_text(3)), 0..4),
    ) {
        let content = mutations.into_iter().fold(content.to_owned(), |text, mutation| mutate_text(&text, mutation));
        exercise_parser(&TestDirectory::new("", "").path(""), role, name, variant, content.as_bytes());
    }

    #[test]
    fn any_table_is_read_or_refused(
        text in prop_oneof![random_text(24), random_text(24).prop_map(|rows| format!("start,target\n{rows}"))],
        header in any::<Option<bool>>(),
        numbered in prop::bool::weighted(0.1),
    ) {
        let [start_column, target_column] = ["2", "1"].map(|column| numbered.then(|| column.to_owned()));
        let result = read_cells(&TestDirectory::new("", ""), &text, &ReadOptions { header, start_column, target_column, ..Default::default() });
        assert_is_input_error(result.as_ref().err(), "q.csv");
        if let Ok(rows) = result {
            prop_assert!(rows.len() <= text.split(['\n', '\r']).count());
            prop_assert!(rows.iter().all(|row| row.len() >= 2));
        }
    }

    #[test]
    fn a_plain_word_list_is_never_refused(words in prop::collection::btree_set("[a-m]{4,8}", 1..20), line_end in "\n|\r\n") {
        let directory = TestDirectory::new(&words.iter().map(|word| format!("{word}{line_end}")).collect::<String>(), "");
        let (dictionary, _) = Dictionary::open(directory.path("words.txt"), &Default::default(), &Default::default()).unwrap();
        prop_assert_eq!(dictionary.words().map(String::from).collect::<BTreeSet<_>>(), words);
    }

    #[test]
    fn what_the_csv_crate_writes_is_read_back(
        rows in prop::collection::vec(("[a-z]{1,20}", "[a-z]{0,3}", prop_oneof![3 => "[a-z ]{0,40}", 1 => random_text(5)]), 0..12),
        delimiter in select(&b",;\t|"[..]),
        terminator in select(&[csv::Terminator::CRLF, csv::Terminator::Any(b'\n')][..]),
    ) {
        let rows: Vec<Vec<String>> = rows.into_iter().map(|(start, target, note)| vec![start, target, note]).collect();
        let mut writer = csv::WriterBuilder::new().delimiter(delimiter).terminator(terminator).from_writer(Vec::new());
        writer.write_record(["start", "target", "note"]).unwrap();
        rows.iter().for_each(|row| writer.write_record(row).unwrap());
        let text = String::from_utf8(writer.into_inner().unwrap()).unwrap();
        prop_assert_eq!(read_cells(&TestDirectory::new("", ""), &text, &ReadOptions::default()).unwrap(), rows);
    }
}

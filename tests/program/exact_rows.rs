//! Rows and entries are never merged, invented, revived or dropped.

use std::sync::Arc;

use arrow_array::RecordBatch;
use arrow_ipc::writer::{FileWriter, StreamWriter};

use crate::test_directory::{TEXTBOOK, TestDirectory};
use crate::typed_tables::{parquet, text};

const UNQUOTED_TSV: &str = "start\ttarget\tnote\nhot\tdot\t\"open\nhot\tlot\tx\ndog\tlog\t12\"\ncog\tlog\ty\n";

pub fn build_query_batch(start_name: &str, start: &str) -> RecordBatch {
    RecordBatch::try_from_iter([(start_name, text(&[start])), ("target", text(&["dot"]))]).unwrap()
}

fn encode_stream(batch: &RecordBatch) -> Vec<u8> {
    let mut writer = StreamWriter::try_new(Vec::new(), batch.schema_ref()).unwrap();
    writer.write(batch).unwrap();
    writer.into_inner().unwrap()
}

pub fn encode_arrow_file(batch: &RecordBatch) -> Vec<u8> {
    let mut writer = FileWriter::try_new(Vec::new(), batch.schema_ref()).unwrap();
    writer.write(batch).unwrap();
    writer.into_inner().unwrap()
}

fn encode_parquet_query(start: &str) -> Vec<u8> {
    parquet(vec![("start", text(&[start])), ("target", text(&["dot"]))])
}

#[test]
fn text_that_is_valid_with_and_without_quoting_needs_the_quote_option() {
    let directory = TestDirectory::new(TEXTBOOK, "");
    directory
        .write("q.tsv", UNQUOTED_TSV)
        .run("solve q.tsv -d words.txt")
        .assert_exit(2, &["q.tsv, line 2", "--quote none"]);
    assert_eq!(
        directory.run("solve q.tsv -d words.txt --quote none --format jsonl").expect_stdout().lines().count(),
        4
    );
    assert_eq!(
        directory.run("solve q.tsv -d words.txt --quote double --format jsonl").expect_stdout().lines().count(),
        2
    );

    directory
        .write("q.tsv", "start\ttarget\ta\tb\nhot\tdot\t\"x\ty\"\n")
        .run("solve q.tsv")
        .assert_exit(2, &["--quote"]);
}

#[test]
fn a_later_row_can_prove_that_text_is_quoted() {
    let directory = TestDirectory::new(TEXTBOOK, "");
    directory.write("q.tsv", format!("{UNQUOTED_TSV}{}hot\tdot\t\"two\nlines\"\n", "hot\tdot\t\n".repeat(140_000)));
    directory.run("solve q.tsv -d words.txt -o r.parquet").assert_exit(0, &["140,003 queries"]);
}

#[test]
fn backslash_quoting_is_read() {
    let directory = TestDirectory::new(TEXTBOOK, "");
    directory.write("q.csv", "start,target,note\nhot,dot,\"say \\\"hi\\\", \\\\\"\nhot,lot,\"\"\n");
    directory.run("solve q.csv --quote double").assert_exit(2, &["line 2", "--quote backslash"]);
    let rows = directory.run("solve q.csv -d words.txt --quote backslash --paths none").expect_rows();
    assert_eq!(rows, [r#"hot,dot,"say ""hi"", \",found,2,1"#, "hot,lot,,found,2,1"]);
}

#[test]
fn stray_quotes_in_a_tab_separated_word_list_do_not_merge_entries() {
    let directory = TestDirectory::new("cold\t\"not warm\ncord\ta rope\ncard\tsize 12\"\nward\ta room\n", "");
    directory.run("find cold ward -d words.txt").assert_exit(2, &["line 1", "--dictionary-format fields"]);
    directory.run("find cold ward -d words.txt --dictionary-format fields").assert_exit(0, &["4 words"]);
}

#[test]
fn columns_that_do_not_hold_words_are_refused() {
    let directory = TestDirectory::new(TEXTBOOK, "");
    for (table, cause) in [
        ("player,path\n1,hot dot dog\n", "column 1 holds numbers"),
        ("player,path\nann,hot dot dog\n", "column 2 holds phrases"),
        ("HOT,4\nDOT,2\nDOG,1\n", "column 2 holds numbers"),
        ("erstes,zweites\nhot,dots\ndot,dogs\n", "--header"),
    ] {
        directory.write("q.csv", table).run("solve q.csv -d words.txt").assert_exit(2, &["q.csv", cause]);
    }
    directory.write("primes.txt", "101\n103\n107\n").write("q.csv", "101,107\n109,103\n");
    assert_eq!(directory.run("solve q.csv -d primes.txt").expect_rows().len(), 2);
}

#[test]
fn every_concatenated_arrow_stream_is_read() {
    let directory = TestDirectory::new(TEXTBOOK, "");
    let first = encode_stream(&build_query_batch("start", "hot"));
    directory.write("q.arrows", [first.clone(), encode_stream(&build_query_batch("start", "dog"))].concat());
    assert_eq!(
        directory.run("solve q.arrows -d words.txt --paths none").expect_rows(),
        ["hot,dot,found,2,1", "dog,dot,found,2,1"]
    );

    directory.write("q.arrows", [first, encode_stream(&build_query_batch("from", "dog"))].concat());
    directory.run("solve q.arrows").assert_exit(2, &["different columns"]);
}

#[test]
fn concatenated_parquet_and_arrow_files_are_refused() {
    let directory = TestDirectory::new(TEXTBOOK, "");
    directory.write("q.parquet", ["hot", "dog"].map(encode_parquet_query).concat());
    directory
        .write("q.arrow", ["hot", "dog"].map(|start| encode_arrow_file(&build_query_batch("start", start))).concat());
    for file in ["q.parquet", "q.arrow"] {
        directory.run(&format!("solve {file}")).assert_exit(2, &[file, "concatenated"]);
    }
}

#[test]
fn transactional_tables_are_refused() {
    for (marker, name) in [
        ("_delta_log/0.json", "Delta Lake"),
        ("metadata/v1.metadata.json", "Iceberg"),
        (".hoodie/hoodie.properties", "Hudi"),
    ] {
        let directory = TestDirectory::new(TEXTBOOK, "");
        directory
            .write(&format!("lake/table/{marker}"), "{}")
            .write("lake/table/data/day=1/a.parquet", encode_parquet_query("hot"));
        for input in ["lake", "lake/table", "lake/table/data", "lake/table/data/day=1"] {
            directory.run(&format!("solve {input}")).assert_exit(2, &[name, "export a snapshot"]);
        }
    }
}

#[test]
fn column_names_are_matched_between_files_ignoring_case() {
    let directory = TestDirectory::new(TEXTBOOK, "");
    directory.write("q/Day=1/a.parquet", encode_parquet_query("hot"));
    directory.write("q/day=2/b.parquet", parquet(vec![("TARGET", text(&["dot"])), ("Start", text(&["dog"]))]));
    let expected = "start,target,Day,status,length,steps\nhot,dot,1,found,2,1\ndog,dot,2,found,2,1\n";
    assert_eq!(directory.run("solve q -d words.txt --paths none").expect_stdout(), expected);
}

#[test]
fn binary_words_are_written_as_text() {
    let directory = TestDirectory::new(TEXTBOOK, "");
    let start = Arc::new(arrow_array::BinaryArray::from_vec(vec![b"hot"]));
    directory.write("q.parquet", parquet(vec![("start", start), ("target", text(&["dot"]))]));
    assert_eq!(directory.run("solve q.parquet -d words.txt --paths none").expect_rows(), ["hot,dot,found,2,1"]);
}

#[test]
fn json_numbers_keep_every_digit() {
    let directory = TestDirectory::new(TEXTBOOK, "");
    let columns: [&[&str]; 7] = [
        &["12345678901234567891", "12345678901234567892"],
        &["12345678901234567891", "-1"],
        &["9007199254740993", "1.5"],
        &["0.1234567890123456789", "1e400", "1e-400"],
        &["123456789012345678901234567890123456789012"],
        &["0.30000000000000004", "-9223372036854775808.5"],
        &[r#"[{"a":9007199254740993},{"a":0.5},null]"#],
    ];
    for values in columns {
        let prefixes = values.iter().map(|value| format!(r#"{{"start":"hot","target":"dot","id":{value}"#));
        directory.write("q.jsonl", String::from_iter(prefixes.clone().map(|prefix| prefix + "}\n")));
        directory.run("solve q.jsonl -d words.txt -o r.parquet").expect_stdout();
        for input in ["q.jsonl", "r.parquet"] {
            let output = directory.run(&format!("solve {input} -d words.txt --format jsonl")).expect_stdout();
            assert_eq!(output.lines().count(), values.len());
            for (line, prefix) in output.lines().zip(prefixes.clone()) {
                assert!(line.starts_with(&format!("{prefix},")), "{line}");
            }
        }
    }
}

#[test]
fn an_exclude_list_has_no_single_word_title() {
    let directory = TestDirectory::new(TEXTBOOK, "hit,cog\n");
    for (name, content) in [
        ("no.txt", "Dot\n\nword\nworm\n"),
        ("no.txt", "dot\n---\nword\nworm\n"),
        ("no.txt", "Dot 12\n\nword 5\nworm 3\n"),
        ("no.txt", "Lot of words to block\n\ndot\nword\nworm\n"),
        ("no.csv", "dot\nword,count\nworm,1\nward,2\n"),
    ] {
        let rows = directory.write(name, content).solve(&format!("--exclude {name}"));
        assert_eq!(rows, ["hit,cog,found,5,4,hit hot lot log cog"], "{content:?}");
    }
}

#[test]
fn an_explicit_dictionary_format_skips_a_header_but_no_title() {
    let directory = TestDirectory::new("Cord\n\nword\nworm\n", "");
    for format in ["lines", "fields", "list"] {
        directory
            .run(&format!("find cord worm -d words.txt --dictionary-format {format}"))
            .assert_exit(0, &["3 words"]);
    }
    directory.write("words.txt", "word,count\ncord,1\nworm,2\n");
    directory
        .run("find cord cord -d words.txt --dictionary-format csv")
        .assert_exit(0, &["2 words", "skipped the header"]);
}

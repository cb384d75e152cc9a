//! Memory follows the decoded bytes, and input past a limit is refused.

use std::fs::File;
use std::sync::Arc;

use arrow_array::{ArrayRef, DictionaryArray, Int32Array, RecordBatch, StringArray};
use parquet::arrow::ArrowWriter;
use parquet::arrow::arrow_writer::ArrowWriterOptions;
use parquet::file::reader::{FileReader, SerializedFileReader};

use crate::test_directory::{TEXTBOOK, TestDirectory, create_zip, generate_binary_words, gzip};

#[test]
#[cfg(target_os = "linux")]
fn repeated_long_strings_are_decoded_a_chunk_at_a_time() {
    const ROW_COUNT: usize = 120_000;
    let repeat = |text: &str| {
        let values = Arc::new(StringArray::from(vec![text]));
        Arc::new(DictionaryArray::new(Int32Array::from(vec![0; ROW_COUNT]), values)) as ArrayRef
    };
    let columns = [("start", repeat("hot")), ("target", repeat("dot")), ("note", repeat(&"x".repeat(10_000)))];
    let (directory, batch) = (TestDirectory::new(TEXTBOOK, ""), RecordBatch::try_from_iter(columns).unwrap());
    // Without Arrow's metadata, the columns are read as plain strings: 1.2 GB of them.
    let (file, options) = (File::create(directory.path("q.parquet")).unwrap(), ArrowWriterOptions::new());
    let mut writer =
        ArrowWriter::try_new_with_options(file, batch.schema(), options.with_skip_arrow_metadata(true)).unwrap();
    writer.write(&batch).and_then(|()| writer.close()).unwrap();
    let script = "ulimit -d 900000; $0 solve q.parquet -d words.txt --threads 2 --format arrow > /dev/null";
    directory.run_shell(script).assert_exit(0, &["120,000"]);
}

#[test]
fn the_batches_of_a_wide_table_share_row_groups() {
    let directory = TestDirectory::new(TEXTBOOK, "");
    let header = String::from_iter((0..100).map(|column| format!(",c{column}")));
    let rows = String::from_iter((0..200).map(|row| format!("hit,cog{}{row}\n", ",".repeat(1 + row % 100))));
    directory.write("queries.csv", format!("start,target{header}\n{rows}"));
    directory.solve("--small-thresholds -o wide.parquet");
    let file = SerializedFileReader::new(File::open(directory.path("wide.parquet")).unwrap()).unwrap();
    assert_eq!(file.num_row_groups(), 1);
    assert_eq!(directory.run("solve wide.parquet -d words.txt --replace-results").expect_rows(), directory.solve(""));
}

#[test]
fn a_memory_limit_keeps_the_answers_or_is_refused() {
    let words = generate_binary_words(10);
    let queries = words.lines().zip(words.lines().rev().skip(3)).map(|(start, target)| format!("{start},{target}\n"));
    let directory = TestDirectory::new(&words, &String::from_iter(queries).repeat(8));
    assert_eq!(directory.solve("--count --memory-limit 45M"), directory.solve("--count"));
    directory.run("solve queries.csv --memory-limit 10M").assert_exit(2, &["does not fit", "--memory-limit"]);
    directory.run("solve queries.csv --memory-limit lots").assert_exit(2, &["not a size"]);
}

#[test]
fn the_thread_count_has_a_maximum() {
    let directory = TestDirectory::new(TEXTBOOK, "hit,cog\n");
    directory.solve("--threads 100000 --manifest manifest.json");
    let manifest: serde_json::Value = serde_json::from_str(&directory.read("manifest.json")).unwrap();
    assert_eq!(manifest["options"]["threads"], std::thread::available_parallelism().unwrap().get().max(32));
}

#[test]
fn json_past_a_limit_is_refused() {
    let directory = TestDirectory::new(TEXTBOOK, "");
    let rows = (0..10_001).map(|row| format!("{{\"start\":\"a\",\"target\":\"b\",\"tags\":{{\"k{row}\":1}}}}\n"));
    directory.write("keys.jsonl", String::from_iter(rows)).run("solve keys.jsonl").assert_exit(2, &["distinct keys"]);
    directory.write("row.jsonl.gz", gzip(&format!("{{\"start\":\"{}\"}}\n", "a".repeat(17 << 20))));
    directory.run("solve row.jsonl.gz").assert_exit(2, &["line 1", "16 MiB"]);
}

#[test]
fn a_compressed_list_is_refused_once_it_passes_the_limit() {
    let directory = TestDirectory::new("", "");
    // The text ends in a damaged frame, which gives another error if it is reached.
    let frame = zstd::encode_all("abcdefghi\n".repeat(100_000).as_bytes(), 1).unwrap();
    directory.write("w.txt.zst", [frame.repeat(30), b"damaged".to_vec()].concat());
    directory.run("find a b -d w.txt.zst --memory-limit 100M").assert_exit(2, &["does not fit"]);
}

#[test]
fn the_repeated_cells_of_a_workbook_count_towards_its_limits() {
    let directory = TestDirectory::new("", "");
    let run = |row_repeats: u32, column_repeats: u32, word: &str| {
        let content = format!(
            r#"<office:document-content><table:table table:name="Words">
            <table:table-row table:number-rows-repeated="{row_repeats}">
            <table:table-cell table:number-columns-repeated="{column_repeats}" office:value-type="string"><text:p>{word}</text:p></table:table-cell>
            </table:table-row>
            <table:table-row table:number-rows-repeated="1000000"><table:table-cell table:number-columns-repeated="1000"/></table:table-row>
            </table:table></office:document-content>"#
        );
        let manifest = ("META-INF/manifest.xml", "<manifest:manifest/>");
        let files =
            [("mimetype", "application/vnd.oasis.opendocument.spreadsheet"), manifest, ("content.xml", &content)];
        directory.write("w.ods", create_zip(&files)).run("find cat cot -d w.ods")
    };
    run(3, 1, "cot").assert_code(0);
    for refused in [run(1_000_000, 1, &"a".repeat(2_000)), run(1_000_000, 90, "cot"), run(1_100_000, 1, "cot")] {
        refused.assert_exit(2, &["exceeds the limit"]);
    }
}

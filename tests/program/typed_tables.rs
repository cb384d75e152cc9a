use std::fs::File;
use std::io::Read;
use std::sync::Arc;

use arrow_array::types::Int8Type;
use arrow_array::{
    ArrayRef, DictionaryArray, Float64Array, Int32Array, LargeStringArray, RecordBatch, StringArray, StringViewArray,
};
use arrow_schema::DataType;
use parquet::arrow::ArrowWriter;
use parquet::arrow::arrow_reader::ParquetRecordBatchReaderBuilder;

use crate::test_directory::{TEXTBOOK, TestDirectory, generate_binary_words};

pub fn parquet(columns: Vec<(&str, ArrayRef)>) -> Vec<u8> {
    let batch = RecordBatch::try_from_iter(columns).unwrap();
    let schema = Arc::new(batch.schema().as_ref().clone().with_metadata([("spark", "old schema")]));
    let mut writer = ArrowWriter::try_new(Vec::new(), schema, None).unwrap();
    writer.write(&batch).unwrap();
    writer.into_inner().unwrap()
}

pub fn text(cells: &[&str]) -> ArrayRef {
    Arc::new(StringArray::from(cells.to_vec()))
}

fn read(directory: &TestDirectory, name: &str) -> RecordBatch {
    let file = File::open(directory.path(name)).unwrap();
    let (schema, batches): (_, Result<Vec<_>, _>) = if name.ends_with(".parquet") {
        let builder = ParquetRecordBatchReaderBuilder::try_new(file).unwrap();
        (builder.schema().clone(), builder.build().unwrap().collect())
    } else {
        let reader = arrow_ipc::reader::FileReader::try_new(file, None).unwrap();
        (reader.schema(), reader.collect())
    };
    arrow_select::concat::concat_batches(&schema, &batches.unwrap()).unwrap()
}

#[test]
fn word_columns_of_any_string_type_and_every_row_kept() {
    let directory = TestDirectory::new(TEXTBOOK, "");
    let words = [Some("hot"), None, Some("dog")];
    let starts: [ArrayRef; 3] = [
        Arc::new(LargeStringArray::from_iter(words)),
        Arc::new(StringViewArray::from_iter(words)),
        Arc::new(DictionaryArray::<Int8Type>::from_iter(words)),
    ];
    for start in starts {
        let score: ArrayRef = Arc::new(Float64Array::from(vec![Some(0.5), None, Some(-2.0)]));
        let small: ArrayRef = Arc::new(Int32Array::from(vec![7, 0, 1023]));
        directory.write(
            "q.parquet",
            parquet(vec![("From", start), ("to", text(&["dot", "dot", "cog"])), ("score", score), ("small", small)]),
        );
        let expected =
            ["hot,dot,0.5,7,found,2,1,hot dot", ",dot,,0,missing_word,,,", "dog,cog,-2.0,1023,found,2,1,dog cog"];
        assert_eq!(directory.run("solve q.parquet -d words.txt").expect_rows(), expected);
        assert_eq!(
            directory
                .run_with_stdin("solve - --input-format parquet -d words.txt", &directory.read_bytes("q.parquet"))
                .expect_rows(),
            expected
        );

        directory.run("solve q.parquet -d words.txt -o r.parquet").expect_stdout();
        let results = read(&directory, "r.parquet");
        assert_eq!(results.columns()[..4], *read(&directory, "q.parquet").columns());
        let mut keys = Vec::from_iter(results.schema_ref().metadata().keys());
        keys.sort();
        assert_eq!(keys, ["word_ladder.dictionary_hash", "word_ladder.format_version", "word_ladder.rules"]);
    }
    directory.write(
        "q.parquet",
        parquet(vec![("start", Arc::new(Float64Array::from(vec![1.5]))), ("target", text(&["hot"]))]),
    );
    directory.run("solve q.parquet").assert_exit(2, &["not words"]);
    directory
        .write("q.parquet", "start,target\n")
        .run("solve q.parquet")
        .assert_exit(2, &["q.parquet", "invalid or truncated Parquet file"]);
}

/// The program packs its own Parquet pages, and the Arrow file goes by another way altogether.
#[test]
fn parquet_and_arrow_hold_the_same_whatever_the_threads() {
    let words = generate_binary_words(10);
    let listed: Vec<&str> = words.lines().collect();
    let query = |row: usize| {
        let target = if row % 11 == 3 { "short" } else { listed[row * row % 1021] };
        let query = format!("{},{target}\n", listed[row * 7 % 1024]);
        // However late it comes, a word typed in another case is kept as typed.
        if row == 100_000 { query.to_uppercase() } else { query }
    };
    for (rows, options) in [(0, ""), (1, ""), (9, "--classic"), (300, "--paths all --max-paths 40"), (140_000, "")] {
        let directory = TestDirectory::new(&words, &(0..rows).map(query).collect::<String>());
        for (file, threads) in [("a.parquet", 1), ("b.parquet", 5), ("a.arrow", 1), ("b.arrow", 5)] {
            directory.solve(&format!("-o {file} --threads {threads} {options}"));
        }
        assert!(
            directory.read_bytes("a.parquet") == directory.read_bytes("b.parquet")
                && directory.read_bytes("a.arrow") == directory.read_bytes("b.arrow")
        );
        let results = read(&directory, "a.parquet");
        assert!(results == read(&directory, "a.arrow"), "{rows} rows");
        assert!(results.num_rows() >= rows, "{rows} rows");
        let types = Vec::from_iter(results.schema_ref().fields()[2..6].iter().map(|field| field.data_type().clone()));
        assert_eq!(types, [DataType::Utf8, DataType::Int32, DataType::Int32, DataType::new_list(DataType::Utf8, true)]);
    }
}

#[test]
fn text_formats_are_written() {
    let directory = TestDirectory::new(TEXTBOOK, "hot,dog\nh\\t,\n");
    let json = r#"{"start":"hot","target":"dog","status":"found","length":3,"steps":2,"path":["hot","dot","dog"]}
{"start":"h\\t","target":null,"status":"missing_word","length":null,"steps":null,"path":null}
"#;
    assert_eq!(directory.run("solve queries.csv -d words.txt --format jsonl").expect_stdout(), json);
    assert_eq!(directory.solve("--format tsv")[0], "hot\tdog\tfound\t3\t2\thot dot dog");

    directory.solve("-o r.jsonl.gz");
    directory.solve("-o r.jsonl.zst");
    let mut unzipped = String::new();
    flate2::read::MultiGzDecoder::new(&directory.read_bytes("r.jsonl.gz")[..]).read_to_string(&mut unzipped).unwrap();
    assert_eq!(
        (&unzipped[..], &zstd::decode_all(&directory.read_bytes("r.jsonl.zst")[..]).unwrap()[..]),
        (json, json.as_bytes())
    );
    directory.run("solve queries.csv -o r.xlsx").assert_exit(2, &["--format"]);
}

#[test]
fn json_lines_input_keeps_late_keys_and_mixed_numbers() {
    let directory = TestDirectory::new(TEXTBOOK, "");
    let lines = "{\"start\":\"hot\",\"target\":\"dot\",\"n\":1}\r\n\n".repeat(20_000)
        + r#"{"target":"dot","n":1.5,"late":{"a":[1]}}"#;
    let rows = directory.write("q.jsonl", &lines).run("solve q.jsonl -d words.txt --paths none").expect_rows();
    assert_eq!(rows[19_999..], ["hot,dot,1.0,,found,2,1", r#",dot,1.5,"{""a"":[1]}",missing_word,,"#]);
    directory.write("q.jsonl", lines + "\n{\"start\":").run("solve q.jsonl").assert_exit(2, &["q.jsonl, line 40002"]);
    directory.run_with_stdin("solve -", &directory.read_bytes("q.jsonl")).assert_exit(2, &["--input-format"]);
}

#[test]
fn a_spark_output_directory_is_read() {
    let directory = TestDirectory::new(TEXTBOOK, "");
    let file = |start| parquet(vec![("start", text(&[start])), ("target", text(&["dot"]))]);
    directory
        .write("q/day=2/by=a%3Ab/part-1.parquet", file("lot"))
        .write("q/day=2/by=a%3Ab/part-0.parquet", file("dog"));
    directory.write("q/day=1/by=__HIVE_DEFAULT_PARTITION__/part-0.snappy.parquet", file("hot"));
    directory
        .write("q/_SUCCESS", "")
        .write("q/day=1/.part-0.crc", "x")
        .write("q/_temporary/part-9.parquet", file("log"));
    let expected = "start,target,day,by,status,length,steps\nhot,dot,1,,found,2,1\ndog,dot,2,a:b,found,2,1\nlot,dot,2,a:b,found,2,1\n";
    assert_eq!(directory.run("solve q -d words.txt --paths none").expect_stdout(), expected);
    directory.run("solve q -d words.txt -o q/results.parquet").assert_exit(2, &["would change the input"]);
}

//! Damage is an input error, never a crash or other data.

use std::fs::File;

use word_ladder::{Dictionary, QueryTable, Solver};

use crate::exact_rows::{build_query_batch, encode_arrow_file};
use crate::test_directory::{TEXTBOOK, TestDirectory, encode_utf16};

#[test]
fn invalid_utf16_is_refused() {
    let directory = TestDirectory::new(TEXTBOOK, "");
    let valid = encode_utf16("\u{FEFF}start,target,note\nhot,dot,\u{FFFD}\nhot,lot,x", u16::to_le_bytes);
    assert_eq!(directory.write("q.csv", &valid).run("solve q.csv -d words.txt").expect_rows().len(), 2);
    let unpaired_surrogate = [&valid[..], &[0x00, 0xD8, b'\n', 0]].concat();
    for damaged in [&valid[..valid.len() - 1], &unpaired_surrogate] {
        directory.write("q.csv", damaged).run("solve q.csv").assert_exit(2, &["q.csv, line 3", "invalid UTF-16LE"]);
    }
}

#[test]
fn a_file_that_is_truncated_while_it_is_read_is_an_error() {
    let words = Dictionary::new(&["hot", "dot"], &Default::default()).unwrap();
    let directory = TestDirectory::new("", &"hot,dot\n".repeat(100_000));
    directory.write("queries.jsonl", "{\"start\":\"hot\",\"target\":\"dot\"}\n".repeat(100_000));
    for (name, whole_rows_size) in [("queries.csv", 13 + 8 * 50_000), ("queries.jsonl", 31 * 50_000)] {
        let queries = QueryTable::open(directory.path(name), &Default::default(), &words).unwrap();
        File::options().write(true).open(directory.path(name)).unwrap().set_len(whole_rows_size).unwrap();
        let error = Solver::new(&words, Default::default()).unwrap().solve_table(queries).collect().unwrap_err();
        assert!(error.to_string().contains("modified while it was being read"), "{error}");
    }
}

#[test]
fn corrupted_zstd_output_is_never_read_as_other_data() {
    let directory = TestDirectory::new(TEXTBOOK, "hit,cog\nhot,dog\nlot,cat\n");
    directory.solve("-o r.csv.zst");
    let compressed = directory.read_bytes("r.csv.zst");
    let expected = zstd::decode_all(&compressed[..]).unwrap();
    for index in 0..compressed.len() {
        let mut corrupted = compressed.clone();
        corrupted[index] ^= 0x10;
        if let Ok(decoded) = zstd::decode_all(&corrupted[..]) {
            assert_eq!(decoded, expected, "byte {index}");
        }
    }
}

#[test]
fn a_corrupt_arrow_footer_is_an_input_error() {
    let directory = TestDirectory::new(TEXTBOOK, "");
    let valid = encode_arrow_file(&build_query_batch("start", "hot"));
    let footer_length = u32::from_le_bytes(*valid[valid.len() - 10..].first_chunk().unwrap()) as usize;
    let mut refused_count = 0;
    for index in valid.len() - 10 - footer_length..valid.len() {
        let mut corrupted = valid.clone();
        corrupted[index] = 0xFF;
        let run = directory.write("q.arrow", corrupted).run("solve q.arrow -d words.txt --paths none");
        assert!(!run.stderr.contains("panicked"), "byte {index}: {}", run.stderr);
        if run.code == 0 {
            assert_eq!(run.expect_rows(), ["hot,dot,found,2,1"], "byte {index}");
        } else {
            run.assert_exit(2, &["q.arrow"]);
            refused_count += 1;
        }
    }
    assert!(refused_count > footer_length / 4);
}

#[test]
fn blank_json_lines_are_an_empty_table() {
    let directory = TestDirectory::new(TEXTBOOK, "");
    for content in ["", "\n", " \r\n\n"] {
        assert_eq!(
            directory.write("q.jsonl", content).run("solve q.jsonl").expect_stdout(),
            "start,target,status,length,steps,path\n"
        );
    }
}

//! Inputs that cross the boundaries of chunks, windows and tasks.

use crate::test_directory::{TestDirectory, generate_binary_words};

/// Distinct rows with an id. Some have an unlisted, an upper-case or a missing word.
fn generate_rows(row_count: usize) -> String {
    let words = generate_binary_words(6);
    let words: Vec<&str> = words.lines().chain(["cabbab", "ABBAAB", "CABBAB", "ab", ""]).collect();
    (0..row_count).map(|row| format!("{},{},{row}\n", words[row * 7 % words.len()], words[row * row % 67])).collect()
}

fn create_directory(row_count: usize) -> TestDirectory {
    let directory = TestDirectory::new(&generate_binary_words(6).replace("abaaba\n", "").replace("bbabbb\n", ""), "");
    directory.write("queries.csv", format!("start,target,id\n{}", generate_rows(row_count)));
    directory
}

#[test]
fn small_thresholds_give_the_same_rows() {
    let directory = create_directory(500);
    for options in ["", "--paths none", "--count --require none", "--paths all --max-paths 30", "--format jsonl"] {
        assert_eq!(directory.solve(&format!("{options} --small-thresholds")), directory.solve(options), "{options}");
    }
    directory.solve("-o expected.csv");
    for file in ["small.parquet", "small.arrow"] {
        directory.solve(&format!("--small-thresholds -o {file}"));
        directory.run(&format!("diff expected.csv {file}")).assert_exit(0, &["no changes"]);
    }
}

#[test]
fn an_error_in_a_later_window_names_its_line() {
    let directory = create_directory(0);
    directory.write("queries.csv", format!("start,target,id\n{}a,b,c,d\n", generate_rows(20_000)));
    directory.run("solve queries.csv -d words.txt --small-thresholds -o results.csv").assert_exit(2, &["line 20002"]);
}

#[test]
fn rows_keep_their_results_across_a_default_window_boundary() {
    // The period is odd, so no chunk or window starts at its first row.
    const PERIOD: usize = 1_001;
    const REPEAT_COUNT: usize = (1 << 21) / PERIOD + 150;
    let directory = create_directory(PERIOD);
    let expected = directory.solve("");
    directory.write("queries.csv", format!("start,target,id\n{}", generate_rows(PERIOD).repeat(REPEAT_COUNT)));
    let rows = directory.solve("");
    assert_eq!(rows.len(), PERIOD * REPEAT_COUNT);
    assert_eq!(rows.chunks(PERIOD).position(|period| period != expected), None);
}

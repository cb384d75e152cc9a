//! Several files, directories and glob patterns as one table.

use crate::test_directory::{TEXTBOOK, TestDirectory, create_zip, gzip};

/// The input columns of the results, with the header.
#[track_caller]
fn list_carried_rows(directory: &TestDirectory, arguments: &str) -> Vec<String> {
    let output = directory.run(&format!("solve {arguments} -d words.txt --paths none")).expect_stdout();
    output.lines().map(|row| row.rsplitn(4, ',').last().unwrap().to_owned()).collect()
}

#[test]
fn formats_and_headers_may_differ() {
    let directory = TestDirectory::new(TEXTBOOK, "");
    directory
        .write("days/1.csv", "from,to,player\nhit,cog,ann\n")
        .write("days/2.tsv.gz", gzip("Target\tStart\tPLAYER\nlot\tdot\tbo\n"))
        .write("days/3.txt", "hot dog\n")
        .write("days/4.jsonl", r#"{"start":"log","target":"cog","score":7}"#)
        .write("days/5.zip", create_zip(&[("5.json", r#"[["dog","log"]]"#), ("__MACOSX/._5.json", "")]))
        .write("days/6.csv", "");
    let expected = ["from,to,player,score", "hit,cog,ann,", "dot,lot,bo,", "hot,dog,,", "log,cog,,7", "dog,log,,"];
    assert_eq!(list_carried_rows(&directory, "days"), expected);
    assert_eq!(list_carried_rows(&directory, "days/*"), expected);
}

#[test]
fn files_come_in_argument_order_with_their_names() {
    let directory = TestDirectory::new(TEXTBOOK, "hit,cog\n");
    directory.write("b2.csv", "start,target\ndot,lot\n").write("b1.csv", "start,target\nhot,dot\n");
    let expected = ["start,target,file", "hit,cog,queries.csv", "hot,dot,b1.csv", "dot,lot,b2.csv"];
    assert_eq!(list_carried_rows(&directory, "queries.csv b?.csv --filename-column file"), expected);
    assert_eq!(list_carried_rows(&directory, "queries.csv --filename-column file"), expected[..2]);
    let piped = directory.run_with_stdin("solve b1.csv - -d words.txt --paths none", b"start,target\nlog,cog\n");
    assert_eq!(piped.expect_rows(), ["hot,dot,found,2,1", "log,cog,found,2,1"]);
    directory.run("solve queries.csv --filename-column Start").assert_exit(2, &["already has a column"]);
    directory.run("solve c*.csv").assert_exit(2, &["c*.csv", "no file matches"]);
}

#[test]
fn markers_are_skipped_and_partitions_become_columns() {
    let directory = TestDirectory::new(TEXTBOOK, "hit,cog\n");
    directory.write("q/_day=01/a.csv", "start,target\nhit,cog\n").solve("--manifest run.json");
    for name in ["_SUCCESS", "_day=01/b.csv._COPYING_", "day_$folder$", "README.md", "_temporary/c.csv"] {
        directory.write(&format!("q/{name}"), "not queries");
    }
    directory.write("q/run.json", directory.read("run.json"));
    for input in ["q", "q/*", "q/**/*.csv"] {
        assert_eq!(list_carried_rows(&directory, input), ["start,target,_day", "hit,cog,01"], "{input}");
    }
    directory.write("q/notes.txt", "not,a,table\n").run("solve q").assert_exit(2, &["notes.txt"]);
}

#[test]
fn column_types_widen_without_changing_values() {
    let directory = TestDirectory::new(TEXTBOOK, "");
    for (first, second, expected) in [
        ("1", "2.5", ["1.0", "2.5"]),
        ("9007199254740993", "2.5", [r#""9007199254740993""#, r#""2.5""#]),
        ("18446744073709551615", "-1", [r#""18446744073709551615""#, r#""-1""#]),
        ("true", r#""maybe""#, [r#""true""#, r#""maybe""#]),
        ("[1]", "[]", ["[1]", "[]"]),
    ] {
        for (name, value) in [("a.jsonl", first), ("b.jsonl", second)] {
            directory.write(name, format!(r#"{{"start":"hit","target":"cog","value":{value}}}"#));
        }
        let output = directory.run("solve a.jsonl b.jsonl -d words.txt --format jsonl").expect_stdout();
        let get_value = |row| serde_json::from_str::<serde_json::Value>(row).unwrap()["value"].to_string();
        assert_eq!(Vec::from_iter(output.lines().map(get_value)), expected);
    }
    directory.write("b.jsonl", r#"{"start":"hit","target":"cog","value":3}"#);
    directory.run("solve a.jsonl b.jsonl").assert_exit(2, &["\"value\"", "a.jsonl", "b.jsonl"]);
}

#[test]
fn an_output_that_a_pattern_would_match_is_refused() {
    let directory = TestDirectory::new(TEXTBOOK, "");
    directory.write("days/1.csv", "start,target\nhit,cog\n");
    for output in ["days/1.csv", "days/results.csv", "other/../days/results.csv"] {
        directory.run(&format!("solve days/*.csv -o {output}")).assert_exit(2, &["would change the input"]);
    }
    directory.run("solve days/*.csv -o days/results.parquet").assert_code(0);
}

#[test]
#[cfg(unix)]
fn there_may_be_more_files_than_descriptors() {
    let directory = TestDirectory::new(TEXTBOOK, "hit,cog\n");
    directory.solve("-o one.parquet");
    let contents = [("parquet", directory.read_bytes("one.parquet")), ("csv", directory.read_bytes("queries.csv"))];
    for index in 0..600 {
        let (extension, content) = &contents[index % 2];
        directory.write(&format!("many/{index}.{extension}"), content);
    }
    let rows = directory.run_shell("ulimit -n 64; exec \"$0\" solve many -d words.txt --replace-results --threads 4");
    assert_eq!(rows.expect_rows(), ["hit,cog,found,5,4,hit hot dot dog cog"; 600]);
}

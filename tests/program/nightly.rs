//! The nightly script, and the manifest of a run that fails.

use std::path::Path;

use serde_json::{Value, json};

use crate::test_directory::{LADDER, RunOutput, TEXTBOOK, TestDirectory};

fn run_night(directory: &TestDirectory) -> RunOutput {
    let programs = Path::new(LADDER).parent().unwrap().display();
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/nightly.sh");
    directory.run_shell(&format!("PATH='{programs}':$PATH '{script}' days words.txt nightly"))
}

fn read_manifest(directory: &TestDirectory, name: &str) -> Value {
    serde_json::from_str(&directory.read(name)).unwrap()
}

#[test]
fn the_script_runs_for_three_nights() {
    let directory = TestDirectory::new(TEXTBOOK, "");
    run_night(directory.write("days/1.csv", "start,target\nhit,cog\n")).assert_code(0);
    assert_eq!(directory.list("nightly"), ["manifest.json", "results.parquet"]);
    let first = read_manifest(&directory, "nightly/manifest.json");
    assert_eq!(
        [&first["outcome"], &first["error"], &first["input_files"]],
        [&json!("succeeded"), &json!(null), &json!(["days/1.csv"])]
    );

    run_night(&directory).assert_exit(0, &["no changes"]);
    assert_eq!(directory.read("nightly/changes.csv").lines().count(), 1);
    let results = directory.read_bytes("nightly/results.parquet");

    run_night(directory.write("days/2.csv", "start,target\nhit,cog,log\n")).assert_exit(2, &["2.csv"]);
    assert_eq!(directory.read_bytes("nightly/results.parquet"), results);
    let failed = read_manifest(&directory, "nightly/manifest.json");
    assert_eq!([&failed["outcome"], &failed["output_written"]], [&json!("failed"), &json!(false)]);
    assert!(failed["error"].as_str().unwrap().contains("days/2.csv, line 2"), "{failed}");
    let times = [&first["started_at"], &first["finished_at"], &failed["started_at"], &failed["finished_at"]];
    assert!(times.map(|time| chrono::DateTime::parse_from_rfc3339(time.as_str().unwrap()).unwrap()).is_sorted());
}

#[test]
fn every_stage_records_its_failure() {
    let directory = TestDirectory::new(TEXTBOOK, "hit,cat\n");
    for (arguments, code, outcome) in [
        ("queries.csv -d absent.txt", 2, "failed"),
        ("queries.csv -d words.txt --min-found 50", 1, "min_found_missed"),
        ("absent*.csv", 2, "failed"),
        ("queries.csv -o words.txt/results.csv", 3, "failed"),
    ] {
        directory.write("run.json", "old").run(&format!("solve {arguments} --manifest run.json")).assert_code(code);
        assert_eq!(read_manifest(&directory, "run.json")["outcome"], outcome, "{arguments}");
    }
}

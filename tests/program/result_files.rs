use serde_json::{Value, json};

use crate::test_directory::{TEXTBOOK, TestDirectory};

const QUERIES: &str = "hit,cog\nhot,hot\nhot,cat\ndot,cat\nhot,four\n";

fn summary(directory: &TestDirectory, file: &str) -> Value {
    serde_json::from_str(&directory.run(&format!("summary {file} --json")).expect_stdout()).unwrap()
}

fn expected_summary() -> Value {
    json!({
        "queries": 5,
        "statuses": {
            "missing_word": 0, "length_mismatch": 1, "start_not_in_dictionary": 0, "target_not_in_dictionary": 2,
            "no_ladder": 0, "too_many_steps": 0, "too_many_ladders": 0, "found": 2,
        },
        "steps": [{ "steps": 0, "queries": 1 }, { "steps": 4, "queries": 1 }],
        "longest": [
            { "start": "hit", "target": "cog", "steps": 4, "path": ["hit", "hot", "dot", "dog", "cog"] },
            { "start": "hot", "target": "hot", "steps": 0, "path": ["hot"] },
        ],
        "unlisted": [{ "word": "cat", "queries": 2 }],
    })
}

#[test]
fn every_format_and_option_reads_alike() {
    let directory = TestDirectory::new(TEXTBOOK, QUERIES);
    directory.solve("-o plain.parquet");
    for file in ["r.parquet", "r.arrow", "r.csv", "r.tsv.zst", "r.jsonl.gz"] {
        for options in ["", "--classic --paths all"] {
            directory.solve(&format!("-o {file} {options}"));
            assert_eq!(summary(&directory, file), expected_summary(), "{file} {options}");
            assert_eq!(
                directory.run(&format!("diff plain.parquet {file}")).assert_exit(0, &["no changes"]).expect_rows(),
                [""; 0]
            );
        }
        directory.run(&format!("solve - -o empty-{file}")).assert_exit(2, &["standard input", "empty"]);
        directory.run_with_stdin(&format!("solve - -o empty-{file}"), b"start,target\n").expect_stdout();
        assert_eq!(summary(&directory, &format!("empty-{file}"))["queries"], 0);
    }
    directory.solve("-o r.parquet --paths none");
    directory.run("diff plain.parquet r.parquet").assert_exit(0, &["no changes"]);
    assert!(directory.run("summary r.parquet").expect_stdout().contains("4 steps: hit … cog"));
}

#[test]
fn results_of_format_version_1_open() {
    let directory = TestDirectory::new(TEXTBOOK, QUERIES);
    directory.solve("-o now.parquet --manifest now.json");
    let stored = |name: &str| std::fs::read(format!("{}/tests/stored/v1/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap();
    for file in ["results.parquet", "results.arrow", "results.csv", "results.jsonl"] {
        assert_eq!(summary(directory.write(file, stored(file)), file), expected_summary());
        assert_eq!(directory.run(&format!("diff {file} now.parquet")).assert_code(0).stderr, "no changes\n");
    }
    let [then, now]: [Value; 2] = [stored("manifest.json"), directory.read_bytes("now.json")]
        .map(|bytes| serde_json::from_slice(&bytes).unwrap());
    assert!(
        then.as_object().unwrap().keys().all(|key| now.get(key).is_some()) && then["dictionary"] == now["dictionary"]
    );
}

#[test]
fn diff_names_each_kind_of_change() {
    let directory = TestDirectory::new(
        "aa\nab\nbb\nbc\ncc\nxa\nppp\npqp\nqqp\nzz\n",
        "aa,zz\nzz,zz\naa,cc\naa,xa\nppp,qqp\naa,yy\naa,ab\nbb,bb\naa,cc\n",
    );
    directory.solve("-o old.parquet");
    directory
        .write("words.txt", "aa\nab\nac\nbb\nbc\ncc\nppp\nqpp\nqqp\naz\nzz\nyy\n")
        .write("queries.csv", "from,to\naa,ab\naa,yy\nppp,qqp\naa,xa\naa,cc\naa,zz\nab,ab\nzz,zz\n");
    directory.solve("-o new.parquet --require both");
    let notes = ["different dictionaries", "require was \"target\" and is \"both\"", "7 queries changed", "1 shorter"];
    let expected = "start,target,change,old_steps,new_steps,old_path,new_path\naa,yy,other_status,,,,\nppp,qqp,other_path,2,2,ppp pqp qqp,ppp qpp qqp\n\
        aa,xa,now_lost,1,,aa xa,\naa,cc,shorter,4,2,aa ab bb bc cc,aa ac cc\naa,zz,now_found,,2,,aa az zz\nab,ab,added,,0,,ab\nbb,bb,removed,0,,bb,\n";
    assert_eq!(directory.run("diff old.parquet new.parquet").assert_exit(1, &notes).stdout, expected);
    directory.run("diff new.parquet old.parquet").assert_exit(1, &["1 longer"]);
}

#[test]
fn diff_matches_many_queries_in_any_order_by_their_first_rows() {
    let row = |query: usize, steps: usize| format!("s{},t{},found,{steps}\n", query / 300, query % 300);
    let old = (0..80_000).map(|query| row(query, 5)).chain([row(40, 1)]);
    let new = (2..80_001).rev().map(|query| row(query, if query % 30_000 == 7 { 6 } else { 5 })).chain([row(50, 1)]);
    let directory = TestDirectory::new(TEXTBOOK, "");
    directory.write("old.csv", format!("start,target,status,steps\n{}", String::from_iter(old)));
    directory.write("new.csv", format!("start,target,status,steps\n{}", String::from_iter(new)));
    let changes = directory.run("diff old.csv new.csv").assert_exit(1, &["6 queries changed"]).stdout;
    let expected = [
        "s266,t200,added,,5,,",
        "s200,t7,longer,5,6,,",
        "s100,t7,longer,5,6,,",
        "s0,t7,longer,5,6,,",
        "s0,t0,removed,5,,,",
        "s0,t1,removed,5,,,",
    ];
    assert_eq!(Vec::from_iter(changes.lines().skip(1)), expected);
}

#[test]
fn results_that_were_saved_again_still_read() {
    let directory = TestDirectory::new(TEXTBOOK, "hot,dog\nhot,cat\n");
    directory.solve("-o r.parquet");
    directory.write("r.csv", "Start; Target; Status; Steps; Path\nhot; dog; FOUND; 2.0; hot dot dog\nhot; cat; target_not_in_dictionary; ; \n");
    directory.run("diff r.parquet r.csv").assert_exit(0, &["no changes"]);
}

#[test]
fn other_files_are_refused() {
    let directory = TestDirectory::new(TEXTBOOK, QUERIES);
    directory.run("summary queries.csv").assert_exit(2, &["queries.csv", "no status column"]);
    directory
        .write("trips.csv", "start,target,status,steps\nhome,work,late,9000\n")
        .run("diff trips.csv trips.csv")
        .assert_exit(2, &["\"late\""]);
}

#[test]
fn json_lines_results_may_omit_nulls_reorder_keys_and_escape_words() {
    let directory = TestDirectory::new("a\"b\na,b\néab\n", "zz,a\n\"a\"\"b\",\"a,b\"\naab,éab\n\"a,b\",\"a,b\"\n");
    directory.solve("--dictionary-format lines -o expected.parquet");
    let rows = [
        r#"{"start": "zz", "target": "a", "status": "length_mismatch"}"#,
        r#"{"start": "a\"b", "target": "a,b", "status": "found", "steps": 1, "path": ["a\"b", "a,b"]}"#,
        r#"{"path": ["aab", "\u00e9ab"], "steps": 1.0, "status": "found", "target": "\u00e9ab", "start": "aab"}"#,
        r#"{"start": "a,b", "target": "a,b", "status": "found", "extra": {}, "steps": 0, "path": [ "a,b" ]}"#,
    ];
    directory.write("r.jsonl", rows.join("\n")).run("diff expected.parquet r.jsonl").assert_exit(0, &["no changes"]);
    directory
        .write("r.jsonl", rows.join("\n") + "\n{")
        .run("summary r.jsonl")
        .assert_exit(2, &["line 5", "invalid JSON"]);
}

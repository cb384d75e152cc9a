use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use crate::test_directory::{TEXTBOOK, TestDirectory};

/// The six result cells of each row.
#[track_caller]
fn check(directory: &TestDirectory, name: &str, content: &str, options: &str) -> Vec<String> {
    let rows = directory
        .write(name, content)
        .run(&format!("check {name} -d words.txt {options} --format jsonl"))
        .expect_stdout();
    let format_row = |line| {
        let row: serde_json::Map<_, _> = serde_json::from_str(line).unwrap();
        Vec::from_iter(
            row.values().skip(row.len() - 6).map(|cell| cell.to_string().replace('"', "").replace("null", "-")),
        )
        .join(" ")
    };
    rows.lines().map(format_row).collect()
}

#[test]
fn the_verdict_is_the_first_error_along_the_path() {
    let cases = [
        ("hit,cog,hit hot dot dog cog", "valid - - 4 4 0"),
        ("hit,cog,HIT hot dot lot log dog cog", "valid - - 6 4 2"),
        ("hot,hot,hot dot hot", "valid - - 2 0 2"),
        ("hit,cog,", "empty_path - - - 4 -"),
        ("hit,cog,\" -> ,\"", "empty_path - - - 4 -"),
        ("hit,cog,hot dot xyz", "wrong_start 1 hot 2 4 -"),
        ("hit,cog,hit HAT cog", "unlisted_word 2 HAT 2 4 -"),
        ("hit,cog,hit hot dog", "illegal_step 3 dog 2 4 -"),
        ("hit,cog,hit hot hot", "illegal_step 3 hot 2 4 -"),
        ("hit,cog,hit hot dot", "wrong_target 3 dot 2 4 -"),
        ("hot,hit,hot hit", "unlisted_word 2 hit 1 - -"),
        (",cog,dog cog", "wrong_start 1 dog 1 - -"),
        ("hit,cog,\"Sure! Here it is:\n1. hit, \"\"hot\"\"\"", "wrong_start 1 Sure! 6 4 -"),
    ];
    let table = format!("start,target,path\n{}\n", cases.map(|case| case.0).join("\n"));
    assert_eq!(check(&TestDirectory::new(TEXTBOOK, ""), "a.csv", &table, ""), cases.map(|case| case.1));
}

#[test]
fn a_path_may_be_written_in_many_ways() {
    let directory = TestDirectory::new(TEXTBOOK, "");
    let texts = ["hot,dot,dog", "hot, dot; dog", "hot->dot->dog", "hot → dot > dog", "['hot', 'dot', 'dog']"];
    assert_eq!(check(&directory, "a.csv", &format!("Ladder\n{}\n", texts.join("\n")), ""), ["valid - - 2 2 0"; 5]);
    let files = [
        ("b.txt", "hot dot dog\n", ""),
        ("c.jsonl", r#"{"path": ["hot", "dot", "dog"], "start": "other"}"#, ""),
        ("d.json", r#"[["hot", "dot", "dog"]]"#, ""),
        ("e.csv", "id;answer\n7;hot,dot,dog\n", "--path-column answer --start hot --target dog"),
        ("f.csv", "a,b,path\nhot,dog,hot dot dog\n", "--start-column a --target-column 2"),
    ];
    for (name, content, options) in files {
        assert_eq!(check(&directory, name, content, options), ["valid - - 2 2 0"], "{name}");
    }
    assert_eq!(
        check(&directory, "g.jsonl", "{\"path\": [\"hot\", null]}\n{\"path\": null}\n", ""),
        ["unlisted_word 2  1 - -", "empty_path - - - - -"]
    );
    assert_eq!(check(&directory, "b.txt", "hot dot\n", "--target cog"), ["wrong_target 2 dot 1 3 -"]);
    directory.run("check e.csv -d words.txt").assert_exit(2, &["--path-column"]);
}

#[test]
fn a_word_with_several_forms_has_one_of_them_inside_a_path() {
    let directory =
        TestDirectory::new("LED L EH1 D\nREAD R EH1 D\nREAD(2) R IY1 D\nSEED S IY1 D\nDEED D IY1 D\nRED R EH1 D\n", "");
    let rows = check(&directory, "a.csv", "path\nseed read deed\nled read seed\nread seed\nred read\n", "--unit token");
    assert_eq!(
        rows,
        ["valid - - 2 1 1", "illegal_step 3 seed 2 3 -", "illegal_step 2 seed 1 2 -", "illegal_step 2 read 1 0 -"]
    );
    directory.write("words.txt", "K AE1 T\nB AE1 T\n");
    assert_eq!(
        check(&directory, "a.csv", "path\nK AE1 T -> B AE1 T\nK.AE1.T B.AE1.T\n", "--unit token"),
        ["valid - - 1 1 0"; 2]
    );
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 30, rng_seed: RngSeed::Fixed(1878), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn every_ladder_that_solve_writes_is_valid(
        words in prop::collection::vec("[aÉe,>=\\-\\['\"]{1,3}", 30..80),
        format in select(&["csv", "tsv", "jsonl", "parquet", "arrow"][..]),
        options in select(&["", "--moves substitute,insert-delete,anagram", "--ignore-accents --moves insert-delete", "--unit ipa", "--digraphs ae", "--top 25 --ranked"][..]),
    ) {
        let directory = TestDirectory::new("", "");
        let queries = Vec::from_iter(words.iter().zip(words.iter().rev()));
        directory.write("w.json", serde_json::to_string(&words).unwrap()).write("q.json", serde_json::to_string(&queries).unwrap());
        let options = format!("-d w.json --require none {options}");
        directory.run(&format!("solve q.json --paths all --max-paths 3 -o out.{format} {options}")).assert_code(0);
        for line in directory.run(&format!("check out.{format} --format jsonl {options}")).expect_stdout().lines() {
            let row: serde_json::Value = serde_json::from_str(line).unwrap();
            let expected = if row["status"] == "found" { ("valid", Some(0)) } else { ("empty_path", None) };
            prop_assert_eq!((row["verdict"].as_str().unwrap(), row["extra_steps"].as_u64()), expected, "{}", line);
        }
    }
}

#[test]
fn json_paths_of_mixed_types_each_get_a_verdict() {
    let directory = TestDirectory::new(TEXTBOOK, "");
    let paths = [r#"["hot", "dot"]"#, r#""hot -> dot""#, r#"{"words": 2}"#, "7", "null", r#"[["hot"]]"#];
    directory.write("ladders.jsonl", String::from_iter(paths.map(|path| format!("{{\"path\": {path}}}\n"))));
    let rows = directory.run("check ladders.jsonl -d words.txt --require both --format tsv").expect_rows();
    let verdicts = Vec::from_iter(rows.iter().map(|row| row.split('\t').nth(1).unwrap()));
    assert_eq!(verdicts, ["valid", "valid", "unlisted_word", "unlisted_word", "empty_path", "unlisted_word"]);
}

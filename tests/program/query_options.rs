//! Fixed endpoints, limits on steps, and query tables as other tools write them.

use crate::test_directory::{TEXTBOOK, TestDirectory, create_zip, gzip};

#[track_caller]
fn solve_file(name: &str, content: &str, options: &str) -> Vec<String> {
    let directory = TestDirectory::new(TEXTBOOK, "");
    let output = directory.write(name, content).run(&format!("solve {name} -d words.txt --paths none {options}"));
    output.expect_stdout().lines().map(|row| row.strip_suffix(",status,length,steps").unwrap_or(row).into()).collect()
}

#[test]
fn a_fixed_start_needs_one_column() {
    let expected = ["start,target", "hit,cog,found,5,4", "hit,dot,found,3,2"];
    for (name, content) in [
        ("q.txt", "cog\ndot\n"),
        ("q.csv", "target\ncog\ndot\n"),
        ("q.csv", "start\ncog\ndot\n"),
        ("q.json", r#"["cog", "dot"]"#),
    ] {
        assert_eq!(solve_file(name, content, "--start hit"), expected, "{content:?}");
    }
    assert_eq!(solve_file("q.csv", "id,word\n7,hit\n", "--target cog"), ["id,word,target", "7,hit,cog,found,5,4"]);
    assert_eq!(
        solve_file("q.csv", "start,target\nx,cog\n", "--start hit"),
        ["input_start,start,target", "x,hit,cog,found,5,4"]
    );

    let directory = TestDirectory::new(TEXTBOOK, "");
    directory
        .write("q.txt", "end\ncog\n")
        .run("solve q.txt --start hit")
        .assert_exit(2, &["may be a header or a query"]);
    assert_eq!(solve_file("q.txt", "end\ncog\n", "--start hit --no-header").len(), 3);
}

#[test]
fn a_ladder_over_max_steps_has_its_own_status() {
    let directory = TestDirectory::new(TEXTBOOK, "hit,cog\nhot,dog\nhit,hat\nhot,hot\n");
    let rows = directory.solve("--max-steps 2 --paths all");
    assert_eq!(rows[..2], ["hit,cog,too_many_steps,,,,0,", "hot,dog,found,3,2,hot dot dog,1,1"]);
    let rows = directory.solve("--max-steps 0 --require none --classic --paths none");
    assert_eq!(rows[2..], ["hit,hat,too_many_steps,0,0", "hot,hot,found,0,0"]);
    let explanation = directory.run("find hit cog -d words.txt --max-steps 3").assert_code(1).stdout;
    assert!(explanation.starts_with("no ladder: the shortest ladder has more than 3 steps"), "{explanation}");
    directory.run("find hit cog -d words.txt --max-steps 4").assert_code(0);
}

#[test]
fn earlier_results_can_be_replaced() {
    let content = "id,start,target,status,Steps,path\n1,hit,cog,no_ladder,,\n";
    assert_eq!(solve_file("q.csv", content, "--replace-results"), ["id,start,target", "1,hit,cog,found,5,4"]);
}

#[test]
fn json_documents_hold_arrays_of_queries() {
    let rows = ["hit,cog,found,5,4", "dot,lot,found,2,1"];
    let [first, second] = [r#"{"start": "hit", "target": "cog"}"#, "{\"start\": \"dot\",\n \"target\": \"lot\"}"];
    for content in [
        format!("[\n{first},\n{second}\n]"),
        r#"[["hit", "cog"], ["dot", "lot"]]"#.into(),
        format!(r#"{{"version": 2, "authors": [{{"name": "x"}}], "puzzles": [{first}, {second}]}}"#),
        format!("{first}\n{}", second.replace('\n', "")),
    ] {
        assert_eq!(solve_file("q.json", &content, "")[1..], rows, "{content}");
    }
    let grouped = format!(r#"{{"easy": [{first}], "hard": [{second}]}}"#);
    assert_eq!(
        solve_file("q.json", &grouped, ""),
        ["start,target,group", "hit,cog,easy,found,5,4", "dot,lot,hard,found,2,1"]
    );
    let large_id = r#"[{"start": "hit", "target": "cog", "id": 123456789012345678901234}]"#;
    assert_eq!(solve_file("q.json", large_id, "")[1], "hit,cog,123456789012345678901234,found,5,4");
    let directory = TestDirectory::new(TEXTBOOK, "");
    directory.write("q.json", r#"[["hit", "cog"], 5]"#).run("solve q.json").assert_exit(2, &["q.json", "item 2"]);
    directory.write("q.json", "[\n[\"hit\",").run("solve q.json").assert_exit(2, &["line 2", "invalid JSON"]);
}

#[test]
fn text_as_spark_and_r_write_it() {
    let escaped = "start,target,note\nhit,cog,\"say \\\"hi\\\" now\"\n";
    assert_eq!(solve_file("q.csv", escaped, "")[1], r#"hit,cog,"say ""hi"" now",found,5,4"#);
    for delimiter in ["\t", " ", ","] {
        let content = "\"start\"|\"target\"\n\"1\"|\"hit\"|\"cog\"\n\"2\"|\"dot\"|\"lot\"\n".replace('|', delimiter);
        let expected = ["column_1,start,target", "1,hit,cog,found,5,4", "2,dot,lot,found,2,1"];
        assert_eq!(solve_file("q.txt", &content, ""), expected, "{delimiter:?}");
    }
}

#[test]
fn a_plain_list_of_pairs_may_have_comments() {
    for content in ["# Three letters\nhit cog\n# Some more\n#hot dog\ndot lot\n", "hit,cog\n# a, b, c\ndot,lot\n"] {
        assert_eq!(solve_file("q.txt", content, "")[1..], ["hit,cog,found,5,4", "dot,lot,found,2,1"], "{content:?}");
    }
    assert_eq!(solve_file("q.csv", "hit,cog\n#N/A,cog\n", "").len(), 3);
}

#[test]
fn an_unnamed_column_is_kept_only_if_some_row_fills_it() {
    let empty_rows = "start,target,,\n".to_owned() + &"hit,cog,,\n".repeat(40_000);
    assert_eq!(solve_file("q.csv", &empty_rows, "")[0], "start,target");
    let rows = solve_file("q.csv", &(empty_rows + "dot,lot,,checked\n"), "");
    assert_eq!([&rows[0], &rows[40_001]], ["start,target,column_4", "dot,lot,checked,found,2,1"]);
}

#[test]
fn a_binary_file_is_named_as_such() {
    let directory = TestDirectory::new(TEXTBOOK, "");
    let files: [(&[u8], &str); 3] = [
        (b"\x89PNG\r\n\x1A\n\0\0\0\rIHDR\0\0\x01", "image/png"),
        (&gzip("hit,cog\n"), "extension .gz"),
        (b"\x01\x02\xFE\0\x03", "binary file"),
    ];
    for (content, description) in files {
        for command in ["solve file", "find hit cog -d file"] {
            let output = directory.write("file", content).run(command).assert_exit(2, &["binary file", description]);
            assert!(!output.stderr.contains("encoding"), "{output:?}");
        }
    }
    directory
        .write("two.zip", create_zip(&[("a.csv", ""), ("b.csv", "")]))
        .run("solve two.zip")
        .assert_exit(2, &["holds 2 files"]);
}

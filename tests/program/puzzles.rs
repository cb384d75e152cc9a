//! Calendars of pairs, other ladders than the shortest, and explained changes.

use std::collections::BTreeSet;

use crate::test_directory::{TEXTBOOK, TestDirectory, generate_binary_words};

#[test]
fn a_calendar_avoids_last_years_ends_without_changing_the_graph() {
    let directory = TestDirectory::new("", "");
    let command = "pairs 60 --letters 4 --steps 3..6 --balance --distinct-ends --unique --common 30000 --details";
    directory.run(&format!("{command} -o old.csv")).assert_exit(0, &["--common 30000 kept 39,", "including ties"]);
    directory
        .run(&format!("{command} --seed 1 --exclude-ends old.csv --exclude-pairs old.csv -o new.csv"))
        .assert_code(0);
    let rows = directory.run("solve old.csv new.csv --count").expect_rows();
    let rows = Vec::from_iter(rows.iter().map(|row| Vec::from_iter(row.split(','))));
    assert_eq!(BTreeSet::from_iter(rows.iter().flat_map(|row| &row[..2])).len(), 240);
    assert!(rows.iter().all(|row| row[2..5] == [row[8], row[9], row[10]] && row[4] == "1"), "{rows:?}");
    assert_eq!(rows.iter().filter(|row| row[2] == "6").count(), 30);
    assert!(!rows[..60].is_sorted_by_key(|row| std::cmp::Reverse(row[2])));
}

#[test]
fn too_few_pairs_name_the_condition_that_binds() {
    let directory = TestDirectory::new(TEXTBOOK, "hot,dot\n");
    directory.write("ends.txt", "hot\ndot\nlot\n");
    let cases = [
        ("4 --distinct-ends --unique --steps 1", "--distinct-ends"),
        ("4 --exclude-ends ends.txt", "only 3 pairs"),
        ("4 --exclude-ends ends.txt --distinct-ends", "--exclude-ends"),
        ("15 --exclude-pairs queries.csv", "--exclude-pairs"),
        ("6 --start hot", "--start"),
        ("6 --steps 1..3 --balance", "--balance"),
        ("2 --steps 3", "--steps"),
        ("1 --letters 4", "--letters"),
        ("1 --balance", "upper bound"),
        ("1 --target zzz", "not in the dictionary"),
    ];
    for (options, expected) in cases {
        directory.run(&format!("pairs {options} -d words.txt")).assert_exit(2, &[expected]);
    }
    directory.write("empty.csv", "").run("pairs 1 --exclude-ends empty.csv --exclude-pairs empty.csv").assert_code(0);
    directory.run("pairs 1 --start rape").assert_exit(2, &["--allow-sensitive"]);
    assert!(directory.run("pairs 1 --start rape --allow-sensitive").expect_rows()[0].starts_with("rape,"));
}

#[test]
fn extra_steps_list_longer_ladders_after_the_shortest() {
    let directory = TestDirectory::new(TEXTBOOK, "hit,cog\nhot,cat\nhot,hot\n");
    let expected = [
        "hit,cog,found,5,4,hit hot dot dog cog,2,1",
        "hit,cog,found,5,4,hit hot lot log cog,2,2",
        "hit,cog,found,6,5,hit hot lot dot dog cog,2,3",
        "hit,cog,found,6,5,hit hot lot log dog cog,2,4",
        "hit,cog,found,6,5,hit hot dot dog log cog,2,5",
        "hit,cog,found,6,5,hit hot dot lot log cog,2,6",
        "hot,cat,target_not_in_dictionary,,,,0,",
        "hot,hot,found,1,0,hot,1,1",
    ];
    assert_eq!(directory.solve("--paths all --extra-steps 1"), expected);
    assert_eq!(directory.solve("--paths all --extra-steps 1 --small-thresholds"), expected);
    assert_eq!(directory.solve("--paths all --extra-steps 9 --max-steps 4"), directory.solve("--paths all"));
    assert_eq!(
        directory.run("find hit cog -d words.txt --all --extra-steps 4000000000").expect_stdout().lines().count(),
        8
    );
    directory.run("solve queries.csv --extra-steps 1").assert_exit(2, &["--paths all"]);
    directory.run("find cold warm --all --extra-steps 1 --prefer common").assert_exit(2, &["common"]);
}

#[test]
fn the_limit_of_a_million_ladders_counts_the_longer_ones() {
    let directory = TestDirectory::new(&generate_binary_words(8), "aaaaaaaa,bbbbbbbb\n");
    let rows = directory.solve("--paths all --extra-steps 2");
    assert!(rows.len() == 1 && rows[0].contains("too_many_ladders") && rows[0].ends_with(",40320,1"), "{rows:?}");
    assert_eq!(directory.solve("--paths all --extra-steps 2 --max-paths 40322").len(), 40_322);
}

#[test]
fn find_draws_all_shortest_ladders() {
    let directory = TestDirectory::new(&format!("{TEXTBOOK}<&\"\n<&\\\n{}", generate_binary_words(10)), "");
    directory.run("find hit cog -d words.txt --all -o out.svg").assert_exit(0, &["2 ladders"]);
    let picture = directory.read("out.svg");
    assert!(picture.contains(">do<tspan>g</tspan></text>") && picture.matches("<path").count() == 7, "{picture}");
    directory.run("find <&\" <&\\ -d words.txt --all -o out.svg").assert_code(0);
    assert!(!directory.read("out.svg").contains("<&\""));
    directory.run("find <&\" <&\\ -d words.txt --all -o out.dot").assert_code(0);
    assert!(
        directory.read("out.dot").contains(r#"step0_0 [label="<&amp;\""];"#)
            && directory.read("out.dot").contains(r#"step0_0 -> step1_0 [label="\\"];"#)
    );
    directory.run("find aaaaaaaaaa bbbbbbbbbb -d words.txt --all -o large.svg").assert_exit(2, &["too large to draw"]);
    directory.run("find hit cog -d words.txt --all -o out.png").assert_exit(2, &[".svg or .dot"]);
    assert!(!directory.path("large.svg").exists());
}

#[test]
fn find_names_the_filter_and_suggests_accents() {
    let directory = TestDirectory::new("été 9\nête 1\nate 8\nEve 7\n", "");
    let find = |arguments: &str| directory.run(&format!("find {arguments} -d words.txt")).assert_code(1).stdout;
    assert!(find("ate ete").ends_with("the nearest listed words: été, ête\n"));
    assert!(find("ate ête --top 3 --lowercase-only").ends_with("ête was dropped by --top\n"));
    assert!(find("ate eve --top 3 --lowercase-only").ends_with("eve was dropped by --lowercase-only\n"));
}

#[test]
fn reach_writes_the_map_of_each_start() {
    let directory = TestDirectory::new(TEXTBOOK, "");
    directory.write("starts.txt", "HOT\n\nzzz\nhit\ncog\n");
    let list_rows = |start: &str| {
        let rows = directory.run(&format!("reach {start} -d words.txt --max-steps 2")).expect_rows();
        Vec::from_iter(rows.iter().map(|row| format!("{start},{row}")))
    };
    let expected = ["hot", "hit", "cog"].map(list_rows).concat();
    for options in ["", "--small-thresholds"] {
        assert_eq!(
            directory.run(&format!("reach --starts starts.txt -d words.txt --max-steps 2 {options}")).expect_rows(),
            expected
        );
    }
    directory.run("reach --starts starts.txt -d words.txt --require both").assert_exit(2, &["\"zzz\""]);
}

#[test]
fn diff_says_why_a_result_changed() {
    let directory = TestDirectory::new(TEXTBOOK, "hot,dot\ndot,cog\ndot,log\nlot,dog\ncog,dog\n");
    directory.write("new.txt", "dot\ndog\nlog\ncog\ncot\nlot\n");
    directory.solve("--count -o old.parquet");
    directory.run("solve queries.csv -d new.txt --count -o new.csv").assert_code(0);
    let diff = |options: &str| directory.run(&format!("diff old.parquet new.csv {options}"));
    assert!(
        diff("")
            .assert_code(1)
            .stdout
            .ends_with("old_ladder_count,new_ladder_count\ndot,cog,other_path,2,2,dot dog cog,dot cot cog,1,2\n")
    );

    let explain = |only: &str| diff(&format!("--old-dictionary words.txt --new-dictionary new.txt {only}"));
    let rows =
        ["hot,dot,end_removed,1,1,hot dot,hot dot,1,1,hot,", "dot,cog,other_path,2,2,dot dog cog,dot cot cog,1,2,,cot"];
    assert_eq!(Vec::from_iter(explain("").assert_code(1).stdout.lines().skip(1)), rows);
    assert_eq!(Vec::from_iter(explain("--only other_count,longer").assert_code(1).stdout.lines().skip(1)), rows[1..]);
    assert!(explain("--only now_lost").expect_rows().is_empty());
    diff("--only end_removed").assert_exit(2, &["dictionary"]);
    diff("--old-dictionary words.txt").assert_exit(2, &["--new-dictionary"]);
}

use crate::test_directory::{TEXTBOOK, TestDirectory};

#[test]
fn each_change_is_named() {
    let directory = TestDirectory::new("cat\ncoat\noat\nout\n", "");
    let run = directory.run("find CAT out -d words.txt --moves insert-delete,substitute --exclude words.txt");
    run.assert_exit(2, &["leaves no words; change or remove --exclude"]);
    assert_eq!(directory.run("find CAT out -d words.txt").expect_stdout(), "cat\noat   c → o\nout   a → u\n");
    assert_eq!(
        directory.run("find cat oat -d words.txt --moves insert-delete").expect_stdout(),
        "cat\ncoat   +o\noat    -c\n"
    );
}

#[test]
fn colour_marks_the_letter_unless_it_is_turned_off() {
    let directory = TestDirectory::new(TEXTBOOK, "");
    let stdout = |variable| directory.command("find hot dot -d words.txt").env(variable, "1").output().unwrap().stdout;
    assert!(String::from_utf8(stdout("CLICOLOR_FORCE")).unwrap().contains("md\x1b[0mot"));
    assert!(!stdout("NO_COLOR").contains(&0x1b));
}

#[test]
fn all_ladders_come_in_order() {
    let directory = TestDirectory::new(TEXTBOOK, "");
    assert_eq!(
        directory.run("find hit cog -d words.txt --all").assert_exit(0, &["2 ladders of 4 steps"]).stdout,
        "hit hot dot dog cog\nhit hot lot log cog\n"
    );
    assert_eq!(
        directory.run("find hit cog -d words.txt --all --max-paths 1").assert_exit(0, &["first 1 of 2"]).stdout,
        "hit hot dot dog cog\n"
    );
}

#[test]
fn the_reason_for_no_ladder_is_printed() {
    let directory = TestDirectory::new("hot\ndot\ndog\nzip\nzap\n", "");
    let get_reason = |query| directory.run(&format!("find {query} -d words.txt")).assert_code(1).stdout;
    assert_eq!(get_reason("hot zip"), "no ladder: hot can reach 2 other words, and zip can reach 1 other word\n");
    assert_eq!(
        get_reason("hot zop"),
        "no ladder: the target, zop, is not in the dictionary\nzop is not listed; the nearest listed words: zap, zip\n"
    );
    assert!(get_reason("hot four").contains("hot has 3 letters and four has 4"));
    assert!(get_reason("hot \x1b[2").contains(r"\u{1b}[2 is not listed"));
}

#[test]
fn the_embedded_list_is_clean_and_ranked() {
    let directory = TestDirectory::new("", "");
    directory.run("find cold warm --prefer common --top 20000").assert_exit(0, &["4 steps"]);
    for (word, code) in [("café", 0), ("spices", 0), ("cocktail", 0), ("cat's", 1), ("fuck", 1), ("shitload", 1)] {
        directory.run(&format!("find {word} {word}")).assert_code(code);
    }
}

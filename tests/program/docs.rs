//! Keeps the manual true.

use std::fs;
use std::path::Path;

use crate::test_directory::TestDirectory;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
const COMMANDS: [&str; 11] =
    ["solve", "find", "reach", "check", "neighbours", "analyze", "pairs", "summary", "diff", "completions", "man"];

#[test]
fn the_option_reference_is_the_programs_help() {
    let directory = TestDirectory::new("", "");
    let section = |command: &str| {
        let help = String::from_utf8(
            directory.command(&format!("{command} --help")).env("COLUMNS", "100").output().unwrap().stdout,
        )
        .unwrap();
        assert!(help.contains("Examples:"), "{command}");
        format!("\n## {}\n\n```text\n{help}```\n", format!("ladder {command}").trim())
    };
    let opening = "# Options\n\nThis is the program's own help. `UPDATE_DOCS=1 cargo test` writes it again.\n";
    let (reference, path) = (
        opening.to_owned() + &[""].into_iter().chain(COMMANDS).map(section).collect::<String>(),
        Path::new(ROOT).join("docs/options.md"),
    );
    if std::env::var_os("UPDATE_DOCS").is_some() {
        fs::write(&path, &reference).unwrap();
    }
    assert!(fs::read_to_string(path).unwrap() == reference, "run UPDATE_DOCS=1 cargo test");
}

/// In a `console` block, each `$ ladder` line must print what follows it. Messages are not shown.
#[test]
fn the_examples_print_what_they_show() {
    let pages = fs::read_dir(Path::new(ROOT).join("docs"))
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .chain([Path::new(ROOT).join("README.md")]);
    let mut examples = 0;
    for page in pages.filter(|page| page.extension().is_some_and(|extension| extension == "md")) {
        let (directory, text) = (TestDirectory::new("", ""), fs::read_to_string(&page).unwrap());
        for file in fs::read_dir(Path::new(ROOT).join("queries")).unwrap().map(Result::unwrap) {
            directory.write(&format!("queries/{}", file.file_name().display()), fs::read(file.path()).unwrap());
        }
        for block in text.split("```console\n").skip(1).map(|rest| rest.split("```").next().unwrap()) {
            for (arguments, shown) in block.split("$ ladder ").skip(1).map(|example| example.split_once('\n').unwrap())
            {
                let run = directory.run(arguments);
                assert!(run.code < 2, "{run:?}");
                assert!(run.stdout == shown, "{}: {arguments}\n{}{}", page.display(), run.stdout, run.stderr);
                examples += 1;
            }
        }
    }
    assert!(examples >= 10);
}

#[test]
fn completions_and_the_manual_page() {
    let directory = TestDirectory::new("", "");
    assert!(directory.run("completions bash").expect_stdout().contains("--max-paths"));
    assert!(
        directory.run("man").expect_stdout().contains(".TH ladder 1")
            && directory.run("man solve").expect_stdout().contains(r"\-\-min\-found")
    );
    directory.run("").assert_exit(2, &["Usage"]);
    directory.run("solve").assert_exit(2, &["<QUERIES>"]);
}

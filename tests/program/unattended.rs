use std::fs;
use std::io::{Read, Write};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::ExitStatusExt;

use std::process::{Command, Stdio};

use serde_json::{Value, json};

use crate::test_directory::{LADDER, RunOutput, TEXTBOOK, TestDirectory};

const FILES: [&str; 3] = ["old.csv", "queries.csv", "words.txt"];

fn create_with_old_output(queries: &str) -> TestDirectory {
    let directory = TestDirectory::new(TEXTBOOK, queries);
    directory.write("old.csv", "old");
    directory
}

#[track_caller]
fn assert_untouched(directory: &TestDirectory) {
    assert_eq!(directory.read("old.csv"), "old");
    assert_eq!(directory.list("."), FILES);
}

#[test]
fn bad_input_on_the_last_row_leaves_the_old_output() {
    let directory = create_with_old_output(&("hit,cog\n".repeat(200_000) + "a,b,c\n"));
    directory.run("solve queries.csv -d words.txt -o old.csv").assert_exit(2, &["line 200002"]);
    assert_untouched(&directory);
}

#[test]
#[cfg(target_os = "linux")]
fn a_signal_leaves_the_old_output_and_no_temporary_file() {
    for (signal, number) in [("KILL", 9), ("INT", 2), ("TERM", 15)] {
        let directory = create_with_old_output("");
        // A shell's background job, which this test may be, inherits an ignored SIGINT.
        let arguments = ["--default-signal", LADDER, "solve", "-", "-d", "words.txt", "-o", "old.csv"];
        let mut child =
            Command::new("env").args(arguments).current_dir(directory.path(".")).stdin(Stdio::piped()).spawn().unwrap();
        // A pipe holds far less than this, so the program has begun reading once it is written.
        child.stdin.as_mut().unwrap().write_all("hit,cog\n".repeat(100_000).as_bytes()).unwrap();
        directory.run_shell(&format!("kill -{signal} {}", child.id())).expect_stdout();
        assert_eq!(child.wait().unwrap().signal(), Some(number));
        assert_untouched(&directory);
    }
}

#[test]
fn a_full_disk_is_exit_code_3() {
    let directory = create_with_old_output(&"hit,cog\n".repeat(5_000));
    for format in ["csv", "arrow", "parquet"] {
        let script = format!(
            "trap '' XFSZ; ulimit -f 1; exec \"$0\" solve queries.csv -d words.txt -o old.csv --format {format}"
        );
        directory.run_shell(&script).assert_exit(3, &["cannot write old.csv"]);
        assert_untouched(&directory);
    }
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let directory = create_with_old_output(&"hit,cog\n".repeat(100_000));
    for format in ["csv", "arrow"] {
        let mut child = directory.command(&format!("solve queries.csv --quiet --format {format}")).spawn().unwrap();
        child.stdout.take().unwrap().read_exact(&mut [0; 10]).unwrap();
        assert_eq!(RunOutput::from(child.wait_with_output().unwrap()).assert_code(0).stderr, "");
    }
}

#[test]
fn directories_are_created_and_files_get_default_permissions() {
    let directory = create_with_old_output("hit,cog\n");
    directory.run_shell("umask 022; exec \"$0\" solve queries.csv -d words.txt -o a/b/new.csv").expect_stdout();
    assert_eq!(fs::metadata(directory.path("a/b/new.csv")).unwrap().permissions().mode() & 0o777, 0o644);

    std::os::unix::fs::symlink("old.csv", directory.path("latest.csv")).unwrap();
    directory.solve("-o latest.csv");
    assert!(directory.path("latest.csv").is_symlink());
    assert!(directory.read("old.csv") == directory.read("a/b/new.csv"));
    assert_eq!(directory.solve("-o /dev/null"), [""; 0]);
}

#[test]
fn an_input_is_never_an_output() {
    let directory = create_with_old_output("hit,cog\n");
    std::os::unix::fs::symlink("queries.csv", directory.path("link.csv")).unwrap();
    for outputs in [
        "-o queries.csv",
        "-o ./link.csv",
        "-o words.txt --format csv",
        "--manifest words.txt",
        "-o r.csv --manifest ./r.csv",
    ] {
        directory.run(&format!("solve queries.csv -d words.txt {outputs}")).assert_exit(2, &["would change"]);
    }
    directory.run_shell("exec \"$0\" solve - -o queries.csv < queries.csv").assert_exit(2, &["would change"]);
    assert_eq!(
        (directory.read("queries.csv"), directory.read("words.txt")),
        ("start,target\nhit,cog\n".into(), TEXTBOOK.into())
    );
}

#[test]
fn an_unwritable_output_is_found_before_the_work() {
    create_with_old_output("")
        .run("solve absent.csv -d absent.txt -o old.csv/r.csv")
        .assert_exit(3, &["cannot write old.csv/r.csv"]);
}

#[test]
fn the_manifest_and_min_found() {
    let directory = create_with_old_output("hit,cog\nhot,cat\nhot,cow\n");
    let manifest = || serde_json::from_str::<Value>(&directory.read("run.json")).unwrap();
    let run = directory.run("solve queries.csv -d words.txt -o old.csv --min-found 34 --manifest run.json --quiet");
    run.assert_exit(1, &["33.3%", "dictionary may be the wrong one"]);
    let first = manifest();
    assert_eq!((directory.read("old.csv"), &first["output_written"]), ("old".into(), &json!(false)));
    let pointers =
        ["/format_version", "/queries", "/statuses/found", "/statuses/target_not_in_dictionary", "/unlisted_starts"];
    assert_eq!(pointers.map(|pointer| first.pointer(pointer).unwrap().as_u64().unwrap()), [1, 3, 1, 2, 1]);
    assert_eq!(
        (&first["options"]["require"], &first["program_version"]),
        (&json!("target"), &json!(env!("CARGO_PKG_VERSION")))
    );
    assert!(first["seconds"]["total"].as_f64().unwrap() > 0.0);

    directory.write("words.txt", "cog,log,lot,dog,dot,hot").solve("-o old.csv --min-found 33 --manifest run.json");
    assert!(directory.read("old.csv").starts_with("start,"));
    assert_eq!(manifest()["dictionary"]["hash"], first["dictionary"]["hash"]);
    directory.write("words.txt", "cog,log").solve("--manifest run.json");
    assert_ne!(manifest()["dictionary"]["hash"], first["dictionary"]["hash"]);
}

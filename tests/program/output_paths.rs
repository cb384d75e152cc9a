//! Output goes where the path says, and never replaces another file.

use std::fs;
use std::io::Write;
use std::os::unix::fs::{PermissionsExt, symlink};

use word_ladder::Destination;

use crate::test_directory::{TEXTBOOK, TestDirectory};

const RESULTS: &str = "start,target,status,length,steps,path\nhot,dot,found,2,1,hot dot\n";

#[test]
fn urls_and_directories_are_refused() {
    let directory = TestDirectory::new(TEXTBOOK, "hot,dot\n");
    for (arguments, cause) in [
        ("solve queries.csv -o s3://bucket/r.parquet", "is a URL"),
        ("solve queries.csv -o dbfs:/r.parquet", "is a URL"),
        ("solve queries.csv --manifest gs://bucket/m.json", "is a URL"),
        ("analyze -o s3://bucket/analysis", "is a URL"),
        ("solve s3://bucket/q.csv", "is a URL"),
        ("solve queries.csv -d s3://bucket/words.txt", "is a URL"),
        ("summary file:///r.csv", "is a URL"),
        ("solve queries.csv -o results/ --format csv", "is a directory"),
        ("solve queries.csv -o results.csv/.", "is a directory"),
        ("solve queries.csv --manifest runs/", "is a directory"),
    ] {
        directory.run(arguments).assert_exit(2, &[cause]);
        assert_eq!(directory.list("."), ["queries.csv", "words.txt"], "{arguments}");
    }
}

#[test]
fn no_spelling_of_a_path_overwrites_an_input() {
    let directory = TestDirectory::new(TEXTBOOK, "hot,dot\n");
    directory.solve("-o store/a.parquet");
    directory.solve("-o other/b.parquet");
    fs::create_dir(directory.path("dataset")).unwrap();
    symlink("../store/a.parquet", directory.path("dataset/a.parquet")).unwrap();
    symlink("../other", directory.path("dataset/linked")).unwrap();
    for arguments in [
        "queries.csv -o new/../queries.csv",
        "queries.csv -o r.csv --manifest new/../r.csv",
        "queries.csv --manifest new/deeper/../../words.txt",
        "dataset -o store/a.parquet",
        "dataset -o dataset/a.parquet",
        "dataset -o other/new.parquet",
        "dataset -o new/../dataset/new.parquet",
        "queries.csv -o /dev/stdout >> queries.csv",
        "queries.csv --manifest m.json > m.json",
    ] {
        directory.run_shell(&format!("exec \"$0\" solve -d words.txt {arguments}")).assert_exit(2, &["would change"]);
    }
    directory.write("analysis/report.html", "mine");
    directory.run("analyze -d words.txt -o new/../analysis").assert_exit(2, &["would be lost"]);
}

#[test]
fn a_dangling_symlink_is_written_through() {
    let directory = TestDirectory::new(TEXTBOOK, "hot,dot\n");
    symlink("runs/today.csv", directory.path("latest.csv")).unwrap();
    directory.run_shell("umask 022; exec \"$0\" solve queries.csv -d words.txt -o latest.csv").expect_stdout();
    assert!(directory.path("latest.csv").is_symlink());
    assert_eq!(directory.read("runs/today.csv"), RESULTS);
    assert_eq!(fs::metadata(directory.path("runs/today.csv")).unwrap().permissions().mode() & 0o777, 0o644);
}

#[test]
fn a_descriptor_path_uses_the_open_descriptor() {
    let directory = TestDirectory::new(TEXTBOOK, "hot,dot\n");
    symlink("/dev/stdout", directory.path("link")).unwrap();
    for output in ["/dev/stdout", "/dev/fd/1", "/dev/fd/3 3>&1", "link"] {
        directory
            .run_shell(&format!(
                "{{ echo before; \"$0\" solve queries.csv -d words.txt -o {output}; echo after; }} > log"
            ))
            .expect_stdout();
        assert_eq!(directory.read("log"), format!("before\n{RESULTS}after\n"), "{output}");
    }
}

#[test]
fn commit_keeps_buffered_bytes() {
    let directory = TestDirectory::new("", "");
    for flushes in [true, false] {
        let mut destination = Destination::create(directory.path("out"), &[]).unwrap();
        write!(destination, "{flushes}").unwrap();
        if flushes {
            destination.flush().unwrap();
        }
        destination.commit().unwrap();
        assert_eq!(directory.read("out"), flushes.to_string());
    }
}

#[test]
fn a_closed_pipe_does_not_change_the_exit_code() {
    let directory = TestDirectory::new(TEXTBOOK, "hot,dot\nhot,cat\n");
    let run_with_closed_pipe = |arguments: &str| {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        directory.command(arguments).stdout(writer).output().unwrap().status.code()
    };
    assert_eq!(run_with_closed_pipe("solve queries.csv -d words.txt --min-found 80 --manifest m.json"), Some(1));
    assert!(directory.read("m.json").contains("\"queries\": 2"));
    assert_eq!(run_with_closed_pipe("solve queries.csv -d words.txt --min-found 50"), Some(0));
    assert_eq!(run_with_closed_pipe("find hot cat -d words.txt"), Some(1));

    assert_eq!(run_with_closed_pipe("solve queries.csv -d words.txt -o r.csv --manifest -"), Some(0));
    assert!(directory.read("r.csv").starts_with(RESULTS));
}

//! A temporary directory to run the program in.

use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};

pub const LADDER: &str = env!("CARGO_BIN_EXE_ladder");
pub const TEXTBOOK: &str = "hot\ndot\ndog\nlot\nlog\ncog\n";

pub struct TestDirectory(tempfile::TempDir);

#[derive(Debug)]
pub struct RunOutput {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl TestDirectory {
    /// Holds `words.txt`, and `queries.csv` with these rows under a header.
    pub fn new(words: &str, queries: &str) -> Self {
        let directory = Self(tempfile::tempdir().unwrap());
        directory.write("words.txt", words).write("queries.csv", format!("start,target\n{queries}"));
        directory
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
        self
    }

    pub fn read_bytes(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn read(&self, name: &str) -> String {
        String::from_utf8(self.read_bytes(name)).unwrap()
    }

    pub fn list(&self, subdirectory: &str) -> Vec<String> {
        let mut names: Vec<_> = fs::read_dir(self.path(subdirectory))
            .unwrap()
            .map(|entry| entry.unwrap().file_name().into_string().unwrap())
            .collect();
        names.sort();
        names
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(LADDER);
        command.args(arguments.split_whitespace()).current_dir(self.0.path()).env_remove("CLICOLOR_FORCE");
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn run(&self, arguments: &str) -> RunOutput {
        self.run_with_stdin(arguments, b"")
    }

    pub fn run_with_stdin(&self, arguments: &str, input: &[u8]) -> RunOutput {
        let mut child = self.command(arguments).spawn().unwrap();
        let mut stdin = child.stdin.take().unwrap();
        std::thread::scope(|scope| {
            scope.spawn(move || _ = stdin.write_all(input));
            child.wait_with_output().unwrap().into()
        })
    }

    /// Runs a shell script in which `$0` is the program.
    #[cfg(unix)]
    pub fn run_shell(&self, script: &str) -> RunOutput {
        Command::new("sh").args(["-c", script, LADDER]).current_dir(self.0.path()).output().unwrap().into()
    }

    /// The words that the program takes from a list, sorted.
    #[track_caller]
    pub fn list_words(&self, options: &str) -> Vec<String> {
        self.run(&format!("analyze -o analysis --format jsonl {options}")).assert_code(0);
        let get_word =
            |row| serde_json::from_str::<serde_json::Value>(row).unwrap()["word"].as_str().unwrap().to_owned();
        let mut words = Vec::from_iter(self.read("analysis/words.jsonl").lines().map(get_word));
        words.sort();
        words
    }

    /// The rows that `solve` gives for `queries.csv` and `words.txt`, without the header.
    #[track_caller]
    pub fn solve(&self, options: &str) -> Vec<String> {
        self.run(&format!("solve queries.csv -d words.txt {options}")).expect_rows()
    }
}

impl From<std::process::Output> for RunOutput {
    fn from(output: std::process::Output) -> Self {
        let text = String::from_utf8_lossy_owned;
        Self { code: output.status.code().unwrap_or(-1), stdout: text(output.stdout), stderr: text(output.stderr) }
    }
}

impl RunOutput {
    #[track_caller]
    pub fn expect_stdout(self) -> String {
        self.assert_code(0).stdout
    }

    #[track_caller]
    pub fn expect_rows(self) -> Vec<String> {
        self.expect_stdout().lines().skip(1).map(String::from).collect()
    }

    #[track_caller]
    pub fn assert_code(self, expected_code: i32) -> Self {
        assert_eq!(self.code, expected_code, "{self:?}");
        self
    }

    /// Checks the exit code, and that standard error contains each phrase.
    #[track_caller]
    pub fn assert_exit(self, expected_code: i32, phrases: &[&str]) -> Self {
        assert!(!phrases.is_empty());
        for phrase in phrases {
            assert!(self.stderr.contains(phrase), "expected {phrase:?}: {self:?}");
        }
        self.assert_code(expected_code)
    }
}

/// The `path` cell of one query, or the status if there is no ladder.
#[track_caller]
pub fn solve_query(words: &str, query: &str, options: &str) -> String {
    let row = TestDirectory::new(words, query).solve(options).remove(0);
    let cells: Vec<&str> = row.split(',').collect();
    if cells[2] == "found" { cells[5] } else { cells[2] }.to_owned()
}

/// Every word of `letter_count` letters over `a` and `b`, one per line.
pub fn generate_binary_words(letter_count: usize) -> String {
    (0..1u32 << letter_count)
        .map(|word| format!("{word:0letter_count$b}\n").replace('0', "a").replace('1', "b"))
        .collect()
}

pub fn encode_utf16(text: &str, to_bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(to_bytes).collect()
}

pub fn gzip(text: &str) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(text.as_bytes()).unwrap();
    encoder.finish().unwrap()
}

pub fn create_zip(files: &[(&str, &str)]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, content) in files {
        archive.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(content.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

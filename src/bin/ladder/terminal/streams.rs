//! Standard input and standard output.

use std::io::{self, IsTerminal, Write};
use std::path::Path;

use word_ladder::{Error, Result};

/// Lets `write` write to standard output. A closed pipe is not an error, and does not change the exit code.
pub fn write_stdout(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let mut writer = io::BufWriter::new(io::stdout().lock());
    match write(&mut writer).and_then(|()| writer.flush()) {
        Err(source) if source.kind() != io::ErrorKind::BrokenPipe => {
            Err(Error::Write { file: "standard output".into(), source })
        }
        _ => Ok(()),
    }
}

/// Fails if `inputs` would read standard input from a terminal, or more than once.
pub fn check_standard_input(inputs: &[&Path]) -> Result<()> {
    match inputs.iter().filter(|&&path| path == "-").count() {
        1 if io::stdin().is_terminal() => {
            Err(Error::usage("`-` reads standard input, and nothing is piped in; name a file instead"))
        }
        0 | 1 => Ok(()),
        _ => Err(Error::usage("only one input can be `-`, standard input; name a file for the others")),
    }
}

//! Shell completions and manual pages, generated from the same definitions as `--help`.

use clap::{Args, Command};
use clap_complete::Shell;
use word_ladder::Result;

use crate::exit_status::ExitStatus;
use crate::terminal::streams::write_stdout;

/// Print a shell's completions
#[derive(Args)]
#[command(after_help = "\
Examples:
  ladder completions bash > ~/.local/share/bash-completion/completions/ladder
  ladder completions fish > ~/.config/fish/completions/ladder.fish")]
pub struct Completions {
    /// The shell
    shell: Shell,
}

impl Completions {
    pub fn run(self, mut program: Command) -> Result<ExitStatus> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut program, "ladder", &mut script);
        write_stdout(|writer| writer.write_all(&script)).map(|()| ExitStatus::Success)
    }
}

/// Print the manual page
#[derive(Args)]
#[command(after_help = "\
Examples:
  ladder man > ~/.local/share/man/man1/ladder.1
  ladder man solve | man -l -")]
pub struct Man {
    /// Print this command's page instead
    command: Option<String>,
}

impl Man {
    pub fn run(self, program: Command) -> Result<ExitStatus> {
        let mut program = program.disable_help_subcommand(true);
        program.build();
        let unknown = |name| word_ladder::Error::usage(format!("there is no command {name:?}; see ladder --help"));
        let page =
            self.command.map_or(Ok(&program), |name| program.find_subcommand(&name).ok_or_else(|| unknown(name)))?;
        write_stdout(|writer| clap_mangen::Man::new(page.clone()).render(writer)).map(|()| ExitStatus::Success)
    }
}

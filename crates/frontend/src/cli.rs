//! The command line: which command runs, and how it ends.

use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use anyhow::Result;
use clap::error::{ContextKind, ContextValue, ErrorKind};
use clap::{CommandFactory, Parser, Subcommand};
use clap_complete::Shell;
use log::Level;

use crate::commands::{Failure, audit, bench, info, learn, print, run, starter};
use crate::disk::escaped;
use crate::window::{self, PlayOptions};
use crate::{dap, game};

const PROGRAM: &str = "pocketbox";

const EXAMPLES: &str = "\
Examples:
  pocketbox                                      play the bundled cartridge
  pocketbox game.gb --profile game.toml          play with a hitbox profile
  pocketbox run --frames 600 --overlay game --scale 3 --record demo.gif
  pocketbox run game.gb --frames 3600 --input moves.txt --hitbox-log log.jsonl
  pocketbox starter game.gb --frames 600         write a first profile, game.toml
  pocketbox audit game.gb --frames 3600 --sheet poses.png

Exit status: 0 when it ran, 1 for a file that cannot be used, 2 for wrong usage,
3 when a check that was asked for failed.";

/// A Game Boy emulator that shows hitboxes. With no command, it plays in a window.
#[derive(Parser)]
#[command(name = PROGRAM, version, after_help = EXAMPLES, args_conflicts_with_subcommands = true)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,

    #[command(flatten)]
    play: PlayOptions,
}

#[derive(Subcommand)]
enum Command {
    /// Run with no window, as fast as possible, and write pictures, sound, logs or a report
    Run(Box<run::Options>),
    /// Measure frames per second, with every picture and all sound made
    Bench(bench::Options),
    /// Report how well the hitboxes fit the art
    Audit(audit::Options),
    /// Write a first hitbox profile from what is on screen
    Starter(starter::Options),
    /// Measure the hitboxes from the running game, and write them as a profile
    Learn(learn::Options),
    /// Serve an editor's debugger, by the Debug Adapter Protocol on standard input and output
    Dap,
    /// Print a ROM's header and anything odd about it
    Info(info::Options),
    /// Print a script that completes commands and options in a shell
    Completions {
        /// The shell
        shell: Shell,
    },
}

/// Runs the program with the process's arguments.
pub fn main() -> ExitCode {
    // Wrong usage exits here, with status 2.
    let arguments = Arguments::try_parse()
        .map_err(|error| misspelt_command().unwrap_or_else(|| with_better_tip(error)))
        .unwrap_or_else(|error| with_escapes(error).exit());
    start_logging();
    match dispatch(arguments) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            // Not through the log, which can be silenced; and `eprintln` panics on a closed pipe.
            writeln!(io::stderr(), "error: {}", escaped(format!("{error:#}"))).ok();
            error.downcast_ref().map_or(1, Failure::status).into()
        }
    }
}

/// A misspelt command is taken for the name of a ROM, which would make the next argument the error.
fn misspelt_command() -> Option<clap::Error> {
    let commands_alone = Command::augment_subcommands(clap::Command::new(PROGRAM));
    let error = commands_alone.try_get_matches().err()?;
    let is_file = std::env::args_os()
        .nth(1)
        .is_some_and(|it| Path::new(&it).exists());
    (error.get(ContextKind::SuggestedSubcommand).is_some() && !is_file).then_some(error)
}

/// An argument that the error repeats must not take over the terminal.
fn with_escapes(mut error: clap::Error) -> clap::Error {
    use ContextKind::{InvalidArg, InvalidSubcommand, InvalidValue, Suggested};
    for kind in [InvalidArg, InvalidSubcommand, InvalidValue] {
        if let Some(ContextValue::String(typed)) = error.get(kind)
            && typed.contains(char::is_control)
        {
            error.insert(kind, ContextValue::String(escaped(typed)));
            error.remove(Suggested);
        }
    }
    error
}

/// Points to the command that has an option, when that was given to another or to the window.
fn with_better_tip(mut error: clap::Error) -> clap::Error {
    let option = match (error.kind(), error.get(ContextKind::InvalidArg)) {
        (ErrorKind::UnknownArgument, Some(ContextValue::String(option))) => option.clone(),
        _ => return error,
    };
    let has_option = |command: &&clap::Command| {
        let mut names = command.get_arguments().filter_map(clap::Arg::get_long);
        names.any(|name| option.strip_prefix("--") == Some(name))
    };
    if let Some(command) = Arguments::command().get_subcommands().find(has_option) {
        let tip = format!(
            "'{option}' is an option of '{PROGRAM} {}'",
            command.get_name()
        );
        error.remove(ContextKind::SuggestedArg);
        error.insert(
            ContextKind::Suggested,
            ContextValue::StyledStrs(vec![tip.into()]),
        );
    }
    error
}

fn dispatch(arguments: Arguments) -> Result<()> {
    match arguments.command {
        None => window::play(arguments.play),
        Some(Command::Run(options)) => run::execute(&options),
        Some(Command::Bench(options)) => bench::execute(&options),
        Some(Command::Audit(options)) => audit::execute(&options),
        Some(Command::Starter(options)) => starter::execute(&options),
        Some(Command::Learn(options)) => learn::execute(&options),
        Some(Command::Dap) => dap::execute(),
        Some(Command::Info(options)) => info::execute(&options),
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), PROGRAM, &mut script);
            print(script)
        }
    }
}

/// Warnings, the game's messages and what the window prints. `rfd` reports each file dialog that
/// it cannot find as an error, but the window then has one of its own.
fn default_log_filter() -> String {
    let (game, printed) = (game::MESSAGES, window::PRINTED);
    format!("warn,rfd=off,{game}=info,{printed}=info")
}

/// The log goes to standard error, and `RUST_LOG` asks for more or less.
fn start_logging() {
    let filter = default_log_filter();
    env_logger::Builder::from_env(env_logger::Env::new().default_filter_or(filter))
        .format(|out, record| match record.level() {
            _ if record.target() == game::MESSAGES => {
                writeln!(out, "game: {}", escaped(record.args()))
            }
            Level::Warn => writeln!(out, "warning: {}", escaped(record.args())),
            level => writeln!(
                out,
                "{}: {}",
                level.as_str().to_lowercase(),
                escaped(record.args())
            ),
        })
        .init();
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_missing_file_dialog_is_no_error_on_the_terminal() {
        let logger = env_logger::Builder::new()
            .parse_filters(&default_log_filter())
            .build();
        let shows = |target| {
            let error = log::Metadata::builder()
                .level(Level::Error)
                .target(target)
                .build();
            log::Log::enabled(&logger, &error)
        };
        assert!(shows("frontend::window") && !shows("rfd::backend::xdg_desktop_portal"));
    }

    #[test]
    fn every_example_in_the_help_is_accepted() {
        let command = Arguments::command();
        let helps = command.get_subcommands().chain([&command]);
        let text: String = helps
            .filter_map(|command| Some(format!("{}\n", command.get_after_help()?)))
            .collect();
        let examples: Vec<_> = text
            .lines()
            .filter_map(|line| line.strip_prefix("  "))
            .collect();
        assert!(examples.len() > 10);
        for example in examples {
            let words = example.split("  ").next().unwrap().split(' ');
            assert!(Arguments::try_parse_from(words).is_ok(), "{example}");
        }
    }
}

//! The commands that need no window. The same arguments always give the same bytes.

pub mod audit;
pub mod bench;
pub mod info;
pub mod learn;
mod measuring;
mod playback;
mod progress;
pub mod run;
pub mod starter;
mod verify;

use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::builder::{PathBufValueParser, TypedValueParser};

use crate::disk::write_atomically;

/// The sample rate of `--wav`, and of the sound that `bench` makes.
const SAMPLE_RATE: u32 = 48_000;

/// An error that has an exit status of its own. Any other ends with 1.
#[derive(Debug, thiserror::Error)]
pub enum Failure {
    /// An argument is wrong in a way that only the game's files could show.
    #[error("{0}")]
    Usage(String),
    /// It ran, and a check that was asked for failed.
    #[error("{0}")]
    Check(String),
}

impl Failure {
    /// Fails if any check did, with a line for each.
    pub fn unless_empty(failed_checks: &[String]) -> Result<()> {
        match failed_checks.is_empty() {
            true => Ok(()),
            false => Err(Self::Check(failed_checks.join("\n")).into()),
        }
    }

    pub fn status(&self) -> u8 {
        match self {
            Self::Usage(_) => 2,
            Self::Check(_) => 3,
        }
    }
}

/// Writes to standard output. A reader that has seen enough, such as `head`, is no error.
pub fn print(text: impl AsRef<[u8]>) -> Result<()> {
    let mut out = io::stdout().lock();
    match out.write_all(text.as_ref()).and_then(|()| out.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        result => result.context("cannot write to standard output"),
    }
}

fn means_stdout(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// Parses an output that cannot be printed. Nobody who writes `-` wants a file of that name.
fn only_a_file() -> impl TypedValueParser<Value = PathBuf> {
    PathBufValueParser::new().try_map(|path| match means_stdout(&path) {
        true => Err("this needs the name of a file or pipe"),
        false => Ok(path),
    })
}

/// Parses the name of a picture, which must not promise another format than PNG.
fn a_png_file() -> impl TypedValueParser<Value = PathBuf> {
    only_a_file().try_map(|path| {
        let extension = path.extension().unwrap_or_default();
        let others = ["bmp", "gif", "jpeg", "jpg", "webp"];
        match others
            .iter()
            .any(|other| extension.eq_ignore_ascii_case(other))
        {
            true => Err("the picture is a PNG, so end its name in .png"),
            false => Ok(path),
        }
    })
}

/// The file that a `FILE|-` option names, if any.
fn as_file(path: Option<&Path>) -> Option<&Path> {
    path.filter(|path| !means_stdout(path))
}

/// Writes what a `FILE|-` option asks for.
fn write_or_print(path: &Path, text: &str) -> Result<()> {
    match means_stdout(path) {
        true => print(text),
        false => write_atomically(path, text.as_bytes()),
    }
}

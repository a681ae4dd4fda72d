//! Test cases that say so when something they need is missing.
//!
//! Rust's own harness cannot skip a test at run time, and a test that returns early counts as
//! passed. A test target with `harness = false` uses this crate instead:
//!
//! ```no_run
//! use not_run::{case, folder_from_env, run};
//!
//! fn main() -> std::process::ExitCode {
//!     let roms = || folder_from_env("GAME_ROMS", "the game's ROMs");
//!     run(vec![case("title_screen", roms, |folder| {
//!         assert!(folder.join("game.gb").exists());
//!     })])
//! }
//! ```

use std::env;
use std::fmt::Display;
use std::path::PathBuf;
use std::process::ExitCode;

pub use libtest_mimic::Trial;
use libtest_mimic::{Arguments, Completion};

/// Why a case cannot run, and what would let it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Missing {
    reason: String,
    remedy: String,
}

impl Missing {
    /// From what is wrong and what to do about it.
    pub fn new(reason: impl Display, remedy: impl Display) -> Self {
        Self {
            reason: reason.to_string(),
            remedy: remedy.to_string(),
        }
    }
}

impl Display for Missing {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "not run: {}; {}", self.reason, self.remedy)
    }
}

/// A case that runs `test` on what `find` gives, or is listed as ignored with the reason and
/// remedy. It fails by panicking, as a `#[test]` does.
pub fn case<T>(
    name: impl Into<String>,
    find: impl FnOnce() -> Result<T, Missing> + Send + 'static,
    test: impl FnOnce(T) + Send + 'static,
) -> Trial {
    Trial::ignorable_test(name, move || {
        Ok(match find() {
            Ok(found) => {
                test(found);
                Completion::Completed
            }
            Err(missing) => Completion::ignored_with(missing),
        })
    })
}

/// Runs the cases that the command line selects: the whole of a test target's `main`.
pub fn run(cases: Vec<Trial>) -> ExitCode {
    libtest_mimic::run(&Arguments::from_args(), cases).exit_code()
}

/// The folder that an environment variable names. `contents` says what belongs in it.
///
/// # Panics
/// If the variable is set to anything but a folder: a typing slip must not skip tests.
pub fn folder_from_env(variable: &str, contents: &str) -> Result<PathBuf, Missing> {
    let Some(value) = env::var_os(variable).filter(|value| !value.is_empty()) else {
        return Err(Missing::new(
            format!("{variable} is not set"),
            format!("set it to a folder with {contents}"),
        ));
    };
    let folder = PathBuf::from(value);
    assert!(folder.is_dir(), "{variable}: {folder:?} is not a folder");
    Ok(folder)
}

/// A program on the `PATH`, which the Debian package `package` provides.
pub fn program(name: &str, package: &str) -> Result<PathBuf, Missing> {
    env::split_paths(&env::var_os("PATH").unwrap_or_default())
        .map(|folder| folder.join(name))
        .find(|path| path.is_file())
        .ok_or_else(|| {
            Missing::new(
                format!("{name} is not on the PATH"),
                format!("install the package {package}, as scripts/test does"),
            )
        })
}

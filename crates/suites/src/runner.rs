//! Turns a case into an outcome.

use std::convert::identity;
use std::env;
use std::panic::{self, AssertUnwindSafe};
use std::path::PathBuf;

use anyhow::{Result, anyhow};
use not_run::Missing;

use crate::judge::{Blargg, Fibonacci, Judge, Microtest, Screen};
use crate::picture::Picture;
use crate::{Cache, Case, File, Manifest, Method, Verdict, rom, vectors};

const REMEDY: &str =
    "run `cargo run -p pocketbox-suites -- fetch` with a network, or add `--mirror`";

/// What came of a case.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// It ran and passed.
    Passed,
    /// It ran and failed, as the manifest says it does for this reason.
    KnownFailure(String),
    /// It fails the run, for this reason.
    Failed(String),
    /// Its files are not to be had.
    NotRun(Missing),
}

/// Runs cases from a cache.
#[derive(Clone, Debug)]
pub struct Runner {
    cache: Cache,
    /// Whether missing files fail a case.
    require_files: bool,
    /// Whether each ROM also runs in reference mode.
    compare_with_reference: bool,
    /// Where mismatched pictures are drawn.
    failures: PathBuf,
}

/// The ROM of one of the manifest's games, by its path in its source.
///
/// # Panics
/// If the manifest does not list it, or if it is missing and `POCKETBOX_REQUIRE_ROMS` is set.
pub fn game(path: &str) -> Result<Vec<u8>, Missing> {
    let games = Manifest::games_of_checkout().expect("the manifest is sound");
    let file = games.iter().find(|file| file.path == path);
    let runner = Runner::from_env().map_err(|error| Missing::new(error, REMEDY))?;
    let rom = runner
        .cache
        .read(file.expect("the manifest lists the game"));
    rom.map_err(|reason| {
        assert!(!runner.require_files, "{reason}");
        Missing::new(reason, REMEDY)
    })
}

impl Runner {
    /// Uses the user's cache, and obeys `POCKETBOX_REQUIRE_ROMS` and `POCKETBOX_SKIP_REFERENCE`.
    pub fn from_env() -> Result<Self> {
        let is_on = |name| env::var_os(name).is_some_and(|value| !value.is_empty() && value != "0");
        let target = env::var_os("CARGO_TARGET_DIR").unwrap_or("target".into());
        Ok(Self {
            cache: Cache::of_user()?,
            require_files: is_on("POCKETBOX_REQUIRE_ROMS"),
            compare_with_reference: !is_on("POCKETBOX_SKIP_REFERENCE"),
            failures: crate::checkout().join(target).join("suites"),
        })
    }

    /// Runs one case. A panic fails that case alone.
    pub fn run(&self, case: &Case) -> Outcome {
        let read = |file: &File| self.cache.read(file);
        let pictures: Result<Vec<_>, _> = case.pictures.iter().map(read).collect();
        let (program, pictures) = match (read(&case.file), pictures) {
            (Ok(program), Ok(pictures)) => (program, pictures),
            (Err(reason), _) | (_, Err(reason)) => {
                return Outcome::NotRun(Missing::new(reason, REMEDY));
            }
        };
        let judged = panic::catch_unwind(AssertUnwindSafe(|| self.judge(case, program, &pictures)));
        match judged.unwrap_or_else(|_| Err(anyhow!("it panicked"))) {
            Ok(verdict) => against_expectation(verdict, case.known_failure.as_deref()),
            Err(error) => Outcome::Failed(format!("{error:#}")),
        }
    }

    /// Whether `outcome` fails the whole run.
    pub fn fails(&self, outcome: &Outcome) -> bool {
        match outcome {
            Outcome::Passed | Outcome::KnownFailure(_) => false,
            Outcome::Failed(_) => true,
            Outcome::NotRun(_) => self.require_files,
        }
    }

    /// An error is a fault that no known failure excuses.
    fn judge(&self, case: &Case, program: Vec<u8>, pictures: &[Vec<u8>]) -> Result<Verdict> {
        let pictures = pictures.iter().map(|png| Picture::from_png(png));
        let pictures = pictures.collect::<Result<_>>()?;
        let folder = self.failures.join(case.name.replace("::", "/"));
        let judge: &mut dyn Judge = match case.method {
            Method::Vectors => return vectors::run(&program),
            Method::Picture => &mut Screen::new(pictures, identity, folder),
            Method::Text => &mut Screen::new(pictures, Picture::ink, folder),
            Method::Blargg => &mut Blargg,
            Method::Registers => &mut Fibonacci,
            Method::Microtest => &mut Microtest,
        };
        rom::run(program, case.frames, judge, self.compare_with_reference)
    }
}

fn against_expectation(verdict: Verdict, known_failure: Option<&str>) -> Outcome {
    match (verdict, known_failure) {
        (Ok(()), None) => Outcome::Passed,
        (Ok(()), Some(_)) => Outcome::Failed(
            "it passed: take it off the known failures in test-roms/manifest.toml".to_owned(),
        ),
        (Err(fault), None) => Outcome::Failed(fault),
        (Err(_), Some(reason)) => Outcome::KnownFailure(reason.to_owned()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Manifest;

    #[test]
    fn known_failures_are_checked_both_ways() {
        let fault = || Err("wrong".to_owned());
        let failed = |outcome| matches!(outcome, Outcome::Failed(_));
        assert_eq!(against_expectation(Ok(()), None), Outcome::Passed);
        assert!(failed(against_expectation(fault(), None)));
        assert!(failed(against_expectation(Ok(()), Some("why"))));
        let known = Outcome::KnownFailure("why".to_owned());
        assert_eq!(against_expectation(fault(), Some("why")), known);
    }

    #[test]
    fn a_missing_file_is_not_run_unless_it_is_required() {
        let empty = tempfile::tempdir().unwrap();
        let case = &Manifest::of_checkout().unwrap().cases[0];
        let mut runner = Runner {
            cache: Cache::new(empty.path().to_owned()),
            require_files: false,
            compare_with_reference: true,
            failures: empty.path().to_owned(),
        };
        let outcome = runner.run(case);
        assert!(matches!(outcome, Outcome::NotRun(_)) && !runner.fails(&outcome));
        runner.require_files = true;
        assert!(runner.fails(&outcome));
    }
}

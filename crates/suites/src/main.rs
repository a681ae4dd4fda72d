//! Fills the cache of test ROMs, and prints the scores.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use clap::Parser;
use rayon::prelude::*;
use suites::{Cache, Case, Fetcher, Manifest, Outcome, Runner};

/// How many missing files `fetch` names.
const MISSING_SHOWN: usize = 5;

/// The public test suites that test-roms/ lists.
#[derive(Parser)]
enum Command {
    /// Fill $XDG_CACHE_HOME/pocketbox/test-roms with the files that it lacks
    Fetch {
        /// Local git repositories to read from before any download
        #[arg(long, value_name = "REPOSITORY", num_args = 1..)]
        #[arg(env = "POCKETBOX_ROM_MIRRORS", value_delimiter = ':')]
        mirror: Vec<PathBuf>,
        /// Download nothing
        #[arg(long)]
        offline: bool,
        /// What precedes /OWNER/NAME in a repository's URL
        #[arg(long, value_name = "URL", default_value = "https://github.com")]
        upstream: String,
    },
    /// Run the cases, list those that did not pass, and print each suite's score
    Score {
        /// Run only the cases whose names contain one of these
        filters: Vec<String>,
    },
}

fn main() -> ExitCode {
    run(Command::parse()).unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::FAILURE
    })
}

fn run(command: Command) -> Result<ExitCode> {
    let mut cases = Manifest::of_checkout()?.cases;
    match command {
        Command::Fetch {
            mirror: mirrors,
            offline,
            upstream,
        } => {
            let upstream = (!offline).then_some(upstream);
            fetch(&cases, &Fetcher { mirrors, upstream })
        }
        Command::Score { filters } => {
            let is_named = |case: &Case| filters.iter().any(|filter| case.name.contains(filter));
            cases.retain(|case| filters.is_empty() || is_named(case));
            ensure!(!cases.is_empty(), "no case matches {filters:?}");
            score(&cases)
        }
    }
}

/// Missing files are no error here: the cases that need them report it.
fn fetch(cases: &[Case], fetcher: &Fetcher) -> Result<ExitCode> {
    let cache = Cache::of_user()?;
    let games = Manifest::games_of_checkout()?;
    let files = || cases.iter().flat_map(Case::files).chain(&games);
    let missing = fetcher.fill(&cache, files())?;
    let (total, folder) = (files().count(), cache.folder().display());
    println!("{} of {total} files are in {folder}", total - missing.len());
    for file in missing.iter().take(MISSING_SHOWN) {
        println!("missing: {} of {}", file.path, file.source.repository);
    }
    if missing.len() > MISSING_SHOWN {
        println!("and {} more", missing.len() - MISSING_SHOWN);
    }
    Ok(ExitCode::SUCCESS)
}

fn score(cases: &[Case]) -> Result<ExitCode> {
    let runner = Runner::from_env()?;
    let results: Vec<_> = cases
        .par_iter()
        .map(|case| (case, runner.run(case)))
        .collect();
    for (Case { name, .. }, outcome) in &results {
        match outcome {
            Outcome::Passed => {}
            Outcome::KnownFailure(reason) => println!("{name}: known failure: {reason}"),
            Outcome::Failed(fault) => println!("{name}: FAILED: {fault}"),
            Outcome::NotRun(missing) => println!("{name}: {missing}"),
        }
    }
    println!("\n| Suite           | Passed | Ran | Known failures | Not run |");
    println!("|-----------------|-------:|----:|---------------:|--------:|");
    for suite in results.chunk_by(|(a, _), (b, _)| a.suite == b.suite) {
        let count = |is: fn(&Outcome) -> bool| suite.iter().filter(|(_, it)| is(it)).count();
        let passed = count(|outcome| matches!(outcome, Outcome::Passed));
        let known = count(|outcome| matches!(outcome, Outcome::KnownFailure(_)));
        let not_run = count(|outcome| matches!(outcome, Outcome::NotRun(_)));
        let (name, ran) = (&suite[0].0.suite, suite.len() - not_run);
        println!("| {name:15} | {passed:6} | {ran:3} | {known:14} | {not_run:7} |");
    }
    let failed = results.iter().any(|(_, outcome)| runner.fails(outcome));
    Ok(ExitCode::from(u8::from(failed)))
}

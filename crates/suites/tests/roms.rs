//! One test for each case of the manifest.

use std::process::ExitCode;

use libtest_mimic::{Completion, Failed, Trial};
use suites::{Case, Manifest, Outcome, Runner};

fn main() -> anyhow::Result<ExitCode> {
    let runner = Runner::from_env()?;
    let trial = |case: Case| {
        let runner = runner.clone();
        Trial::ignorable_test(case.name.clone(), move || test(&runner, &case))
    };
    let cases = Manifest::of_checkout()?.cases;
    Ok(not_run::run(cases.into_iter().map(trial).collect()))
}

fn test(runner: &Runner, case: &Case) -> Result<Completion, Failed> {
    let outcome = runner.run(case);
    let fails = runner.fails(&outcome);
    let remark = match outcome {
        Outcome::Passed => return Ok(Completion::Completed),
        Outcome::KnownFailure(reason) => format!("known failure: {reason}"),
        Outcome::Failed(fault) => fault,
        Outcome::NotRun(missing) => missing.to_string(),
    };
    if fails {
        Err(remark.into())
    } else {
        Ok(Completion::ignored_with(remark))
    }
}

//! The learner, on games whose rules are known.

mod engines;
mod forms;
mod hub;
mod limits;
mod playroom;
mod pocket_league;
mod support;
mod survey;
mod terrain;
mod truth;

fn main() -> std::process::ExitCode {
    let cases = [
        forms::cases(),
        engines::cases(),
        terrain::cases(),
        playroom::cases(),
        pocket_league::cases(),
        hub::cases(),
        survey::cases(),
        limits::cases(),
    ];
    not_run::run(cases.into_iter().flatten().collect())
}

//! The learner, on games whose rules are known.

mod forms;
mod hub;
mod limits;
mod playroom;
mod pocket_league;
mod support;

fn main() -> std::process::ExitCode {
    let cases = [
        forms::cases(),
        playroom::cases(),
        pocket_league::cases(),
        hub::cases(),
        limits::cases(),
    ];
    not_run::run(cases.into_iter().flatten().collect())
}

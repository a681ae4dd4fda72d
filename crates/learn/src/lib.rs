//! Measures a game's collision rules from the running game: play in, profile out.
//!
//! [`learn`] writes a profile from a [`Play`], and [`verify()`] holds profiles against the game.
//!
//! A game of a known engine is described by `engine`. Any other goes through the stages that
//! `study` joins: `trace` (over `flow`), `cast`, `experiment`, `rules`, `boxes`, `anchor` and
//! `write`. `terrain` then adds the level.

#![forbid(unsafe_code)]

mod anchor;
mod boxes;
mod budget;
mod cast;
mod clip;
mod coordinate;
mod draft;
mod engine;
mod experiment;
mod explain;
mod flow;
mod job;
mod names;
mod play;
mod region;
mod rehearsal;
mod rules;
mod study;
mod table;
mod tally;
mod terrain;
mod trace;
mod verify;
mod write;

pub use draft::{Certainty, Finding, Learned};
pub use job::{Cancelled, Effort, Progress};
pub use play::Play;
pub use verify::{Difference, Verification, verify};

use engine::Description;
use hitbox::Symbols;
use job::Job;
use study::Study;

/// Measures the game's collision rules over `play`, and writes them as a profile called `name`.
///
/// The same arguments give the same result, however many threads rayon has.
pub fn learn(
    play: &Play,
    name: &str,
    symbols: &Symbols,
    effort: Effort,
    progress: &dyn Progress,
) -> Result<Learned, Cancelled> {
    let job = Job::new(play, symbols, effort, progress);
    let measure = || Study::new(&job.part(0.1..0.7))?.draft(&job.part(0.7..0.8));
    let mut draft = match engine::describe(&job.part(0.0..0.1))? {
        Description::Whole(draft) => draft,
        Description::Level(level) => measure()?.with_level(level),
        Description::Nothing => measure()?,
    };
    explain::draft(&draft);
    terrain::add_zones(&job.part(0.8..1.0), &mut draft)?;
    job.report(1, 1)?;
    Ok(draft.finish(name))
}

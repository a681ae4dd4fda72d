//! Measures a game's collision rules from the running game: play in, profile out.

#![forbid(unsafe_code)]
#![allow(dead_code)] // Until the stages that use the seams are in.

mod draft;
mod engine;
mod job;
mod play;
mod terrain;
mod verify;

pub use draft::{Certainty, Finding, Learned};
pub use job::{Cancelled, Effort, Progress};
pub use play::Play;
pub use verify::{Difference, Verification, verify};

use hitbox::Symbols;
use job::Job;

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
    let mut draft = engine::describe(&job.part(0.0..0.8))?.unwrap_or_default();
    terrain::add_zones(&job.part(0.8..1.0), &mut draft)?;
    job.report(1, 1)?;
    Ok(draft.finish(name))
}

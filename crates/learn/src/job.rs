//! What every stage is given: the play, the budget, and someone to report to.

use std::ops::{ControlFlow, Range};

use bus::Machine;
use hitbox::Symbols;

use crate::Play;

/// How much emulated work to spend. No budget is counted in time, so results repeat.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Effort {
    /// All that is needed for a profile to keep.
    #[default]
    Full,
    /// A look at the commonest pairs in the last seconds of play, cheap enough to run unasked.
    Quick,
}

/// Hears how the work is going, on any of rayon's threads. `()` listens to nothing.
pub trait Progress: Sync {
    /// `done` runs from 0 to 1. A break ends the work with [`Cancelled`].
    fn report(&self, done: f32) -> ControlFlow<()>;
}

impl Progress for () {
    fn report(&self, _: f32) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }
}

impl<F: Fn(f32) -> ControlFlow<()> + Sync> Progress for F {
    fn report(&self, done: f32) -> ControlFlow<()> {
        self(done)
    }
}

/// The [`Progress`] asked to stop.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("cancelled")]
pub struct Cancelled;

/// A share of the work.
#[derive(Clone)]
pub(crate) struct Job<'a> {
    pub play: &'a Play,
    pub symbols: &'a Symbols,
    pub effort: Effort,
    progress: &'a dyn Progress,
    share: Range<f32>,
}

impl<'a> Job<'a> {
    pub fn new(
        play: &'a Play,
        symbols: &'a Symbols,
        effort: Effort,
        progress: &'a dyn Progress,
    ) -> Self {
        Self {
            play,
            symbols,
            effort,
            progress,
            share: 0.0..1.0,
        }
    }

    /// The part of this job that lies between two fractions of it.
    pub fn part(&self, part: Range<f32>) -> Self {
        Self {
            share: self.at(part.start)..self.at(part.end),
            ..self.clone()
        }
    }

    /// One of several equal parts.
    pub fn step(&self, number: usize, of: usize) -> Self {
        self.part(number as f32 / of as f32..(number + 1) as f32 / of as f32)
    }

    /// Says that `done` of this job's `total` steps are done.
    pub fn report(&self, done: usize, total: usize) -> Result<(), Cancelled> {
        let fraction = done as f32 / total.max(1) as f32;
        match self.progress.report(self.at(fraction)) {
            ControlFlow::Continue(()) => Ok(()),
            ControlFlow::Break(()) => Err(Cancelled),
        }
    }

    /// Runs a console of the play on to a frame, unwatched.
    pub fn advance(&self, machine: &mut Machine, frame: usize) -> Result<(), Cancelled> {
        while self.play.frame_of(machine) < frame {
            self.report(self.play.frame_of(machine), self.play.frames())?;
            self.play.run_frame(machine, &mut ());
        }
        Ok(())
    }

    fn at(&self, fraction: f32) -> f32 {
        self.share.start + (self.share.end - self.share.start) * fraction
    }
}

//! Bounds the frames that a search emulates, whatever the game does, and reports them as progress.

use std::sync::atomic::{AtomicUsize, Ordering};

use bus::{Machine, Probe, Stop};

use crate::Cancelled;
use crate::job::Job;

/// A search begins no further step once it has run so many.
const FRAMES: usize = 200_000;
pub(super) const CUT_SHORT: &str = "the search used up its budget";

/// Threads only add to it. It is asked between their batches, so that results repeat.
pub(super) struct Meter<'a> {
    job: Job<'a>,
    frames: AtomicUsize,
}

impl<'a> Meter<'a> {
    pub fn new(job: Job<'a>) -> Self {
        let frames = AtomicUsize::new(0);
        Self { job, frames }
    }

    pub fn run_frame(&self, machine: &mut Machine, probe: &mut impl Probe) -> Stop {
        let before = machine.frame_number();
        let stop = machine.run_frame(probe);
        let frames = (machine.frame_number() - before) as usize;
        self.frames.fetch_add(frames, Ordering::Relaxed);
        stop
    }

    pub fn frames(&self) -> usize {
        self.frames.load(Ordering::Relaxed)
    }

    pub fn report(&self) -> Result<(), Cancelled> {
        self.job.report(self.frames().min(FRAMES), FRAMES)
    }

    /// This may be asked within a batch, since nothing is kept of cancelled work.
    pub fn is_cancelled(&self) -> bool {
        self.report().is_err()
    }

    pub fn has_run_out(&self) -> bool {
        self.is_cancelled() || self.frames() >= FRAMES
    }
}

//! Bounds the frames that the search emulates, whatever the game does.

use std::sync::atomic::{AtomicU64, Ordering};

use bus::{Machine, Probe, Stop};

/// The search takes no further step once it has run so many.
const FRAMES: u64 = 200_000;

/// Threads only add to it. It is asked between their batches, so that results repeat.
#[derive(Default)]
pub(super) struct Meter(AtomicU64);

impl Meter {
    pub fn run_frame(&self, machine: &mut Machine, probe: &mut impl Probe) -> Stop {
        let before = machine.frame_number();
        let stop = machine.run_frame(probe);
        self.0
            .fetch_add(machine.frame_number() - before, Ordering::Relaxed);
        stop
    }

    pub fn frames(&self) -> u64 {
        self.0.load(Ordering::Relaxed)
    }

    pub fn has_run_out(&self) -> bool {
        self.frames() >= FRAMES
    }
}

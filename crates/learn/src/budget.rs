//! How much emulated work is done, however long the play.

use std::ops::Range;

use crate::Effort;

pub(crate) struct Budget {
    /// How many frames are traced.
    frames: usize,
    /// Into how many stretches they are cut when the play is longer.
    stretches: usize,
    /// How many tests are measured to find the ones that matter.
    pub scouting: usize,
    /// How many more are measured to cover their poses.
    pub covering: usize,
    /// How many instructions all their sweeps may run.
    pub steps: usize,
}

impl Budget {
    pub fn of(effort: Effort) -> Self {
        match effort {
            Effort::Full => Self {
                frames: 4000,
                stretches: 8,
                scouting: 500,
                covering: 900,
                steps: 400_000_000,
            },
            Effort::Quick => Self {
                frames: 240,
                stretches: 1,
                scouting: 60,
                covering: 24,
                steps: 100_000_000,
            },
        }
    }

    /// The frames to trace of a play this long: all, or even stretches that end with its end.
    pub fn stretches(&self, frames: usize) -> Vec<Range<usize>> {
        if frames <= self.frames {
            return std::iter::once(0..frames).collect();
        }
        let length = self.frames / self.stretches;
        let ends = (1..=self.stretches).map(|number| frames * number / self.stretches);
        ends.map(|end| end - length..end).collect()
    }
}

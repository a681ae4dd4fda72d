//! Carrying the audio across a save and a load, sample for sample.

use super::Mixer;
use super::lane::{Lane, Remainder};

/// The sound that has been played but not yet heard: the latest steps, and the filter's charge.
///
/// It depends on the sample rate, and so is no part of the console's own state.
#[derive(Clone, Copy)]
pub struct AudioTail {
    pub(crate) place_per_dot: u64,
    pub(crate) voltages: [i16; 2],
    pub(crate) lanes: [Remainder; 2],
}

impl Mixer {
    pub fn into_tail(mut self) -> AudioTail {
        self.flush_to_backlog();
        AudioTail {
            place_per_dot: self.place_per_dot,
            voltages: self.voltages().map(|voltage| voltage as i16),
            lanes: self.lanes.each_ref().map(Lane::remainder),
        }
    }

    pub fn resume(&mut self, tail: &AudioTail) {
        if tail.place_per_dot == self.place_per_dot && tail.lanes.iter().all(Remainder::is_valid) {
            self.held = tail.voltages.map(i32::from);
            self.lanes = tail.lanes.map(Lane::from_remainder);
        }
    }
}

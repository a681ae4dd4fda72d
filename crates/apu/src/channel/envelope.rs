//! The volume envelope of the pulse and noise channels (NRx2).

use super::gate::Gate;
use super::{LEVEL_STEP, Level};
use crate::sequencer::{Sequencer, Step};

const MAX_VOLUME: u8 = 15;
const RISES: u8 = 0x08;
const PACE: u8 = 0x07;

#[derive(Clone, Copy, Default)]
pub struct Envelope {
    pub register: u8,
    pub volume: u8,
    pub timer: u8,
    /// The volume tried to pass 0 or 15, and holds until the next trigger.
    pub finished: bool,
}

impl Envelope {
    /// An envelope that has faded to silence.
    pub fn faded(register: u8) -> Self {
        Self {
            register,
            finished: true,
            ..Self::default()
        }
    }

    pub fn register(self) -> u8 {
        self.register
    }

    pub fn volume(self) -> u8 {
        self.volume
    }

    pub fn level(self) -> Level {
        Level::from(self.volume) * LEVEL_STEP
    }

    pub fn dac_is_on(self) -> bool {
        self.register & !PACE != 0
    }

    fn pace(self) -> u8 {
        self.register & PACE
    }

    fn rises(self) -> bool {
        self.register & RISES != 0
    }

    pub fn write(&mut self, value: u8, gate: &mut Gate, sequencer: Sequencer) {
        if gate.is_open() {
            self.disturb_volume(value);
            // A pace that comes after the volume's clock was set up waits for the timer. So the
            // brief one in LSDj's step down ($09, $11, $18) never moves the volume by itself.
            if self.pace() == 0 && value & PACE != 0 && sequencer.volume_clock_is_set_up() {
                self.timer = self.timer.max(1);
            }
        }
        self.register = value;
        if !self.dac_is_on() {
            gate.close();
        }
    }

    /// A write during a note clocks the volume counter ("zombie mode"). Consoles differ, and this
    /// is the rule in Pan Docs. All agree on the case that music drivers use: $08 over $x8 adds 1.
    fn disturb_volume(&mut self, value: u8) {
        if self.pace() == 0 && !self.finished {
            self.volume += 1;
        } else if !self.rises() {
            self.volume += 2;
        }
        if (self.register ^ value) & RISES != 0 {
            self.volume = self.volume.wrapping_neg();
        }
        self.volume &= MAX_VOLUME;
    }

    pub fn trigger(&mut self, sequencer: Sequencer) {
        let missed = sequencer.step_during_trigger();
        self.timer = self.pace() + u8::from(missed.is_some_and(Step::clocks_envelope_timer));
        self.volume = self.register >> 4;
        self.finished = false;
    }

    /// Says whether the volume moved.
    ///
    /// With no pace the timer rests at 0, so giving it one moves the volume within two steps
    /// (SameSuite's channel_1_nrx2_speed_change).
    pub fn clock(&mut self, step: Step) -> bool {
        let before = self.volume;
        if step.clocks_envelope_timer() {
            self.timer = self.timer.saturating_sub(1);
        } else if step.clocks_volume() && self.timer == 0 && self.pace() != 0 && !self.finished {
            self.timer = self.pace();
            match (self.rises(), self.volume) {
                (true, MAX_VOLUME) | (false, 0) => self.finished = true,
                (true, _) => self.volume += 1,
                (false, _) => self.volume -= 1,
            }
        }
        self.volume != before
    }

    pub fn is_valid(self) -> bool {
        self.volume <= MAX_VOLUME
    }
}

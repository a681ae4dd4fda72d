//! Whether a channel is playing, and the length counter that can stop it.

use super::Control;
use crate::sequencer::Sequencer;

/// The on-off switch of a channel whose longest note lasts `FULL` length clocks.
#[derive(Clone, Copy, Default)]
pub struct Gate<const FULL: u16 = 64> {
    pub open: bool,
    pub length_enabled: bool,
    pub length: u16,
}

impl<const FULL: u16> Gate<FULL> {
    pub const OPEN: Self = Self {
        open: true,
        length_enabled: false,
        length: FULL,
    };

    pub fn is_open(self) -> bool {
        self.open
    }

    pub fn close(&mut self) {
        self.open = false;
    }

    /// The length survives on a DMG (blargg's dmg_sound 08).
    pub fn powered_off(self) -> Self {
        Self {
            length: self.length,
            ..Self::default()
        }
    }

    /// NRx4 as it reads back.
    pub fn control_register(self) -> u8 {
        u8::from(self.length_enabled) << 6 | 0xBF
    }

    pub fn write_length(&mut self, value: u8) {
        self.length = FULL - u16::from(value) % FULL;
    }

    /// The counter's clock passes through its enable and its expiry, so lifting either while the
    /// clock is high makes an extra edge (blargg's dmg_sound 03).
    pub fn write_control(&mut self, control: Control, dac_is_on: bool, sequencer: Sequencer) {
        let was_enabled = std::mem::replace(&mut self.length_enabled, control.enables_length());
        if !was_enabled && sequencer.length_clock_is_high() {
            self.clock_length();
        }
        if !control.triggers() {
            return;
        }
        self.open = dac_is_on;
        if self.length == 0 {
            self.length = FULL;
            if sequencer.length_clock_is_high() {
                self.clock_length();
            }
        }
    }

    /// Says whether the length has just run out.
    pub fn clock_length(&mut self) -> bool {
        if !self.length_enabled || self.length == 0 {
            return false;
        }
        self.length -= 1;
        self.open &= self.length > 0;
        self.length == 0
    }
}

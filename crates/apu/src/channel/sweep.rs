//! Channel 1's frequency sweep (NR10).

use std::num::NonZeroU32;

use serde::{Deserialize, Serialize};

use super::gate::Gate;
use super::timer::Frequency;
use crate::M_CYCLE;
use crate::sequencer::{Sequencer, Step};

const SUBTRACTS: u8 = 0x08;

/// A sum takes a cycle for each place that it shifts, and this many more after a sweep clock
/// (gambatte's ch1_init_reset_sweep_counter_timing_nr52, SameSuite's channel_1_sweep).
const CYCLES_AFTER_CLOCK: u32 = 1;
/// The same after a trigger (SameSuite's channel_1_sweep_restart).
const CYCLES_AFTER_TRIGGER: u32 = 2;

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Sweep {
    register: u8,
    enabled: bool,
    timer: u8,
    /// The sweep's own copy of the frequency, which writes to NR13 and NR14 do not reach.
    shadow: Frequency,
    has_subtracted: bool,
    /// Dots until a sum that is under way overflows and stops the channel.
    overflow_in: Option<NonZeroU32>,
}

impl Sweep {
    pub fn register(self) -> u8 {
        self.register
    }

    fn pace(self) -> u8 {
        self.register >> 4 & 7
    }

    fn shift(self) -> u8 {
        self.register & 7
    }

    /// Going back to adding after a subtraction stops the channel (blargg's dmg_sound 05).
    pub fn write(&mut self, value: u8, gate: &mut Gate) {
        self.register = value;
        if self.has_subtracted && value & SUBTRACTS == 0 {
            gate.close();
        }
        // A sum that is under way never ends without a shift (SameSuite's channel_1_sweep_restart).
        if self.shift() == 0 {
            self.overflow_in = None;
        }
    }

    pub fn trigger(&mut self, frequency: Frequency, sequencer: Sequencer) {
        let missed = sequencer.step_during_trigger();
        self.reload_timer();
        self.timer += u8::from(missed.is_some_and(Step::clocks_sweep));
        self.enabled = self.pace() != 0 || self.shift() != 0;
        self.shadow = frequency;
        self.has_subtracted = false;
        self.overflow_in = None;
        if self.shift() != 0 {
            self.check_overflow(CYCLES_AFTER_TRIGGER);
        }
    }

    /// Says whether the frequency was written.
    pub fn clock(&mut self, frequency: &mut Frequency) -> bool {
        self.timer = self.timer.saturating_sub(1);
        if self.timer > 0 {
            return false;
        }
        self.reload_timer();
        if !self.enabled || self.pace() == 0 {
            return false;
        }
        let next = self.sum();
        let writes_back = next.is_valid() && self.shift() != 0;
        if writes_back {
            self.shadow = next;
            *frequency = next;
        }
        self.check_overflow(CYCLES_AFTER_CLOCK);
        writes_back
    }

    fn reload_timer(&mut self) {
        self.timer = if self.pace() == 0 { 8 } else { self.pace() };
    }

    fn sum(&mut self) -> Frequency {
        let change = self.shadow.0 >> self.shift();
        if self.register & SUBTRACTS == 0 {
            Frequency(self.shadow.0 + change)
        } else {
            self.has_subtracted = true;
            Frequency(self.shadow.0 - change)
        }
    }

    fn check_overflow(&mut self, extra_cycles: u32) {
        if !self.sum().is_valid() {
            self.overflow_in = NonZeroU32::new((u32::from(self.shift()) + extra_cycles) * M_CYCLE);
        }
    }

    pub fn until_overflow(self) -> u32 {
        self.overflow_in.map_or(u32::MAX, NonZeroU32::get)
    }

    /// Moves on by at most [`Self::until_overflow`], and says whether the channel stops now.
    pub fn advance(&mut self, dots: u32) -> bool {
        let Some(left) = self.overflow_in else {
            return false;
        };
        self.overflow_in = NonZeroU32::new(left.get() - dots);
        self.overflow_in.is_none()
    }

    pub fn is_valid(self) -> bool {
        self.shadow.is_valid()
    }
}

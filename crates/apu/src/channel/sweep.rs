//! Channel 1's frequency sweep (NR10).
//!
//! The sweep works one step ahead. Each step writes the sum that was prepared before it, and then
//! prepares the next, which takes a cycle for each place that it shifts. The timings are those of
//! DocBoy's ch1_period_sweep tests.

use super::timer::Frequency;
use super::{Channel, Pulse};
use crate::M_CYCLE;
use crate::sequencer::{Sequencer, Step};

const SUBTRACTS: u8 = 0x08;
/// The timer has three bits, so a pace of 0 lasts this many clocks.
const TIMER_RANGE: u8 = 8;

/// Dots from a step until the frequency is read and shifting begins.
const WAIT_AFTER_STEP: u32 = M_CYCLE;
/// The same from a trigger that starts the channel.
const WAIT_AFTER_START: u32 = 3 * M_CYCLE;
/// The same from a trigger while it plays.
const WAIT_AFTER_RESTART: u32 = 2 * M_CYCLE;

/// The two terms of the next frequency.
#[derive(Clone, Copy, Default)]
pub struct Sum {
    /// The sweep's own copy of the frequency, which writes to NR13 and NR14 do not reach.
    pub base: Frequency,
    pub change: u16,
    /// It was prepared for a subtraction, so as an addition it overflows (blargg's dmg_sound 05).
    pub is_negated: bool,
}

impl Sum {
    fn overflows(self, carry: bool) -> bool {
        self.is_negated || !Frequency(self.base.0 + self.change + u16::from(carry)).is_valid()
    }
}

/// A sum that is being prepared.
#[derive(Clone, Copy)]
pub struct Preparation {
    /// Dots until it reads the frequency.
    pub waiting: u32,
    /// Dots of shifting after that.
    pub shifting: u32,
    pub base: Option<Frequency>,
    pub places: u8,
    /// After a step, a sum of exactly $7FF counts as an overflow. After a trigger it does not.
    pub follows_step: bool,
}

#[derive(Clone, Copy, Default)]
pub struct Sweep {
    pub register: u8,
    pub timer: u8,
    pub sum: Sum,
    pub preparation: Option<Preparation>,
}

impl Sweep {
    pub fn register(self) -> u8 {
        self.register
    }

    fn pace(&self) -> u8 {
        self.register >> 4 & 7
    }

    fn shift(&self) -> u8 {
        self.register & 7
    }

    fn subtracts(&self) -> bool {
        self.register & SUBTRACTS != 0
    }

    pub fn write(&mut self, value: u8, pulse: &mut Pulse) {
        let was_paused = self.shift() == 0;
        self.register = value;
        // The write checks the prepared sum again, with a stray carry.
        if !self.subtracts() && self.sum.overflows(true) {
            pulse.gate.close();
        }
        // A shift of 0 gates the shifter's clock, and lifting it makes an extra edge.
        if was_paused && self.preparation.is_some_and(|it| it.waiting == 0) {
            self.advance(M_CYCLE);
            self.settle(pulse);
        }
        self.step_if_due(&mut pulse.frequency);
    }

    /// Clears the sum, so a step that comes before the next is ready writes a frequency of 0.
    pub fn trigger(&mut self, was_playing: bool, sequencer: Sequencer) {
        let missed = sequencer.step_during_trigger();
        self.timer = (self.pace() + u8::from(missed.is_some_and(Step::clocks_sweep))) % TIMER_RANGE;
        self.sum = Sum::default();

        // A trigger queues behind the last one, and is no quicker for cutting off a last shift.
        let earlier = self.preparation.take();
        let queued = earlier
            .filter(|it| !it.follows_step)
            .map_or(0, |it| it.waiting);
        let is_quick = was_playing && earlier.is_none_or(|it| it.shifting > M_CYCLE);
        let wait = if is_quick {
            WAIT_AFTER_RESTART
        } else {
            WAIT_AFTER_START
        };
        if self.shift() != 0 {
            self.prepare(queued.min(M_CYCLE) + wait, false);
        }
    }

    /// Says whether the frequency was written.
    pub fn clock(&mut self, frequency: &mut Frequency) -> bool {
        self.timer = self.timer.wrapping_sub(1) % TIMER_RANGE;
        self.step_if_due(frequency)
    }

    /// With no pace the timer runs on past 0, and a pace that is given just then steps at once.
    fn step_if_due(&mut self, frequency: &mut Frequency) -> bool {
        if self.timer != 0 || self.pace() == 0 {
            return false;
        }
        self.timer = self.pace();
        self.prepare(WAIT_AFTER_STEP, true);
        let Sum { base, change, .. } = self.sum;
        let next = Frequency(if self.subtracts() {
            base.0 - change
        } else {
            base.0 + change
        });
        let is_written = self.shift() != 0 && next.is_valid();
        if is_written {
            *frequency = next;
        }
        is_written
    }

    fn prepare(&mut self, waiting: u32, follows_step: bool) {
        self.preparation = Some(Preparation {
            waiting,
            shifting: u32::from(self.shift()) * M_CYCLE,
            base: None,
            places: self.shift(),
            follows_step,
        });
    }

    /// Dots until [`Self::settle`] next has work to do.
    #[inline]
    pub fn until_event(&self) -> u32 {
        match self.preparation {
            Some(Preparation { waiting, .. }) if waiting > 0 => waiting,
            Some(Preparation { shifting, .. }) if self.shift() != 0 => shifting,
            _ => u32::MAX,
        }
    }

    /// Moves on by at most [`Self::until_event`].
    #[inline]
    pub fn advance(&mut self, dots: u32) {
        let is_paused = self.shift() == 0;
        match &mut self.preparation {
            Some(it) if it.waiting > 0 => it.waiting -= dots,
            Some(it) if !is_paused => it.shifting = it.shifting.saturating_sub(dots),
            _ => {}
        }
    }

    /// Does what [`Self::advance`] made due, and says whether that stopped the channel.
    #[inline]
    pub fn settle(&mut self, pulse: &mut Pulse) -> bool {
        let is_negated = self.subtracts();
        let Some(preparation) = self.preparation.as_mut().filter(|it| it.waiting == 0) else {
            return false;
        };
        let base = *preparation.base.get_or_insert(pulse.frequency);
        let Some(done) = self.preparation.take_if(|it| it.shifting == 0) else {
            return false;
        };
        let change = base.0 >> done.places;
        self.sum = Sum {
            base,
            change,
            is_negated,
        };
        let stops = pulse.is_playing() && !is_negated && self.sum.overflows(done.follows_step);
        if stops {
            pulse.gate.close();
        }
        stops
    }

    pub fn is_valid(self) -> bool {
        let could_be = |it: Preparation| {
            (it.waiting > 0 || it.shifting > 0)
                && it.places <= 7
                && it.base.is_none_or(Frequency::is_valid)
        };
        self.sum.base.is_valid()
            && self.sum.change <= self.sum.base.0
            && self.preparation.is_none_or(could_be)
    }
}

//! The frame sequencer, which the divider steps at 512 Hz to clock lengths, sweep and envelopes.

use crate::M_CYCLE;

/// The sequencer steps when this bit of the divider falls.
const DIVIDER_BIT: u32 = 1 << 12;
/// Dots between steps.
pub const STEP_DOTS: u32 = 2 * DIVIDER_BIT;

/// One of the sequencer's eight steps.
#[derive(Clone, Copy, Default)]
pub struct Step(pub u8);

impl Step {
    const FIRST: Self = Self(0);
    const LAST: Self = Self(7);

    pub fn clocks_length(self) -> bool {
        self.0.is_multiple_of(2)
    }

    pub fn clocks_sweep(self) -> bool {
        self.0 % 4 == 2
    }

    /// Envelope timers count on this step. The volume follows one step later.
    pub fn clocks_envelope_timer(self) -> bool {
        self.0 == 6
    }

    pub fn clocks_volume(self) -> bool {
        !self.clocks_length()
    }
}

#[derive(Clone, Copy, Default)]
pub struct Sequencer {
    /// The bits of the divider that matter here.
    pub divider: u32,
    pub next: Step,
}

impl Sequencer {
    /// The step is the one that gambatte's ch2_init_env_counter_timing finds.
    pub fn post_boot(divider: u16) -> Self {
        Self {
            divider: u32::from(divider) % STEP_DOTS,
            next: Step(1),
        }
    }

    /// The APU was powered on. If the divider's bit is high during the cycle that this takes, its
    /// first fall is lost (SameSuite's div_write_trigger_10, gambatte's ch2_late_reset_nr52).
    pub fn restart(&mut self) {
        let bit_is_high = self.divider + M_CYCLE >= DIVIDER_BIT;
        self.next = if bit_is_high { Step::LAST } else { Step::FIRST };
    }

    pub fn until_step(self) -> u32 {
        STEP_DOTS - self.divider
    }

    /// Moves on by at most [`Self::until_step`], and says whether a step is due.
    pub fn advance(&mut self, dots: u32) -> bool {
        self.divider = (self.divider + dots) % STEP_DOTS;
        self.divider == 0
    }

    /// Clears the divider, and says whether that makes a step due.
    pub fn reset_divider(&mut self) -> bool {
        std::mem::take(&mut self.divider) & DIVIDER_BIT != 0
    }

    pub fn take_step(&mut self) -> Step {
        let step = self.next;
        self.next = Step((step.0 + 1) % 8);
        step
    }

    /// The length clock is high from a step that clocks lengths until the next step.
    pub fn length_clock_is_high(self) -> bool {
        !self.next.clocks_length()
    }

    /// A step is set up as the divider's bit rises, half a step before it is taken.
    pub fn volume_clock_is_set_up(self) -> bool {
        self.next.clocks_volume() && self.divider & DIVIDER_BIT != 0
    }

    /// The step, if any, that falls while a trigger written now is still reloading the sweep and
    /// envelope timers, which therefore miss it (gambatte's ch1_init_reset_sweep_counter_timing).
    pub fn step_during_trigger(self) -> Option<Step> {
        (self.until_step() <= M_CYCLE).then_some(self.next)
    }

    pub fn is_valid(self) -> bool {
        self.divider < STEP_DOTS && self.next.0 <= Step::LAST.0
    }
}

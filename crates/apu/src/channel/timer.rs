//! The countdown that paces a channel, and the frequency value that reloads it.

use super::Control;

/// Counts the dots until a channel's next step.
#[derive(Clone, Copy)]
pub struct Timer {
    pub until_step: u32,
}

impl Default for Timer {
    fn default() -> Self {
        Self { until_step: 1 }
    }
}

impl Timer {
    /// Longer than any period together with its trigger delay.
    const LIMIT: u32 = 1 << 14;

    /// Runs one dot, and says whether it ended a period.
    pub fn tick(&mut self, period: u32) -> bool {
        self.until_step -= 1;
        let expired = self.until_step == 0;
        if expired {
            self.until_step = period;
        }
        expired
    }

    /// Runs `dots`, and returns how many periods ended.
    pub fn skip(&mut self, dots: u32, period: u32) -> u32 {
        let Some(after_first) = dots.checked_sub(self.until_step) else {
            self.until_step -= dots;
            return 0;
        };
        self.until_step = period - after_first % period;
        1 + after_first / period
    }

    pub fn is_valid(self) -> bool {
        (1..Self::LIMIT).contains(&self.until_step)
    }
}

/// The 11 bits of NRx3 and NRx4, from which a counter runs up to 2048.
#[derive(Clone, Copy, Default)]
pub struct Frequency(pub u16);

impl Frequency {
    const OVERFLOW: u16 = 2048;

    pub fn write_low(&mut self, value: u8) {
        self.0 = self.0 & 0x700 | u16::from(value);
    }

    pub fn write_high(&mut self, control: Control) {
        self.0 = self.0 & 0xFF | u16::from(control.0 & 7) << 8;
    }

    /// The counts from one step to the next.
    pub fn counts(self) -> u32 {
        (Self::OVERFLOW - self.0).into()
    }

    pub fn is_valid(self) -> bool {
        self.0 < Self::OVERFLOW
    }
}

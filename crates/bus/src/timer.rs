//! TIMA, TMA and TAC.

use crate::M_CYCLE;
use crate::divider::{Divider, NEVER};

pub(crate) const TIMA: u16 = 0xFF05;
const TMA: u16 = 0xFF06;
pub(crate) const TAC: u16 = 0xFF07;

const ENABLED: u8 = 0x04;
const RATE: u8 = 0x03;
/// For each rate, the divider's bit whose fall counts.
const TAPS: [u32; 4] = [9, 3, 5, 7];

#[derive(Clone, Debug)]
pub(crate) struct Timer {
    pub now: u64,
    pub counter: u8,
    pub modulo: u8,
    pub control: u8,
    /// TIMA has overflowed and reads 0 until this time, when it reloads and interrupts.
    pub reload_at: Option<u64>,
    /// In the M-cycle of the reload TIMA follows TMA (mooneye `tima_write_reloading`).
    pub reloaded_in: u64,
    pub requested: bool,
}

impl Default for Timer {
    fn default() -> Self {
        Self {
            now: 0,
            counter: 0,
            modulo: 0,
            control: 0,
            reload_at: None,
            reloaded_in: NEVER,
            requested: false,
        }
    }
}

impl Timer {
    /// The divider's bit whose fall counts, if the timer is on.
    #[inline]
    fn tap(&self) -> Option<u32> {
        (self.control & ENABLED != 0).then(|| TAPS[usize::from(self.control & RATE)])
    }

    #[inline]
    pub fn sync(&mut self, divider: Divider, to: u64) {
        while self.now < to {
            if let Some(reload_at) = self.reload_at {
                if reload_at > to {
                    break;
                }
                (self.counter, self.requested) = (self.modulo, true);
                self.reloaded_in = reload_at;
                self.reload_at = None;
            }
            let Some(tap) = self.tap() else { break };
            let overflow_at = self.overflow_at(divider, tap);
            if overflow_at > to {
                self.counter += divider.falls_between(tap, self.now, to) as u8;
                break;
            }
            (self.now, self.counter) = (overflow_at, u8::MAX);
            self.count();
        }
        self.now = self.now.max(to);
    }

    #[inline]
    fn overflow_at(&self, divider: Divider, tap: u32) -> u64 {
        divider.nth_fall(tap, self.now, 0x100 - u64::from(self.counter))
    }

    fn count(&mut self) {
        self.counter = self.counter.wrapping_add(1);
        if self.counter == 0 {
            self.reload_at = Some(self.now + M_CYCLE);
        }
    }

    /// When it next requests an interrupt.
    #[inline]
    pub fn next_event(&self, divider: Divider) -> u64 {
        let after_overflow = |tap| self.overflow_at(divider, tap) + M_CYCLE;
        self.reload_at
            .or(self.tap().map(after_overflow))
            .unwrap_or(NEVER)
    }

    #[inline]
    pub fn take_request(&mut self) -> bool {
        std::mem::take(&mut self.requested)
    }

    pub fn read(&self, address: u16) -> u8 {
        match address {
            TIMA => self.counter,
            TMA => self.modulo,
            _ => self.control | !(ENABLED | RATE),
        }
    }

    pub fn write(&mut self, divider: Divider, address: u16, value: u8) {
        let reloading = self.reloaded_in == self.now;
        match address {
            TIMA if reloading => {}
            TIMA => (self.counter, self.reload_at) = (value, None),
            TMA if reloading => (self.counter, self.modulo) = (value, value),
            TMA => self.modulo = value,
            _ => {
                let before = self.input(divider);
                self.control = value & (ENABLED | RATE);
                if before && !self.input(divider) {
                    self.count();
                }
            }
        }
    }

    /// Anything that drops the input counts, as a TAC write does (mooneye `tim00_div_trigger`).
    pub fn before_divider_reset(&mut self, divider: Divider) {
        if self.input(divider) {
            self.count();
        }
    }

    fn input(&self, divider: Divider) -> bool {
        self.tap().is_some_and(|tap| divider.bit(tap, self.now))
    }

    pub fn is_valid(&self, now: u64) -> bool {
        self.now == now
            && self
                .reload_at
                .is_none_or(|at| (now..=now + M_CYCLE).contains(&at))
    }
}

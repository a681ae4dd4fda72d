//! The link port, with nothing plugged in: bits go out, and ones come in.

use crate::divider::{Divider, NEVER};

pub(crate) const SB: u16 = 0xFF01;
pub(crate) const SC: u16 = 0xFF02;

const START: u8 = 0x80;
const OWN_CLOCK: u8 = 0x01;
/// Each fall of this bit of the divider flips the serial clock (mooneye `boot_sclk_align`).
const TAP: u32 = 7;
const FLIPS_PER_BYTE: u8 = 16;
/// Bytes beyond this are dropped until the owner takes them, so that memory never grows.
const MAX_SENT: usize = 1 << 16;

#[derive(Clone, Debug, Default)]
pub(crate) struct Serial {
    pub now: u64,
    pub data: u8,
    pub control: u8,
    /// How often the clock has flipped since SC was written. Every second flip shifts a bit.
    pub flips: u8,
    pub requested: bool,
    pub sent: Vec<u8>,
}

impl Serial {
    #[inline]
    fn is_clocking(&self) -> bool {
        self.control == START | OWN_CLOCK
    }

    #[inline]
    pub fn sync(&mut self, divider: Divider, to: u64) {
        if self.is_clocking() && self.now < to {
            for _ in 0..divider
                .falls_between(TAP, self.now, to)
                .min(FLIPS_PER_BYTE.into())
            {
                self.flip_clock();
            }
        }
        self.now = self.now.max(to);
    }

    fn flip_clock(&mut self) {
        if !self.is_clocking() {
            return;
        }
        self.flips += 1;
        if self.flips.is_multiple_of(2) {
            self.data = self.data << 1 | 1;
        }
        if self.flips == FLIPS_PER_BYTE {
            (self.control, self.flips, self.requested) = (OWN_CLOCK, 0, true);
        }
    }

    /// When it next requests an interrupt.
    #[inline]
    pub fn next_event(&self, divider: Divider) -> u64 {
        if self.is_clocking() {
            divider.nth_fall(TAP, self.now, (FLIPS_PER_BYTE - self.flips).into())
        } else {
            NEVER
        }
    }

    /// Both registers read the same until this time.
    pub fn holds_until(&self, divider: Divider, address: u16) -> u64 {
        match address {
            SB if self.is_clocking() => divider.nth_fall(TAP, self.now, 1),
            _ => self.next_event(divider),
        }
    }

    #[inline]
    pub fn take_request(&mut self) -> bool {
        std::mem::take(&mut self.requested)
    }

    pub fn read(&self, address: u16) -> u8 {
        if address == SB {
            self.data
        } else {
            self.control | !(START | OWN_CLOCK)
        }
    }

    pub fn write(&mut self, address: u16, value: u8) {
        if address == SB {
            self.data = value;
            return;
        }
        // The write resets the clock, which is an edge if it was mid-bit.
        if self.flips % 2 == 1 {
            self.data = self.data << 1 | 1;
        }
        (self.control, self.flips) = (value & (START | OWN_CLOCK), 0);
        if self.is_clocking() && self.sent.len() < MAX_SENT {
            self.sent.push(self.data);
        }
    }

    pub fn before_divider_reset(&mut self, divider: Divider) {
        if divider.bit(TAP, self.now) {
            self.flip_clock();
        }
    }

    pub fn is_valid(&self, now: u64) -> bool {
        self.now == now && self.flips < FLIPS_PER_BYTE
    }
}

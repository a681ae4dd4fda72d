//! MBC3's real-time clock. It runs on emulated time, so that runs repeat exactly.

use std::time::Duration;

use super::Cartridge;
use crate::DOTS_PER_SECOND;

const DAY_BIT_8: u8 = 0x01;
const HALTED: u8 = 0x40;
const DAY_OVERFLOW: u8 = 0x80;
const DAYS: u64 = 512;

/// The bits that exist in each register.
const MASKS: [u8; 5] = [0x3F, 0x3F, 0x1F, 0xFF, DAY_BIT_8 | HALTED | DAY_OVERFLOW];
/// Where the seconds, minutes and hours roll over.
const LIMITS: [u8; 3] = [60, 60, 24];

/// One of the clock's five registers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum ClockRegister {
    Seconds,
    Minutes,
    Hours,
    Days,
    Control,
}

use ClockRegister::{Control, Days, Hours, Minutes, Seconds};

impl ClockRegister {
    /// The register that a value of the RAM bank register maps, if any.
    pub fn selected_by(selection: u8) -> Option<Self> {
        let index = usize::from(selection.checked_sub(0x08)?);
        [Seconds, Minutes, Hours, Days, Control].get(index).copied()
    }
}

/// The five registers, in the order of [`ClockRegister`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Time(pub [u8; 5]);

impl Time {
    pub fn masked(registers: [u8; 5]) -> Self {
        Self(std::array::from_fn(|index| registers[index] & MASKS[index]))
    }

    fn is_halted(&self) -> bool {
        self.0[Control as usize] & HALTED != 0
    }

    pub fn advance(&mut self, seconds: u64) {
        if self.is_halted() {
            return;
        }
        let mut carry = seconds;
        for (index, limit) in LIMITS.into_iter().enumerate() {
            carry = count(&mut self.0[index], carry, limit, MASKS[index]);
        }
        let [.., low, control] = &mut self.0;
        let days = u64::from(u16::from_le_bytes([*low, *control & DAY_BIT_8])) + carry;
        *low = days as u8;
        *control = *control & !DAY_BIT_8 | (days >> 8) as u8 & DAY_BIT_8;
        if days >= DAYS {
            *control |= DAY_OVERFLOW;
        }
    }
}

/// Adds `ticks` to a counter and returns its carries. A counter that was set past its limit runs
/// on until its bits wrap, and that makes no carry (rtc3test, range tests).
fn count(counter: &mut u8, mut ticks: u64, limit: u8, mask: u8) -> u64 {
    if *counter >= limit {
        let until_wrap = ticks.min(u64::from(mask - *counter) + 1);
        *counter = (*counter + until_wrap as u8) & mask;
        ticks -= until_wrap;
    }
    if ticks == 0 {
        return 0;
    }
    let total = ticks.saturating_add(u64::from(*counter));
    *counter = (total % u64::from(limit)) as u8;
    total / u64::from(limit)
}

/// The counters, and the copy of them that the game reads.
#[derive(Clone, Debug, Default)]
pub(crate) struct Clock {
    pub live: Time,
    pub latched: Time,
    pub dots_into_second: u64,
    /// The time that it has counted up to, which is in the future while it is held.
    pub synced_at: u64,
}

impl Clock {
    pub fn starting_at(now: u64, live: Time, latched: Time) -> Self {
        Self {
            live,
            latched,
            dots_into_second: 0,
            synced_at: now,
        }
    }

    pub fn is_valid(&self) -> bool {
        self.dots_into_second < DOTS_PER_SECOND && self.live == Time::masked(self.live.0)
    }

    fn sync(&mut self, now: u64) {
        self.run(now.saturating_sub(self.synced_at));
        self.synced_at = self.synced_at.max(now);
    }

    fn run(&mut self, dots: u64) {
        if !self.live.is_halted() {
            let dots = self.dots_into_second.saturating_add(dots);
            self.live.advance(dots / DOTS_PER_SECOND);
            self.dots_into_second = dots % DOTS_PER_SECOND;
        }
    }

    /// The live and the latched time.
    pub fn times_at(&self, now: u64) -> [Time; 2] {
        let mut clock = self.clone();
        clock.sync(now);
        [clock.live, clock.latched]
    }

    /// Any write to the latch register does this, whatever its value (cpp's latch-rtc-test).
    pub fn latch(&mut self, now: u64) {
        self.sync(now);
        self.latched = self.live;
    }

    pub fn read(&self, register: ClockRegister) -> u8 {
        self.latched.0[register as usize]
    }

    pub fn write(&mut self, now: u64, register: ClockRegister, value: u8) {
        self.sync(now);
        self.live.0[register as usize] = value & MASKS[register as usize];
        // Only this register restarts the second (rtc3test, sub-second writes).
        if register == Seconds {
            self.dots_into_second = 0;
        }
    }
}

/// For a host that keeps the clock on real time while the emulation is not. `now` is the machine's
/// time in dots. With no clock, these do nothing.
impl Cartridge {
    /// Moves the clock on by time that was not emulated, such as a pause. A clock that the game
    /// has halted stays where it is.
    pub fn advance_clock(&mut self, now: u64, time: Duration) {
        if let Some(clock) = &mut self.clock {
            clock.sync(now);
            clock.run(dots_in(time));
        }
    }

    /// Has the clock stand still for this much emulated time, after any hold that is under way.
    /// This takes back what fast-forward has gained, and the game never sees time go backwards.
    pub fn hold_clock(&mut self, now: u64, time: Duration) {
        if let Some(clock) = &mut self.clock {
            clock.sync(now);
            clock.synced_at = clock.synced_at.saturating_add(dots_in(time));
        }
    }
}

fn dots_in(time: Duration) -> u64 {
    (time.as_secs_f64() * DOTS_PER_SECOND as f64).round() as u64
}

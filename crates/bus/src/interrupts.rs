//! IF, and the deadline by which the devices that set it must be brought up to date.

use bitflags::bitflags;
use ppu::signal;

use crate::divider::{Divider, NEVER};
use crate::joypad::Joypad;
use crate::map::Bus;

pub(crate) const IF: u16 = 0xFF0F;
pub(crate) const IE: u16 = 0xFFFF;

bitflags! {
    /// A set of interrupts, as IF and IE hold them. The lowest is the most urgent.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub(crate) struct Interrupts: u8 {
        const VBLANK = signal::VBLANK;
        const STAT = signal::STAT;
        const TIMER = 0x04;
        const SERIAL = 0x08;
        const JOYPAD = 0x10;
    }

    /// What the probe has yet to be told.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(crate) struct Notices: u8 {
        const PICTURE_STARTED = signal::PICTURE_STARTED;
        const PICTURE_FINISHED = signal::PICTURE_FINISHED;
        const DMA_STARTED = 0x10;
    }
}

impl Interrupts {
    const FROM_PPU: Self = Self::VBLANK.union(Self::STAT);

    /// The number of the most urgent, and the set of it alone.
    pub fn most_urgent(self) -> Option<(u8, Self)> {
        let first = self.iter().next()?;
        Some((first.bits().trailing_zeros() as u8, first))
    }

    /// As IF reads, with ones in the bits that it lacks.
    pub fn register(self) -> u8 {
        self.bits() | !Self::all().bits()
    }
}

/// A write to IF wins over requests up to this many dots after its M-cycle's read would sample.
pub(crate) const WRITE_DELAY: u64 = 1;
/// So does a dispatch's clearing of its request, from its last push.
pub(crate) const ACKNOWLEDGE_DELAY: u64 = 2;
/// A halted CPU samples mid-cycle, two dots before a running one would (mooneye
/// `hblank_ly_scx_timing`).
pub(crate) const HALTED_SAMPLE_DELAY: u64 = 2;

impl Bus {
    /// Makes IF right for `time`, which costs nothing before the deadline.
    #[inline]
    pub fn update_requests(&mut self, time: u64) {
        if time >= self.schedule.deadline {
            self.catch_up(time);
        }
    }

    /// Runs every device that can interrupt up to `time`, and sets the next deadline.
    #[inline(never)]
    pub fn catch_up(&mut self, time: u64) {
        self.sync_dma(time);
        self.ppu.sync(time);
        self.timer.sync(self.divider, time);
        self.serial.sync(self.divider, time);
        self.collect_requests();
    }

    /// Takes what the devices have raised, and asks each when it may next do so.
    #[inline]
    pub fn collect_requests(&mut self) {
        let signals = self.ppu.take_signals();
        let mut raised = Interrupts::from_bits_retain(signals) & Interrupts::FROM_PPU;
        raised.set(Interrupts::TIMER, self.timer.take_request());
        raised.set(Interrupts::SERIAL, self.serial.take_request());
        let notices = Notices::from_bits_truncate(signals);
        self.requests |= raised;
        self.schedule.notices |= notices;
        self.schedule.deadline = if self.schedule.reference {
            0
        } else {
            self.forecast()
        };
        self.schedule.limit = if raised.is_empty() && notices.is_empty() {
            self.schedule.limit.min(self.schedule.deadline)
        } else {
            0
        };
    }

    #[inline]
    fn forecast(&self) -> u64 {
        // A request that already stands cannot be made again.
        let timer = if self.requests.contains(Interrupts::TIMER) {
            NEVER
        } else {
            self.timer.next_event(self.divider)
        };
        timer
            .min(self.ppu.next_event())
            .min(self.serial.next_event(self.divider))
            .min(self.dma.next_event())
    }

    /// The interrupts that are requested and enabled, as of the last update.
    #[inline]
    pub fn pending(&self) -> Interrupts {
        self.requests & Interrupts::from_bits_retain(self.memory.high_ram(IE))
    }

    /// Changes IF at `time`, after whatever the devices have requested by then.
    pub fn change_requests(&mut self, time: u64, change: impl FnOnce(Interrupts) -> Interrupts) {
        // The deadline leaves the timer out while its request stands.
        if self.requests.contains(Interrupts::TIMER) {
            self.catch_up(time);
        } else {
            self.update_requests(time);
        }
        let before = self.requests;
        self.requests = change(before);
        if (before - self.requests).contains(Interrupts::TIMER) {
            self.collect_requests();
        }
        self.schedule.limit = 0;
    }

    /// The interrupt comes when the first of the four lines falls, by a press or by a selection.
    #[inline]
    pub fn change_joypad(&mut self, change: impl FnOnce(&mut Joypad)) {
        let before = self.joypad.active_lines();
        change(&mut self.joypad);
        if before == 0 && self.joypad.active_lines() != 0 {
            self.requests |= Interrupts::JOYPAD;
            self.schedule.limit = 0;
        }
    }

    /// Zeroes the divider, whose falling bits clock what hangs on them, and makes it `next`.
    pub fn reset_divider(&mut self, next: Divider) {
        self.catch_up(self.now);
        self.timer.before_divider_reset(self.divider);
        self.serial.before_divider_reset(self.divider);
        self.apu.reset_divider(self.now);
        self.divider = next;
        self.collect_requests();
    }
}

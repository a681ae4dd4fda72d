//! The registers as the CPU sees them, and the dot on which each write takes hold.

use crate::Ppu;
use crate::pipeline::FIRST_X;
use crate::registers::{Control, Registers};
use crate::stat;
use crate::timing::Event;

const LCDC: u16 = 0xFF40;
const STAT: u16 = 0xFF41;
const SCY: u16 = 0xFF42;
const SCX: u16 = 0xFF43;
const LY: u16 = 0xFF44;
const LYC: u16 = 0xFF45;
const BGP: u16 = 0xFF47;
const OBP0: u16 = 0xFF48;
const OBP1: u16 = 0xFF49;
const WY: u16 = 0xFF4A;
const WX: u16 = 0xFF4B;

impl Ppu {
    /// A register from $FF40 to $FF4B, as of the last sync.
    #[inline(always)]
    pub fn register(&self, address: u16) -> u8 {
        let registers = &self.registers;
        match address {
            LCDC => registers.control.0,
            STAT => {
                0x80 | self.stat.enabled | u8::from(self.shows_ly_match()) << 2 | self.mode() as u8
            }
            SCY => registers.scy,
            SCX => registers.scx,
            LY => self.ly(),
            LYC => self.stat.lyc,
            BGP => registers.bgp,
            OBP0 => registers.obp[0],
            OBP1 => registers.obp[1],
            WY => registers.wy,
            WX => registers.wx,
            _ => 0xFF,
        }
    }

    /// The flag drops as LY steps, two dots before the interrupt source does.
    fn shows_ly_match(&self) -> bool {
        let upcoming = if self.is_on() {
            self.stat.comparison()
        } else {
            stat::LY_MATCH
        };
        self.stat.sources & upcoming != 0
    }

    /// A register reads the same until this time, unless something is written.
    #[inline]
    pub fn register_holds_until(&self, address: u16) -> u64 {
        match address {
            STAT => self.stat_holds_until(),
            LY => self.ly_holds_until(),
            _ => u64::MAX,
        }
    }

    /// Writes a register in the M-cycle whose read would sample at `now`. The write is on the
    /// bus from the dot before to the dot after, and each reader takes it at its own moment.
    pub fn write_register(&mut self, now: u64, address: u16, value: u8) {
        match address {
            LCDC => self.write_control(now, Control(value)),
            STAT => {
                // For a moment every source is let through (GBMicrotest `stat_write_glitch`).
                self.sync(now);
                self.change_stat(|stat| stat.enabled = stat::ALL_SOURCES);
                self.stat.enabled = value & stat::ALL_SOURCES;
            }
            LYC => {
                self.sync(now);
                self.stat.lyc = value;
                self.sync(now + 1);
                if self.is_on() && !self.is_about_to_compare() {
                    self.compare_ly();
                }
            }
            SCY => self.land(now, |registers| registers.scy = value),
            SCX => self.land(now, |registers| registers.scx = value),
            WX => self.land(now, |registers| registers.wx = value),
            WY => {
                self.land(now, |registers| registers.wy = value);
                self.sync(now + 1);
                self.compare_wy();
            }
            BGP => self.write_palette(now, value, |registers| &mut registers.bgp),
            OBP0 => self.write_palette(now, value, |registers| &mut registers.obp[0]),
            OBP1 => self.write_palette(now, value, |registers| &mut registers.obp[1]),
            _ => {}
        }
    }

    /// Whether the write just made to `address` may have brought the next event forward.
    #[inline]
    pub fn write_moves_events(&self, address: u16) -> bool {
        matches!(address, LCDC | STAT | LYC)
            || self.event == Event::DrawDot && matches!(address, SCX | WY | WX)
    }

    /// For one dot a palette is the old value OR the new (mealybug `m3_bgp_change`).
    #[inline(always)]
    fn write_palette(&mut self, now: u64, value: u8, palette: fn(&mut Registers) -> &mut u8) {
        let early = now.saturating_sub(1);
        self.sync(early);
        if *palette(&mut self.registers) == value {
            return;
        }
        self.leave_shortcut();
        // The LCD takes its first pixel late, when the old value has gone (AGE `m3-bg-bgp`).
        let lingering = if self.pipeline.x == FIRST_X {
            0
        } else {
            *palette(&mut self.registers)
        };
        *palette(&mut self.registers) = value | lingering;
        self.land(now, |registers| *palette(registers) = value);
    }

    fn write_control(&mut self, now: u64, control: Control) {
        let early = now.saturating_sub(1);
        self.sync(early);
        if control.object_height() != self.registers.control.object_height() {
            self.catch_up_scan();
        }
        self.land(early, |registers| registers.control = control);
        if self.event != Event::DrawDot {
            self.window.follow(control);
        }
        self.land(now, |registers| registers.late_control = control);
        match (self.is_on(), control.has(Control::LCD)) {
            (false, true) => self.switch_on(),
            (true, false) => self.switch_off(),
            _ => self.compare_wy(),
        }
    }

    /// Changes what drawing reads, at `time`.
    #[inline(always)]
    fn land(&mut self, time: u64, change: impl FnOnce(&mut Registers)) {
        self.sync(time);
        let mut registers = self.registers;
        change(&mut registers);
        if registers != self.registers {
            self.leave_shortcut();
            self.registers = registers;
        }
    }
}

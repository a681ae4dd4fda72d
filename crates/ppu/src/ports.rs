//! The registers as the CPU sees them, and the dot on which each write takes hold.

use crate::Ppu;
use crate::registers::{Control, Registers};
use crate::stat;
use crate::tune::t;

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
    #[inline]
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

    /// The flag drops as LY steps, a dot before the interrupt source does.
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

    /// Writes a register in the M-cycle whose read would sample at `now`. The PPU must not be
    /// past the M-cycle before, and is left short of the one after.
    pub fn write_register(&mut self, now: u64, address: u16, value: u8) {
        let at = |dots: i64| now.saturating_add_signed(dots);
        match address {
            LCDC => self.write_control(now, value),
            STAT => {
                self.sync(at(t(10, 0)));
                self.change_stat(|stat| stat.enabled = stat::ALL_SOURCES);
                self.sync(at(t(11, 1)));
                self.change_stat(|stat| stat.enabled = value & stat::ALL_SOURCES);
            }
            LYC => {
                self.sync(at(t(12, 0)));
                self.stat.lyc = value;
                self.sync(at(t(13, 1)));
                if self.is_on() {
                    self.compare_ly();
                }
            }
            SCY => self.land(at(t(14, -1)), |registers| registers.scy = value),
            SCX => self.land(at(t(15, -1)), |registers| registers.scx = value),
            WX => self.land(at(t(16, 1)), |registers| registers.wx = value),
            WY => {
                self.land(at(t(17, 0)), |registers| registers.wy = value);
                self.sync(at(t(18, 1)));
                self.compare_wy();
            }
            BGP => self.write_palette(now, value, |registers| &mut registers.bgp),
            OBP0 => self.write_palette(now, value, |registers| &mut registers.obp[0]),
            OBP1 => self.write_palette(now, value, |registers| &mut registers.obp[1]),
            _ => {}
        }
    }

    /// For one dot a palette is the old value OR the new (mealybug `m3_bgp_change`).
    #[inline(always)]
    fn write_palette(&mut self, now: u64, value: u8, palette: fn(&mut Registers) -> &mut u8) {
        self.land(now.saturating_add_signed(t(19, -1)), |registers| {
            *palette(registers) |= value
        });
        self.land(now.saturating_add_signed(t(19, 0)), |registers| {
            *palette(registers) = value
        });
    }

    fn write_control(&mut self, now: u64, value: u8) {
        if !self.is_on() {
            self.sync(now);
            self.registers.control = Control(value);
            self.registers.objmix = value & 2 != 0;
            if self.registers.control.has(Control::LCD) {
                self.switch_on();
            }
            return;
        }
        for dots in -4..=3 {
            let mut mask = 0;
            let on = |bit: u8| value & bit != 0;
            for (bit, d) in [
                (
                    Control::BACKGROUND,
                    if on(1) { t(20, -1) } else { t(21, 0) },
                ),
                (Control::OBJECTS, if on(2) { t(22, 0) } else { t(23, 0) }),
                (Control::TALL_OBJECTS, t(24, 0)),
                (
                    Control::BACKGROUND_MAP | Control::WINDOW_MAP | Control::UNSIGNED_TILES,
                    t(25, -1),
                ),
                (Control::WINDOW, if on(0x20) { t(26, 0) } else { t(27, 0) }),
            ] {
                if d == dots {
                    mask |= bit;
                }
            }
            let mix = dots == if on(2) { t(28, 0) } else { t(29, 0) };
            if mask != 0 || mix {
                self.sync(now.saturating_add_signed(dots));
                if mask & Control::TALL_OBJECTS & (value ^ self.registers.control.0) != 0 {
                    self.catch_up_scan();
                }
                self.land(now.saturating_add_signed(dots), |registers| {
                    registers.control.0 = registers.control.0 & !mask | value & mask;
                    if mix {
                        registers.objmix = value & 2 != 0;
                    }
                });
            }
        }
        self.sync(now.saturating_add_signed(t(30, 1)));
        self.compare_wy();
        if value & Control::LCD == 0 {
            self.land(now, |registers| registers.control.0 = value);
            self.switch_off();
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

//! The STAT interrupt: four sources on one line, of which only a rising edge counts.

use crate::{Ppu, signal};

pub(crate) const HBLANK: u8 = 0x08;
pub(crate) const VBLANK: u8 = 0x10;
/// A short pulse as LY steps, not the whole of mode 2.
pub(crate) const LINE_START: u8 = 0x20;
pub(crate) const LY_MATCH: u8 = 0x40;
pub(crate) const MODES: u8 = HBLANK | VBLANK | LINE_START;
pub(crate) const ALL_SOURCES: u8 = MODES | LY_MATCH;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Stat {
    /// The sources that STAT lets through.
    pub enabled: u8,
    /// The sources that are high.
    pub sources: u8,
    pub lyc: u8,
    /// LY as the comparator sees it, which on line 153 lags what the CPU reads.
    pub compared_ly: u8,
}

impl Stat {
    #[inline]
    pub fn is_high(self) -> bool {
        self.enabled & self.sources != 0
    }

    /// The level that the comparator would give its source now.
    #[inline]
    pub fn comparison(self) -> u8 {
        if self.compared_ly == self.lyc {
            LY_MATCH
        } else {
            0
        }
    }
}

impl Ppu {
    pub(crate) fn compare_ly(&mut self) {
        self.set_sources(LY_MATCH, self.stat.comparison());
    }

    /// Gives the sources in `mask` their `levels`.
    #[inline]
    pub(crate) fn set_sources(&mut self, mask: u8, levels: u8) {
        let change = |stat: &mut Stat| stat.sources = stat.sources & !mask | levels;
        if self.stat.enabled & levels == 0 {
            change(&mut self.stat);
        } else {
            self.change_stat(change);
        }
    }

    #[inline]
    pub(crate) fn change_stat(&mut self, change: impl FnOnce(&mut Stat)) {
        let was_high = self.stat.is_high();
        change(&mut self.stat);
        if !was_high && self.stat.is_high() {
            self.signals |= signal::STAT;
        }
    }
}

//! The STAT interrupt: four sources on one line, of which only a rising edge counts.

use serde::{Deserialize, Serialize};

pub(crate) const HBLANK: u8 = 0x08;
pub(crate) const VBLANK: u8 = 0x10;
/// A short pulse as LY steps, not the whole of mode 2.
pub(crate) const LINE_START: u8 = 0x20;
pub(crate) const LY_MATCH: u8 = 0x40;
pub(crate) const MODES: u8 = HBLANK | VBLANK | LINE_START;
pub(crate) const ALL_SOURCES: u8 = MODES | LY_MATCH;

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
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

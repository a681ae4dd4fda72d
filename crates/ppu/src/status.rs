//! Where the PPU is in its line and its frame, as LY, STAT and the locks show it.

use crate::Ppu;
use crate::timing::{DRAW_DOT, Event, FIRST_VBLANK_LINE, LAST_LINE, MODE_CHANGE_DOT};

/// LY reads 153 for one M-cycle, then 0.
const LY_WRAP_DOT: u64 = 4;

/// The mode that STAT shows.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mode {
    HBlank,
    VBlank,
    Scan,
    Draw,
}

impl Ppu {
    #[inline]
    pub(crate) fn is_on(&self) -> bool {
        self.event != Event::BlankPicture
    }

    #[inline]
    pub(crate) fn is_visible_line(&self) -> bool {
        self.is_on() && self.line < FIRST_VBLANK_LINE
    }

    #[inline]
    pub(crate) fn dot(&self) -> u64 {
        self.now.wrapping_sub(self.line_start)
    }

    #[inline]
    pub(crate) fn ly(&self) -> u8 {
        if self.line == LAST_LINE && self.dot() >= LY_WRAP_DOT {
            0
        } else {
            self.line
        }
    }

    /// Whether OAM is being scanned, from LY's step to the pipeline's start.
    #[inline]
    pub(crate) fn is_scanning(&self) -> bool {
        self.is_visible_line() && !self.first_line && self.dot() <= DRAW_DOT
    }

    /// Mode 3 shows from the pipeline's second dot, and no longer on its last.
    #[inline]
    pub(crate) fn is_drawing(&self) -> bool {
        match self.event {
            Event::DrawWholeLine => self.dot() > self.draw_dot() && self.now + 1 < self.due,
            Event::DrawDot => self.dot() > self.draw_dot() && !self.is_on_last_dot(),
            _ => false,
        }
    }

    #[inline]
    pub(crate) fn mode(&self) -> Mode {
        let changing = self.dot() < MODE_CHANGE_DOT && self.line <= FIRST_VBLANK_LINE;
        if !self.is_on() || changing {
            Mode::HBlank
        } else if self.line >= FIRST_VBLANK_LINE {
            Mode::VBlank
        } else if self.is_drawing() {
            Mode::Draw
        } else if self.is_scanning() && self.dma_index.is_none() {
            Mode::Scan
        } else {
            Mode::HBlank
        }
    }
}

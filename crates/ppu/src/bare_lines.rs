//! The shortcut for lines that pass unobserved, with no object and no interrupt: they are drawn one
//! after another, without their events.

use crate::timing::{DOTS_PER_LINE, DRAW_DOT, FIRST_VBLANK_LINE};
use crate::{Ppu, stat};

impl Ppu {
    /// Called as LY is about to step. The line after the last of these must reach its drawing by
    /// `to`, since its events set all that theirs would have.
    #[inline(always)]
    pub(crate) fn run_bare_lines(&mut self, to: u64) {
        let lines = (to - self.now).saturating_sub(DRAW_DOT) / DOTS_PER_LINE;
        if lines > 0 && self.stat.enabled & (stat::HBLANK | stat::LINE_START) == 0 {
            let last_line = (u64::from(self.line) + lines).min((FIRST_VBLANK_LINE - 2).into());
            if self.line < last_line as u8 && self.is_bare(self.line + 1) {
                self.draw_bare_lines(last_line as u8);
            }
        }
    }

    #[inline(always)]
    fn is_bare(&self, line: u8) -> bool {
        let height = self.registers.control.object_height();
        self.line_index.is_known_empty(line, height)
            && line != self.stat.lyc
            && line != self.registers.wy
    }

    #[inline(never)]
    fn draw_bare_lines(&mut self, last_line: u8) {
        if self.reference || self.dma_index.is_some() || !self.window_is_plain() {
            return;
        }
        while self.line < last_line && self.is_bare(self.line + 1) {
            self.line += 1;
            self.now += DOTS_PER_LINE;
            self.window.end_activation();
            self.note_scroll();
            self.draw_bare_row();
            self.finish_whole_line();
        }
        self.set_sources(stat::LY_MATCH, 0);
    }
}

//! How long the PPU may be left alone. A forecast may be early, which only costs a sync; one that
//! is late makes the shortcuts differ from the reference.

use crate::timing::{
    COMPARED_LY_WRAP_DOT, DOTS_PER_LINE, DRAW_DOT, Event, FIRST_VBLANK_LINE, LAST_LINE,
    MODE_CHANGE_DOT,
};
use crate::whole_line::SHORTEST_LINE;
use crate::{Ppu, stat};

impl Ppu {
    /// How long until line 144 next begins, or 0 while the LCD is off.
    pub fn dots_to_vblank(&self) -> u64 {
        let start = self.next_time_of(FIRST_VBLANK_LINE, 0);
        if self.is_on() {
            start.saturating_sub(self.now)
        } else {
            0
        }
    }

    /// No signal is raised before this time, unless a register is written.
    #[inline]
    pub fn next_event(&self) -> u64 {
        // These events signal, or are followed at once by one that does.
        if matches!(
            self.event,
            Event::BlankPicture
                | Event::ChangeMode
                | Event::WrapComparedLy
                | Event::CompareWrappedLy
        ) {
            return self.due;
        }
        let visible = self.line < FIRST_VBLANK_LINE;
        let enabled = self.stat.enabled;
        if visible && enabled & stat::HBLANK != 0 {
            let next_is_visible = self.line + 1 < FIRST_VBLANK_LINE;
            if self.event == Event::StepLy && next_is_visible && enabled == stat::HBLANK {
                return self.due + DRAW_DOT + SHORTEST_LINE;
            }
            return self.earliest_hblank();
        }
        let (line, dot) = match self.stat.lyc {
            _ if visible && enabled & stat::LINE_START != 0 => (self.line + 1, 0),
            0 if !visible && enabled & stat::LY_MATCH != 0 && self.line < LAST_LINE => {
                (LAST_LINE, COMPARED_LY_WRAP_DOT)
            }
            _ if visible => (FIRST_VBLANK_LINE, MODE_CHANGE_DOT),
            _ => (0, 0),
        };
        let mut earliest = self.next_time_of(line, dot);
        if enabled & stat::LY_MATCH != 0 && self.stat.lyc <= LAST_LINE {
            earliest = earliest.min(self.next_time_of(self.stat.lyc, MODE_CHANGE_DOT));
        }
        earliest
    }

    /// Once HBlank has begun, this is its end.
    #[inline]
    fn earliest_hblank(&self) -> u64 {
        match self.event {
            Event::DrawDot => (self.now + self.pipeline.pixels_left()).min(self.end_of_line()),
            Event::EndPulse | Event::StartDrawing => {
                self.line_start.wrapping_add(DRAW_DOT + SHORTEST_LINE)
            }
            _ => self.due,
        }
    }

    /// When `dot` of `line` next comes round, after the present line.
    #[inline]
    fn next_time_of(&self, line: u8, dot: u64) -> u64 {
        let ahead = if line > self.line {
            line - self.line
        } else {
            LAST_LINE + 1 - (self.line - line)
        };
        self.line_start
            .wrapping_add(u64::from(ahead) * DOTS_PER_LINE + dot)
    }

    /// Whether the PPU may read OAM by `time`.
    pub(crate) fn reads_oam_by(&self, time: u64) -> bool {
        self.is_visible_line() || self.is_on() && self.next_time_of(0, 0) <= time
    }

    /// LY reads the same until this time.
    pub(crate) fn ly_holds_until(&self) -> u64 {
        match self.event {
            Event::BlankPicture => u64::MAX,
            _ if self.ly() == LAST_LINE => self.now + 1,
            _ => self.line_start.wrapping_add(DOTS_PER_LINE),
        }
    }

    /// LY reads values that `is_wanted` accepts until this time, which is `limit` at the latest.
    #[inline]
    pub fn time_while_ly(&self, limit: u64, is_wanted: impl Fn(u8) -> bool) -> u64 {
        if !self.is_on() {
            return if is_wanted(0) { limit } else { 0 };
        }
        let (mut line, mut start) = (self.line, self.line_start);
        while line < LAST_LINE && start < limit && is_wanted(line) {
            (line, start) = (line + 1, start + DOTS_PER_LINE);
        }
        if line == self.line {
            0
        } else {
            start.min(limit)
        }
    }

    /// STAT reads the same until this time.
    pub(crate) fn stat_holds_until(&self) -> u64 {
        match self.event {
            Event::DrawDot | Event::DrawWholeLine if !self.is_drawing() => self.now + 1,
            Event::DrawDot | Event::DrawWholeLine => self.earliest_hblank() - 1,
            _ => self.due,
        }
    }
}

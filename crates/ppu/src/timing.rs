//! The events of a line and of a frame. Dots count from the one on which LY steps, and the CPU
//! reads on every fourth.

use crate::pipeline::{Pipeline, Window};
use crate::registers::Control;
use crate::whole_line::Recipe;
use crate::{HEIGHT, Ppu, signal, stat};

/// The dots of one of the CPU's bus cycles.
pub(crate) const M_CYCLE: u64 = 4;
pub(crate) const DOTS_PER_LINE: u64 = 456;
pub(crate) const FIRST_VBLANK_LINE: u8 = HEIGHT as u8;
pub(crate) const LAST_LINE: u8 = 153;
/// The length of a frame.
pub const DOTS_PER_FRAME: u64 = DOTS_PER_LINE * (LAST_LINE as u64 + 1);

/// Modes and the LY comparison follow LY by two dots, so the CPU sees them an M-cycle after it.
pub(crate) const MODE_CHANGE_DOT: u64 = 2;
/// The STAT source of mode 2 is a pulse that ends here.
const PULSE_END_DOT: u64 = 4;
/// The OAM scan ends and the pipeline starts.
pub(crate) const DRAW_DOT: u64 = 80;
/// On line 153 the comparator sees LY as 0 from here, an M-cycle after the CPU does.
pub(crate) const COMPARED_LY_WRAP_DOT: u64 = 8;
/// The first line starts as if this much of it had passed (mooneye `lcdon_timing`).
const LCD_ON_DOT: u64 = 4;
/// It draws this much late (GBMicrotest `int_hblank_nops_scx0` to `scx7`).
const FIRST_LINE_DELAY: u64 = 2;

/// What the PPU does next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Event {
    StepLy,
    ChangeMode,
    EndPulse,
    StartDrawing,
    DrawDot,
    /// The shortcut: nothing is drawn until mode 3 ends.
    DrawWholeLine,
    WrapComparedLy,
    CompareWrappedLy,
    /// The LCD is off, and shows a blank picture once a frame.
    BlankPicture,
}

impl Ppu {
    /// Catches up to `to`. Extra calls change nothing.
    #[inline]
    pub fn sync(&mut self, to: u64) {
        if self.due <= to {
            self.run_events(to);
        }
        self.now = self.now.max(to);
    }

    fn run_events(&mut self, to: u64) {
        while self.due <= to {
            self.now = self.due;
            match self.event {
                Event::StepLy => {
                    self.run_bare_lines(to);
                    self.step_ly();
                    self.hurry_to_drawing(to);
                }
                Event::ChangeMode => self.change_mode(),
                Event::EndPulse => self.end_pulse(),
                Event::StartDrawing => self.start_drawing(),
                Event::DrawDot => self.draw_dots(to.min(self.end_of_line())),
                Event::DrawWholeLine => {
                    self.draw_whole_line();
                    self.finish_drawing();
                }
                Event::WrapComparedLy => {
                    self.stat.compared_ly = 0;
                    self.schedule(
                        Event::CompareWrappedLy,
                        COMPARED_LY_WRAP_DOT + MODE_CHANGE_DOT,
                    );
                }
                Event::CompareWrappedLy => {
                    self.compare_ly();
                    self.schedule(Event::StepLy, DOTS_PER_LINE);
                }
                Event::BlankPicture => {
                    self.finish_picture();
                    self.due += DOTS_PER_FRAME;
                }
            }
        }
    }

    #[inline]
    fn schedule(&mut self, event: Event, dot: u64) {
        self.event = event;
        self.due = self.line_start.wrapping_add(dot);
    }

    #[inline(always)]
    fn step_ly(&mut self) {
        self.line_start = self.now;
        self.first_line = false;
        self.line = if self.line == LAST_LINE {
            0
        } else {
            self.line + 1
        };
        self.stat.compared_ly = self.line;
        self.scan.restart();
        if self.line == 0 {
            self.start_picture();
        } else if self.line <= FIRST_VBLANK_LINE {
            // Line 144 has the pulse too (mooneye `vblank_stat_intr`).
            self.set_sources(stat::LINE_START, stat::LINE_START);
        }
        self.schedule(Event::ChangeMode, MODE_CHANGE_DOT);
    }

    /// Runs the events that start a visible line in straight code, if all are due.
    #[inline(always)]
    fn hurry_to_drawing(&mut self, to: u64) {
        if self.line < FIRST_VBLANK_LINE && self.line_start + DRAW_DOT <= to {
            self.now = self.due;
            self.change_mode();
            self.end_pulse();
            self.now = self.due;
            self.start_drawing();
        }
    }

    /// The sources change one after another, so the line can drop between two of them: HBlank
    /// does not block LYC on the next line, nor LYC on line 143 VBlank.
    #[inline(always)]
    fn change_mode(&mut self) {
        if self.line < FIRST_VBLANK_LINE {
            self.set_sources(stat::HBLANK, 0);
            self.compare_ly();
            self.set_sources(stat::MODES, stat::LINE_START);
            self.compare_wy();
            self.window.start_line(self.line, self.registers.control);
            self.schedule(Event::EndPulse, PULSE_END_DOT);
            return;
        }
        self.compare_ly();
        self.set_sources(stat::MODES, stat::VBLANK);
        if self.line == FIRST_VBLANK_LINE {
            self.signals |= signal::VBLANK;
            self.window.y_matched = false;
            self.finish_picture();
        }
        if self.line == LAST_LINE {
            self.schedule(Event::WrapComparedLy, COMPARED_LY_WRAP_DOT);
        } else {
            self.schedule(Event::StepLy, DOTS_PER_LINE);
        }
    }

    #[inline(always)]
    fn end_pulse(&mut self) {
        self.set_sources(stat::LINE_START, 0);
        self.schedule(Event::StartDrawing, DRAW_DOT);
    }

    /// The dot on which this line's pipeline starts.
    pub(crate) fn draw_dot(&self) -> u64 {
        if self.first_line {
            DRAW_DOT + FIRST_LINE_DELAY
        } else {
            DRAW_DOT
        }
    }

    #[inline(always)]
    fn start_drawing(&mut self) {
        self.finish_scan();
        self.note_scroll();
        if self.can_draw_whole_line() {
            self.event = Event::DrawWholeLine;
            self.due += self.whole_line_dots();
        } else {
            self.start_pipeline();
        }
    }

    #[inline(always)]
    pub(crate) fn note_scroll(&mut self) {
        self.screen.drawing.scrolls.0[usize::from(self.line)] = self.registers.scroll();
    }

    fn start_pipeline(&mut self) {
        *self.screen.recipe(self.line) = Recipe::NONE;
        self.schedule(Event::DrawDot, self.draw_dot() + 1);
    }

    /// If the shortcut has put this line off, replays it dot by dot up to the present.
    #[inline]
    pub(crate) fn leave_shortcut(&mut self) {
        if self.event == Event::DrawWholeLine {
            let now = self.now;
            self.start_pipeline();
            self.sync(now);
        }
    }

    /// When the last dot of this line is. Writes can stall the pipeline without end, but they
    /// cannot hold LY back, so drawing is abandoned there.
    #[inline]
    pub(crate) fn end_of_line(&self) -> u64 {
        self.line_start.wrapping_add(DOTS_PER_LINE - 1)
    }

    #[inline(never)]
    fn draw_dots(&mut self, to: u64) {
        match self.run_pipeline(to - self.due + 1) {
            Some(dots) => self.stop_pipeline(self.now + dots - 1),
            None if to == self.end_of_line() => self.stop_pipeline(to),
            None => self.due = to + 1,
        }
    }

    #[inline(never)]
    fn stop_pipeline(&mut self, time: u64) {
        self.now = time;
        self.pipeline = Pipeline::default();
        self.finish_drawing();
    }

    #[inline(always)]
    fn finish_drawing(&mut self) {
        if !self.scan.objects().is_empty() {
            self.record_objects();
        }
        self.set_sources(stat::HBLANK, stat::HBLANK);
        self.schedule(Event::StepLy, DOTS_PER_LINE);
    }

    fn start_picture(&mut self) {
        self.screen
            .start(&self.oam, self.registers.control.object_height());
        self.signals |= signal::PICTURE_STARTED;
    }

    fn finish_picture(&mut self) {
        self.screen.finish(self.now, self.is_on());
        self.signals |= signal::PICTURE_FINISHED;
    }

    pub(crate) fn switch_on(&mut self) {
        self.line_start = self.now.wrapping_sub(LCD_ON_DOT);
        self.first_line = true;
        self.scan.skip();
        self.start_picture();
        self.schedule(Event::StartDrawing, self.draw_dot());
        self.compare_ly();
        self.compare_wy();
    }

    /// The LY comparison keeps its last result while the LCD is off (mooneye `stat_lyc_onoff`).
    pub(crate) fn switch_off(&mut self) {
        self.line = 0;
        self.stat.compared_ly = 0;
        self.set_sources(stat::MODES, 0);
        self.window = Window::default();
        self.pipeline = Pipeline::default();
        self.event = Event::BlankPicture;
        self.due = self.screen.switch_off().max(self.now + 1);
    }

    /// `STOP` blanks the LCD (daid's `stop_instr`), but lines are still counted (DocBoy
    /// `stop_trigger_interrupt`).
    pub fn set_stopped(&mut self, now: u64, stopped: bool) {
        self.sync(now);
        self.screen.stopped = stopped;
    }

    /// The boot ROM hands over late in line 153 (GBMicrotest `poweron_stat`).
    pub(crate) fn enter_post_boot_phase(&mut self) {
        const POST_BOOT_DOT: u64 = 400;
        self.line = LAST_LINE;
        self.line_start = 0u64.wrapping_sub(POST_BOOT_DOT);
        self.stat.sources = stat::VBLANK | stat::LY_MATCH;
        self.screen.warmed_up = true;
        self.schedule(Event::StepLy, DOTS_PER_LINE);
    }

    /// The comparator is read once an M-cycle, which here is an event of its own.
    pub(crate) fn is_about_to_compare(&self) -> bool {
        matches!(self.event, Event::ChangeMode | Event::CompareWrappedLy)
    }

    /// Once LY has met WY with the window enabled, WY has no say until the next frame.
    pub(crate) fn compare_wy(&mut self) {
        let registers = &self.registers;
        if registers.wy == self.line
            && registers.control.has(Control::WINDOW)
            && self.is_visible_line()
        {
            self.window.y_matched = true;
        }
    }

    pub(crate) fn timing_is_valid(&self, now: u64) -> bool {
        let visible = self.line < FIRST_VBLANK_LINE;
        let due_dot = self.due.wrapping_sub(self.line_start);
        let event_fits = match self.event {
            Event::BlankPicture => self.line == 0,
            Event::StepLy => due_dot == DOTS_PER_LINE,
            Event::ChangeMode => due_dot == MODE_CHANGE_DOT,
            Event::EndPulse => visible && due_dot < DRAW_DOT,
            Event::StartDrawing => visible && due_dot == self.draw_dot(),
            Event::DrawDot => {
                visible && self.due == self.now.wrapping_add(1) && due_dot < DOTS_PER_LINE
            }
            Event::DrawWholeLine => false,
            Event::WrapComparedLy => due_dot == COMPARED_LY_WRAP_DOT,
            Event::CompareWrappedLy => due_dot == COMPARED_LY_WRAP_DOT + MODE_CHANGE_DOT,
        };
        event_fits
            && (self.event == Event::DrawDot || self.pipeline == Pipeline::default())
            && self.line <= LAST_LINE
            && (!self.is_on() || self.dot() < DOTS_PER_LINE)
            && self.now == now
            && (1..=DOTS_PER_FRAME).contains(&self.due.wrapping_sub(now))
            && self.screen.finished_at <= now
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn outside_mode_3_only_an_empty_pipeline_is_valid() {
        let mut ppu = Ppu::post_boot([0; _]);
        assert!(ppu.is_valid(0));
        ppu.pipeline.x = 1;
        assert!(!ppu.is_valid(0));
    }
}

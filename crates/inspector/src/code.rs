//! The disassembly, which follows the CPU until it is sent elsewhere.

use bus::Machine;
use debugger::listing::{self, Line};
use debugger::{Cause, Place, Step};
use egui::{Align2, Rect, Sense, Ui, UiBuilder, vec2};
use session::DebugCommand;

use crate::desk::{Desk, Request};
use crate::widgets::{ATTENTION, BREAKPOINT, NAMED, Prompt, fixed_cell, fixed_font};

/// How many instructions are shown ahead of the one that is gone to.
const LINES_BEFORE: usize = 3;
/// The columns, in characters, after the margin for breakpoints.
const PLACE_COLUMN: f32 = 2.0;
const BYTES_COLUMN: f32 = 10.0;
const TEXT_COLUMN: f32 = 17.0;

#[derive(Default)]
pub struct Code {
    top: Place,
    /// Where and when the CPU was last seen. The view goes after it when it moves.
    followed: Option<(Place, u64)>,
    /// The place that was gone to by hand.
    sought: Option<Place>,
    /// Scrolling that does not yet make a line.
    scrolled: f32,
    prompt: Prompt,
}

impl Code {
    pub fn go_to(&mut self, place: Place, machine: &Machine) {
        self.top = listing::before(machine, place, LINES_BEFORE);
        self.sought = Some(place.resolved(machine));
    }

    pub fn show(&mut self, ui: &mut Ui, desk: &mut Desk, height: f32) {
        let (machine, symbols) = (desk.session.machine(), desk.session.symbols());
        ui.horizontal(|ui| {
            if ui.button("Show PC").clicked() {
                self.followed = None;
            }
            let parse = |text: &str| Place::parse(text, symbols);
            if let Some(place) = self.prompt.show(ui, "go to a symbol or address", parse) {
                self.go_to(place, machine);
            }
        });
        self.prompt.show_suggestions(ui, symbols);

        let cell = fixed_cell(ui);
        let rows = ((height / cell.y) as usize)
            .saturating_sub(1)
            .max(LINES_BEFORE + 3);
        let size = vec2(ui.available_width(), rows as f32 * cell.y);
        let (area, _) = ui.allocate_exact_size(size, Sense::hover());
        ui.painter()
            .rect_filled(area, 0.0, ui.visuals().extreme_bg_color);
        // While the game runs, the view holds still for setting breakpoints.
        if desk.is_paused || self.followed.is_none() {
            self.follow(desk, rows);
        }
        if ui.rect_contains_pointer(area) {
            self.scroll(
                ui.input(|input| input.smooth_scroll_delta.y) / cell.y,
                machine,
            );
        }

        let lines: Vec<_> = listing::lines(machine, symbols, self.top)
            .take(rows)
            .collect();
        let mut ui = ui.new_child(UiBuilder::new().max_rect(area));
        ui.shrink_clip_rect(area);
        ui.spacing_mut().item_spacing.y = 0.0;
        for line in &lines {
            self.show_line(&mut ui, desk, line);
        }
    }

    /// Leaves the view alone while the CPU stays well inside it.
    fn follow(&mut self, desk: &Desk, rows: usize) {
        let machine = desk.session.machine();
        let pc = Place::of_pc(machine);
        if self.followed.replace((pc, machine.dots())) == self.followed {
            return;
        }
        self.sought = None;
        let mut rows_left = rows;
        let mut in_view =
            listing::lines(machine, desk.session.symbols(), self.top).take_while(|line| {
                rows_left = rows_left.saturating_sub(1 + usize::from(line.label.is_some()));
                rows_left > 1
            });
        if !in_view.any(|line| line.place == pc) {
            self.top = listing::before(machine, pc, LINES_BEFORE);
        }
    }

    fn scroll(&mut self, lines_up: f32, machine: &Machine) {
        self.scrolled += lines_up;
        let count = self.scrolled.abs() as usize;
        if self.scrolled >= 1.0 {
            self.top = listing::before(machine, self.top, count);
        } else if self.scrolled <= -1.0 {
            self.top = listing::places(machine, self.top)
                .nth(count)
                .unwrap_or(self.top);
        }
        self.scrolled = self.scrolled.fract();
    }

    fn show_line(&self, ui: &mut Ui, desk: &mut Desk, line: &Line) {
        let (font, cell) = (fixed_font(ui), fixed_cell(ui));
        let (painter, visuals) = (ui.painter().clone(), ui.visuals().clone());
        let size = vec2(ui.available_width(), cell.y);
        let write = |row: Rect, column: f32, text: &str, colour| {
            let start = row.left_center() + vec2(column * cell.x, 0.0);
            painter.text(start, Align2::LEFT_CENTER, text, font.clone(), colour);
        };
        if let Some(label) = &line.label {
            write(
                ui.allocate_space(size).1,
                PLACE_COLUMN,
                &format!("{label}:"),
                NAMED,
            );
        }
        let (row, response) = ui.allocate_exact_size(size, Sense::CLICK);
        let machine = desk.session.machine();
        if desk.is_paused && line.place == Place::of_pc(machine) {
            painter.rect_filled(row, 0.0, visuals.selection.bg_fill);
        } else if response.hovered() || self.sought == Some(line.place) {
            painter.rect_filled(row, 0.0, visuals.widgets.inactive.bg_fill);
        }
        if desk
            .session
            .debugger()
            .traps
            .iter()
            .any(|trap| trap.stops_at(line.place))
        {
            painter.circle_filled(row.left_center() + vec2(cell.x, 0.0), 4.0, BREAKPOINT);
        }
        let cause = desk.session.debugger().cause(machine);
        let is_culprit = matches!(cause, Some(Cause::Access { by, .. }) if *by == line.place);
        let colour = if is_culprit {
            ATTENTION
        } else {
            visuals.strong_text_color()
        };
        let bytes: String = line
            .bytes
            .iter()
            .map(|byte| format!("{byte:02X}"))
            .collect();
        write(
            row,
            PLACE_COLUMN,
            &format!("{:>7}", line.place),
            visuals.text_color(),
        );
        write(row, BYTES_COLUMN, &bytes, visuals.weak_text_color());
        write(row, TEXT_COLUMN, &line.text, colour);

        if response.clicked() {
            desk.send(DebugCommand::ToggleBreakpoint(line.place));
        }
        response.context_menu(|ui| {
            if ui.button("Run to here").clicked() {
                desk.send(DebugCommand::Step(Step::To(line.place)));
                desk.requests.push(Request::Resume);
            }
        });
    }
}

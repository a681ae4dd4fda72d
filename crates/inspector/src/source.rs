//! The source panel: the C code, the calls that led there, and their variables.

use debugger::{Context, NO_CDB, StackFrame, Trap, Trigger};
use egui::{Align2, Button, ComboBox, Rect, RichText, ScrollArea, Sense, Ui, vec2};
use session::DebugCommand;
use symbols::{Line, SourceFile};

use crate::desk::{Desk, Request};
use crate::traps::TrapList;
use crate::variables::{self, Watches};
use crate::widgets::{BREAKPOINT, fixed_cell, fixed_font, section};

/// The part of the panel's height that the code takes.
const CODE_SHARE: f32 = 0.42;
/// The column, in characters, at which the code starts, after the margin and the line's number.
const TEXT_COLUMN: f32 = 7.0;

#[derive(Default)]
pub struct Source {
    /// The index of the file on show.
    file: usize,
    /// The index in the stack of the frame whose variables are on show.
    frame: usize,
    /// The moment at which the CPU was last followed.
    followed: Option<u64>,
    /// A line to bring into view.
    sought: Option<u32>,
    traps: TrapList,
}

impl Source {
    pub fn show(&mut self, ui: &mut Ui, desk: &mut Desk, watches: &mut Watches) {
        let context = desk.session.context();
        let now = context.machine().dots();
        // While the game runs, the view holds still for setting breakpoints.
        if (desk.is_paused || self.followed.is_none()) && self.followed.replace(now) != Some(now) {
            self.select(context.first_frame_in_c().unwrap_or(0), &context);
        }
        let context = match desk.is_paused {
            true => context.in_frame(self.frame),
            false => context.globals_first(),
        };
        match context.program().map(|program| program.files()) {
            Some(files @ [_, ..]) => self.code(ui, desk, &context, files),
            _ => _ = ui.weak(format!("{NO_CDB}.")),
        }
        let rest = ScrollArea::vertical()
            .auto_shrink(false)
            .min_scrolled_height(0.0);
        rest.show(ui, |ui| {
            if desk.is_paused && context.first_frame_in_c().is_some() {
                section(ui, "Calls", |ui| {
                    _ = ui.horizontal_wrapped(|ui| self.calls(ui, &context))
                });
                section(ui, "Arguments and locals", |ui| {
                    variables::list(ui, desk, &context, context.locals(self.frame), watches);
                });
            }
            section(ui, "Watches", |ui| watches.show(ui, desk, &context));
            section(ui, "Breakpoints", |ui| self.traps.show(ui, desk, &context));
            if context.program().is_some() {
                ui.collapsing(RichText::new("Globals").strong(), |ui| {
                    variables::list(ui, desk, &context, context.globals(), watches);
                });
            }
        });
    }

    fn select(&mut self, frame: usize, context: &Context) {
        self.frame = frame;
        if let Some(line) = context.stack().get(frame).and_then(|frame| frame.line) {
            (self.file, self.sought) = (line.file, Some(line.number));
        }
    }

    /// The innermost first, several to a row so that the variables stay in sight.
    fn calls(&mut self, ui: &mut Ui, context: &Context) {
        ui.spacing_mut().item_spacing = vec2(2.0, 0.0);
        for (index, StackFrame { name, line, .. }) in context.stack().iter().enumerate() {
            let at = line
                .map(|line| format!(":{}", line.number))
                .unwrap_or_default();
            let arrow = if index == 0 { "" } else { "‹ " };
            let row = Button::selectable(index == self.frame, format!("{arrow}{name}{at}"));
            if ui.add_enabled(line.is_some(), row).clicked() {
                self.select(index, context);
            }
        }
    }

    fn code(&mut self, ui: &mut Ui, desk: &mut Desk, context: &Context, files: &[SourceFile]) {
        // A rebuild may have fewer.
        self.file = self.file.min(files.len() - 1);
        ui.horizontal(|ui| {
            let chooser = ComboBox::from_id_salt("file");
            chooser.show_index(ui, &mut self.file, files.len(), |index| files[index].name());
            if ui.button("Show the current line").clicked() {
                self.followed = None;
            }
        });
        let file = &files[self.file];
        let Some(texts) = file.lines() else {
            ui.weak(format!(
                "{} was not found in or near the ROM's folder, or has changed since the build.",
                file.name()
            ));
            return;
        };
        let current = context.stack().get(self.frame).and_then(|frame| frame.line);
        let current = current.filter(|line| desk.is_paused && line.file == self.file);
        let (cell, height) = (fixed_cell(ui), ui.available_height() * CODE_SHARE);
        let mut area = ScrollArea::both()
            .id_salt(self.file)
            .auto_shrink(false)
            .max_height(height);
        if let Some(number) = self.sought.take() {
            let top = (number as f32 * cell.y - height / 3.0).max(0.0);
            area = area.scroll_offset(vec2(0.0, top));
        }
        egui::Frame::new()
            .fill(ui.visuals().extreme_bg_color)
            .show(ui, |ui| {
                ui.spacing_mut().item_spacing.y = 0.0;
                area.show_rows(ui, cell.y, texts.len(), |ui, rows| {
                    for index in rows {
                        let number = index as u32 + 1;
                        let is_current = current.is_some_and(|line| line.number == number);
                        let is_here = |line: Line| (line.file, line.number) == (self.file, number);
                        let has_trap = |trap: &Trap| trap.line().is_some_and(is_here);
                        let traps = &desk.session.debugger().traps;
                        if row(
                            ui,
                            number,
                            &texts[index],
                            is_current,
                            traps.iter().any(has_trap),
                        ) {
                            toggle_breakpoint(desk, context, &format!("{}:{number}", file.name()));
                        }
                    }
                });
            });
    }
}

/// Says whether it was clicked.
fn row(ui: &mut Ui, number: u32, text: &str, is_current: bool, has_breakpoint: bool) -> bool {
    let (font, cell, text) = (fixed_font(ui), fixed_cell(ui), text.replace('\t', "    "));
    let width = (TEXT_COLUMN + text.chars().count() as f32) * cell.x;
    let size = vec2(width.max(ui.available_width()), cell.y);
    let (row, response): (Rect, _) = ui.allocate_exact_size(size, Sense::CLICK);
    let (painter, visuals) = (ui.painter(), ui.visuals());
    let at = |column: f32| row.left_center() + vec2(column * cell.x, 0.0);
    if is_current {
        painter.rect_filled(row, 0.0, visuals.selection.bg_fill);
    } else if response.hovered() {
        painter.rect_filled(row, 0.0, visuals.widgets.inactive.bg_fill);
    }
    if has_breakpoint {
        painter.circle_filled(at(1.0), 4.0, BREAKPOINT);
    }
    let (weak, strong) = (visuals.weak_text_color(), visuals.strong_text_color());
    painter.text(
        at(TEXT_COLUMN - 1.0),
        Align2::RIGHT_CENTER,
        number,
        font.clone(),
        weak,
    );
    painter.text(at(TEXT_COLUMN), Align2::LEFT_CENTER, text, font, strong);
    response.clicked()
}

fn toggle_breakpoint(desk: &mut Desk, context: &Context, line: &str) {
    let new = match Trap::parse(Trigger::Execute, line, context) {
        Ok(trap) => trap,
        Err(error) => return desk.requests.push(Request::Warn(error.message)),
    };
    let mut traps = desk.session.debugger().traps.iter();
    desk.send(match traps.position(|trap| trap.line() == new.line()) {
        Some(index) => DebugCommand::RemoveTrap(index),
        None => DebugCommand::AddTrap(new),
    });
}

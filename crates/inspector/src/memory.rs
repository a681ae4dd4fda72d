//! A hex view of the whole address space, with editing.

use debugger::{Place, Trap, Trigger, hex, io};
use egui::text::LayoutJob;
use egui::{Rect, ScrollArea, Sense, TextFormat, Ui, vec2};
use session::{DebugCommand, Edit};

use crate::desk::Desk;
use crate::widgets::{NAMED, Prompt, fixed_cell, fixed_font};

const ADDRESSES: usize = 0x10000;
/// A write below this would go to the mapper.
const ROM_END: u16 = 0x8000;
const WORK_RAM: u16 = 0xC000;
const AREAS: [(&str, u16); 6] = [
    ("ROM", 0),
    ("VRAM", 0x8000),
    ("Save", 0xA000),
    ("RAM", WORK_RAM),
    ("OAM", 0xFE00),
    ("HRAM", 0xFF80),
];
/// In characters: the address, and a byte with its space.
const ADDRESS_WIDTH: usize = 9;
const BYTE_WIDTH: usize = 3;

pub struct Memory {
    selected: Place,
    /// The ROM bank on show, if it is not the one that is mapped.
    bank: Option<u16>,
    wants_scroll: bool,
    /// The bytes to a row when last shown.
    across: usize,
    destination: Prompt,
    bytes: Prompt,
}

impl Default for Memory {
    fn default() -> Self {
        Self {
            selected: WORK_RAM.into(),
            bank: None,
            wants_scroll: true,
            across: 0,
            destination: Prompt::default(),
            bytes: Prompt::default(),
        }
    }
}

impl Memory {
    pub fn show(&mut self, ui: &mut Ui, desk: &mut Desk) {
        self.navigation(ui, desk);
        self.selection(ui, desk);
        let cell = fixed_cell(ui);
        let has_room = |across: usize| {
            (ADDRESS_WIDTH + across * (BYTE_WIDTH + 1) + 3) as f32 * cell.x <= ui.available_width()
        };
        let across = if has_room(16) { 16 } else { 8 };
        self.wants_scroll |= std::mem::replace(&mut self.across, across) != across;
        let mut area = ScrollArea::vertical().auto_shrink(false);
        if std::mem::take(&mut self.wants_scroll) {
            let row = usize::from(self.selected.address) / across;
            area = area.vertical_scroll_offset(row as f32 * cell.y);
        }
        ui.spacing_mut().item_spacing.y = 0.0;
        area.show_rows(ui, cell.y, ADDRESSES / across, |ui, rows| {
            for row in rows {
                self.row(ui, desk, Place::new(self.bank, (row * across) as u16));
            }
        });
    }

    fn navigation(&mut self, ui: &mut Ui, desk: &Desk) {
        let mut destination = None;
        ui.horizontal(|ui| {
            for (name, start) in AREAS {
                if ui.button(name).clicked() {
                    destination = Some(start.into());
                }
            }
        });
        let parse = |text: &str| Place::parse(text, desk.session.symbols());
        destination = destination.or(self
            .destination
            .show(ui, "go to a symbol or address", parse));
        self.destination
            .show_suggestions(ui, desk.session.symbols());
        if let Some(place) = destination {
            (self.selected, self.bank, self.wants_scroll) = (place, place.bank, true);
        }
    }

    /// The selected byte's name and value, and what can be done with it.
    fn selection(&mut self, ui: &mut Ui, desk: &mut Desk) {
        let (place, machine) = (self.selected, desk.session.machine());
        let name = match io::register_at(place.address) {
            Some(register) => format!("{place} {}", register.name),
            None => place.resolved(machine).describe(desk.session.symbols()),
        };
        let (byte, word) = (place.peek(machine), place.peek_word(machine));
        let value = egui::RichText::new(format!("{name} = {byte}; as a word, {word}"));
        ui.add(egui::Label::new(value.monospace().strong()).truncate());
        ui.horizontal(|ui| {
            for (label, trigger) in [
                ("Watch reads", Trigger::Read),
                ("Watch writes", Trigger::Write),
            ] {
                let trap = Trap::at(trigger, place);
                let traps = &desk.session.debugger().traps;
                let found = traps.iter().position(|other| *other == trap);
                if ui.checkbox(&mut found.is_some(), label).clicked() {
                    desk.send(found.map_or(DebugCommand::AddTrap(trap), DebugCommand::RemoveTrap));
                }
            }
            if place.address < ROM_END {
                ui.weak("ROM cannot be edited");
            } else if let Some(bytes) = self.bytes.show(ui, "new hex bytes", parse_bytes) {
                for (address, value) in (place.address..=u16::MAX).zip(bytes) {
                    desk.send(Edit::Poke { address, value });
                }
            }
        });
        self.bytes.show_error(ui);
    }

    fn row(&mut self, ui: &mut Ui, desk: &Desk, start: Place) {
        let cell = fixed_cell(ui);
        let (rect, response) =
            ui.allocate_exact_size(vec2(ui.available_width(), cell.y), Sense::CLICK);
        let machine = desk.session.machine();
        let places = (0..self.across as i16).map(|step| start.offset(step));
        for (index, place) in places.clone().enumerate() {
            let column = (ADDRESS_WIDTH + index * BYTE_WIDTH) as f32 - 0.5;
            let size = vec2(BYTE_WIDTH as f32 * cell.x, cell.y);
            let own = Rect::from_min_size(rect.min + vec2(column * cell.x, 0.0), size);
            let is_pointed_at = response
                .interact_pointer_pos()
                .is_some_and(|at| own.contains(at));
            if is_pointed_at && response.clicked() {
                self.selected = place;
            }
            if is_pointed_at && response.double_clicked() {
                self.bytes.focus();
            }
            if place.address == self.selected.address {
                ui.painter()
                    .rect_filled(own, 0.0, ui.visuals().selection.bg_fill);
            }
        }
        let bytes: Vec<_> = places.map(|place| place.peek(machine)).collect();
        let text = row_text(ui, start.resolved(machine), &bytes);
        let text = ui.painter().layout_job(text);
        let corner = rect.left_center() - vec2(0.0, text.size().y / 2.0);
        ui.painter().galley(corner, text, NAMED);
    }
}

/// The address, the bytes with the zeros dimmed, and their letters.
fn row_text(ui: &Ui, start: Place, bytes: &[u8]) -> LayoutJob {
    let (font, visuals) = (fixed_font(ui), ui.visuals());
    let mut job = LayoutJob::default();
    let mut add =
        |text: &str, colour| job.append(text, 0.0, TextFormat::simple(font.clone(), colour));
    add(&format!("{start:>7}  "), NAMED);
    for byte in bytes {
        let colour = match byte {
            0 => visuals.weak_text_color(),
            _ => visuals.strong_text_color(),
        };
        add(&format!("{byte:02X} "), colour);
    }
    let letter = |&byte: &u8| {
        if byte.is_ascii_graphic() {
            char::from(byte)
        } else {
            '.'
        }
    };
    add(
        &format!(" {}", bytes.iter().map(letter).collect::<String>()),
        visuals.text_color(),
    );
    job
}

fn parse_bytes(text: &str) -> Result<Vec<u8>, String> {
    let byte = |word| {
        let byte = hex(word).and_then(|number| number.try_into().ok());
        byte.ok_or_else(|| format!("`{word}` is not a hex byte; put spaces between bytes"))
    };
    text.split_whitespace().map(byte).collect()
}

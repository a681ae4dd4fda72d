//! The list of breakpoints and watchpoints, and the ways to add one.

use debugger::{Trap, Trigger};
use egui::{ComboBox, RichText, Ui};
use hitbox::{Entity, Symbols};

use super::widgets::{ATTENTION, Prompt};
use super::{Desk, Request};

const TRIGGERS: [Trigger; 4] = [
    Trigger::Execute,
    Trigger::Read,
    Trigger::Write,
    Trigger::ReadOrWrite,
];

#[derive(Default)]
pub struct TrapList {
    trigger: Trigger,
    prompt: Prompt,
}

impl TrapList {
    pub fn show(&mut self, ui: &mut Ui, desk: &mut Desk) {
        let symbols = desk.session.symbols();
        ui.horizontal(|ui| {
            ComboBox::from_id_salt("trigger")
                .selected_text(name(self.trigger))
                .show_ui(ui, |ui| {
                    for trigger in TRIGGERS {
                        ui.selectable_value(&mut self.trigger, trigger, name(trigger));
                    }
                });
            let parse = |text: &str| Trap::new(self.trigger, text, symbols);
            desk.debugger
                .traps
                .extend(self.prompt.show(ui, "add at a symbol or address", parse));
        });
        self.prompt.show_suggestions(ui, symbols);
        desk.debugger
            .traps
            .retain_mut(|trap| ui.horizontal(|ui| row(ui, trap, symbols)).inner);
        ui.horizontal(|ui| {
            entity_menu(ui, desk);
            ui.checkbox(&mut desk.debugger.stops_at_marker, "Break at LD B,B");
        });
    }
}

/// Runs until the code that moves `entity` has done so.
pub fn watch_entity(desk: &mut Desk, entity: Entity) {
    desk.debugger.watched_entity = Some(entity);
    desk.requests.push(Request::Resume);
}

fn name(trigger: Trigger) -> &'static str {
    match trigger {
        Trigger::Execute => "execute",
        Trigger::Read => "read",
        Trigger::Write => "write",
        Trigger::ReadOrWrite => "read or write",
    }
}

/// Says whether the trap is to stay.
fn row(ui: &mut Ui, trap: &mut Trap, symbols: &Symbols) -> bool {
    let is_removed = ui.small_button("×").on_hover_text("Remove").clicked();
    let trigger = name(trap.trigger);
    let text = match trap.span() {
        Some(span) if span.last == span.first.address => {
            format!("{trigger} {}", span.first.describe(symbols)).into()
        }
        Some(span) => format!("{trigger} {}..{:04X}", span.first, span.last).into(),
        None => {
            RichText::new(format!("{trigger} {}: no such symbol now", trap.text())).color(ATTENTION)
        }
    };
    ui.checkbox(&mut trap.is_enabled, text.monospace());
    !is_removed
}

fn entity_menu(ui: &mut Ui, desk: &mut Desk) {
    if let Some(entity) = &desk.debugger.watched_entity {
        if ui
            .button(format!("Stop waiting for {}", entity.label))
            .clicked()
        {
            desk.debugger.watched_entity = None;
        }
        return;
    }
    let mut chosen = None;
    ui.menu_button("Break when an entity's position is written", |ui| {
        let entities = &desk.session.scene().entities;
        if entities.is_empty() {
            ui.weak("There are none on screen.");
        }
        for entity in entities {
            if ui.button(entity.label.as_str()).clicked() {
                chosen = Some(entity.clone());
            }
        }
    });
    if let Some(entity) = chosen {
        watch_entity(desk, entity);
    }
}

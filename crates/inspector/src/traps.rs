//! The list of breakpoints and watchpoints, and the ways to add one.

use debugger::{Context, Trap, Trigger};
use egui::{ComboBox, RichText, Ui};
use hitbox::Entity;
use session::DebugCommand;

use crate::desk::{Desk, Request};
use crate::widgets::{ATTENTION, Prompt};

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
    pub fn show(&mut self, ui: &mut Ui, desk: &mut Desk, context: &Context) {
        let symbols = desk.session.symbols();
        ui.horizontal(|ui| {
            ComboBox::from_id_salt("trigger")
                .selected_text(name(self.trigger))
                .show_ui(ui, |ui| {
                    for trigger in TRIGGERS {
                        ui.selectable_value(&mut self.trigger, trigger, name(trigger));
                    }
                });
            let parse = |text: &str| Trap::parse(self.trigger, text, context);
            if let Some(trap) = self
                .prompt
                .show(ui, "add at PLACE, or PLACE if CONDITION", parse)
            {
                desk.send(DebugCommand::AddTrap(trap));
            }
        });
        self.prompt.show_suggestions(ui, symbols);
        let debugger = desk.session.debugger();
        for (index, trap) in debugger.traps.iter().enumerate() {
            ui.horizontal(|ui| row(ui, desk, index, trap));
            if let Some(doubt) = trap.doubt() {
                ui.colored_label(ATTENTION, format!("It let the game go on where {doubt}."));
            }
        }
        ui.horizontal(|ui| {
            entity_menu(ui, desk);
            let mut stops = debugger.stops_at_marker;
            if ui.checkbox(&mut stops, "Break at LD B,B").changed() {
                desk.send(DebugCommand::StopAtMarker(stops));
            }
        });
    }
}

/// Runs until the code that moves `entity` has done so.
pub fn watch_entity(desk: &mut Desk, entity: Entity) {
    desk.send(DebugCommand::WatchEntity(Some(entity.into())));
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

fn row(ui: &mut Ui, desk: &mut Desk, index: usize, trap: &Trap) {
    if ui.small_button("×").on_hover_text("Remove").clicked() {
        desk.send(DebugCommand::RemoveTrap(index));
    }
    let (trigger, symbols) = (name(trap.trigger), desk.session.symbols());
    let place = match (trap.line(), trap.span()) {
        (Some(line), _) => desk.session.context().name_of(&line),
        (_, Some(span)) if span.last == span.first.address => span.first.describe(symbols),
        (_, Some(span)) => format!("{}..{:04X}", span.first, span.last),
        (_, None) => format!("{}: no such symbol now", trap.text()),
    };
    let condition = trap
        .condition()
        .map(|it| format!(" if {}", it.text().trim()));
    let mut text = RichText::new(format!(
        "{trigger} {place}{}",
        condition.unwrap_or_default()
    ));
    if trap.span().is_none() {
        text = text.color(ATTENTION);
    }
    let mut is_enabled = trap.is_enabled;
    if ui.checkbox(&mut is_enabled, text.monospace()).changed() {
        desk.send(DebugCommand::EnableTrap(index, is_enabled));
    }
}

fn entity_menu(ui: &mut Ui, desk: &mut Desk) {
    if let Some(entity) = &desk.session.debugger().watched_entity {
        if ui
            .button(format!("Stop waiting for {}", entity.label))
            .clicked()
        {
            desk.send(DebugCommand::WatchEntity(None));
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

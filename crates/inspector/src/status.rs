//! Where the machine stands, and why. It is above every panel.

use bus::CpuMode;
use debugger::Place;
use egui::{Label, RichText, Ui};

use crate::desk::Desk;
use crate::widgets::ATTENTION;

pub fn show(ui: &mut Ui, desk: &Desk) {
    // One line, whatever it says, so that the panels do not jump at each step.
    ui.add(Label::new(status(desk)).truncate());
}

fn status(desk: &Desk) -> RichText {
    let (machine, symbols) = (desk.session.machine(), desk.session.symbols());
    if !desk.is_paused {
        return RichText::new(match &desk.session.debugger().watched_entity {
            Some(entity) => format!("Running until the position of {} is written", entity.label),
            None => "Running".to_owned(),
        });
    }
    if let Some(cause) = desk.session.debugger().cause(machine) {
        let context = desk.session.context();
        let line = context.stack()[0]
            .line
            .map(|it| format!("{}: ", context.name_of(&it)));
        let text = line.unwrap_or_default() + &cause.describe(machine, symbols);
        return RichText::new(text).color(ATTENTION);
    }
    let state = match machine.cpu_mode() {
        CpuMode::Running => "Paused at",
        CpuMode::Halted => "Paused in HALT, before",
        CpuMode::Stopped => "Paused in STOP, before",
        CpuMode::Locked => "Locked by an illegal opcode, before",
    };
    format!("{state} {}", Place::of_pc(machine).describe(symbols)).into()
}

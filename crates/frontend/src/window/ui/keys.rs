//! The list of keys, which is also where they are changed.

use egui::{Align2, Area, Button, Context, Frame, Grid, Order, Ui};
use inspector::ATTENTION;

use super::desk::Desk;
use super::dialog::{self, MARGIN};
use crate::window::command::{Command, Dialog};
use crate::window::input::{Action, Bindings, Control, Rebinding};
use crate::window::settings::Settings;

const COLUMN_WIDTH: f32 = 130.0;

/// Shows the list, if it is open.
pub fn show(context: &Context, desk: &mut Desk) {
    dialog::show(context, desk, Dialog::Keys, "Keys", |ui, desk| {
        let player = desk.player;
        let (mut settings, mut rebinding) = (player.settings.clone(), player.input.rebinding);
        list(ui, &mut settings, &mut rebinding);
        if settings != player.settings {
            desk.send(Command::Configure(settings.into()));
        }
        if rebinding != player.input.rebinding {
            desk.send(Command::Rebind(rebinding));
        }
    });
    if let Some(action) = desk.player.input.robbed {
        say_taken_from(context, action);
    }
}

fn list(ui: &mut Ui, settings: &mut Settings, rebinding: &mut Option<Rebinding>) {
    ui.weak("Click one to change it; right-click to clear it.");
    Grid::new("keys").striped(true).show(ui, |ui| {
        for heading in ["", "Keyboard", "Pad"] {
            ui.strong(heading);
        }
        ui.end_row();
        for &action in Action::ALL {
            ui.label(action.label());
            binding(ui, &mut settings.keys, action, Rebinding::Key, rebinding);
            binding(ui, &mut settings.pad, action, Rebinding::Pad, rebinding);
            ui.end_row();
        }
    });
    if ui.button("Restore the defaults").clicked() {
        (settings.keys, settings.pad) = Default::default();
    }
}

/// It lies over the list, which would hide a notice and may be scrolled anywhere.
fn say_taken_from(context: &Context, action: Action) {
    let text = format!("That was taken from \"{}\"", action.label());
    Area::new("taken from".into())
        .order(Order::Foreground)
        .anchor(Align2::CENTER_BOTTOM, [0.0, -MARGIN])
        .interactable(false)
        .show(context, |ui| {
            Frame::popup(ui.style()).show(ui, |ui| ui.colored_label(ATTENTION, text))
        });
}

fn binding<C: Control>(
    ui: &mut Ui,
    bindings: &mut Bindings<C>,
    action: Action,
    kind: fn(Action) -> Rebinding,
    rebinding: &mut Option<Rebinding>,
) {
    let is_waiting = *rebinding == Some(kind(action));
    let labels: Vec<_> = bindings
        .of(action)
        .iter()
        .map(|control| control.label())
        .collect();
    let text = if is_waiting {
        "Press it, or Escape".to_owned()
    } else {
        labels.join("  or  ")
    };
    let button = Button::new(text).selected(is_waiting);
    let response = ui.add(button.min_size([COLUMN_WIDTH, 0.0].into()));
    if response.clicked() {
        *rebinding = (!is_waiting).then(|| kind(action));
    } else if response.secondary_clicked() {
        bindings.bind(action, Vec::new());
    }
}

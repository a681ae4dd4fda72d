//! The list of recent contacts.

use egui::Ui;
use inspector::contact_list;

use super::desk::Desk;
use crate::window::command::Command;
use crate::window::input::Action;

/// The panel beside the picture.
pub fn show(ui: &mut Ui, desk: &mut Desk) {
    ui.heading("Recent contacts");
    ui.horizontal_wrapped(|ui| {
        for action in [
            Action::PauseOnHit,
            Action::PauseOnTunnel,
            Action::PauseOnZone,
        ] {
            if ui
                .checkbox(&mut desk.player.is_on(action), action.label())
                .clicked()
            {
                desk.act(action);
            }
        }
    });
    ui.separator();
    if let Some(request) = contact_list(ui, desk.player.play.game.session.contacts()) {
        desk.send(Command::Inspector(request));
    }
}

//! The list of recent contacts.

use egui::Ui;

use crate::inspector::contact_list;
use crate::window::input::Action;
use crate::window::player::Player;

/// The panel beside the picture.
pub fn show(ui: &mut Ui, player: &mut Player) {
    ui.heading("Recent contacts");
    ui.horizontal(|ui| {
        for action in [Action::PauseOnHit, Action::PauseOnTunnel] {
            let mut is_on = player.is_on(action) == Some(true);
            if ui.checkbox(&mut is_on, action.label()).clicked() {
                player.act(action);
            }
        }
    });
    ui.separator();
    if let Some(frame) = contact_list(ui, &player.game.contacts) {
        player.rewind_to(frame);
    }
}

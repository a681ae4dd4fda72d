//! The question that is asked before quitting with a save that could be written nowhere.

use egui::Context;
use inspector::ATTENTION;

use super::desk::Desk;
use super::dialog;
use crate::window::command::{Command, Dialog};
use crate::window::input::Action;

/// Shows it, if it is open.
pub fn show(context: &Context, desk: &mut Desk) {
    dialog::show(
        context,
        desk,
        Dialog::QuitUnsaved,
        "Quit without saving?",
        |ui, desk| {
            ui.colored_label(ATTENTION, &desk.player.unsaved_because);
            ui.label("Make room on the disk or make the folder writable, and then try again.");
            ui.horizontal_wrapped(|ui| {
                for (label, command) in [
                    ("Try again", Command::Act(Action::Quit)),
                    ("Go back to the game", Command::Close(Dialog::QuitUnsaved)),
                    ("Quit and lose the progress", Command::QuitUnsaved),
                ] {
                    if ui.button(label).clicked() {
                        desk.send(command);
                    }
                }
            });
        },
    );
}

//! A window within the window.

use egui::style::ScrollStyle;
use egui::{Align2, Context, ScrollArea, Ui, vec2};

use super::desk::Desk;
use crate::window::command::{Command, Dialog};

pub const MENU_HEIGHT: f32 = 24.0;
pub const MARGIN: f32 = 8.0;
const DIALOG_WIDTH: f32 = 460.0;

/// Shows a dialog, if it is open. It fits in the real window however small that is.
pub fn show<R>(
    context: &Context,
    desk: &mut Desk,
    dialog: Dialog,
    title: &str,
    contents: impl FnOnce(&mut Ui, &mut Desk) -> R,
) -> Option<R> {
    let mut is_open = desk.player.dialogs.contains(&dialog);
    if !is_open {
        return None;
    }
    let room = context.content_rect();
    let most = room.size() - vec2(MARGIN, MENU_HEIGHT) * 4.0;
    let window = egui::Window::new(title)
        // egui remembers a window's place and size, which must not outlast the room they were for.
        .id(egui::Id::new((title, most.x as i32, most.y as i32)))
        .open(&mut is_open)
        .collapsible(false)
        .resizable(false)
        .pivot(Align2::CENTER_CENTER)
        .default_pos(room.center())
        .default_size(most.min(vec2(DIALOG_WIDTH, f32::INFINITY)))
        .max_size(most);
    let shown = window.show(context, |ui| {
        // A bar that is always there shows that there is more.
        ui.spacing_mut().scroll = ScrollStyle::solid();
        ScrollArea::both().show(ui, |ui| contents(ui, desk)).inner
    });
    if !is_open {
        desk.send(Command::Close(dialog));
    }
    shown?.inner
}

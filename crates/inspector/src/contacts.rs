//! The recent contacts. The window also shows this list without the rest of the inspector.

use egui::{Grid, ScrollArea, Ui};
use hitbox::RecentContacts;

use crate::widgets::ATTENTION;

/// Lists contacts with their four verdicts, and gives the frame of one that was clicked.
pub fn contact_list(ui: &mut Ui, contacts: &RecentContacts) -> Option<u64> {
    if contacts.iter().next().is_none() {
        ui.weak("Nothing has touched yet.");
        return None;
    }
    let mut clicked = None;
    let rows = |ui: &mut Ui| {
        for heading in ["frame", "pair", "box", "pixel", "hit", "game"] {
            ui.strong(heading);
        }
        ui.end_row();
        for contact in contacts.iter() {
            let frame = ui.button(contact.frame.to_string());
            if frame.on_hover_text("Rewind to this frame").clicked() {
                clicked = Some(contact.frame);
            }
            let pair = format!("{} + {}", contact.a, contact.b);
            match contact.tunnel {
                true => ui.colored_label(ATTENTION, pair + "\ntunnelled"),
                false => ui.label(pair),
            };
            for verdict in [
                Some(contact.boxes),
                Some(contact.pixel),
                Some(contact.hit),
                contact.game,
            ] {
                match verdict {
                    Some(true) => ui.strong("yes"),
                    Some(false) => ui.weak("no"),
                    None => ui.weak("–"),
                };
            }
            ui.end_row();
        }
    };
    let grid = Grid::new("contacts")
        .striped(true)
        .min_col_width(0.0)
        .spacing([14.0, 5.0]);
    ScrollArea::both()
        .auto_shrink(false)
        .show(ui, |ui| grid.show(ui, rows));
    clicked
}

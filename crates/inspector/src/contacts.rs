//! The recent contacts. The window also shows this list without the rest of the inspector.

use egui::{Button, Grid, Id, ScrollArea, TextWrapMode, Ui};
use hitbox::{ContactRecord, Label, RecentContacts};
use session::Retreat;

use crate::desk::Request;
use crate::speed_plot::speed_plot;
use crate::widgets::ATTENTION;

/// Tells one record from the others for as long as it is listed.
type RecordKey = (u64, Label, Label);

fn key_of(record: &ContactRecord) -> RecordKey {
    (record.event.frame, record.event.a, record.event.b)
}

/// Lists contacts with their four verdicts, and gives the way back to one that was clicked. A click
/// on a hit's pair plots their speeds.
pub fn contact_list(ui: &mut Ui, contacts: &RecentContacts) -> Option<Request> {
    if contacts.records().next().is_none() {
        ui.weak("Nothing has touched yet.");
        return None;
    }
    let memory = Id::new("selected contact");
    let mut selected: Option<RecordKey> = ui.data(|data| data.get_temp(memory)).flatten();
    if let Some(record) = contacts.records().find(|it| Some(key_of(it)) == selected) {
        speed_plot(ui, record);
        ui.separator();
    }
    let mut clicked = None;
    let rows = |ui: &mut Ui| {
        for heading in ["frame", "pair", "box", "pixel", "hit", "game"] {
            ui.strong(heading);
        }
        ui.end_row();
        for record in contacts.records() {
            ui.vertical(|ui| clicked = ways_back(ui, record).or(clicked.take()));
            pair(ui, record, &mut selected);
            verdicts(ui, record);
            ui.end_row();
        }
    };
    let grid = Grid::new("contacts")
        .striped(true)
        .min_col_width(0.0)
        .spacing([8.0, 5.0]);
    ScrollArea::both()
        .auto_shrink(false)
        .show(ui, |ui| grid.show(ui, rows));
    ui.data_mut(|data| data.insert_temp(memory, selected));
    clicked
}

fn ways_back(ui: &mut Ui, record: &ContactRecord) -> Option<Request> {
    let frame = ui.button(record.event.frame.to_string());
    let to_frame = frame.on_hover_text("Rewind to this frame").clicked();
    let why = record
        .zone
        .is_none()
        .then(|| ui.add(Button::new("why?").wrap_mode(TextWrapMode::Extend)));
    let to_test = why.is_some_and(|it| {
        it.on_hover_text("Go back to the game's test of this pair")
            .clicked()
    });
    let test = to_test.then_some(Request::Retreat(Retreat::ToTest(record.event)));
    test.or(to_frame.then_some(Request::RewindTo(record.event.frame)))
}

fn pair(ui: &mut Ui, record: &ContactRecord, selected: &mut Option<RecordKey>) {
    let mut text = format!("{} + {}", record.event.a, record.event.b);
    if record.event.tunnel {
        ui.colored_label(ATTENTION, text + "\ntunnelled");
    } else if let Some(impact) = record.impact {
        for party in impact.parties {
            text += &format!("\n{party}");
        }
        let is_selected = *selected == Some(key_of(record));
        let label = ui.selectable_label(is_selected, text);
        if label
            .on_hover_text("Moves before and after; click to plot their speeds")
            .clicked()
        {
            *selected = (!is_selected).then(|| key_of(record));
        }
    } else {
        ui.label(text);
    }
}

fn verdicts(ui: &mut Ui, record: &ContactRecord) {
    if let Some(kind) = record.zone {
        ui.weak(kind.to_string());
        return;
    }
    let event = record.event;
    for verdict in [
        Some(event.boxes),
        Some(event.pixel),
        Some(event.hit),
        event.game,
    ] {
        match verdict {
            Some(true) => ui.strong("yes"),
            Some(false) => ui.weak("no"),
            None => ui.weak("–"),
        };
    }
}

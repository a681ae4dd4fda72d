//! The RAM search, for a game that has no symbols.

use debugger::{Candidate, Expression, Filter, Number, RamSearch};
use egui::{ComboBox, ScrollArea, TextEdit, TextStyle, Ui};
use symbols::Type;

use crate::desk::{Desk, Request};
use crate::variables::{Watches, actions};
use crate::widgets::section;

const TYPES: [Type; 4] = [
    Type::BYTE,
    Type::integer(1, true),
    Type::integer(2, false),
    Type::integer(2, true),
];
const COMPARISONS: [(&str, Filter); 4] = [
    ("Changed", Filter::Changed),
    ("Unchanged", Filter::Unchanged),
    ("Greater", Filter::Greater),
    ("Less", Filter::Less),
];
/// The part of the panel's height that the results take.
const RESULTS_SHARE: f32 = 0.6;

#[derive(Default)]
pub struct Search {
    /// An index into [`TYPES`].
    of_type: usize,
    /// What is typed as the number of a filter.
    number: String,
    search: Option<RamSearch>,
}

impl Search {
    pub fn show(&mut self, ui: &mut Ui, desk: &mut Desk, watches: &mut Watches) {
        let machine = desk.session.machine();
        ui.horizontal(|ui| {
            let types = ComboBox::from_id_salt("type");
            let chosen = types.show_index(ui, &mut self.of_type, TYPES.len(), |it| {
                TYPES[it].to_string()
            });
            if ui.button("New search").clicked() || chosen.changed() {
                self.search = None;
            }
        });
        let filter = self.filters(ui, desk);
        let search = self
            .search
            .get_or_insert_with(|| RamSearch::new(TYPES[self.of_type].clone(), machine));
        if let Some(filter) = filter {
            search.filter(filter, machine);
        }
        let candidates = search.candidates();
        ui.weak(format!(
            "{} left. Play on, then say what the value did.",
            candidates.len()
        ));
        let height = ui.available_height() * RESULTS_SHARE;
        let results = ScrollArea::both()
            .id_salt("results")
            .auto_shrink(false)
            .max_height(height);
        results.show_rows(
            ui,
            ui.spacing().interact_size.y,
            candidates.len(),
            |ui, rows| {
                for candidate in &candidates[rows] {
                    ui.horizontal(|ui| row(ui, desk, watches, search, candidate));
                }
            },
        );
        ScrollArea::vertical().show(ui, |ui| {
            let context = desk.session.context().globals_first();
            section(ui, "Watches", |ui| watches.show(ui, desk, &context));
        });
    }

    /// Gives the one that was clicked.
    fn filters(&mut self, ui: &mut Ui, desk: &mut Desk) -> Option<Filter> {
        let mut clicked = None;
        ui.horizontal_wrapped(|ui| {
            for (name, filter) in COMPARISONS {
                clicked = ui.button(name).clicked().then_some(filter).or(clicked);
            }
        });
        ui.horizontal_wrapped(|ui| {
            let field = TextEdit::singleline(&mut self.number).hint_text("number");
            ui.add(field.font(TextStyle::Monospace).desired_width(70.0));
            let filters = [
                ("Equal to it", Filter::Equals as fn(_) -> _),
                ("Changed by it", Filter::ChangedBy),
            ];
            for (name, filter) in filters {
                if ui.button(name).clicked() {
                    match integer(&self.number, desk) {
                        Some(number) => clicked = Some(filter(number)),
                        None => desk.requests.push(Request::Warn(
                            "Type a whole number, such as 3, -1 or $FF".to_owned(),
                        )),
                    }
                }
            }
        });
        clicked
    }
}

fn integer(text: &str, desk: &Desk) -> Option<i64> {
    let value = text
        .parse::<Expression>()
        .ok()?
        .evaluate(&desk.session.context())
        .ok()?;
    match value.number(desk.session.machine())? {
        Number::Integer(integer) => Some(integer),
        Number::Float(_) => None,
    }
}

fn row(
    ui: &mut Ui,
    desk: &mut Desk,
    watches: &mut Watches,
    search: &RamSearch,
    candidate: &Candidate,
) {
    let (value, place) = (search.value(candidate), candidate.place);
    let now = value.text(None, desk.session.machine());
    ui.spacing_mut().item_spacing.x = 3.0;
    let name = place.name(desk.session.symbols()).unwrap_or_default();
    ui.monospace(format!("{place} {now:>6}"))
        .on_hover_text(format!("It was {}. {name}", candidate.previous));
    let bank = place
        .bank
        .map(|bank| format!("bank({bank}, ${:04X})", place.address));
    let address = bank.unwrap_or_else(|| format!("${:04X}", place.address));
    if let Some(span) = value.span() {
        actions(
            ui,
            desk,
            watches,
            &format!("*({} *){address}", value.of_type()),
            span,
        );
    }
}

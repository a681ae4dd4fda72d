//! Colours and small parts that several panels use.

use std::fmt::Display;

use egui::{CollapsingHeader, Color32, FontId, Key, RichText, TextEdit, TextStyle, Ui, Vec2, vec2};
use symbols::Symbols;

/// What is selected. Like the others, it stands out from all four shades.
pub const SELECTED: Color32 = Color32::from_rgb(255, 64, 224);
/// What wants a second look.
pub const ATTENTION: Color32 = Color32::from_rgb(255, 196, 84);
/// Symbols, and marks that need none.
pub const NAMED: Color32 = Color32::from_rgb(96, 184, 255);

/// The mark of a breakpoint.
pub const BREAKPOINT: Color32 = Color32::from_rgb(255, 96, 96);

/// The fixed-width font.
pub fn fixed_font(ui: &Ui) -> FontId {
    TextStyle::Monospace.resolve(ui.style())
}

/// The size of one character's cell in the [`fixed_font`].
pub fn fixed_cell(ui: &Ui) -> Vec2 {
    /// Layout may round each glyph's advance, so a run of them is measured.
    const SAMPLE: usize = 64;
    let size = ui
        .painter()
        .layout_no_wrap("0".repeat(SAMPLE), fixed_font(ui), Color32::WHITE)
        .size();
    vec2(size.x / SAMPLE as f32, size.y + 2.0)
}

/// A part of a panel that can be folded away.
pub fn section(ui: &mut Ui, title: &str, contents: impl FnOnce(&mut Ui)) {
    let header = CollapsingHeader::new(RichText::new(title).strong());
    header.default_open(true).show(ui, contents);
}

/// A line of text that is acted on at Enter, and says what is wrong with it.
#[derive(Default)]
pub struct Prompt {
    text: String,
    error: Option<String>,
    wants_focus: bool,
    /// The text is a suggestion that was clicked, which counts as entering it.
    is_chosen: bool,
}

impl Prompt {
    /// Gives it the keyboard, empty.
    pub fn focus(&mut self) {
        *self = Self {
            wants_focus: true,
            ..Self::default()
        };
    }

    /// Shows the field across the rest of the row, and gives what `parse` made of an entry.
    pub fn show<T, E: Display>(
        &mut self,
        ui: &mut Ui,
        hint: &str,
        parse: impl FnOnce(&str) -> Result<T, E>,
    ) -> Option<T> {
        let field = TextEdit::singleline(&mut self.text)
            .hint_text(hint)
            .id_salt(hint);
        let response = ui.add(
            field
                .font(TextStyle::Monospace)
                .desired_width(f32::INFINITY),
        );
        if std::mem::take(&mut self.wants_focus) {
            response.request_focus();
        }
        if response.changed() {
            self.error = None;
        }
        let is_entered = response.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        if !(is_entered | std::mem::take(&mut self.is_chosen)) || self.text.trim().is_empty() {
            return None;
        }
        let parsed = parse(&self.text).map_err(|error| error.to_string());
        match &parsed {
            Ok(_) => self.text.clear(),
            Err(_) => response.request_focus(),
        }
        self.error = parsed.as_ref().err().cloned();
        parsed.ok()
    }

    /// Offers the symbols that contain what has been typed, after any error.
    pub fn show_suggestions(&mut self, ui: &mut Ui, symbols: &Symbols) {
        const MOST: usize = 6;
        self.show_error(ui);
        let typed = self.text.trim().to_owned();
        // A digit or two is more likely the start of an address.
        if typed.len() < 3 {
            return;
        }
        let names = symbols.iter().map(|(name, _)| name);
        let matches: Vec<_> = names
            .filter(|name| name.contains(&typed))
            .take(MOST)
            .collect();
        if matches.is_empty() {
            return;
        }
        ui.horizontal_wrapped(|ui| {
            for name in matches {
                if ui
                    .button(RichText::new(name).monospace().color(NAMED))
                    .clicked()
                {
                    (self.text, self.is_chosen) = (name.to_owned(), true);
                    ui.ctx().request_repaint();
                }
            }
        });
    }

    /// Shows what was wrong with the last entry, if anything.
    pub fn show_error(&self, ui: &mut Ui) {
        if let Some(error) = &self.error {
            ui.colored_label(ATTENTION, error);
        }
    }
}

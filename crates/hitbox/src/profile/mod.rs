//! Profiles: a game's boxes and rules, as data. `docs/profiles.md` describes the format.

pub(crate) mod address;
pub(crate) mod boxes;
mod check;
pub(crate) mod document;
mod error;
pub(crate) mod level;
pub(crate) mod notation;
pub(crate) mod probe;
pub(crate) mod roster;
pub(crate) mod schema;
mod text;
pub(crate) mod unused;
pub(crate) mod value;
pub(crate) mod visit;

use bus::Cartridge;
use symbols::Place;

use address::Start;
use document::Document;
pub use error::ProfileError;
use error::{Key, Mistake};
use unused::MOST_WARNINGS;
use visit::Item;

use crate::{BoxId, Rect, Symbols};

/// A checked profile, with the text that it was read from.
#[derive(Clone, Debug)]
pub struct Profile {
    text: String,
    pub(crate) document: Document,
    /// Every box in the text, indexed by [`BoxId`].
    pub(crate) boxes: Vec<Rect>,
    box_keys: Vec<Key>,
}

impl Profile {
    /// The largest file that [`parse`](Self::parse) takes.
    pub const MAX_BYTES: usize = error::MAX_BYTES;

    /// Reads and checks a profile.
    pub fn parse(bytes: &[u8]) -> Result<Self, ProfileError> {
        if bytes.len() > Self::MAX_BYTES {
            return Err(ProfileError::too_large());
        }
        let typed = str::from_utf8(bytes).map_err(|error| ProfileError::not_utf8(bytes, error))?;
        let text = &text::standard(typed);
        let mut document = toml::from_str(text).map_err(|error| match check::version_in(text) {
            Ok(()) => ProfileError::from_toml(text, &error),
            Err(mistake) => mistake.locate(text),
        })?;
        let boxes = check::document(&mut document).map_err(|mistake| mistake.locate(text))?;
        let (boxes, box_keys) = boxes.into_iter().unzip();
        Ok(Self {
            text: typed.to_owned(),
            document,
            boxes,
            box_keys,
        })
    }

    /// What it calls itself.
    pub fn name(&self) -> &str {
        &self.document.name.0
    }

    /// Its TOML, comments and all.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// False if it has no `[when]`, and so would apply to any game.
    pub fn has_conditions(&self) -> bool {
        let when = &self.document.when;
        when.title.is_some()
            || !(when.rom.is_empty() && when.vram.is_empty() && when.ram.is_empty())
    }

    /// Whether the conditions on the title and the ROM hold. The rest change as the game runs.
    pub fn fits(&self, cartridge: &Cartridge) -> bool {
        let when = &self.document.when;
        let title = cartridge.header().title.as_deref().unwrap_or_default();
        when.fits_title(title) && when.rom.iter().all(|sum| sum.matches(cartridge.rom(), 0))
    }

    /// A warning for the first use of each symbol that is missing. What needs it will be left out.
    ///
    /// Probes are expected to go without when there are no symbols at all.
    pub fn unresolved(&self, symbols: &Symbols) -> Vec<ProfileError> {
        let mut document = self.document.clone();
        if symbols.is_empty() {
            document.probes.0.clear();
        }
        let mut reported = Vec::new();
        let mut warnings = Vec::new();
        document.visit(&mut |key, item| {
            if let Item::Address(address, _) | Item::Code(address) = item
                && let Start::Symbol(name) = &address.root().start
                && self.place_of(name, symbols).is_none()
                && !reported.contains(name)
                && warnings.len() < MOST_WARNINGS
            {
                reported.push(name.clone());
                warnings.push(self.locate(Mistake::missing_symbol(key, name, symbols)));
            }
        });
        warnings
    }

    fn locate(&self, mistake: Mistake) -> ProfileError {
        mistake.locate(&text::standard(&self.text))
    }

    fn place_of(&self, name: &str, symbols: &Symbols) -> Option<Place> {
        symbols
            .place(name)
            .or_else(|| self.document.symbols.get(name)?.fixed())
    }

    /// Its tables, with an address in place of each symbol that is known.
    pub(crate) fn resolved(&self, symbols: &Symbols) -> Document {
        let mut document = self.document.clone();
        document.visit(&mut |_, item| {
            if let Item::Address(address, _) | Item::Code(address) = item
                && let start = &mut address.root().start
                && let Start::Symbol(name) = start
                && let Some(place) = self.place_of(name, symbols)
            {
                *start = Start::Fixed(place);
            }
        });
        document
    }

    /// Where a box is written, such as `shapes.level[0]`. None if it is another profile's.
    pub fn box_key(&self, id: BoxId) -> Option<String> {
        self.box_keys.get(id.0).map(Key::to_string)
    }

    /// This profile with new offsets for one box. No other byte of its text changes.
    pub fn with_box(&self, id: BoxId, offsets: Rect) -> Result<Self, ProfileError> {
        let key = self
            .box_keys
            .get(id.0)
            .ok_or_else(ProfileError::no_such_box)?;
        let edges = |Rect { x1, y1, x2, y2 }| [x1, x2, y1, y2];
        let changes = edges(self.boxes[id.0]).into_iter().zip(edges(offsets));
        let places = [("x", 0), ("x", 1), ("y", 0), ("y", 1)];
        let mut text = self.text.clone();
        for ((axis, end), (old, new)) in places.into_iter().zip(changes) {
            // A number that stays keeps its spelling, which may be hex.
            if old != new {
                let span = key.field(axis).index(end).find_in(&text::standard(&text)).1;
                text.replace_range(span, &new.to_string());
            }
        }
        Self::parse(text.as_bytes())
    }
}

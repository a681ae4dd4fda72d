//! Profiles: a game's boxes and rules, as data. `docs/profiles.md` describes the format.

mod check;
mod error;
pub(crate) mod notation;
pub(crate) mod probe;
pub(crate) mod schema;
pub(crate) mod value;

use bus::Cartridge;

pub use error::ProfileError;
use error::{Key, Mistake};
use notation::Address;
use schema::Document;

use crate::{BoxId, Location, Rect, Symbols};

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
    pub const MAX_BYTES: usize = 1 << 20;

    /// Reads and checks a profile.
    pub fn parse(bytes: &[u8]) -> Result<Self, ProfileError> {
        if bytes.len() > Self::MAX_BYTES {
            return Err(ProfileError::too_large());
        }
        let text = str::from_utf8(bytes).map_err(|error| ProfileError::not_utf8(bytes, error))?;
        let mut document = toml::from_str(text).map_err(|error| match check::version_in(text) {
            Ok(()) => ProfileError::from_toml(text, &error),
            Err(mistake) => mistake.locate(text),
        })?;
        let boxes = check::document(&mut document).map_err(|mistake| mistake.locate(text))?;
        let (boxes, box_keys) = boxes.into_iter().unzip();
        Ok(Self {
            text: text.to_owned(),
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
        when.title.as_deref().is_none_or(|wanted| wanted == title)
            && when.rom.iter().all(|sum| sum.matches(cartridge.rom(), 0))
    }

    /// A warning for the first use of each symbol that is missing. What needs it will be left out.
    ///
    /// Probes are expected to go without when there are no symbols at all.
    pub fn unresolved(&self, symbols: &Symbols) -> Vec<ProfileError> {
        /// Locating each one reads the text again, and a wrong file would give one for every name.
        const MOST_WARNINGS: usize = 8;

        let mut document = self.document.clone();
        if symbols.is_empty() {
            document.probes.0.clear();
        }
        let mut uses = Vec::new();
        document.visit_values(|key, value, _| {
            uses.push((key.field("at"), value.at.clone()));
            uses.extend(value.high.clone().map(|high| (key.field("high"), high)));
        });
        let sample_at = Key::root("timing").field("sample_at");
        uses.extend(
            document
                .timing
                .sample_at
                .clone()
                .map(|routine| (sample_at, routine)),
        );
        for (key, probe) in Key::root("probe").each(document.probes.iter()) {
            uses.push((key.field("routine"), probe.routine.clone()));
        }

        let mut reported = Vec::new();
        let mut warnings = Vec::new();
        for (key, address) in &uses {
            if let Address::Symbol { name, .. } = address
                && self.resolve(address, symbols).is_none()
                && !reported.contains(&name)
                && warnings.len() < MOST_WARNINGS
            {
                reported.push(name);
                warnings.push(Mistake::missing_symbol(key, name, symbols).locate(&self.text));
            }
        }
        warnings
    }

    pub(crate) fn resolve(&self, address: &Address, symbols: &Symbols) -> Option<Location> {
        match address {
            Address::Fixed(location) => Some(*location),
            Address::Symbol { name, offset } => {
                let fallback = || self.document.symbols.get(name)?.location();
                let Location { bank, address } = symbols.get(name).or_else(fallback)?;
                Some(Location {
                    bank,
                    address: address.wrapping_add(*offset),
                })
            }
        }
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
                let span = key.field(axis).index(end).find_in(&text).1;
                text.replace_range(span, &new.to_string());
            }
        }
        Self::parse(text.as_bytes())
    }
}

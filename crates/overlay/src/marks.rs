//! The marks that can be switched on and off, each alone.

/// A kind of mark in the `game` overlay.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Mark {
    /// Walls, platforms, hazards and triggers
    Zones,
    /// Where an entity meets a zone
    Touches,
    /// The moves before and after a hit
    Rebounds,
    /// Each entity's velocity
    Arrows,
    /// Each entity's last second
    Trails,
    /// Boxes that are only guessed from the art
    Guesses,
    /// The names of entities
    Names,
}

/// The marks that are on. By default that is all but arrows and trails.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Marks(u8);

impl Default for Marks {
    fn default() -> Self {
        Self::from_iter([
            Mark::Zones,
            Mark::Touches,
            Mark::Rebounds,
            Mark::Guesses,
            Mark::Names,
        ])
    }
}

impl Marks {
    /// Whether `mark` is on.
    pub fn has(self, mark: Mark) -> bool {
        self.0 >> mark as u8 & 1 != 0
    }

    /// Switches `mark` on or off.
    pub fn set(&mut self, mark: Mark, is_on: bool) {
        self.0 = self.0 & !(1 << mark as u8) | u8::from(is_on) << mark as u8;
    }
}

impl FromIterator<Mark> for Marks {
    fn from_iter<I: IntoIterator<Item = Mark>>(marks: I) -> Self {
        Self(marks.into_iter().fold(0, |all, mark| all | 1 << mark as u8))
    }
}

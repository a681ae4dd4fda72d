//! Tells one screen of a game from another.

use std::collections::BTreeSet;

use bus::Machine;

use super::lineup::background;
use crate::tally::Tally;

/// The tiles in view with their places in the background, but for the commonest, which is blank.
pub(super) struct Screen(BTreeSet<(i32, i32, u8)>);

impl Screen {
    pub fn of(machine: &Machine) -> Self {
        let tiles = background(machine);
        let blank = Tally::from_iter(tiles.iter().map(|it| it.1)).winner();
        let tiles = tiles.into_iter().filter(|it| Some(it.1) != blank);
        Self(tiles.map(|(at, tile)| (at.x, at.y, tile)).collect())
    }

    pub fn is_like(&self, other: &Self) -> bool {
        const LEAST_PERCENT: usize = 80;
        100 * self.0.intersection(&other.0).count()
            >= LEAST_PERCENT * self.0.len().max(other.0.len())
    }
}

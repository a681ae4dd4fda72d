//! A map that stops the player, and how far it can be trusted.

use std::collections::BTreeSet;

use hitbox::Point;
use symbols::Place;

use super::doors::Doors;
use super::lineup::Lineup;
use super::outing::Outing;
use super::passage::{Passage, Passages};
use super::tiles::Tiles;
use crate::tally::Tally;

/// Why a better map should be looked for.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Doubt {
    None,
    /// The tiles do not show it. It may be a true map, seen through a wrong grid.
    Unseen,
    /// Few trials bear it out, or the player often walked in its walls.
    Unsound,
}

pub(super) struct Level<'a> {
    /// The instructions that read it.
    pub loads: BTreeSet<Place>,
    /// Where it lay in pictures from all through the play.
    pub lineups: Vec<Lineup<'a>>,
    /// What each of the values in those pictures does, and perhaps others.
    pub passages: Passages,
    pub doors: Doors,
    pub doubt: Doubt,
    /// If not, what stops a fall may be solid or one-way.
    pub tells_walls_from_ledges: bool,
}

impl Level<'_> {
    pub fn is_sound(&self) -> bool {
        self.doubt != Doubt::Unsound
    }

    /// They are left out if the tiles then show the map worse. Spikes that the player passed while
    /// it blinked are no door. Gives the tiles of the level as it is left.
    pub fn add_doors(&mut self, doors: Doors) -> Tiles {
        let without = Tiles::of(self);
        if doors.is_empty() {
            return without;
        }
        self.doors = doors;
        let with = Tiles::of(self);
        if with.percent_agreeing >= without.percent_agreeing {
            return with;
        }
        self.doors = Doors::default();
        without
    }

    /// Whether the player often walked deep in what is taken to be solid.
    pub fn buries_player(&self, outings: &[Outing]) -> bool {
        const MOST_PERCENT: usize = 25;
        /// From a head, which may be in front of a wall, to the feet.
        const BELOW: Point = Point::new(0, 8);
        let mut buried = Tally::default();
        for lineup in &self.lineups {
            let is_solid = |at| self.passages.get(&lineup.value_at(at)) == Some(&Passage::Solid);
            let is_its_own = |it: &&Outing| std::ptr::eq(&it.start.machine, lineup.machine);
            for pace in outings.iter().filter(is_its_own).flat_map(Outing::paces) {
                buried.add(is_solid(pace.at) && is_solid(pace.at + BELOW));
            }
        }
        log::debug!(
            "the player was in a wall in {} of {} frames",
            buried.count(&true),
            buried.total()
        );
        100 * buried.count(&true) > MOST_PERCENT * buried.total()
    }
}

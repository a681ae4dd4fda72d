//! Writes a level as zones, and says how sure they are.

use super::level::Level;
use super::meter::{CUT_SHORT, Meter};
use super::passage::{Passage, Passages};
use super::rooms::{self, Room};
use super::tiles::Tiles;
use crate::draft::{Certainty, Draft};
use crate::table::{Table, list};
use crate::tally::Tally;
use crate::write::notation;

/// A level, and how a profile can tell where its cells are.
pub(super) struct Description<'a> {
    pub level: Level<'a>,
    tiles: Tiles,
    /// With none, the tiles stand for the cells.
    rooms: Vec<Room>,
    is_cut_short: bool,
}

impl<'a> Description<'a> {
    pub fn of(level: Level<'a>, tiles: Tiles, meter: &Meter) -> Option<Self> {
        log::debug!("the tiles show {}% of the map", tiles.percent_agreeing);
        let rooms = if tiles.are_exact() {
            Vec::new()
        } else {
            rooms::of(&level, &tiles, meter)
        };
        let stop = tiles.passages.values().any(|&it| it != Passage::Free);
        (tiles.are_good() && stop || !rooms.is_empty()).then_some(Self {
            level,
            tiles,
            rooms,
            is_cut_short: meter.has_run_out(),
        })
    }

    /// Every zone gets `tests`.
    pub fn add_to(&self, draft: &mut Draft, tests: &[String]) {
        let (certainty, text) = self.finding();
        draft.note(certainty, text);
        let when = |tests: Vec<String>| (!tests.is_empty()).then(|| list(tests));
        if self.rooms.is_empty() {
            for (zone, tiles) in zones(&self.tiles.passages) {
                let zone = zone
                    .key("tiles", tiles)
                    .key_if("when", when(tests.to_vec()));
                draft.tables.push(zone.into());
            }
        }
        for (number, room) in (1..).zip(&self.rooms) {
            let name = format!("room{number}");
            draft.tables.push(room.map(&name).into());
            for (zone, values) in zones(&self.level.passages) {
                let zone = zone
                    .quoted("map", &name)
                    .key("cells", format!("{{ is = {values} }}"))
                    .key_if("when", when(room.tests().chain(tests.to_vec()).collect()));
                draft.tables.push(zone.into());
            }
        }
    }

    fn finding(&self) -> (Certainty, String) {
        let sizes: Tally<_> = self.level.lineups.iter().map(|it| it.grid.size).collect();
        let size = sizes.winner().unwrap_or_default();
        let map = format!("the level is a map of {size}x{size} cells");
        let doubts = self.doubts();
        match (doubts.is_empty(), self.rooms.is_empty()) {
            (true, true) => (Certainty::Measured, format!("{map}, which the tiles show")),
            (true, false) => (
                Certainty::Measured,
                format!("{map}, in the rooms that were played"),
            ),
            (false, _) => (
                Certainty::Estimated,
                format!("{map}; {}", doubts.join("; ")),
            ),
        }
    }

    /// Each reason for which the zones may be wrong.
    fn doubts(&self) -> Vec<String> {
        /// The other pictures may be of a change of room.
        const AMPLE_PERCENT_IN_ROOMS: usize = 90;
        let Self { level, rooms, .. } = self;
        let by_tiles = self.tiles.percent_right(level);
        let pictures: usize = rooms.iter().map(|it| it.pictures).sum();
        let in_rooms = 100 * pictures / level.lineups.len().max(1);
        let doubts = [
            (!level.is_sound(), "the play hardly bears it out".into()),
            (self.is_cut_short, CUT_SHORT.into()),
            (
                !level.tells_walls_from_ledges,
                "no walk told its solid cells from one-way ones".into(),
            ),
            (
                rooms.is_empty() && by_tiles < 100,
                format!("the tiles show {by_tiles}% of it"),
            ),
            (
                !rooms.is_empty() && in_rooms < AMPLE_PERCENT_IN_ROOMS,
                format!("its rooms cover {in_rooms}% of the play"),
            ),
            (
                rooms.iter().any(Room::scrolls),
                "it may end sooner than its zones do".into(),
            ),
        ];
        doubts
            .into_iter()
            .filter_map(|(holds, text)| holds.then_some(text))
            .collect()
    }
}

/// A zone for each passage but a free one, with the list of the numbers that have it.
fn zones(passages: &Passages) -> impl Iterator<Item = (Table, String)> {
    let kinds = [
        (Passage::Solid, "wall", "solid"),
        (Passage::OneWay, "ledge", "one-way"),
        (Passage::Hazard, "hazard", "hazard"),
    ];
    kinds.into_iter().filter_map(|(wanted, name, kind)| {
        let numbers: Vec<u8> = passages
            .keys()
            .copied()
            .filter(|n| passages[n] == wanted)
            .collect();
        (!numbers.is_empty()).then(|| (Table::zone(name, kind), notation::numbers(numbers)))
    })
}

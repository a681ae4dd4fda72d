//! The level that entities run into.

mod bearing;
mod doors;
mod footing;
mod grid;
mod heading;
mod jury;
mod keys;
mod layouts;
mod level;
mod limits;
mod lineup;
mod menus;
mod meter;
mod outing;
mod packing;
mod passage;
mod player;
mod probes;
mod rooms;
mod scrolling;
mod sorts;
mod starts;
mod strides;
mod tiles;
mod trial;
mod walker;
mod walls;

use self::level::Level;
use self::meter::Meter;
use self::passage::{Passage, Passages};
use self::rooms::Room;
use self::tiles::Tiles;
use crate::clip::Moments;
use crate::draft::{Certainty, Draft};
use crate::job::Job;
use crate::table::{Table, list};
use crate::tally::Tally;
use crate::write::notation;
use crate::{Cancelled, Effort};

/// Adds the maps and zones that stop the draft's movers.
pub(crate) fn add_zones(job: &Job, draft: &mut Draft) -> Result<(), Cancelled> {
    // An engine's level comes with its entities.
    if job.effort == Effort::Quick || has_zones(draft) {
        return Ok(());
    }
    let moments = Moments::of(&job.part(0.0..0.1))?;
    let meter = Meter::default();
    let starts = starts::of(&moments, &meter);
    log::debug!("the player can be steered at {} moments", starts.len());
    match level::find(&job.part(0.2..0.7), &starts, |it| {
        Description::of(it, &meter)
    })? {
        Some(description) => {
            let tests = menus::tests(&job.part(0.7..1.0), &description.level)?;
            description.add_to(draft, &tests);
        }
        None => limits::add(&job.part(0.7..1.0), &moments, draft, &meter)?,
    }
    log::debug!("the search ran {} frames", meter.frames());
    if !has_zones(draft) {
        draft.note(
            Certainty::NotFound,
            "the level: no map or fixed wall stopped the player",
        );
    }
    Ok(())
}

fn has_zones(draft: &Draft) -> bool {
    draft.tables.iter().any(|table| table.contains("[[zone]]"))
}

/// A level, and how a profile can tell where its cells are.
struct Description<'a> {
    level: Level<'a>,
    tiles: Tiles,
    /// With none, the tiles stand for the cells.
    rooms: Vec<Room>,
}

impl<'a> Description<'a> {
    fn of(level: Level<'a>, meter: &Meter) -> Option<Self> {
        let tiles = Tiles::of(&level);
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
        })
    }

    /// Every zone gets `tests`.
    fn add_to(&self, draft: &mut Draft, tests: &[String]) {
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
        let percent = self.tiles.percent_agreeing;
        if !self.level.is_sound() {
            (
                Certainty::Estimated,
                format!("{map}, though the play hardly bears it out"),
            )
        } else if !self.rooms.is_empty() {
            (
                Certainty::Measured,
                format!("{map}, in the rooms that were played"),
            )
        } else if self.tiles.are_exact() {
            (Certainty::Measured, format!("{map}, which the tiles show"))
        } else {
            (
                Certainty::Estimated,
                format!("{map}; the tiles show {percent}% of it"),
            )
        }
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

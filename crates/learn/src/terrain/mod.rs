//! The level that entities run into.

mod grid;
mod limits;
mod lineup;
mod passage;
mod player;
mod tiles;
mod walker;
mod walls;

use std::collections::BTreeMap;

pub(crate) use passage::{Course, Passage};
pub(crate) use walker::Walker;

use crate::clip::Moments;
use crate::draft::{Certainty, Draft};
use crate::job::Job;
use crate::table::Table;
use crate::write::notation;
use crate::{Cancelled, Effort};

/// Below this, the tiles do not show the map well enough to stand for it.
const LEAST_PERCENT_AGREEING: usize = 90;

/// Adds the maps and zones that stop the draft's movers.
pub(crate) fn add_zones(job: &Job, draft: &mut Draft) -> Result<(), Cancelled> {
    // An engine's level comes with its entities.
    let has_level = draft.tables.iter().any(|table| table.contains("[[zone]]"));
    if job.effort == Effort::Quick || has_level {
        return Ok(());
    }
    let moments = Moments::of(&job.part(0.0..0.1))?;
    let known = draft.movers.first().map(|mover| Walker(mover.position));
    let walkers = player::guesses(&moments, known);
    match tiles::find(&job.part(0.1..0.7), &moments, &walkers)? {
        Some(tiles) if tiles.percent_agreeing >= LEAST_PERCENT_AGREEING => add_tiles(draft, &tiles),
        poorly_shown => {
            if poorly_shown.is_some() {
                let why = "a map that the background shows, though the game may read one";
                draft.note(Certainty::NotFound, why);
            }
            limits::add(&job.part(0.7..1.0), &moments, draft)?;
        }
    }
    Ok(())
}

fn add_tiles(draft: &mut Draft, tiles: &tiles::Tiles) {
    let (size, percent) = (tiles.cell_size, tiles.percent_agreeing);
    let map = format!("the level is a map of {size}x{size} cells");
    match percent {
        100 => draft.note(Certainty::Measured, format!("{map}, which the tiles show")),
        _ => draft.note(
            Certainty::Estimated,
            format!("{map}; the tiles show {percent}% of it"),
        ),
    }
    let zones = zones(&tiles.passages).map(|(zone, tiles)| zone.key("tiles", tiles).into());
    draft.tables.extend(zones);
}

/// A zone for each way of stopping, with the list of the numbers that do so.
pub(crate) fn zones(passages: &BTreeMap<u8, Passage>) -> impl Iterator<Item = (Table, String)> {
    let kinds = [
        (Passage::Solid, "wall", "solid"),
        (Passage::OneWay, "ledge", "one-way"),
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

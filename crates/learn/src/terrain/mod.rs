//! The level that entities run into.
//!
//! 1. `starts` picks moments of the play at which the `player` can be steered.
//! 2. From each, an `outing` walks and jumps, and listens to what the game reads.
//! 3. `strides` suspects a map, laid out as some `grid`, where those reads advance with the player.
//! 4. `search` takes each suspect in turn. A `lineup` lays its map behind one picture.
//! 5. A `trial` repeats a walk or a fall with another value in the cells ahead. The trials of one
//!    move are a `jury`, and the `court` of all juries gives each value its `passage`. Values that
//!    the code treats alike are one of the `sorts`, and share a verdict.
//! 6. `description` writes the `level` by its `tiles`, or else by its `rooms`.
//!
//! Without a sound map, `limits` writes the `walls` that are constants in the code.

mod bearing;
mod camera;
mod court;
mod description;
mod doors;
mod footing;
mod grid;
mod heading;
mod jury;
mod keys;
mod ladders;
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
mod screen;
mod scrolling;
mod search;
mod sorts;
mod starts;
mod strides;
mod tiles;
mod trial;
mod walker;
mod walls;

use self::meter::{CUT_SHORT, Meter};
use crate::clip::Moments;
use crate::draft::{Certainty, Draft};
use crate::job::Job;
use crate::{Cancelled, Effort};

/// Adds the level's maps and zones.
pub(crate) fn add_zones(job: &Job, draft: &mut Draft) -> Result<(), Cancelled> {
    // An engine's level comes with its entities.
    if job.effort == Effort::Quick || has_zones(draft) {
        return Ok(());
    }
    let moments = Moments::of(&job.part(0.0..0.1))?;
    let meter = Meter::new(job.part(0.1..0.7));
    let starts = starts::of(&moments, &meter);
    log::debug!("the player can be steered at {} moments", starts.len());
    let map = search::find(&starts);
    log::debug!("the search ran {} frames", meter.frames());
    meter.report()?;
    let is_cut_short = meter.has_run_out();
    if !map.as_ref().is_some_and(|it| it.level.is_sound()) {
        limits::add(&job.part(0.7..0.9), &moments, draft)?;
    }
    if let Some(map) = map {
        map.add_to(draft, &menus::tests(&job.part(0.9..1.0), &map.level)?);
    }
    if !has_zones(draft) {
        let cause = if is_cut_short {
            CUT_SHORT
        } else {
            "no map or fixed wall could be measured"
        };
        draft.note(Certainty::NotFound, format!("the level: {cause}"));
    }
    Ok(())
}

fn has_zones(draft: &Draft) -> bool {
    draft.tables.iter().any(|table| table.contains("[[zone]]"))
}

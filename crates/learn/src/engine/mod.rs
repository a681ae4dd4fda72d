//! Games whose engine is known by what its code does: ZGB, and GB Studio 2 to 4.
//!
//! They all keep an array of members, draw each at its position less a camera, and test two in a
//! routine of the engine's. The addresses and most offsets differ with the version, the compiler and
//! the game's own changes, so they are measured. [`drawing`] finds the members by what moves the
//! objects, and [`rule`] measures the test on a [`mod@bench`]. [`zgb`] and [`studio`] then say what
//! that means in their engine.

mod array;
mod bench;
mod drawing;
mod kinds;
mod map;
mod members;
mod rule;
mod shape;
mod shots;
mod source;
mod staging;
mod studio;
mod survey;
mod text;
mod triggers;
mod zgb;

use crate::Cancelled;
use crate::clip::{Clip, Moments};
use crate::draft::Draft;
use crate::job::Job;
use array::Array;
use drawing::Drawing;
use staging::Stage;
use survey::Survey;

/// The clips that are enough to tell that a game has no known engine.
const FIRST_LOOK: usize = 16;
const STAGES: usize = 5;
const MAX_LAUNCHES: usize = 10;
/// A projectile may be tested only in every fourth tick.
const LAUNCH_FRAMES: usize = 5;

/// What is known of a game from its engine.
pub(crate) enum Description {
    Whole(Draft),
    /// The game tests its sprites in a way of its own, and they are measured like any other's.
    Level(Draft),
    Nothing,
}

pub(crate) fn describe(job: &Job) -> Result<Description, Cancelled> {
    let mut moments = Moments::of(&job.part(0.0..0.1))?;
    let mut search = drawing::Search::new(moments.oam_pages.clone());
    moments.each_clip(&job.part(0.1..0.15), FIRST_LOOK, |clip| {
        search.look_at(clip)
    })?;
    let Some(glimpse) = search.drawing() else {
        return Ok(Description::Nothing);
    };
    // An engine has a table of pointers, or else GB Studio's fractions.
    let array = array_of(&glimpse, &moments);
    if array.is_none() && glimpse.view.fraction_bits == 0 {
        return Ok(Description::Nothing);
    }

    let stage = |machine| Stage::set(&Clip::record(machine, staging::FRAMES), &glimpse, array);
    let stages: Vec<_> = moments.spread(STAGES).filter_map(stage).collect();
    let launch = |machine| shots::launches(&Clip::record(machine, staging::FRAMES), &glimpse);
    let launches = moments.spread(STAGES).flat_map(launch).take(MAX_LAUNCHES);
    let launches: Vec<_> = launches
        .map(|it| Clip::record(&it, LAUNCH_FRAMES))
        .collect();
    let staged = stages.iter().map(|stage| stage.machine.clone());
    moments.machines.extend(staged);
    moments.each_clip(&job.part(0.15..0.4), usize::MAX, |clip| {
        search.look_at(clip)
    })?;
    launches.iter().for_each(|clip| search.look_at(clip));
    let mut drawing = search.drawing().unwrap_or(glimpse);
    if let Some(array) = array {
        drawing.fill(array);
    }

    log::debug!("{drawing:X?} in {array:X?}, on {} stages", stages.len());

    let mut survey = Survey::of(&job.part(0.4..0.85), &drawing, &moments, &stages)?;
    launches.iter().for_each(|clip| survey.look_for_rules(clip));
    let Some(round_end) = survey.rounds.end() else {
        return Ok(Description::Nothing);
    };
    let as_zgb = array.map(|array| zgb::describe(&job.part(0.85..1.0), &survey, array));
    let draft = as_zgb
        .transpose()?
        .flatten()
        .or_else(|| studio::describe(&survey, array));
    let camera = Some(text::camera(&drawing, round_end));
    if let Some(mut draft) = draft {
        let watching = text::drawing(&drawing, round_end);
        draft.tables.insert(0, watching.into());
        return Ok(Description::Whole(Draft { camera, ..draft }));
    }
    let mut level = Draft {
        camera,
        ..Draft::default()
    };
    zgb::add_level(&mut level, &survey);
    Ok(match level.tables.is_empty() {
        true => Description::Nothing,
        false => Description::Level(level),
    })
}

fn array_of(drawing: &Drawing, moments: &Moments) -> Option<Array> {
    let machine = moments.machines.last()?;
    let mut firsts = drawing.pools.iter().filter_map(|pool| pool.members.first());
    firsts.find_map(|&member| Array::around(machine, member))
}

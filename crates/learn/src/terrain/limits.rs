//! Turns the walls of each mover into zones, in the terms of its entity in the profile.

use hitbox::Tracker;

use super::meter::Meter;
use super::walker::Walker;
use super::walls::{self, Wall};
use crate::Cancelled;
use crate::clip::Moments;
use crate::coordinate::{AXES, along};
use crate::draft::{Certainty, Draft, Mover};
use crate::job::Job;
use crate::table::Table;
use crate::tally::{Tally, grouped};

const MAX_MOVERS: usize = 3;
const MOMENTS: usize = 12;

pub(super) fn add(job: &Job, moments: &Moments, draft: &mut Draft) -> Result<(), Cancelled> {
    // Under a camera, a fixed position is the level's end rather than a wall on screen.
    if draft.camera.is_some() {
        return Ok(());
    }
    let movers: Vec<Mover> = draft.movers.iter().take(MAX_MOVERS).cloned().collect();
    let routes = routes(&job.part(0.0..0.2), draft, &movers)?;
    let machines: Vec<_> = moments.spread(MOMENTS).collect();
    let meter = Meter::new(job.part(0.2..1.0));
    for (mover, route) in movers.iter().zip(&routes) {
        let Some(offset) = route.offset() else {
            continue;
        };
        let mut walls = walls::find(&machines, Walker(mover.position), &meter)?;
        walls.retain(|wall| wall.holds_for(&route.positions));
        if !walls.is_empty() {
            let told = format!(
                "{} is stopped by {} of 4 fixed walls",
                mover.name,
                walls.len()
            );
            draft.note(Certainty::Measured, told);
            draft
                .tables
                .extend(zones(&mover.name, walls, offset).map(String::from));
        }
    }
    Ok(())
}

/// Where a mover went in the play while it had an entity.
#[derive(Clone, Default)]
struct Route {
    /// As they are in RAM.
    positions: Vec<[i32; 2]>,
    offsets: [Tally<i32>; 2],
}

impl Route {
    /// The entity's position less the one in RAM.
    fn offset(&self) -> Option<[i32; 2]> {
        /// RAM is ahead of the picture, so they agree only while the mover is at rest on an axis.
        const LEAST_PERCENT: usize = 15;
        let [x, y] = &self.offsets;
        Some([x.winner_with(LEAST_PERCENT)?, y.winner_with(LEAST_PERCENT)?])
    }
}

fn routes(job: &Job, draft: &Draft, movers: &[Mover]) -> Result<Vec<Route>, Cancelled> {
    let Some(Ok(profile)) = draft.profile("draft") else {
        return Ok(Vec::new());
    };
    let mut machine = job.play.start().clone();
    let mut tracker = Tracker::new(vec![profile], job.symbols, &machine);
    let mut routes = vec![Route::default(); movers.len()];
    for _ in 0..job.play.frames() {
        job.report(0, 1)?;
        let before: Vec<_> = movers
            .iter()
            .map(|mover| AXES.map(|axis| Walker(mover.position).along(axis, &machine)))
            .collect();
        job.play.run_frame(&mut machine, &mut tracker);
        for ((mover, before), route) in movers.iter().zip(before).zip(&mut routes) {
            let Some(entity) = tracker.scene().entity(&mover.name) else {
                continue;
            };
            route.positions.push(before);
            for axis in AXES {
                route.offsets[axis].add(along(entity.position, axis) - before[axis]);
            }
        }
    }
    Ok(routes)
}

/// One zone for the walls of an axis that have the same gap, and one for all that have none.
fn zones(name: &str, walls: Vec<Wall>, offset: [i32; 2]) -> impl Iterator<Item = Table> {
    const NAMES: [&str; 2] = ["x", "y"];
    let keys = walls.into_iter().map(
        |Wall {
             heading,
             limit,
             gap,
         }| {
            let (axis, across) = (heading.axis, 1 - heading.axis);
            let gap = gap.map(|gap| {
                let ends = [gap.start(), gap.end()].map(|end| end + offset[across]);
                format!("{{ {} = {ends:?} }}", NAMES[across])
            });
            let end = if heading.sign < 0 { "min" } else { "max" };
            (
                gap,
                format!("{end}_{} = {}", NAMES[axis], limit + offset[axis]),
            )
        },
    );
    grouped(keys).into_iter().map(move |(gap, keys)| {
        let limit = format!("{{ {} }}", keys.join(", "));
        Table::zone("wall", "solid")
            .quoted("for", name)
            .key("limit", limit)
            .key_if("gap", gap)
    })
}

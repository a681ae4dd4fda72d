//! Turns the walls of each mover into zones, in the terms of its entity in the profile.

use std::collections::BTreeMap;

use hitbox::Tracker;

use super::walker::Walker;
use super::walls::{self, Wall};
use crate::Cancelled;
use crate::clip::Moments;
use crate::draft::{Certainty, Draft, Mover};
use crate::job::Job;
use crate::table::Table;
use crate::tally::{Tally, grouped};

const MAX_MOVERS: usize = 3;
const MOMENTS: usize = 6;

pub(super) fn add(job: &Job, moments: &Moments, draft: &mut Draft) -> Result<(), Cancelled> {
    // Under a camera, a fixed position is the level's end rather than a wall on screen.
    if draft.camera.is_some() {
        return Ok(());
    }
    let movers: Vec<Mover> = draft.movers.iter().take(MAX_MOVERS).cloned().collect();
    let offsets = offsets(job, draft, &movers)?;
    let machines: Vec<_> = moments.spread(MOMENTS).collect();
    for (done, mover) in movers.iter().enumerate() {
        job.report(done, movers.len())?;
        let Some(&offset) = offsets.get(&done) else {
            continue;
        };
        let walls = walls::find(&machines, Walker(mover.position));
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

/// For each mover that has an entity, the entity's position less the one in RAM.
fn offsets(
    job: &Job,
    draft: &Draft,
    movers: &[Mover],
) -> Result<BTreeMap<usize, [i32; 2]>, Cancelled> {
    /// RAM is ahead of the picture, so they agree only while the mover is at rest on an axis.
    const LEAST_PERCENT: usize = 15;
    let Some(Ok(profile)) = draft.profile("draft") else {
        return Ok(BTreeMap::new());
    };
    let mut machine = job.play.start().clone();
    let mut tracker = Tracker::new(vec![profile], job.symbols, &machine);
    let mut votes = vec![<[Tally<i32>; 2]>::default(); movers.len()];
    for _ in 0..job.play.frames() {
        job.report(0, 1)?;
        let before: Vec<_> = movers
            .iter()
            .map(|mover| [0, 1].map(|axis| Walker(mover.position).along(axis, &machine)))
            .collect();
        job.play.run_frame(&mut machine, &mut tracker);
        for ((mover, before), votes) in movers.iter().zip(before).zip(&mut votes) {
            let Some(entity) = tracker.scene().entity(&mover.name) else {
                continue;
            };
            for (axis, shown) in [entity.position.x, entity.position.y]
                .into_iter()
                .enumerate()
            {
                votes[axis].add(shown - before[axis]);
            }
        }
    }
    let offset = |[x, y]: &[Tally<i32>; 2]| {
        Some([x.winner_with(LEAST_PERCENT)?, y.winner_with(LEAST_PERCENT)?])
    };
    let offsets = votes
        .iter()
        .enumerate()
        .filter_map(|(index, votes)| Some((index, offset(votes)?)));
    Ok(offsets.collect())
}

/// One zone for the walls of an axis that have the same gap, and one for all that have none.
fn zones(name: &str, walls: Vec<Wall>, offset: [i32; 2]) -> impl Iterator<Item = Table> {
    const AXES: [&str; 2] = ["x", "y"];
    let keys = walls.into_iter().map(
        |Wall {
             heading,
             limit,
             gap,
         }| {
            let (axis, across) = (heading.axis, 1 - heading.axis);
            let gap = gap.map(|gap| {
                let ends = [gap.start(), gap.end()].map(|end| end + offset[across]);
                format!("{{ {} = {ends:?} }}", AXES[across])
            });
            let end = if heading.sign < 0 { "min" } else { "max" };
            (
                gap,
                format!("{end}_{} = {}", AXES[axis], limit + offset[axis]),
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

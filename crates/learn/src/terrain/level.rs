//! Finds the map that stops the player.

use std::collections::{BTreeMap, BTreeSet};

use hitbox::Point;
use rayon::prelude::*;
use symbols::Place;

use super::grid::Grid;
use super::lineup::{Lineup, clearly_best};
use super::outing::{Outing, Start};
use super::passage::{Passage, passages};
use super::probes::{all_loads, watching};
use super::strides::suspects;
use super::tiles::Tiles;
use super::trial::Course;
use crate::Cancelled;
use crate::job::Job;
use crate::tally::Tally;

/// The outings in which every load is listened to.
const TO_SEARCH: usize = 10;
const MAX_SUSPECTS: usize = 6;

pub(super) struct Level<'a> {
    /// The instructions that read it.
    pub loads: BTreeSet<Place>,
    /// Where it lay in pictures from all through the play.
    pub lineups: Vec<Lineup<'a>>,
    /// What each of the bytes in those pictures does.
    pub passages: BTreeMap<u8, Passage>,
}

impl Level<'_> {
    /// Whether the player often walked deep in what is taken to be solid.
    fn buries_player(&self, outings: &[Outing]) -> bool {
        const MOST_PERCENT: usize = 25;
        /// From a head, which may be in front of a wall, to the feet.
        const BELOW: Point = Point::new(0, 8);
        let mut buried = Tally::default();
        for lineup in &self.lineups {
            let is_solid = |at| self.passages.get(&lineup.byte_at(at)) == Some(&Passage::Solid);
            let is_its_own = |it: &&Outing| std::ptr::eq(&it.start.machine, lineup.machine);
            let walks = outings.iter().filter(is_its_own).flat_map(|it| &it.walks);
            for pace in walks.flat_map(|walk| &walk.paces) {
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

/// What `describe` makes of the likeliest map that it accepts.
pub(super) fn find<'a, T>(
    job: &Job,
    starts: &'a [Start],
    describe: impl Fn(Level<'a>) -> Option<T>,
) -> Result<Option<T>, Cancelled> {
    let Some(first) = starts.first() else {
        return Ok(None);
    };
    let (watched, gap) = (all_loads(&first.machine), starts.len().div_ceil(TO_SEARCH));
    let few = starts.par_iter().skip(gap / 2).step_by(gap);
    let outings: Vec<_> = few.map(|start| Outing::new(start, &watched)).collect();
    let (mut tried, mut tries) = (BTreeSet::new(), 0);
    for suspect in suspects(&outings) {
        job.report(tries, MAX_SUSPECTS)?;
        let grid = suspect.grids[0];
        let loads = grid.loads(&outings, suspect.load);
        if !loads.contains(&suspect.load) || tried.contains(&(suspect.load, grid)) {
            continue;
        }
        log::debug!(
            "{} and {} more may read {:?}",
            suspect.load,
            loads.len() - 1,
            suspect.grids
        );
        let grids = grids_by_picture(&outings, &loads, &suspect.grids);
        log::debug!("the background suits {:?}", grids[0]);
        // A few outings are enough to dismiss a suspect.
        if measure(&outings, &loads, &grids[..1]).is_some() {
            let watched = watching(&loads);
            let all = starts.par_iter().map(|start| Outing::new(start, &watched));
            let all: Vec<_> = all.collect();
            // Art that is drawn across the corners of cells misleads the choice by picture.
            let by_reads = (grids[0] != grid).then_some(&suspect.grids[..1]);
            let choices = [&grids[..]].into_iter().chain(by_reads);
            let mut levels = choices.filter_map(|grids| measure(&all, &loads, grids));
            // What is steered may be a tool that reaches into walls, so the tiles have the last word.
            let is_sound =
                |level: &Level| Tiles::of(level).are_exact() || !level.buries_player(&all);
            if let Some(description) = levels.find(is_sound).and_then(&describe) {
                return Ok(Some(description));
            }
        }
        tried.extend(loads.into_iter().map(|load| (load, grid)));
        tries += 1;
        if tries == MAX_SUSPECTS {
            break;
        }
    }
    Ok(None)
}

fn measure<'a>(
    outings: &[Outing<'a>],
    loads: &BTreeSet<Place>,
    grids: &[Grid],
) -> Option<Level<'a>> {
    let lined_up = outings
        .par_iter()
        .filter_map(|it| Some((it, Lineup::best(it, loads, grids)?)));
    let (outings, lineups): (Vec<&Outing>, Vec<_>) = lined_up.unzip();
    let matches = lineups.iter().flat_map(Lineup::matches);
    let shown: Tally<_> = matches.map(|it| it.byte).collect();
    let trials = outings.iter().zip(&lineups).filter_map(|(outing, lineup)| {
        let course = Course {
            start: outing.start,
            loads,
            grid: lineup.grid,
            anchor: lineup.grid.anchor(outing, loads)?,
        };
        Some(course.trials(outing))
    });
    let passed = outings.iter().zip(&lineups).flat_map(|(outing, lineup)| {
        let paces = outing.walks.iter().flat_map(|walk| &walk.paces);
        paces.map(|pace| lineup.byte_at(pace.at))
    });
    let air = passed.collect::<Tally<_>>().winner()?;
    let passages = passages(trials.flatten().collect(), &shown, air)?;
    Some(Level {
        loads: loads.clone(),
        lineups,
        passages,
    })
}

/// The suspect's grids, led by whichever of them and their look-alikes the background shows best.
fn grids_by_picture(outings: &[Outing], loads: &BTreeSet<Place>, grids: &[Grid]) -> Vec<Grid> {
    const PICTURES: usize = 3;
    let look_alikes = grids.iter().take(2).flat_map(|grid| grid.look_alikes());
    let mut seen = BTreeSet::new();
    let all = grids.iter().copied().chain(look_alikes);
    let all: Vec<_> = all.filter(|&grid| seen.insert(grid)).collect();
    let scored = all.into_par_iter().map(|grid| {
        let lineups = outings
            .iter()
            .step_by(2)
            .filter_map(|it| Lineup::scored(it, loads, grid));
        (lineups.take(PICTURES).map(|(score, _)| score).sum(), grid)
    });
    let best = clearly_best(scored.collect::<Vec<_>>().into_iter());
    let others = grids.iter().copied().filter(|&grid| Some(grid) != best);
    best.into_iter().chain(others).collect()
}

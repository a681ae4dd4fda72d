//! Examines one suspected map after another, until one stops the player.

use std::collections::BTreeSet;

use rayon::prelude::*;
use symbols::Place;

use super::court::Court;
use super::description::Description;
use super::doors::{Controls, Doors};
use super::grid::Grid;
use super::level::{Doubt, Level};
use super::lineup::{Clues, Lineup};
use super::outing::Outing;
use super::passage::Passages;
use super::probes::{all_loads, watching};
use super::starts::Start;
use super::strides::{Suspect, suspects};
use super::tiles::Tiles;
use super::trial::{Course, Trial};
use super::{ladders, layouts};
use crate::tally::Tally;

/// The outings in which every load is listened to.
const TO_SEARCH: usize = 10;
const MAX_SUSPECTS: usize = 12;
/// Changing a table of something else may stop the player in a trial or two.
const LEAST_JURORS: usize = 2;
const AMPLE_JURORS: usize = 5;

/// The likeliest map that can be described.
pub(super) fn find<'a>(starts: &'a [Start<'a>]) -> Option<Description<'a>> {
    let first = starts.first().filter(|it| !it.meter.has_run_out())?;
    let (watched, gap) = (all_loads(&first.machine), starts.len().div_ceil(TO_SEARCH));
    let few = starts.par_iter().skip(gap / 2).step_by(gap);
    let outings: Vec<_> = few.map(|start| Outing::new(start, &watched)).collect();
    let (mut tried, mut tries, mut doubtful) = (BTreeSet::new(), 0, Vec::new());
    for suspect in suspects(&outings) {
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
        if let Some((level, tiles)) = examine(&suspect, &loads, &outings, starts) {
            match (level.doubt, Description::of(level, tiles, first.meter)) {
                (Doubt::None, Some(description)) => return Some(description),
                (doubt, description) => doubtful.extend(description.map(|it| (doubt, it))),
            }
        }
        tried.extend(loads.into_iter().map(|load| (load, grid)));
        tries += 1;
        if tries == MAX_SUSPECTS || first.meter.has_run_out() {
            break;
        }
    }
    doubtful.into_iter().min_by_key(|it| it.0).map(|it| it.1)
}

/// The level that `loads` read, if they do. A `few` outings are enough to dismiss a suspect.
fn examine<'a>(
    suspect: &Suspect,
    loads: &BTreeSet<Place>,
    few: &[Outing<'a>],
    starts: &'a [Start<'a>],
) -> Option<(Level<'a>, Tiles)> {
    let passages = &Passages::new();
    let clues = Clues { loads, passages };
    let first = layouts::of_level(few, clues, suspect)?;
    let passages = &Evidence::new(few, clues, first)?.court()?.first_verdicts();
    let clues = Clues { loads, passages };
    let by_picture = layouts::reconsidered(few, clues, suspect, first);
    let watched = watching(loads);
    let outing =
        |start: &'a Start| (!start.meter.is_cancelled()).then(|| Outing::new(start, &watched));
    let all: Vec<_> = starts.par_iter().map(outing).collect::<Option<_>>()?;
    // Art that is drawn across the corners of cells misleads the choice by picture.
    let by_reads = Some(suspect.grids[0]).filter(|&it| it != by_picture && it.is_plausible());
    let grids = [by_picture].into_iter().chain(by_reads);
    let mut levels = grids.filter_map(|grid| Evidence::new(&all, clues, grid)?.level(&all));
    let first = levels.next()?;
    match first.0.doubt {
        Doubt::Unsound => [first]
            .into_iter()
            .chain(levels)
            .min_by_key(|it| it.0.doubt),
        _ => Some(first),
    }
}

/// What some outings showed of a map.
struct Evidence<'a, 'b> {
    loads: &'b BTreeSet<Place>,
    lineups: Vec<Lineup<'a>>,
    trials: Vec<Trial<'b>>,
    /// The values on screen, and the one that the player was most often in.
    shown: Tally<u8>,
    air: u8,
}

impl<'a: 'b, 'b> Evidence<'a, 'b> {
    fn new(outings: &[Outing<'a>], clues: Clues<'b>, grid: Grid) -> Option<Self> {
        let loads = clues.loads;
        let lined_up = outings
            .par_iter()
            .filter_map(|it| Some((it, layouts::line_up(it, clues, grid)?)));
        let (outings, lineups): (Vec<&Outing>, Vec<_>) = lined_up.unzip();
        let trials = outings.iter().zip(&lineups).filter_map(|(outing, lineup)| {
            let course = Course {
                start: outing.start,
                loads,
                grid: lineup.grid,
                anchor: lineup.grid.typical(&outing.anchors(loads))?,
            };
            Some(course.trials(outing))
        });
        let passed = outings
            .iter()
            .zip(&lineups)
            .flat_map(|(outing, lineup)| outing.paces().map(|pace| lineup.value_at(pace.at)));
        let matches = lineups.iter().flat_map(Lineup::matches);
        Some(Self {
            loads,
            trials: trials.flatten().collect(),
            shown: matches.map(|it| it.value).collect(),
            air: passed.collect::<Tally<_>>().winner()?,
            lineups,
        })
    }

    fn court(&self) -> Option<Court<'_>> {
        Court::new(&self.trials, &self.shown, self.air)
    }

    fn level(self, outings: &[Outing]) -> Option<(Level<'a>, Tiles)> {
        let mut court = self.court().filter(|it| it.jurors() >= LEAST_JURORS)?;
        let is_well_tried = court.jurors() >= AMPLE_JURORS;
        let mut passages = court.passages()?;
        let doors = court.surest_wall().map(|wall| {
            let controls = Controls {
                wall,
                air: self.air,
            };
            Doors::find(
                &self.trials,
                &court.possible_doors(&passages),
                controls,
                &passages,
            )
        });
        ladders::free(&mut passages, &self.lineups);
        let mut level = Level {
            tells_walls_from_ledges: court.has_fair_walk,
            passages,
            doors: Doors::default(),
            loads: self.loads.clone(),
            lineups: self.lineups,
            doubt: Doubt::None,
        };
        let tiles = level.add_doors(doors.unwrap_or_default());
        // What is steered may be a tool that reaches into walls, so the tiles have the last word.
        let is_sound = tiles.are_exact() || !level.buries_player(outings);
        if !(is_well_tried && is_sound) {
            level.doubt = Doubt::Unsound;
        } else if !tiles.are_good() {
            level.doubt = Doubt::Unseen;
        }
        (is_well_tried || is_sound).then_some((level, tiles))
    }
}

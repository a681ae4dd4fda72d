//! Finds the map that stops the player.

use std::collections::{BTreeMap, BTreeSet};

use hitbox::Point;
use rayon::prelude::*;
use symbols::Place;

use super::grid::Grid;
use super::layouts;
use super::lineup::Lineup;
use super::outing::Outing;
use super::passage::{Court, Passage};
use super::probes::{all_loads, watching};
use super::starts::Start;
use super::strides::{Suspect, suspects};
use super::tiles::Tiles;
use super::trial::{Course, Trial};
use crate::Cancelled;
use crate::job::Job;
use crate::tally::{Tally, tallies};

/// The outings in which every load is listened to.
const TO_SEARCH: usize = 10;
const MAX_SUSPECTS: usize = 12;
/// Changing a table of something else may stop the player in a trial or two.
const LEAST_JURORS: usize = 2;
const AMPLE_JURORS: usize = 5;

pub(super) struct Level<'a> {
    /// The instructions that read it.
    pub loads: BTreeSet<Place>,
    /// Where it lay in pictures from all through the play.
    pub lineups: Vec<Lineup<'a>>,
    /// What each of the values in those pictures does, and perhaps others.
    pub passages: BTreeMap<u8, Passage>,
    /// Whether a better one should be looked for.
    is_doubtful: bool,
}

impl Level<'_> {
    /// A ladder stops a fall as a ledge does, but it stands in columns and is no surface.
    fn free_ladders(&mut self) {
        let mut neighbours = Vec::new();
        for lineup in &self.lineups {
            let cells = lineup.placed_matches();
            let values = BTreeMap::from_iter(cells.map(|(at, it)| ((at.x, at.y), it.value)));
            for (&(x, y), &value) in &values {
                let is_ledge = |it: &&u8| self.passages[it] == Passage::OneWay;
                // A ledge may be several kinds of plank in turn.
                let has_beside = values.get(&(x + 1, y)).filter(is_ledge).is_some();
                neighbours.extend(has_beside.then_some((value, false)));
                neighbours
                    .extend((values.get(&(x, y + 1)) == Some(&value)).then_some((value, true)));
            }
        }
        for (value, is_below) in tallies(neighbours) {
            // Each rung of a wide ladder has one beside it too.
            let is_upright = 2 * is_below.count(&true) > is_below.count(&false);
            if is_upright && self.passages[&value] == Passage::OneWay {
                self.passages.insert(value, Passage::Free);
            }
        }
    }

    /// Whether the player often walked deep in what is taken to be solid.
    fn buries_player(&self, outings: &[Outing]) -> bool {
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

/// What `describe` makes of the likeliest map that it accepts.
pub(super) fn find<'a, T>(
    job: &Job,
    starts: &'a [Start<'a>],
    describe: impl Fn(Level<'a>) -> Option<T>,
) -> Result<Option<T>, Cancelled> {
    let Some(first) = starts.first() else {
        return Ok(None);
    };
    let (watched, gap) = (all_loads(&first.machine), starts.len().div_ceil(TO_SEARCH));
    let few = starts.par_iter().skip(gap / 2).step_by(gap);
    let outings: Vec<_> = few.map(|start| Outing::new(start, &watched)).collect();
    let (mut tried, mut tries, mut doubtful) = (BTreeSet::new(), 0, None);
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
        if let Some(level) = examine(&suspect, &loads, &outings, starts) {
            match (level.is_doubtful, describe(level)) {
                (false, Some(description)) => return Ok(Some(description)),
                (_, description) => doubtful = doubtful.or(description),
            }
        }
        tried.extend(loads.into_iter().map(|load| (load, grid)));
        tries += 1;
        if tries == MAX_SUSPECTS || first.meter.has_run_out() {
            break;
        }
    }
    Ok(doubtful)
}

/// The level that `loads` read, if they do. A `few` outings are enough to dismiss a suspect.
fn examine<'a>(
    suspect: &Suspect,
    loads: &BTreeSet<Place>,
    few: &[Outing<'a>],
    starts: &'a [Start<'a>],
) -> Option<Level<'a>> {
    let by_picture = layouts::of_level(few, loads, suspect)?;
    Survey::new(few, loads, by_picture)?.court()?;
    let watched = watching(loads);
    let all = starts.par_iter().map(|start| Outing::new(start, &watched));
    let all: Vec<_> = all.collect();
    // Art that is drawn across the corners of cells misleads the choice by picture.
    let by_reads = Some(suspect.grids[0]).filter(|&it| it != by_picture && it.is_plausible());
    let grids = [by_picture].into_iter().chain(by_reads);
    let mut levels = grids.filter_map(|grid| Survey::new(&all, loads, grid)?.level(&all));
    let first = levels.next()?;
    match first.is_doubtful {
        true => levels.find(|it| !it.is_doubtful).or(Some(first)),
        false => Some(first),
    }
}

/// What some outings showed of a map.
struct Survey<'a, 'b> {
    loads: &'b BTreeSet<Place>,
    lineups: Vec<Lineup<'a>>,
    trials: Vec<Trial<'b>>,
    /// The values on screen, and the one that the player was most often in.
    shown: Tally<u8>,
    air: u8,
}

impl<'a: 'b, 'b> Survey<'a, 'b> {
    fn new(outings: &[Outing<'a>], loads: &'b BTreeSet<Place>, grid: Grid) -> Option<Self> {
        let lined_up = outings
            .par_iter()
            .filter_map(|it| Some((it, layouts::line_up(it, loads, grid)?)));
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

    fn level(self, outings: &[Outing]) -> Option<Level<'a>> {
        let court = self.court().filter(|it| it.jurors() >= LEAST_JURORS)?;
        let is_well_tried = court.jurors() >= AMPLE_JURORS;
        let mut level = Level {
            passages: court.passages()?,
            loads: self.loads.clone(),
            lineups: self.lineups,
            is_doubtful: true,
        };
        level.free_ladders();
        // What is steered may be a tool that reaches into walls, so the tiles have the last word.
        let is_sound = Tiles::of(&level).are_exact() || !level.buries_player(outings);
        level.is_doubtful = !(is_well_tried && is_sound);
        (is_well_tried || is_sound).then_some(level)
    }
}

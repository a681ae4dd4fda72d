//! Finds the map that stops the player.

use std::collections::{BTreeMap, BTreeSet};

use hitbox::Point;
use rayon::prelude::*;
use symbols::Place;

use super::doors::{Controls, Doors};
use super::grid::Grid;
use super::layouts;
use super::lineup::{Clues, Lineup};
use super::outing::Outing;
use super::passage::{Court, Passage, Passages};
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

/// Why a better map should be looked for.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Doubt {
    None,
    /// The tiles do not show it. It may be a true map, seen through a wrong grid.
    Unseen,
    /// Few trials bear it out, or the player often walked in its walls.
    Unsound,
}

pub(super) struct Level<'a> {
    /// The instructions that read it.
    pub loads: BTreeSet<Place>,
    /// Where it lay in pictures from all through the play.
    pub lineups: Vec<Lineup<'a>>,
    /// What each of the values in those pictures does, and perhaps others.
    pub passages: Passages,
    pub doors: Doors,
    doubt: Doubt,
}

impl Level<'_> {
    pub fn is_sound(&self) -> bool {
        self.doubt != Doubt::Unsound
    }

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

    /// Unless the tiles belie them, as they do spikes that the player passes while it blinks.
    fn add_doors(&mut self, doors: Doors) {
        let without = Tiles::of(self).percent_agreeing;
        self.doors = doors;
        if Tiles::of(self).percent_agreeing < without {
            self.doors = Doors::default();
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
    let (mut tried, mut tries, mut doubtful) = (BTreeSet::new(), 0, Vec::new());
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
            match (level.doubt, describe(level)) {
                (Doubt::None, Some(description)) => return Ok(Some(description)),
                (doubt, description) => doubtful.extend(description.map(|it| (doubt, it))),
            }
        }
        tried.extend(loads.into_iter().map(|load| (load, grid)));
        tries += 1;
        if tries == MAX_SUSPECTS || first.meter.has_run_out() {
            break;
        }
    }
    Ok(doubtful.into_iter().min_by_key(|it| it.0).map(|it| it.1))
}

/// The level that `loads` read, if they do. A `few` outings are enough to dismiss a suspect.
fn examine<'a>(
    suspect: &Suspect,
    loads: &BTreeSet<Place>,
    few: &[Outing<'a>],
    starts: &'a [Start<'a>],
) -> Option<Level<'a>> {
    let passages = &Passages::new();
    let clues = Clues { loads, passages };
    let first = layouts::of_level(few, clues, suspect)?;
    let passages = &Survey::new(few, clues, first)?.court()?.first_verdicts();
    let clues = Clues { loads, passages };
    let by_picture = layouts::reconsidered(few, clues, suspect, first);
    let watched = watching(loads);
    let all = starts.par_iter().map(|start| Outing::new(start, &watched));
    let all: Vec<_> = all.collect();
    // Art that is drawn across the corners of cells misleads the choice by picture.
    let by_reads = Some(suspect.grids[0]).filter(|&it| it != by_picture && it.is_plausible());
    let grids = [by_picture].into_iter().chain(by_reads);
    let mut levels = grids.filter_map(|grid| Survey::new(&all, clues, grid)?.level(&all));
    let first = levels.next()?;
    match first.doubt {
        Doubt::Unsound => [first].into_iter().chain(levels).min_by_key(|it| it.doubt),
        _ => Some(first),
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

    fn level(self, outings: &[Outing]) -> Option<Level<'a>> {
        let mut court = self.court().filter(|it| it.jurors() >= LEAST_JURORS)?;
        let is_well_tried = court.jurors() >= AMPLE_JURORS;
        let passages = court.passages()?;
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
        let mut level = Level {
            passages,
            doors: Doors::default(),
            loads: self.loads.clone(),
            lineups: self.lineups,
            doubt: Doubt::None,
        };
        level.free_ladders();
        level.add_doors(doors.unwrap_or_default());
        let tiles = Tiles::of(&level);
        // What is steered may be a tool that reaches into walls, so the tiles have the last word.
        let is_sound = tiles.are_exact() || !level.buries_player(outings);
        if !(is_well_tried && is_sound) {
            level.doubt = Doubt::Unsound;
        } else if !tiles.are_good() {
            level.doubt = Doubt::Unseen;
        }
        (is_well_tried || is_sound).then_some(level)
    }
}

//! A walk or a fall that is made again, with another byte in the cells that it came to.

use std::collections::BTreeSet;
use std::fmt;

use bus::{Buttons, Machine};
use hitbox::Point;
use symbols::Place;

use super::grid::{Anchor, Grid};
use super::heading::Heading;
use super::meter::Meter;
use super::outing::{Outing, Pace, Walk, held};
use super::packing::Packing;
use super::player::Player;
use super::probes::{Forger, watching};
use super::screen::Screen;
use super::sorts::Reading;
use super::starts::Start;
use crate::clip::read_instead;
use crate::coordinate::{along, wrapped};

/// Pixels. Until it has gone so far, the cells that are read may be ones that it is already in.
const UNDER_WAY: i32 = 2;
/// It must have gone on this far past the first changed cell, or a stop would not show.
const LEAST_ROOM: i32 = 7;
const AMPLE_ROOM: i32 = 32;
/// The pixels that it may fall short by, and those that count as a drop.
const SLACK: i32 = 3;
const DROP: i32 = 5;

/// The move that a trial asks a byte to stop.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Question {
    Walk,
    /// Up or down, with that button.
    Climb,
    Fall,
}

#[derive(Clone)]
pub(super) struct Trial<'a> {
    pub question: Question,
    /// How far the player went on past the first changed cell, less if it swerved. More makes a
    /// surer trial.
    pub merit: i32,
    start: &'a Start<'a>,
    loads: &'a BTreeSet<Place>,
    pub packing: Packing,
    pub buttons: Buttons,
    /// From when the cells are changed, until it has had time to get through slow ones.
    frames: std::ops::Range<usize>,
    cells: BTreeSet<Place>,
    /// Those of them that a walk may have had for its floor.
    underfoot: BTreeSet<Place>,
    /// The value of the first of them, which the player got past.
    passed: u8,
    heading: Heading,
    /// The progress that shows that it was not stopped.
    goal: i32,
}

/// The walks of an outing, seen as reads of one map.
pub(super) struct Course<'a> {
    pub start: &'a Start<'a>,
    pub loads: &'a BTreeSet<Place>,
    pub grid: Grid,
    pub anchor: Anchor,
}

impl<'a> Course<'a> {
    pub fn trials(&self, outing: &Outing) -> Vec<Trial<'a>> {
        let mut trials = Vec::new();
        for walk in &outing.walks {
            match Heading::ALL
                .into_iter()
                .find(|it| it.buttons == walk.buttons)
            {
                Some(heading) if heading.axis == 0 => trials.extend(self.sideways(walk, heading)),
                Some(heading) => trials.extend(self.trial(walk, heading, Question::Climb)),
                None => {}
            }
            if walk.buttons != Buttons::DOWN {
                trials.extend(self.trial(walk, Heading::DOWN, Question::Fall));
            }
        }
        trials
    }

    /// A trial of the cells ahead, and one of those underfoot.
    fn sideways(&self, walk: &Walk, heading: Heading) -> Vec<Trial<'a>> {
        let Some(mut wall) = self.trial(walk, heading, Question::Walk) else {
            return Vec::new();
        };
        let level = self.start.player.at.y;
        let byte = |cell: &Place| cell.peek(&self.start.machine);
        let row = |cell: &Place| self.row(*cell, walk);
        let lowest = wall.cells.iter().map(row).max();
        let above = wall.cells.iter().filter(|cell| Some(row(cell)) != lowest);
        let open: BTreeSet<_> = above.map(byte).collect();
        let underfoot = wall.cells.iter().filter(|cell| !open.contains(&byte(cell)));
        let underfoot: BTreeSet<_> = underfoot.copied().collect();
        let is_level = walk.paces.iter().all(|pace| pace.at.y < level + DROP);
        let floor = (is_level && !underfoot.is_empty()).then(|| Trial {
            question: Question::Fall,
            merit: wall.merit - AMPLE_ROOM / 4,
            frames: wall.frames.start..walk.paces.len(),
            cells: underfoot.clone(),
            heading: Heading::DOWN,
            goal: level + DROP,
            ..wall.clone()
        });
        if underfoot != wall.cells {
            wall.underfoot = underfoot;
        }
        floor.into_iter().chain([wall]).collect()
    }

    /// Counted from the anchor's, for a cell that the walk came to.
    fn row(&self, cell: Place, walk: &Walk) -> i32 {
        let reads = |pace: &&Pace| pace.reads.iter().any(|read| read.cell == cell);
        let at = walk
            .paces
            .iter()
            .find(reads)
            .map_or(self.anchor.at, |it| it.at);
        let columns = Point::new((at.x - self.anchor.at.x) / self.grid.size, 0);
        let offset = i32::from(cell.address) - i32::from(self.anchor.cell.address);
        let offset = offset * self.grid.packing.cells_in_byte();
        self.grid.cells(offset - self.grid.offset(columns)).y
    }

    /// From the walk's longest move that way.
    fn trial(&self, walk: &Walk, heading: Heading, question: Question) -> Option<Trial<'a>> {
        let progress = |frame: usize| heading.progress(walk.paces[frame].at);
        let moves = (0..walk.paces.len()).flat_map(|to| (0..to).map(move |from| (from, to)));
        let (from, to) =
            moves.min_by_key(|&(from, to)| (progress(from) - progress(to), to - from))?;
        let under_way = (from..to).find(|&frame| progress(frame) >= progress(from) + UNDER_WAY)?;
        let known: BTreeSet<_> = walk.paces[from.saturating_sub(2)..=under_way]
            .iter()
            .flat_map(|pace| self.cells(pace))
            .collect();
        let new_cells = |frame: usize| {
            self.cells(&walk.paces[frame])
                .filter(|it| !known.contains(it))
        };
        let first = (under_way..to).find(|&frame| new_cells(frame).next().is_some())?;
        let passed = new_cells(first).next()?;
        let passed = self
            .grid
            .value(passed, Point::default(), &self.start.machine);
        let room = (progress(to) - progress(first + 1)).min(AMPLE_ROOM);
        // One that walks as it falls may go round the cells that were changed.
        let swerve = along(walk.paces[to].at - walk.paces[first].at, 1 - heading.axis).abs();
        (room >= LEAST_ROOM).then(|| Trial {
            question,
            merit: room - swerve.min(AMPLE_ROOM / 2),
            start: self.start,
            loads: self.loads,
            packing: self.grid.packing,
            buttons: walk.buttons,
            frames: under_way..to + (to - from) + 8,
            cells: (first..walk.paces.len()).flat_map(new_cells).collect(),
            underfoot: BTreeSet::new(),
            passed,
            heading,
            goal: progress(first + 1) + room - SLACK,
        })
    }

    fn cells(&self, pace: &Pace) -> impl Iterator<Item = Place> {
        let reads = pace.reads.iter().filter(|it| self.loads.contains(&it.load));
        reads
            .map(|read| read.cell)
            .filter(|&cell| self.grid.is_near(self.anchor, cell, pace.at))
    }
}

impl fmt::Display for Trial<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let (question, buttons, from) = (self.question, self.buttons, self.start.player.at);
        write!(
            out,
            "{question:?} by {buttons:?} from {from:?} to {}, in",
            self.goal
        )?;
        let mut cells = self.cells.iter();
        cells.try_for_each(|cell| write!(out, " {cell}={:X}", cell.peek(&self.start.machine)))
    }
}

/// How a trial ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Outcome {
    /// With how far down the player then was.
    Passed(i32),
    Stopped,
    /// The buttons no longer move the player.
    Taken,
}

impl<'a> Trial<'a> {
    /// A trial is fair if the player gets through cells of `air`, or of what it passed before. The
    /// cells that turn out to be its floor are left out of the fair one.
    pub fn made_fair(&self, air: u8) -> Option<Self> {
        let start = self.under_way();
        let keeping_floor = Self {
            cells: &self.cells - &self.underfoot,
            ..self.clone()
        };
        let (air, outcome) = [air, self.passed]
            .into_iter()
            .map(|air| (air, keeping_floor.run(start.clone(), air)))
            .find(|(_, outcome)| matches!(outcome, Outcome::Passed(_)))?;
        let has_floor = self.underfoot.is_empty() || self.run(start, air) != outcome;
        Some(if has_floor {
            keeping_floor
        } else {
            self.clone()
        })
    }

    /// Its question and heading, which all the trials of a jury share.
    pub fn way(&self) -> (u8, usize, i32) {
        (self.question as u8, self.heading.axis, self.heading.sign)
    }

    pub fn place(&self) -> Option<Place> {
        self.cells.first().copied()
    }

    pub fn moment(&self) -> u64 {
        self.start.machine.frame_number()
    }

    pub fn meter(&self) -> &'a Meter<'a> {
        self.start.meter
    }

    /// The first time that each of a few calls in the code reads one of the cells.
    pub fn first_reads(&self) -> Vec<Reading> {
        const CALLS: usize = 3;
        let mut machine = self.under_way().machine;
        let mut forger = self.forger(self.passed);
        let (mut callers, mut readings) = (BTreeSet::new(), Vec::new());
        for frame in self.frames.clone() {
            machine.set_buttons(held(self.buttons, frame));
            let number = machine.frame_number();
            while readings.len() < CALLS && machine.frame_number() == number {
                if !forger.run_to_read(&mut machine) {
                    continue;
                }
                if callers.insert(caller(&machine)) {
                    let (machine, packing) = (machine.clone(), self.packing);
                    readings.push(Reading { machine, packing });
                }
                read_instead(&mut machine, forger.byte);
            }
        }
        readings
    }

    fn forger(&self, value: u8) -> Forger<'_> {
        Forger {
            watched: watching(self.loads),
            cells: &self.cells,
            byte: self.packing.repeated(value),
            meter: self.meter(),
        }
    }

    /// The moment from which the cells are changed.
    pub fn under_way(&self) -> Start<'a> {
        let mut start = self.start.clone();
        for frame in 0..self.frames.start {
            start.machine.set_buttons(held(self.buttons, frame));
            start.meter.run_frame(&mut start.machine, &mut ());
            start.player.follow(&start.machine);
        }
        start
    }

    /// From [`under_way`](Self::under_way).
    pub fn run(&self, mut start: Start, value: u8) -> Outcome {
        match self.gets_past(&mut start, value) {
            true => Outcome::Passed(start.player.at.y),
            false if start.player.can_be_steered(&start.machine, start.meter) => Outcome::Stopped,
            false => Outcome::Taken,
        }
    }

    fn gets_past(&self, start: &mut Start, value: u8) -> bool {
        let mut forger = self.forger(value);
        self.frames.clone().any(|frame| {
            start.machine.set_buttons(held(self.buttons, frame));
            forger.run_frame(&mut start.machine);
            start.player.follow(&start.machine);
            self.heading.progress(start.player.at) >= self.goal
        })
    }

    /// Whether a value that takes the player away gives it back elsewhere on the same screen.
    pub fn ends_in_respawn(&self, value: u8) -> bool {
        const WAITS: usize = 8;
        const WAIT_FRAMES: usize = 45;
        /// From where it was followed to. Less may be another of its objects.
        const LEAST_AWAY: i32 = 20;
        let mut end = self.under_way();
        let screen = Screen::of(&end.machine);
        self.gets_past(&mut end, value);
        end.machine.set_buttons(Buttons::NONE);
        let found = (0..WAITS).map_while(|_| {
            for _ in 0..WAIT_FRAMES {
                end.meter.run_frame(&mut end.machine, &mut ());
                end.player.follow(&end.machine);
            }
            (!end.meter.has_run_out()).then(|| Player::find(&end.machine, end.meter))
        });
        // The first may be from just before it is put back.
        let again = found.flatten().nth(1);
        again.is_some_and(|again| {
            let moved = again.at - end.player.at;
            let away = Point::new(wrapped(moved.x), wrapped(moved.y)).reach();
            log::debug!("after {value:X} it is back {away} pixels away");
            away >= LEAST_AWAY && screen.is_like(&Screen::of(&end.machine))
        })
    }
}

/// The next instruction, the depth of the stack, and the word on top, which is often a return address.
fn caller(machine: &Machine) -> (Place, u16, u16) {
    let sp = machine.registers().sp;
    (
        Place::of_pc(machine),
        sp,
        Place::from(sp).peek_word(machine),
    )
}

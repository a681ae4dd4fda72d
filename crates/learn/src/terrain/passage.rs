//! Which of a map's bytes stop an entity.
//!
//! The entity is steered through a level in which every cell reads as the byte in question.

use std::collections::{BTreeMap, BTreeSet};

use bus::{AddressSet, Machine, Stop};
use rayon::prelude::*;
use symbols::Place;

use super::walker::{Heading, Walker, step_between};
use crate::clip::{Follower, read_instead, stop_if};

/// Long enough to reach the next cell, where some games first look.
const RUN_UP: usize = 18;
/// The frames after that in which it must make headway, and the pixels that count as such.
const WATCH: usize = 10;
const HEADWAY: i32 = 3;
/// The commonest bytes, among which one must be free.
const COMMON: usize = 4;
const TRIES: usize = 2;
/// Pixels: a whole number of cells.
const SETBACK: i32 = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Passage {
    Free,
    /// It stops a fall, and nothing else.
    OneWay,
    Solid,
}

/// The instructions that read a map, and an entity that they are read for.
pub(crate) struct Course<'a> {
    pub loads: &'a BTreeSet<Place>,
    pub walker: Walker,
}

/// A moment from which the entity gets along through `free`.
struct Start {
    machine: Machine,
    heading: Heading,
    free: u8,
}

impl Course<'_> {
    /// `bytes` has the commonest first. None if none of them stops the entity from any of the
    /// moments.
    pub fn passages(&self, moments: &[&Machine], bytes: &[u8]) -> Option<BTreeMap<u8, Passage>> {
        let common = &bytes[..bytes.len().min(COMMON)];
        let stoppers = |heading, suspects: &[u8]| {
            let starts = moments
                .iter()
                .filter_map(|machine| self.start(machine, heading, common));
            self.stoppers(starts, suspects)
        };
        let fall = stoppers(Heading::FALL, bytes).unwrap_or_default();
        let mut walks = [Heading::RIGHT, Heading::LEFT, Heading::UP].into_iter();
        let mut walk = walks
            .find_map(|heading| stoppers(heading, bytes))
            .unwrap_or_else(|| fall.clone());
        // The corner of a cliff may be closed on one side only.
        let ledges: Vec<u8> = fall.difference(&walk).copied().collect();
        walk.extend(stoppers(Heading::LEFT, &ledges).unwrap_or_default());
        // Some games let the entity drop out of a wall that it is in, so a wall need not stop a fall.
        let passage = |byte: &u8| match (walk.contains(byte), fall.contains(byte)) {
            (true, _) => Passage::Solid,
            (false, true) => Passage::OneWay,
            (false, false) => Passage::Free,
        };
        let passages = bytes.iter().map(|byte| (*byte, passage(byte)));
        (walk.len() + fall.len() > 0).then(|| passages.collect())
    }

    /// The bytes that stop it, from the first start at which any do. None with no start.
    fn stoppers(&self, starts: impl Iterator<Item = Start>, bytes: &[u8]) -> Option<BTreeSet<u8>> {
        let mut stoppers = None;
        for start in starts.take(TRIES) {
            let found = bytes
                .par_iter()
                .copied()
                .filter(|&byte| self.stops(&start, byte));
            if !stoppers.insert(found.collect::<BTreeSet<_>>()).is_empty() {
                break;
            }
        }
        stoppers
    }

    fn start(&self, machine: &Machine, heading: Heading, common: &[u8]) -> Option<Start> {
        let machine = heading.held_on(machine);
        let mut common = common.iter().copied();
        let free = common.find(|&byte| self.gets_along(&mut machine.clone(), heading, byte))?;
        Some(Start {
            machine,
            heading,
            free,
        })
    }

    /// What kills also stops, but then taking it away does not help.
    fn stops(&self, start: &Start, byte: u8) -> bool {
        let mut machine = start.machine.clone();
        !self.gets_along(&mut machine, start.heading, byte)
            && self.headway(&mut machine, start.heading, start.free, RUN_UP) >= HEADWAY
    }

    fn gets_along(&self, machine: &mut Machine, heading: Heading, byte: u8) -> bool {
        self.headway(machine, heading, byte, RUN_UP);
        self.headway(machine, heading, byte, WATCH) >= HEADWAY
    }

    /// The furthest that it gets in some frames in which every cell is `byte`. It is kept in its
    /// lane and set back as on a treadmill, or it would leave the level.
    fn headway(&self, machine: &mut Machine, heading: Heading, byte: u8, frames: usize) -> i32 {
        let mut watched = AddressSet::default();
        self.loads.iter().for_each(|at| watched.insert(at.address));
        let is_load = |machine: &Machine| self.loads.contains(&Place::of_pc(machine));
        let mut probe = Follower(&watched, |machine: &Machine| stop_if(is_load(machine)));
        let (mut moved, mut set_back, mut furthest) = (0, 0, 0);
        let side = 1 - heading.axis;
        let lane = self.walker.along(side, machine);
        for _ in 0..frames {
            self.walker.keep_at(side, lane, machine);
            let (frame, before) = (
                machine.frame_number(),
                self.walker.along(heading.axis, machine),
            );
            while machine.frame_number() == frame {
                let is_stopped = machine.run_frame(&mut probe) == Stop::Probe;
                if is_stopped {
                    read_instead(machine, byte);
                }
            }
            moved += heading.sign * step_between(before, self.walker.along(heading.axis, machine));
            furthest = furthest.max(moved);
            if moved - set_back > SETBACK / 2 {
                let here = self.walker.along(heading.axis, machine);
                self.walker
                    .put(heading.axis, here - heading.sign * SETBACK, machine);
                set_back += SETBACK;
            }
        }
        furthest
    }
}

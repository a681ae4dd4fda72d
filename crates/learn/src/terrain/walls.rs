//! Walls that are constants in the code: positions that an entity cannot get past.
//!
//! The entity is put in one place after another and steered outwards. At a wall, different starts
//! end in the same place, whether the game refuses the move or pulls the entity back.

use std::ops::RangeInclusive;

use bus::Machine;

use super::heading::Heading;
use super::meter::Meter;
use super::probes::Scribe;
use super::walker::Walker;
use crate::Cancelled;
use crate::coordinate::wrapped;

const FRAMES: usize = 18;
/// Pixels between starts, which a walk of [`FRAMES`] covers.
const STRIDE: i32 = 14;
/// Enough for the rest of one slow tick and all of the next.
const PULL_FRAMES: usize = 11;
/// Pixels between two starts beyond a wall. Further out may count as a goal.
const APART: i32 = 3;
/// The furthest that a wall is taken to pull.
const PULL: i32 = 32;
/// A screen and a little more.
const STARTS: i32 = 12;
/// The moments in which walls are looked for. The others only confirm them.
const TO_SEARCH: usize = 4;
/// Another entity may be in the way once, but not this often in one place.
const LEAST_CONFIRMED: usize = 3;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Wall {
    pub heading: Heading,
    /// The last position that is allowed.
    pub limit: i32,
    /// The positions on the other axis at which there is no wall.
    pub gap: Option<RangeInclusive<i32>>,
}

impl Wall {
    /// Whether the entity kept to its side. What stopped it may have been one wall of a maze.
    pub fn holds_for(&self, positions: &[[i32; 2]]) -> bool {
        /// The pixels that it may overshoot by, and the share of the play that may be a cut scene.
        const OVERSHOOT: i32 = 8;
        const ONE_IN: usize = 20;
        let Heading { axis, sign, .. } = self.heading;
        let is_beyond = |at: &&[i32; 2]| {
            let is_in_gap = self
                .gap
                .as_ref()
                .is_some_and(|gap| gap.contains(&at[1 - axis]));
            sign * (at[axis] - self.limit) > OVERSHOOT && !is_in_gap
        };
        ONE_IN * positions.iter().filter(is_beyond).count() <= positions.len()
    }
}

pub(super) fn find(
    moments: &[&Machine],
    walker: Walker,
    meter: &Meter,
) -> Result<Vec<Wall>, Cancelled> {
    let pushes = Heading::ALL.map(|heading| Push {
        walker,
        heading,
        lane: None,
        meter,
    });
    let limits = pushes.map(|push| push.limit(moments));
    log::debug!("{walker:X?} is kept within {limits:?}");
    let wall = |(push, limit): (&Push, Option<i32>)| {
        let limit = limit?;
        let [right, left, bottom, top] = limits;
        let span = [top.zip(bottom), left.zip(right)][push.heading.axis];
        Some(Wall {
            heading: push.heading,
            limit,
            gap: span.and_then(|(first, last)| push.gap(moments, limit, first..=last)),
        })
    };
    let walls = pushes.iter().zip(limits).filter_map(wall).collect();
    meter.report().map(|()| walls)
}

/// An entity being steered one way.
#[derive(Clone, Copy)]
struct Push<'a> {
    walker: Walker,
    heading: Heading,
    /// Where it is held on the other axis, if anywhere.
    lane: Option<i32>,
    meter: &'a Meter<'a>,
}

impl Push<'_> {
    /// What bounces is moved on before the frame ends, so being pulled back tells more than
    /// where it comes to rest.
    fn limit(self, moments: &[&Machine]) -> Option<i32> {
        self.search(moments, Self::pulled_to, Self::is_pulled_to)
            .or_else(|| self.search(moments, Self::end, Self::meets_wall))
    }

    fn search(
        self,
        moments: &[&Machine],
        suggest: fn(Self, &Machine, i32) -> Option<i32>,
        holds: fn(Self, &Machine, i32) -> bool,
    ) -> Option<i32> {
        let is_confirmed = |&limit: &i32| {
            let mut confirming = moments.iter().filter(|it| holds(self, it, limit));
            self.is_mostly_within(moments, limit) && confirming.nth(LEAST_CONFIRMED - 1).is_some()
        };
        let gap = moments.len().div_ceil(TO_SEARCH).max(1);
        moments.iter().step_by(gap).find_map(|machine| {
            let here = self.walker.along(self.heading.axis, machine);
            let starts = (0..STARTS).map(|index| here + self.heading.sign * STRIDE * index);
            let limits = starts.filter_map(|start| suggest(self, machine, start));
            limits
                .filter(|&limit| holds(self, machine, limit))
                .find(is_confirmed)
        })
    }

    /// A position that has wrapped, in a goal, may be held at the far end of its range.
    fn is_mostly_within(self, moments: &[&Machine], limit: i32) -> bool {
        let Heading { axis, sign, .. } = self.heading;
        let positions = moments.iter().map(|it| self.walker.along(axis, it));
        2 * positions.filter(|at| sign * (at - limit) <= 0).count() >= moments.len()
    }

    fn is_pulled_to(self, machine: &Machine, limit: i32) -> bool {
        let from = |beyond: i32| self.pulled_to(machine, limit + self.heading.sign * beyond);
        // A copy of some other variable is set to the same from either side.
        from(APART) == Some(limit) && from(-PULL) != Some(limit)
    }

    /// The first position near `start` that it is given both from there and from further out.
    fn pulled_to(self, machine: &Machine, start: i32) -> Option<i32> {
        let Heading { axis, sign, .. } = self.heading;
        let near = self.placed(machine, start)?;
        let far = self.placed(machine, start + sign * APART)?;
        let end = |machine: &Machine| {
            let mut machine = machine.clone();
            for _ in 0..PULL_FRAMES {
                self.keep_in_lane(&mut machine);
                self.meter.run_frame(&mut machine, &mut ());
            }
            self.walker.along(axis, &machine)
        };
        // Listening is slow.
        if end(&near) != end(&far) {
            return None;
        }
        let [near, far] = [near, far].map(|mut machine| {
            let mut scribe = Scribe::new(self.walker.0[axis], &machine);
            for _ in 0..PULL_FRAMES {
                self.keep_in_lane(&mut machine);
                self.meter.run_frame(&mut machine, &mut scribe);
            }
            scribe.values
        });
        let is_near = |at: &i32| (at - start).abs() <= PULL;
        near.into_iter().filter(is_near).find(|at| far.contains(at))
    }

    /// None if its variable cannot hold that position, or the work is cancelled.
    fn placed(self, machine: &Machine, start: i32) -> Option<Machine> {
        self.meter.report().ok()?;
        let mut machine = machine.clone();
        machine.set_buttons(self.heading.buttons);
        self.walker.put(self.heading.axis, start, &mut machine);
        (self.walker.along(self.heading.axis, &machine) == start).then_some(machine)
    }

    fn keep_in_lane(self, machine: &mut Machine) {
        if let Some(lane) = self.lane {
            self.walker.keep_at(1 - self.heading.axis, lane, machine);
        }
    }

    fn meets_wall(self, machine: &Machine, limit: i32) -> bool {
        [self.heading.sign, -self.heading.sign]
            .into_iter()
            .any(|side| {
                let ends_there =
                    |apart: i32| self.end(machine, limit + side * apart) == Some(limit);
                ends_there(3) && ends_there(6)
            })
    }

    /// The furthest that it is once it has left `start`. None if it stays, or is still going.
    fn end(self, machine: &Machine, start: i32) -> Option<i32> {
        const AT_REST: usize = 4;
        let Heading { axis, sign, .. } = self.heading;
        let mut machine = self.placed(machine, start)?;
        let moves = (0..FRAMES).map(|_| {
            self.keep_in_lane(&mut machine);
            self.meter.run_frame(&mut machine, &mut ());
            sign * wrapped(self.walker.along(axis, &machine) - start)
        });
        let moves: Vec<_> = moves.skip_while(|&moved| moved == 0).collect();
        let furthest = *moves.iter().max()?;
        let has_stopped = moves[..moves.len().saturating_sub(AT_REST)].contains(&furthest);
        has_stopped.then_some(start + sign * furthest)
    }

    /// The one stretch of `span`, such as a goal's mouth, in which nothing pulls it back.
    fn gap(
        self,
        moments: &[&Machine],
        limit: i32,
        span: RangeInclusive<i32>,
    ) -> Option<RangeInclusive<i32>> {
        let outside = limit + APART * self.heading.sign;
        let is_closed = |push: Self, machine| {
            [Self::pulled_to, Self::end]
                .iter()
                .any(|end| end(push, machine, outside) == Some(limit))
        };
        let machine = moments.iter().find(|it| is_closed(self, it))?;
        let is_open = |&across: &i32| {
            let lane = Some(across);
            !is_closed(Self { lane, ..self }, machine)
        };
        let coarse: Vec<_> = span.clone().step_by(8).filter(is_open).collect();
        let is_one_stretch = coarse.array_windows().all(|[a, b]| b - a == 8);
        let (&first, &last) = coarse
            .first()
            .zip(coarse.last())
            .filter(|_| is_one_stretch)?;
        let start = (*span.start()..=first).rev().take_while(is_open).last()?;
        let end = (last..=*span.end()).take_while(is_open).last()?;
        // A car that cannot be steered in the air meets its wall only on the ground.
        let is_mouth = 4 * (end - start) < 3 * (span.end() - span.start());
        is_mouth.then_some(start..=end)
    }
}

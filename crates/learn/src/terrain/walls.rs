//! Walls that are constants in the code: positions that an entity cannot get past.
//!
//! The entity is put in one place after another and steered outwards. At a wall, different starts
//! end in the same place, whether the game refuses the move or pulls the entity back.

use std::ops::RangeInclusive;

use bus::Machine;

use super::walker::{Heading, Walker, step_between};

const FRAMES: usize = 18;
/// Pixels between starts, which a walk of [`FRAMES`] covers.
const STRIDE: i32 = 14;
/// A screen and a little more.
const STARTS: i32 = 12;
/// The moments in which walls are looked for. The others only confirm them.
const TO_SEARCH: usize = 3;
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

pub(super) fn find(moments: &[&Machine], walker: Walker) -> Vec<Wall> {
    let pushes = Heading::ALL.map(|heading| Push {
        walker,
        heading,
        lane: None,
    });
    let limits = pushes.map(|push| push.limit(moments));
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
    pushes.iter().zip(limits).filter_map(wall).collect()
}

/// An entity being steered one way.
#[derive(Clone, Copy)]
struct Push {
    walker: Walker,
    heading: Heading,
    /// Where it is held on the other axis, if anywhere.
    lane: Option<i32>,
}

impl Push {
    fn limit(self, moments: &[&Machine]) -> Option<i32> {
        let is_confirmed = |&limit: &i32| {
            let mut confirming = moments
                .iter()
                .filter(|machine| self.meets_wall(machine, limit));
            confirming.nth(LEAST_CONFIRMED - 1).is_some()
        };
        let gap = moments.len().div_ceil(TO_SEARCH).max(1);
        moments.iter().step_by(gap).find_map(|machine| {
            let here = self.walker.along(self.heading.axis, machine);
            let starts = (0..STARTS).map(|index| here + self.heading.sign * STRIDE * index);
            let ends = starts.filter_map(|start| self.end(machine, start));
            ends.filter(|&end| self.meets_wall(machine, end))
                .find(is_confirmed)
        })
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
        let mut machine = self.heading.held_on(machine);
        self.walker.put(axis, start, &mut machine);
        // A position that its variable cannot hold has wrapped.
        if self.walker.along(axis, &machine) != start {
            return None;
        }
        let moves = (0..FRAMES).map(|_| {
            if let Some(lane) = self.lane {
                self.walker.keep_at(1 - axis, lane, &mut machine);
            }
            machine.run_frame(&mut ());
            sign * step_between(start, self.walker.along(axis, &machine))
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
        let outside = limit + 3 * self.heading.sign;
        let machine = moments
            .iter()
            .find(|machine| self.end(machine, outside) == Some(limit))?;
        let is_open = |&across: &i32| {
            let lane = Some(across);
            Self { lane, ..self }.end(machine, outside) != Some(limit)
        };
        let coarse: Vec<_> = span.clone().step_by(8).filter(is_open).collect();
        let is_one_stretch = coarse.array_windows().all(|[a, b]| b - a == 8);
        let (&first, &last) = coarse
            .first()
            .zip(coarse.last())
            .filter(|_| is_one_stretch)?;
        let start = (*span.start()..=first).rev().take_while(is_open).last()?;
        let end = (last..=*span.end()).take_while(is_open).last()?;
        Some(start..=end)
    }
}

//! One thing under two bodies. While it rides a platform its x is a copy of the platform's, and
//! while it stands its y may come from whole pixels where a jump's comes from fractions.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::beside::Seen;
use super::parts::Parts;
use super::positions::{Placement, Placements, usual_cameras};
use super::sightings::Body;
use crate::coordinate::{AXES, Coordinate, along, wrapped};
use crate::tally::{Tally, grouped};
use crate::trace::Record;

const MIN_PERCENT: usize = 80;
/// A coordinate that stands in for another in fewer objects is a passing copy.
const MIN_STAND_INS: usize = 60;
/// Bounds the search among things that share a coordinate.
const MAX_RIVALS: usize = 4;

/// Gives a body's objects to another that has one of its coordinates, is absent at the time, and is
/// just where they are. A second position that the thing keeps becomes one of its `parts`.
pub(super) fn resolve(record: &Record, placements: &mut Placements, parts: &mut Parts) {
    resolve_into(record, placements, parts, Reverse);
    // In a short play the true body may be the rarer, as for a ball that long lies still.
    resolve_into(record, placements, parts, |times_seen| times_seen);
}

/// Each body is tried against those whose `rank` is before its own.
fn resolve_into<R: Ord>(
    record: &Record,
    placements: &mut Placements,
    parts: &mut Parts,
    rank: impl Fn(usize) -> R,
) {
    let all = placements
        .iter()
        .enumerate()
        .flat_map(|(picture, objects)| {
            let bodies = objects.iter().map(|axes| axes.map(|axis| axis.position));
            bodies.zip((0..).map(move |index| (picture, index)))
        });
    let mut bodies = Vec::from_iter(grouped(all));
    bodies.sort_by_key(|(body, seen)| (Reverse(body.iter().flatten().count()), rank(seen.len())));

    let cameras = usual_cameras(placements);
    let mut known = Vec::<(Body, [Habit; 2])>::new();
    let mut stand_ins = BTreeMap::new();
    for (body, seen) in bodies {
        let rivals = known.iter().filter_map(|(other, habits)| {
            let shared = AXES
                .into_iter()
                .find(|&axis| body[axis].is_some() && body[axis] == other[axis])?;
            // OAM has the place of whatever is drawn in a slot, and is nobody's position by that.
            let is_in_oam =
                |body: &Body| body[1 - shared].is_some_and(|at| record.is_in_oam(at.low));
            let is_worse = is_in_oam(other) && body[1 - shared].is_some() && !is_in_oam(&body);
            (!is_worse).then_some((1 - shared, &habits[1 - shared]))
        });
        let resolved = rivals.take(MAX_RIVALS).find_map(|(axis, habit)| {
            let place = |&seen: &Seen| {
                // A hero whom the camera follows is drawn at a constant, and by his position
                // alone where it has stopped.
                let mut cameras = [habit.camera]
                    .into_iter()
                    .chain(body[axis].is_none().then_some(cameras[axis]));
                let placed =
                    cameras.find_map(|camera| habit.place(record, placements, seen, axis, camera));
                Some((seen, placed?))
            };
            let placed = Vec::from_iter(seen.iter().filter_map(place));
            (100 * placed.len() >= MIN_PERCENT * seen.len()).then_some((
                axis,
                habit.position,
                placed,
            ))
        });
        match (resolved, body) {
            (Some((axis, position, placed)), _) => {
                stand_ins.extend(
                    body[axis]
                        .filter(|_| placed.len() >= MIN_STAND_INS)
                        .zip(Some(position)),
                );
                for ((picture, index), placement) in placed {
                    placements[picture][index][axis] = placement;
                }
            }
            (None, [Some(x), Some(y)]) => {
                let habit = |axis| Habit::new(record, placements, &seen, axis, [x, y][axis]);
                known.push((body, AXES.map(habit)));
            }
            (None, _) => {}
        }
    }
    let is_spare = |&(stand_in, _): &(Coordinate, _)| {
        !record.scratch.contains(stand_in.low)
            && known
                .iter()
                .all(|(body, _)| !body.contains(&Some(stand_in)))
    };
    parts.extend(stand_ins.into_iter().filter(is_spare));
}

/// How a body is drawn along one axis.
struct Habit {
    position: Coordinate,
    camera: Option<Coordinate>,
    /// How many pictures back RAM has what it is drawn with.
    lag: usize,
    /// How far its objects may be from where its variables put it.
    offsets: BTreeSet<i32>,
    /// The pictures that it is in.
    pictures: BTreeSet<usize>,
}

impl Habit {
    fn new(
        record: &Record,
        placements: &Placements,
        seen: &[Seen],
        axis: usize,
        position: Coordinate,
    ) -> Self {
        let placed = |&(picture, index): &Seen| placements[picture][index][axis];
        let agreement = |lag: usize| {
            let agrees = |seen: &&Seen| {
                let ram = &record.pictures[seen.0.saturating_sub(lag)].ram;
                wrapped(ram.pixels(position) - placed(seen).pixels) == 0
            };
            seen.iter().filter(agrees).count()
        };
        let offset = |seen: &Seen| wrapped(corner(record, *seen, axis) - placed(seen).on_screen);
        Self {
            position,
            camera: Tally::from_iter(seen.iter().map(|seen| placed(seen).camera))
                .winner()
                .flatten(),
            lag: usize::from(agreement(1) > agreement(0)),
            offsets: seen.iter().map(offset).collect(),
            pictures: seen.iter().map(|seen| seen.0).collect(),
        }
    }

    /// The placement of an object, if it may be this body's.
    fn place(
        &self,
        record: &Record,
        placements: &Placements,
        seen: Seen,
        axis: usize,
        camera: Option<Coordinate>,
    ) -> Option<Placement> {
        let (own, ram) = (
            placements[seen.0][seen.1][axis],
            &record.pictures[seen.0.saturating_sub(self.lag)].ram,
        );
        let pixels = ram.pixels(self.position);
        let scroll = match own.camera {
            Some(_) => own.scroll(),
            None => camera.map_or(0, |camera| ram.pixels(camera)),
        };
        let offset = wrapped(corner(record, seen, axis) - (pixels - scroll));
        (!self.pictures.contains(&seen.0) && self.offsets.contains(&offset)).then_some(Placement {
            camera: own.camera.or(camera),
            on_screen: pixels - scroll,
            ..Placement::at(self.position, pixels)
        })
    }
}

fn corner(record: &Record, (picture, index): Seen, axis: usize) -> i32 {
    along(record.pictures[picture].objects[index].cell.corner(), axis)
}

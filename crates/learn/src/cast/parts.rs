//! Things that have no position but their objects' own. The game moves each object in its copy of
//! OAM, and a test may read a left edge from one and a right edge from another.

use std::collections::{BTreeMap, BTreeSet};

use bus::Object;

use super::positions::{Placement, Placements};
use super::sightings::GAP;
use crate::coordinate::{AXES, Coordinate};
use crate::tally::Tally;
use crate::trace::Record;

const MIN_PERCENT: usize = 90;
const MIN_PERCENT_IN_ONE_POSE: usize = 60;
/// Two things may stand side by side for a while, but do not move about together.
const MIN_PLACES: usize = 6;

/// For the x or y of an object that is part of a thing, the thing's own.
pub(crate) type Parts = BTreeMap<Coordinate, Coordinate>;

/// The objects of two slots in a row, in one picture.
struct Neighbours {
    picture: usize,
    /// That of the first among the picture's objects.
    index: usize,
    place: (i32, i32),
    /// From the first to the second, if they are close.
    step: Option<(i32, i32)>,
}

/// Gives an object the position of the one in the slot before, if the two move as one.
pub(super) fn join(
    record: &Record,
    compared: &BTreeSet<u16>,
    placements: &mut Placements,
) -> Parts {
    let still = fill_still_axes(record, placements);
    let mut parts = join_neighbours(record, placements);

    let is_compared = |at: &Coordinate| compared.contains(&at.low);
    let through_parts = parts.iter().filter(|(part, _)| is_compared(part));
    let through_parts = BTreeSet::from_iter(through_parts.map(|(_, &whole)| whole));
    let is_idle =
        |at: &Coordinate| still.contains(at) && !is_compared(at) && !through_parts.contains(at);
    for placed in placements.iter_mut().flatten().flatten() {
        if placed.position.as_ref().is_some_and(is_idle) {
            *placed = Placement::default();
        }
    }
    parts.retain(|_, whole| !is_idle(whole));
    parts
}

/// An object that is moved along one axis has its place on the other in the byte beside, though
/// the game may never change that. Returns the coordinates that this gave.
fn fill_still_axes(record: &Record, placements: &mut Placements) -> BTreeSet<Coordinate> {
    let mut still = BTreeSet::new();
    for (picture, objects) in record.pictures.iter().zip(placements) {
        for (shown, axes) in picture.objects.iter().zip(objects) {
            for axis in AXES {
                let moving = axes[1 - axis]
                    .position
                    .filter(|at| record.is_in_oam(at.low));
                let Some(moving) = moving.filter(|_| axes[axis].position.is_none()) else {
                    continue;
                };
                let position = Coordinate::byte(moving.low ^ 1);
                // The byte may be another object's, if the two keep step.
                let own = [shown.object.x, shown.object.y][axis];
                let pixels = picture.ram.get(position.low).unwrap_or(own).into();
                still.insert(position);
                axes[axis] = Placement::at(position, pixels);
            }
        }
    }
    still
}

fn join_neighbours(record: &Record, placements: &mut Placements) -> Parts {
    let is_in_oam = |axes: &[Placement; 2]| {
        let mut positions = axes.iter().filter_map(|axis| axis.position).peekable();
        positions.peek().is_some() && positions.all(|at| record.is_in_oam(at.low))
    };
    let mut joined = Tally::default();
    for slot in 1..Object::SLOTS as u8 {
        let mut seen = Vec::new();
        for (number, picture) in record.pictures.iter().enumerate() {
            let pair = picture
                .objects
                .array_windows()
                .position(|[one, next]| one.slot + 1 == slot && next.slot == slot);
            if let Some(index) =
                pair.filter(|&index| placements[number][index..index + 2].iter().all(is_in_oam))
            {
                let [one, next] = [index, index + 1].map(|index| picture.objects[index].cell);
                let step = next.corner() - one.corner();
                // The first of a row is far from the last of the row before, but under its first.
                let body = |index: usize| placements[number][index].map(|axis| axis.position);
                let so_far = (0..=index).rev().take_while(|&it| body(it) == body(index));
                let step = so_far
                    .map(|it| picture.objects[it].cell)
                    .any(|cell| cell.grown(GAP).overlaps(next))
                    .then_some((step.x, step.y));
                seen.push(Neighbours {
                    picture: number,
                    index,
                    step,
                    place: (one.x1, one.y1),
                });
            }
        }
        // A thing may rearrange its objects in some poses, but keeps them close.
        let steps = Tally::from_iter(seen.iter().map(|seen| seen.step));
        let is_close = 100 * steps.count(&None) <= (100 - MIN_PERCENT) * steps.total();
        let usual = steps.winner_with(MIN_PERCENT_IN_ONE_POSE).flatten();
        seen.retain(|seen| is_close && usual.is_some() && seen.step.is_some());
        if Tally::from_iter(seen.iter().map(|seen| seen.place))
            .ranking()
            .len()
            < MIN_PLACES
        {
            continue;
        }
        for Neighbours { picture, index, .. } in seen {
            let whole = placements[picture][index];
            let own = std::mem::replace(&mut placements[picture][index + 1], whole);
            let positions = AXES.map(|axis| own[axis].position.zip(whole[axis].position));
            let positions = positions.into_iter().flatten();
            positions
                .filter(|(own, whole)| own != whole)
                .for_each(|part| joined.add(part));
        }
    }
    // A shot that has just been fired has the gun's position, and the gun is no part of it.
    let leaders = Tally::from_iter(
        placements
            .iter()
            .flatten()
            .flatten()
            .filter_map(|placed| placed.position),
    );
    let joined = joined.ranking().into_iter().rev();
    let parts = joined.filter(|((own, _), times)| *times > leaders.count(own));
    parts.map(|(part, _)| part).collect()
}

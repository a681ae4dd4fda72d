//! Things that have no position but their objects' own. The game moves each object in its copy of
//! OAM, and a test may read a left edge from one and a right edge from another.

use std::collections::BTreeMap;

use bus::Object;

use super::positions::{Placement, Placements};
use crate::coordinate::{AXES, Coordinate};
use crate::tally::Tally;
use crate::trace::Record;

const MIN_PERCENT: usize = 90;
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
pub(super) fn join(record: &Record, placements: &mut Placements) -> Parts {
    let is_in_oam = |axes: &[Placement; 2]| {
        let mut positions = axes.iter().filter_map(|axis| axis.position).peekable();
        positions.peek().is_some() && positions.all(|at| record.is_in_oam(at.low))
    };
    let mut parts = Parts::new();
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
                let step = one
                    .grown(one.height())
                    .overlaps(next)
                    .then_some((step.x, step.y));
                seen.push(Neighbours {
                    picture: number,
                    index,
                    step,
                    place: (one.x1, one.y1),
                });
            }
        }
        let usual = Tally::from_iter(seen.iter().map(|seen| seen.step))
            .winner_with(MIN_PERCENT)
            .flatten();
        seen.retain(|seen| usual.is_some() && seen.step == usual);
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
            parts.extend(
                positions
                    .into_iter()
                    .flatten()
                    .filter(|(own, whole)| own != whole),
            );
        }
    }
    parts
}

//! Positions that are kept beside objects whose slots pass from one thing to another. Each spell
//! of a slot is matched on its own, and the spells together settle what one alone cannot.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use bus::Object;

use super::beside::{Link, Search, Seen};
use super::positions::Placements;
use crate::coordinate::AXES;
use crate::tally::Tally;

/// A longer move between two pictures is a new thing in the place of an old one.
pub(super) const MAX_STEP: i32 = 16;
/// A spell that is matched this many ways along an axis says nothing.
const MAX_LINKS: usize = 12;

/// The objects of one slot for as long as they stay on screen, and the variables that may be theirs.
struct Life {
    seen: Vec<Seen>,
    links: Vec<[Link; 2]>,
    has_moved: bool,
}

/// What the members of an array have in common: the way from x to y, and where their objects lie
/// on the grid of tiles.
fn layout([x, y]: [Link; 2]) -> (u16, [i32; 2]) {
    (
        y.address.wrapping_sub(x.address),
        [x, y].map(|link| link.offset.rem_euclid(8)),
    )
}

fn addresses(links: [Link; 2]) -> [u16; 2] {
    links.map(|link| link.address)
}

pub(super) fn link(search: &Search, placements: &mut Placements) {
    let slots = 0..Object::SLOTS as u8;
    let lives = Vec::from_iter(slots.flat_map(|slot| lives(search, placements, slot)));
    let moving = || lives.iter().filter(|life| life.has_moved);

    // A chance match holds for one thing in one place, and a true one wherever things are.
    let witnesses = moving().flat_map(|life| {
        let start = search.corner(life.seen[0]);
        life.links
            .iter()
            .map(move |&links| (layout(links), [start.x, start.y]))
    });
    let witnesses = BTreeSet::from_iter(witnesses);
    let support = AXES.map(|axis| {
        let places = BTreeSet::from_iter(
            witnesses
                .iter()
                .map(|(layout, start)| (*layout, start[axis])),
        );
        Tally::from_iter(places.into_iter().map(|(layout, _)| layout))
    });
    let lives_of = Tally::from_iter(witnesses.iter().map(|witness| witness.0));
    let best = |life: &Life, is_allowed: &dyn Fn([Link; 2]) -> bool| {
        let is_believed = |links: &[Link; 2]| {
            AXES.into_iter().all(|axis| {
                search.has_moved(&life.seen, axis) || support[axis].count(&layout(*links)) > 2
            })
        };
        let links = life.links.iter().copied().filter(is_believed);
        links
            .filter(|&links| is_allowed(links))
            .min_by_key(|&links| {
                let distance = AXES.map(|axis| links[axis].distance(axis));
                (
                    Reverse(lives_of.count(&layout(links))),
                    distance[0] + distance[1],
                )
            })
    };
    let proven = BTreeSet::from_iter(
        moving()
            .filter_map(|life| best(life, &|_| true))
            .map(addresses),
    );
    for life in &lives {
        if let Some(links) = best(life, &|links| proven.contains(&addresses(links))) {
            for axis in AXES {
                let mut loose = life.seen.clone();
                loose.retain(|&seen| !search.is_placed(placements, seen, axis));
                search.place(placements, &loose, axis, links[axis]);
            }
        }
    }
}

fn lives(search: &Search, placements: &Placements, slot: u8) -> Vec<Life> {
    let mut seen = search.sightings_of(slot);
    seen.retain(|&seen| search.is_adrift(placements, seen));
    let continues = |&one: &Seen, &next: &Seen| {
        one.0 + 1 == next.0 && (search.corner(next) - search.corner(one)).reach() <= MAX_STEP
    };
    let life = |seen: &[Seen]| {
        let [xs, ys] = AXES.map(|axis| {
            let mut links = search.near_links(seen, axis);
            let (picture, index) = seen[seen.len() / 2];
            if search.is_placed(placements, (picture, index), axis) {
                let own = placements[picture][index][axis].position;
                links.retain(|link| {
                    own.is_some_and(|own| own.addresses().any(|at| at == link.address))
                });
            }
            links
        });
        let pairs = xs.iter().flat_map(|&x| ys.iter().map(move |&y| [x, y]));
        (xs.len().max(ys.len()) <= MAX_LINKS).then(|| Life {
            seen: seen.to_vec(),
            links: pairs.filter(|[x, y]| x.address != y.address).collect(),
            has_moved: AXES.into_iter().any(|axis| search.has_moved(seen, axis)),
        })
    };
    seen.chunk_by(continues).filter_map(life).collect()
}

//! The things in each picture: objects that the same variables placed.

use std::collections::{BTreeMap, BTreeSet};

use hitbox::{Point, Rect};

use super::positions::Placement;
use crate::coordinate::{Coordinate, along, point, wrapped};
use crate::tally::{Tally, grouped};
use crate::trace::Shown;

/// Objects of one thing may be this far from touching.
pub(super) const GAP: i32 = 3;

/// Where the game keeps the x and y of one thing. Either may be a constant.
pub(crate) type Body = [Option<Coordinate>; 2];

/// What a thing's first object shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Look {
    pub flips: [bool; 2],
    pub tile: u8,
}

impl Look {
    pub fn of(shown: &Shown) -> Self {
        Self {
            flips: [shown.object.flips_x(), shown.object.flips_y()],
            tile: shown.object.tile,
        }
    }
}

/// A body in one picture.
#[derive(Clone, Debug)]
pub(crate) struct Sighting {
    pub body: Body,
    pub placements: [Placement; 2],
    /// Indices into the picture's objects.
    pub objects: Vec<usize>,
    /// A bit for each of their slots.
    pub slots: u64,
    pub look: Look,
    pub cells: Rect,
    pub ink: Rect,
    /// The point on screen that follows its position exactly, whatever it shows.
    pub origin: Point,
    /// An index into the cast's kinds, if it is ever tested.
    pub kind: Option<usize>,
}

impl Sighting {
    /// From where its variables put it to the corner of its art.
    pub fn bias(&self) -> [u8; 2] {
        [0, 1]
            .map(|axis| (along(self.cells.corner(), axis) - self.placements[axis].on_screen) as u8)
    }

    /// Puts the origin at the corner of its art whenever that has the usual bias.
    pub fn set_origin(&mut self, usual_bias: [u8; 2]) {
        let shift = |axis: usize| match self.body[axis] {
            Some(_) => wrapped(i32::from(usual_bias[axis]) - i32::from(self.bias()[axis])),
            None => 0,
        };
        self.origin = self.cells.corner() + point(shift);
    }

    /// A rectangle on screen, as offsets from the origin.
    pub fn offsets_of(&self, rect: Rect) -> Rect {
        rect.moved(Point::default() - self.origin)
    }
}

/// `placements` has an entry for each of `objects`.
pub(super) fn sightings(objects: &[Shown], placements: &[[Placement; 2]]) -> Vec<Sighting> {
    let bodies = placements.iter().map(|axes| axes.map(|axis| axis.position));
    let groups = grouped(bodies.zip(0..)).into_iter();
    let sighting = |(body, indices): (Body, Vec<usize>)| {
        let indices = largest_cluster(objects, indices);
        let own = || indices.iter().map(|&index| &objects[index]);
        let cells = Rect::around(own().map(|shown| shown.cell))?;
        Some(Sighting {
            body,
            placements: placements[indices[0]],
            slots: own().fold(0, |slots, shown| slots | 1 << shown.slot),
            look: Look::of(&objects[indices[0]]),
            cells,
            ink: Rect::around(own().filter_map(|shown| shown.ink))?,
            origin: cells.corner(),
            kind: None,
            objects: indices,
        })
    };
    groups
        .filter(|(body, _)| *body != [None; 2])
        .filter_map(sighting)
        .collect()
}

/// The bodies that are not real. For a moment a thing may have a constant for its x, or the x of
/// whoever fired it, until its own is known for a variable.
pub(super) fn phantoms(sightings: &[Vec<Sighting>]) -> BTreeSet<Body> {
    const MIN_PICTURES: usize = 4;
    const MUCH_COMMONER: usize = 5;
    let bodies = Tally::from_iter(sightings.iter().flatten().map(|one| one.body)).ranking();
    let mut most_seen = BTreeMap::new();
    let mut phantoms = BTreeSet::new();
    for (body, seen) in bodies {
        for coordinate in body.into_iter().flatten() {
            let most = *most_seen.entry(coordinate).or_insert(seen);
            if seen < MIN_PICTURES || seen * MUCH_COMMONER <= most {
                phantoms.insert(body);
            }
        }
    }
    phantoms
}

/// Leaves out what only follows a thing around, such as its name tag.
fn largest_cluster(objects: &[Shown], mut rest: Vec<usize>) -> Vec<usize> {
    let mut largest = Vec::new();
    while !rest.is_empty() {
        let mut cluster = vec![rest.remove(0)];
        let mut next = 0;
        while let Some(&index) = cluster.get(next) {
            let reach = objects[index].cell.grown(GAP);
            cluster.extend(rest.extract_if(.., |&mut other| reach.overlaps(objects[other].cell)));
            next += 1;
        }
        if cluster.len() > largest.len() {
            largest = cluster;
        }
    }
    largest.sort_unstable();
    largest
}

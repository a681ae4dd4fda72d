//! Stage 2: works out from the record who is on screen, and who is tested against whom.

mod aliases;
mod beside;
mod borrowed;
mod encounters;
mod gates;
mod halves;
mod kinds;
mod lives;
mod parts;
mod positions;
mod sightings;
mod twins;

pub(crate) use encounters::{Encounter, MAX_FRINGE};
pub(crate) use kinds::{Kind, start_of};
pub(crate) use sightings::{Body, Look, Sighting};

use crate::coordinate::{AXES, Coordinate, along, point};
use crate::trace::{Branch, Record};
use encounters::Decisions;
use parts::Parts;
use positions::{Axis, Placement};

pub(crate) struct Cast {
    /// For each picture of the record.
    pub sightings: Vec<Vec<Sighting>>,
    /// For each, the slots whose owner could not be told.
    pub unknown_slots: Vec<u64>,
    pub kinds: Vec<Kind>,
    parts: Parts,
    /// Those of the record's branches that a position decided.
    pub branches: Vec<Branch>,
    /// In order of time. The first of each one's two is of the lesser kind.
    pub encounters: Vec<Encounter>,
}

/// Where a kind's origin is along one axis, when it does not follow its position.
#[derive(Clone, Copy)]
pub(crate) enum Origin {
    /// At one place on screen, wherever it is drawn.
    Fixed(i32),
    /// At the edge of its art.
    Art,
}

impl Cast {
    pub fn new(record: &Record) -> Self {
        let axes = Axis::both(record);
        let place = |shown| AXES.map(|axis| axes[axis].placement(shown, axis));
        let objects = record.pictures.iter().map(|picture| &picture.objects);
        let mut placements = objects
            .clone()
            .map(|objects| objects.iter().map(place).collect())
            .collect();
        borrowed::disown(record, &mut placements);
        let compared = record.compared();
        beside::link(record, &compared, &mut placements);
        let mut parts = parts::join(record, &compared, &mut placements);
        aliases::resolve(record, &mut placements, &mut parts);
        halves::join(record, &compared, &mut placements, &mut parts);
        let mut sightings: Vec<_> = objects
            .zip(&placements)
            .map(|(objects, placements)| sightings::sightings(objects, placements))
            .collect();
        let phantoms = sightings::phantoms(&sightings);
        let unknown_slots = sightings
            .iter_mut()
            .map(|present| {
                let dropped = present.extract_if(.., |one| phantoms.contains(&one.body));
                dropped.fold(0, |slots, one| slots | one.slots)
            })
            .collect();
        twins::adopt(record, &compared, &sightings, &mut parts);
        let decisions = Decisions::new(record, &sightings, &parts);
        let (mut encounters, branches) = (decisions.encounters(), decisions.branches);
        let kinds = kinds::sort_into_kinds(record, &mut sightings, &encounters);
        encounters.retain_mut(|encounter| {
            let present = &sightings[encounter.picture];
            encounter
                .sightings
                .sort_by_key(|&index| (present[index].kind, index));
            present[encounter.sightings[0]].kind.is_some()
        });
        gates::drop_spares(&mut encounters, &sightings);
        Self {
            sightings,
            unknown_slots,
            kinds,
            parts,
            branches,
            encounters,
        }
    }

    /// Makes each kind part of the one that `leaders` gives for it, which must be of its family.
    pub fn merge_kinds(&mut self, leaders: &[usize]) {
        for sighting in self.sightings.iter_mut().flatten() {
            sighting.kind = sighting.kind.map(|kind| leaders[kind]);
        }
        for (kind, &leader) in leaders.iter().enumerate() {
            let bodies = std::mem::take(&mut self.kinds[kind].bodies);
            self.kinds[leader].bodies.extend(bodies);
        }
    }

    pub fn move_origin(&mut self, kind: usize, axis: usize, origin: Origin) {
        let fixed = |mut body: Body| {
            body[axis] = None;
            body
        };
        let all = self.sightings.iter_mut().flatten();
        for one in all.filter(|one| one.kind == Some(kind)) {
            let mut place = AXES.map(|axis| along(one.origin, axis));
            place[axis] = along(one.cells.corner(), axis);
            if let Origin::Fixed(rest) = origin {
                (one.body, one.placements[axis]) = (fixed(one.body), Placement::default());
                place[axis] = rest;
            }
            one.origin = point(|axis| place[axis]);
        }
        if let Origin::Fixed(_) = origin {
            let Kind { bodies, family, .. } = &mut self.kinds[kind];
            for bodies in [bodies, family] {
                *bodies = bodies.iter().copied().map(fixed).collect();
            }
        }
    }

    pub fn pair(&self, encounter: &Encounter) -> [&Sighting; 2] {
        encounter
            .sightings
            .map(|index| &self.sightings[encounter.picture][index])
    }

    pub fn kinds_in(&self, encounter: &Encounter) -> [usize; 2] {
        self.pair(encounter)
            .map(|sighting| sighting.kind.expect("other encounters are dropped"))
    }

    /// The coordinates that must move with one for its thing to move whole.
    pub fn parts_of(&self, whole: Coordinate) -> impl Iterator<Item = Coordinate> {
        self.parts
            .iter()
            .filter(move |&(_, &of)| of == whole)
            .map(|(&part, _)| part)
    }

    pub fn sighting_of(&self, body: Body, picture: usize) -> Option<&Sighting> {
        self.sightings
            .get(picture)?
            .iter()
            .find(|sighting| sighting.body == body)
    }

    /// Every sighting of a kind, with the number of its picture.
    pub fn sightings_of(&self, kind: usize) -> impl Iterator<Item = (usize, &Sighting)> + Clone {
        let pictures = self.sightings.iter().enumerate();
        let all =
            pictures.flat_map(|(picture, present)| present.iter().map(move |one| (picture, one)));
        all.filter(move |(_, sighting)| sighting.kind == Some(kind))
    }
}

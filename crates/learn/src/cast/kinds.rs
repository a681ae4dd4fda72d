//! Sorts the sightings into kinds of thing.
//!
//! Bodies that take turns in one test are a family, as the members of an array are. One family
//! may hold bullets and bats, so a kind is those of its looks that turn into one another.

use std::collections::{BTreeMap, BTreeSet};

use super::encounters::Encounter;
use super::lives::MAX_STEP;
use super::sightings::{Body, Look, Sighting};
use crate::coordinate::{AXES, along, wrapped};
use crate::tally::{Tally, grouped, tallies};
use crate::trace::Record;

#[derive(Clone, Debug)]
pub(crate) struct Kind {
    /// Where things of this kind were seen.
    pub bodies: BTreeSet<Body>,
    /// Where they might be.
    pub family: BTreeSet<Body>,
    /// From where their variables put them to their origins.
    pub bias: [u8; 2],
    /// In how many places they were seen, along each axis.
    pub liveliness: [usize; 2],
}

/// A look, in the family that its least body stands for.
type Guise = (Body, Look);

/// Sets the kind and origin of each sighting.
pub(super) fn sort_into_kinds(
    record: &Record,
    sightings: &mut [Vec<Sighting>],
    encounters: &[Encounter],
) -> Vec<Kind> {
    let families = families(sightings, encounters);
    let guise = |sighting: &Sighting| (families.leader(sighting.body), sighting.look);
    let mut changes = changes_of_look(sightings, guise);
    changes.extend(fragments(record, sightings, guise));
    let activity = Activity::new(sightings, encounters, guise);

    let mut groups = Groups::default();
    for &[from, to] in &changes {
        if activity.is_tested(from) && activity.is_tested(to) {
            groups.join(from, to);
        }
    }
    let tested = activity
        .seen
        .ranking()
        .into_iter()
        .filter(|&(guise, _)| activity.is_tested(guise));
    // A profile tells the kinds of a family apart by their tiles, so those that share one are one.
    for guises in grouped(tiles_shown(record, sightings, guise)).values() {
        let mut tested = guises.iter().filter(|&&guise| activity.is_tested(guise));
        if let Some(&first) = tested.next() {
            tested.for_each(|&other| groups.join(first, other));
        }
    }
    let mut leaders: BTreeMap<Guise, Guise> = tested
        .map(|(guise, _)| (guise, groups.leader(guise)))
        .collect();
    // A look that was seen too briefly to tell belongs with the one next to it.
    while let Some((guise, leader)) = changes.iter().find_map(|&[from, to]| {
        let leader = *leaders.get(&from)?;
        (!leaders.contains_key(&to) && !activity.is_spared(to, leader)).then_some((to, leader))
    }) {
        leaders.insert(guise, leader);
    }

    let all = sightings.iter_mut().flatten();
    let kinds =
        grouped(all.filter_map(|sighting| Some((*leaders.get(&guise(sighting))?, sighting))));
    let describe =
        |(number, ((family, _), mut sightings)): (usize, (Guise, Vec<&mut Sighting>))| {
            let bodies = sightings.iter().map(|sighting| sighting.body).collect();
            restore_cameras(&mut sightings);
            settle_rounding(&mut sightings);
            let biases: Tally<_> = sightings.iter().map(|sighting| sighting.bias()).collect();
            let usual_bias = biases.winner().unwrap_or_default();
            let liveliness = AXES.map(|axis| {
                BTreeSet::from_iter(sightings.iter().map(|one| one.placements[axis].pixels)).len()
            });
            for sighting in sightings {
                sighting.kind = Some(number);
                sighting.set_origin(usual_bias);
            }
            Kind {
                bodies,
                family: families.members(family),
                bias: usual_bias,
                liveliness,
            }
        };
    kinds.into_iter().enumerate().map(describe).collect()
}

/// A camera that has just been set from a constant drops out of the terms. The art then says what
/// it was.
fn restore_cameras(sightings: &mut [&mut Sighting]) {
    for axis in AXES {
        let scrolled = sightings
            .iter()
            .filter_map(|one| Some((one.look, (one.placements[axis].camera?, one.bias()[axis]))));
        let usual = tallies(scrolled);
        for one in sightings
            .iter_mut()
            .filter(|one| one.placements[axis].camera.is_none())
        {
            if let Some((camera, bias)) = usual.get(&one.look).and_then(Tally::winner) {
                let error = wrapped(i32::from(one.bias()[axis]) - i32::from(bias));
                one.placements[axis].on_screen += error;
                one.placements[axis].camera = Some(camera);
            }
        }
    }
}

/// A game may take the camera from a position before or after it drops their fractions. The way
/// that keeps the art steadier is the way that it drew these.
fn settle_rounding(sightings: &mut [&mut Sighting]) {
    for axis in AXES {
        let steadiness = |borrows: bool| {
            let bias = |one: &&mut Sighting| {
                one.bias()[axis].wrapping_add(u8::from(borrows && one.placements[axis].borrows))
            };
            Tally::from_iter(sightings.iter().map(bias)).winning_votes()
        };
        if steadiness(true) > steadiness(false) {
            for placement in sightings.iter_mut().map(|one| &mut one.placements[axis]) {
                placement.pixels -= i32::from(placement.borrows);
                placement.on_screen -= i32::from(placement.borrows);
            }
        }
    }
}

fn families(sightings: &[Vec<Sighting>], encounters: &[Encounter]) -> Groups<Body> {
    let partners = tallies(encounters.iter().flat_map(|encounter| {
        let [a, b] = encounter
            .sightings
            .map(|index| sightings[encounter.picture][index].body);
        [(a, b), (b, a)].map(|(one, partner)| ((encounter.site, one, layout(partner)), partner))
    }));
    let mut families = Groups::default();
    for partners in partners.values().map(Tally::ranking) {
        // A position that has just been copied from another can pass for that one once or twice.
        for &(partner, _) in partners.iter().filter(|&&(_, times)| times > 2) {
            families.join(partners[0].0, partner);
        }
    }
    families
}

/// What the members of an array have in common: all but where each starts.
fn layout(body: Body) -> Body {
    let start = start_of(body);
    body.map(|coordinate| {
        let mut coordinate = coordinate?;
        coordinate.low = coordinate.low.wrapping_sub(start);
        coordinate.high = coordinate.high.map(|high| high.wrapping_sub(start));
        Some(coordinate)
    })
}

/// The address of a body's first coordinate.
pub(crate) fn start_of(body: Body) -> u16 {
    body[0].or(body[1]).map_or(0, |coordinate| coordinate.low)
}

/// Each pair of looks that one thing went between, both ways round.
fn changes_of_look(
    sightings: &[Vec<Sighting>],
    guise: impl Fn(&Sighting) -> Guise,
) -> BTreeSet<[Guise; 2]> {
    let mut changes = BTreeSet::new();
    for [before, now] in sightings.array_windows() {
        for sighting in now {
            let is_same = |old: &&Sighting| {
                old.body == sighting.body
                    && (old.cells.corner() - sighting.cells.corner()).reach() <= MAX_STEP
            };
            if let Some(old) = before
                .iter()
                .find(is_same)
                .filter(|old| old.look != sighting.look)
            {
                changes.extend([[guise(old), guise(sighting)], [guise(sighting), guise(old)]]);
            }
        }
    }
    changes
}

/// Each look that is a later object of another, both ways round. A thing that is half off the
/// screen shows only that.
fn fragments(
    record: &Record,
    sightings: &[Vec<Sighting>],
    guise: impl Fn(&Sighting) -> Guise,
) -> BTreeSet<[Guise; 2]> {
    const MIN_PICTURES: usize = 4;
    let (mut firsts, mut laters) = (BTreeSet::new(), Tally::default());
    for (picture, present) in record.pictures.iter().zip(sightings) {
        for one in present {
            let whole = guise(one);
            let mut pieces = one.objects.iter().map(|&index| {
                let shown = &picture.objects[index];
                let bias = AXES.map(|axis| {
                    (along(shown.cell.corner(), axis) - one.placements[axis].on_screen) as u8
                });
                ((whole.0, Look::of(shown)), bias)
            });
            firsts.extend(pieces.next());
            pieces.for_each(|piece| laters.add((piece, whole)));
        }
    }
    let laters = laters.ranking().into_iter();
    laters
        .filter(|((piece, _), times)| *times >= MIN_PICTURES && firsts.contains(piece))
        .flat_map(|(((part, _), whole), _)| [[part, whole], [whole, part]])
        .collect()
}

/// Each family with a tile, and each guise that mostly shows that tile.
fn tiles_shown(
    record: &Record,
    sightings: &[Vec<Sighting>],
    guise: impl Fn(&Sighting) -> Guise,
) -> Vec<((Body, u8), Guise)> {
    let (mut seen, mut shown) = (Tally::default(), Tally::default());
    for (picture, present) in record.pictures.iter().zip(sightings) {
        for one in present {
            let objects = one.objects.iter().map(|&index| &picture.objects[index]);
            let inked = objects
                .filter(|it| it.ink.is_some())
                .map(|it| it.object.tile);
            seen.add(guise(one));
            for tile in BTreeSet::from_iter(inked.chain([one.look.tile])) {
                shown.add((guise(one), tile));
            }
        }
    }
    let shown = shown.ranking().into_iter();
    shown
        .filter(|((guise, _), times)| 2 * times > seen.count(guise))
        .map(|((guise, tile), _)| ((guise.0, tile), guise))
        .collect()
}

/// In how many pictures each guise was seen, and in how many it had just been tested.
struct Activity {
    seen: Tally<Guise>,
    tested: Tally<Guise>,
    /// For each family, its most tested look.
    busiest: BTreeMap<Body, Guise>,
}

impl Activity {
    fn new(
        sightings: &[Vec<Sighting>],
        encounters: &[Encounter],
        guise: impl Fn(&Sighting) -> Guise,
    ) -> Self {
        let met = encounters
            .iter()
            .flat_map(|met| met.sightings.map(|index| (met.picture, index)));
        let met: BTreeSet<_> = met.collect();
        let tested = met
            .iter()
            .map(|&(picture, index)| guise(&sightings[picture][index]));
        let by_family = tallies(tested.clone().map(|guise| (guise.0, guise))).into_iter();
        Self {
            seen: sightings.iter().flatten().map(&guise).collect(),
            tested: tested.collect(),
            busiest: by_family
                .filter_map(|(family, votes)| Some((family, votes.winner()?)))
                .collect(),
        }
    }

    /// How often a guise would have been tested, at the rate of another.
    fn expected(&self, guise: Guise, like: Guise) -> usize {
        self.seen.count(&guise) * self.tested.count(&like) / self.seen.count(&like).max(1)
    }

    /// The first picture of an explosion follows a test too, but the rest do not.
    fn is_tested(&self, guise: Guise) -> bool {
        let busiest = self.busiest.get(&guise.0);
        busiest
            .is_some_and(|&busiest| self.tested.count(&guise) * 8 > self.expected(guise, busiest))
    }

    /// Whether an untested guise was seen for so long that this is no accident.
    fn is_spared(&self, guise: Guise, like: Guise) -> bool {
        self.expected(guise, like) >= 24
    }
}

/// Sets that grow by being joined. The least member of each leads it.
struct Groups<T>(BTreeMap<T, T>);

impl<T> Default for Groups<T> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

impl<T: Ord + Copy> Groups<T> {
    fn leader(&self, member: T) -> T {
        self.0.get(&member).copied().unwrap_or(member)
    }

    fn members(&self, leader: T) -> BTreeSet<T> {
        let followers = self
            .0
            .keys()
            .copied()
            .filter(|&member| self.leader(member) == leader);
        followers.chain([leader]).collect()
    }

    fn join(&mut self, one: T, other: T) {
        let (one, other) = (self.leader(one), self.leader(other));
        if one != other {
            for member in self.members(one.max(other)) {
                self.0.insert(member, one.min(other));
            }
        }
    }
}

//! Anchors that go by the picture alone.

use std::collections::{BTreeMap, BTreeSet};

use hitbox::Point;

use super::{Anchor, By};
use crate::cast::{Cast, Look, Sighting};
use crate::tally::{Tally, grouped, tallies};
use crate::trace::{Record, Shown};

/// Each body with slots of its own may take a table, so a crowd is better found another way.
const MAX_BODIES: usize = 8;
/// A shot passes for part of the gun as it is fired, but its slot is in use this many times as often.
const RARE_USE: usize = 4;

pub(super) fn by_slots(
    record: &Record,
    cast: &Cast,
    kind: usize,
    are_lent: bool,
) -> Option<Anchor> {
    let by_body = grouped(
        cast.sightings_of(kind)
            .map(|(picture, one)| (one.body, (picture, one))),
    );
    let tested = cast
        .sightings
        .iter()
        .flatten()
        .filter(|one| one.kind.is_some());
    let users = tallies(
        tested.flat_map(|one| each_slot(one.slots).map(move |slot| (slot, (one.kind, one.body)))),
    );
    let objects = record.pictures.iter().flat_map(|picture| &picture.objects);
    let uses = Tally::from_iter(objects.map(|shown| shown.slot));

    let (mut bodies, mut offsets) = (Vec::new(), Vec::new());
    for (body, sightings) in by_body {
        let firsts = sightings
            .iter()
            .map(|(_, one)| one.slots.trailing_zeros() as u8);
        let first = Tally::from_iter(firsts).winner()?;
        let own = users.iter().filter(|&(&slot, users)| {
            let is_usual = slot == first || users.total() * RARE_USE >= uses.count(&slot);
            is_usual && users.winner_with(95) == Some((Some(kind), body))
        });
        let mut slots: Vec<u8> = own.map(|(&slot, _)| slot).collect();
        let Some(index) = slots.iter().position(|&slot| slot == first) else {
            continue;
        };
        slots.rotate_left(index);
        bodies.push((body, slots));
        offsets.extend(sightings.iter().filter_map(|&(picture, one)| {
            let lead = objects_of(record, picture, one)
                .next()
                .filter(|lead| lead.slot == first)?;
            Some((one.look, one.origin - lead.cell.corner()))
        }));
    }
    (1..=MAX_BODIES)
        .contains(&bodies.len())
        .then(|| anchor(By::Slots { bodies, are_lent }, offsets))
}

pub(super) fn by_tiles(record: &Record, cast: &Cast, kind: usize) -> Option<Anchor> {
    let sightings = cast.sightings_of(kind).map(|(_, one)| one);
    let objects = Tally::from_iter(sightings.clone().map(|one| one.objects.len())).winner()?;
    let whole = sightings.filter(|one| one.objects.len() == objects);
    let offsets = whole.map(|one| (one.look, one.origin - one.cells.corner()));
    let tiles = tiles_of(record, cast, kind);
    Some(anchor(By::Tiles { tiles, objects }, offsets.collect()))
}

fn anchor(by: By, offsets: Vec<(Look, Point)>) -> Anchor {
    let votes = offsets
        .into_iter()
        .map(|(look, offset)| (look, (offset.x, offset.y)));
    let usual = Tally::from_iter(votes.clone().map(|(_, offset)| offset))
        .winner()
        .unwrap_or_default();
    let by_look = tallies(votes)
        .into_iter()
        .filter_map(|(look, votes)| Some((look, votes.winner()?)));
    let offsets: BTreeMap<_, _> = by_look
        .map(|(look, (x, y))| (look, Point::new(x, y)))
        .collect();
    Anchor {
        by,
        offsets,
        offset: Point::new(usual.0, usual.1),
    }
}

/// The tiles that a kind shows, and those among them that nothing else was seen to show.
pub(super) fn tiles_of(record: &Record, cast: &Cast, kind: usize) -> BTreeSet<u8> {
    /// The frames of an animation lie together, and the play may have missed one.
    const WIDEST_GAP: u8 = 4;
    /// A tile that others show this many times as often, and the kind hardly ever, was left in
    /// one of its slots by a picture that caught the game drawing.
    const STALE: usize = 16;
    let own = cast
        .sightings_of(kind)
        .flat_map(|(picture, one)| objects_of(record, picture, one));
    let own = Tally::from_iter(own.map(|shown| shown.object.tile));
    let all = record.pictures.iter().flat_map(|picture| &picture.objects);
    let all = Tally::from_iter(all.map(|shown| shown.object.tile));
    let is_own =
        |&(tile, times): &(u8, usize)| times * STALE >= all.count(&tile).min(own.winning_votes());
    let mut tiles = BTreeSet::from_iter(own.ranking().into_iter().filter(is_own).map(|it| it.0));
    let used = BTreeSet::from_iter(all.ranking().into_iter().map(|it| it.0));
    for &[below, above] in Vec::from_iter(tiles.clone()).array_windows() {
        if above - below <= WIDEST_GAP && used.range(below + 1..above).next().is_none() {
            tiles.extend(below..above);
        }
    }
    tiles
}

fn objects_of<'a>(
    record: &'a Record,
    picture: usize,
    sighting: &'a Sighting,
) -> impl Iterator<Item = &'a Shown> {
    sighting
        .objects
        .iter()
        .map(move |&index| &record.pictures[picture].objects[index])
}

fn each_slot(slots: u64) -> impl Iterator<Item = u8> {
    (0..bus::Object::SLOTS as u8).filter(move |slot| slots >> slot & 1 != 0)
}

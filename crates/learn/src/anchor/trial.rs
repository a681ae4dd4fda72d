//! Tries anchors with the real tracker, against where the game's variables put each thing.

use std::collections::{BTreeMap, BTreeSet};

use hitbox::{Profile, Scene};

use super::memory::by_memory;
use super::objects::{by_slots, by_tiles};
use super::{Anchor, By, Camera};
use crate::Cancelled;
use crate::cast::Cast;
use crate::job::Job;
use crate::rehearsal::{rehearse, slots_of};
use crate::rules::Cue;
use crate::tally::{Tally, tallies};
use crate::trace::Record;

/// An anchor that is right less often than this is not used.
const MIN_PERMILLE: usize = 700;
/// A way that comes later must be right this much more often to be preferred.
const TOLERANCE: usize = 10;
/// An anchor by slots keeps their objects from another kind that takes turns in them.
const COST_OF_A_RIVAL: usize = 100;
/// As many as a profile may have, counting each member of an array.
const MAX_ENTITIES: usize = 512;

pub(crate) type Anchors = BTreeMap<usize, Anchor>;

/// The best anchor of each kind that has a good one. `sketch` writes a profile that names each
/// kind by its number.
pub(crate) fn choose(
    job: &Job,
    record: &Record,
    cast: &Cast,
    kinds: &BTreeSet<usize>,
    cues: &BTreeMap<usize, Cue>,
    camera: Camera,
    sketch: impl Fn(&Anchors) -> Option<Profile>,
) -> Result<Anchors, Cancelled> {
    let ways: [&dyn Fn(usize) -> Option<Anchor>; 5] = [
        &|kind| by_slots(record, cast, kind, false),
        &|kind| by_slots(record, cast, kind, true),
        &|kind| by_memory(record, cast, kind, camera, false),
        &|kind| by_memory(record, cast, kind, camera, true),
        // Nothing tells which member of an array a group of tiles is, so its fields are out of reach.
        &|kind| {
            by_tiles(record, cast, kind).filter(|_| !matches!(cues.get(&kind), Some(Cue::Field(_))))
        },
    ];
    let has_rival = |kind: usize| {
        let shares = |&other: &usize| {
            !cast.kinds[other]
                .bodies
                .is_disjoint(&cast.kinds[kind].bodies)
        };
        kinds.iter().filter(|&&other| other != kind).any(shares)
    };
    let mut best = BTreeMap::<usize, (usize, Anchor)>::new();
    for (number, way) in ways.iter().enumerate() {
        let to_beat = |kind| {
            best.get(&kind)
                .map_or(MIN_PERMILLE, |best| best.0 + TOLERANCE)
        };
        if kinds.iter().all(|&kind| to_beat(kind) > 1000) {
            break;
        }
        let anchors = within_limit(kinds.iter().filter_map(|&kind| Some((kind, way(kind)?))));
        let Some(profile) = sketch(&anchors) else {
            continue;
        };
        let job = job.step(number, ways.len());
        let marks = rehearse(&job, record, &profile, |picture, tracker| {
            mark(record, cast, &anchors, picture, tracker.scene())
        })?;
        let marks = tallies(marks);
        let mut better = Vec::new();
        for (kind, anchor) in anchors {
            let mut permille = marks.get(&kind).map_or(0, permille);
            if matches!(anchor.by, By::Slots { .. }) && has_rival(kind) {
                permille = permille.saturating_sub(COST_OF_A_RIVAL);
            }
            log::debug!(
                "way {number} kind {kind}: {permille} {:?}",
                marks.get(&kind).map(Tally::ranking).unwrap_or_default()
            );
            if permille >= to_beat(kind) {
                better.push((kind, (permille, anchor)));
            }
        }
        best.extend(better);
    }
    Ok(within_limit(
        best.into_iter().map(|(kind, (_, anchor))| (kind, anchor)),
    ))
}

fn within_limit(anchors: impl Iterator<Item = (usize, Anchor)>) -> Anchors {
    let mut room = MAX_ENTITIES;
    let fits = |(_, anchor): &(usize, Anchor)| {
        let entities = match &anchor.by {
            By::Slots { bodies, .. } => bodies.len(),
            By::Memory { arrays, .. } => arrays.iter().map(|array| usize::from(array.count)).sum(),
            By::Tiles { objects, .. } => bus::Object::SLOTS.div_ceil(*objects),
        };
        room.checked_sub(entities).map(|rest| room = rest).is_some()
    };
    anchors.filter(fits).collect()
}

/// How an anchor did with one thing in one picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Mark {
    Right,
    /// In the right place, with only some of its objects.
    Partial,
    Missed,
    Misplaced,
    /// Something else taken for it.
    Mistaken,
    /// Something that meets nothing taken for it, as on a menu.
    Stray,
}

fn permille(marks: &Tally<Mark>) -> usize {
    let [right, partial, stray] =
        [Mark::Right, Mark::Partial, Mark::Stray].map(|mark| marks.count(&mark));
    (1000 * right + 750 * partial) / (marks.total() - stray + stray / 16).max(1)
}

/// A kind and a mark for each sighting, and for each entity that is none of them.
fn mark(
    record: &Record,
    cast: &Cast,
    anchors: &Anchors,
    picture: usize,
    scene: &Scene,
) -> Vec<(usize, Mark)> {
    let entities = scene
        .entities
        .iter()
        .enumerate()
        .filter(|(_, entity)| !entity.boxes.is_empty());
    let mut entities: Vec<_> = entities
        .filter_map(|(index, entity)| {
            let kind = entity.name().parse::<usize>().ok()?;
            Some((kind, entity.position, slots_of(scene, index)))
        })
        .collect();
    let mut marks = Vec::new();
    for sighting in &cast.sightings[picture] {
        let Some(kind) = sighting.kind else { continue };
        let mut theirs = entities.extract_if(.., |&mut (of, _, slots)| {
            of == kind && slots & sighting.slots != 0
        });
        let theirs = theirs.next();
        let mark = match theirs {
            None => Mark::Missed,
            Some((_, position, _)) if position != sighting.origin => Mark::Misplaced,
            Some((_, _, slots)) if sighting.slots & !slots == 0 => Mark::Right,
            Some(_) => Mark::Partial,
        };
        marks.push((kind, mark));
    }
    let is_in_play = !marks.is_empty();
    let tested = cast.sightings[picture]
        .iter()
        .filter(|one| one.kind.is_some());
    let tested = tested.fold(0, |slots, one| slots | one.slots);
    // Its own tiles, just where its variables say, are more likely it than the trace lost it.
    let mark = |kind: usize, slots: u64| match anchors[&kind].by {
        By::Memory { .. } if slots & tested == 0 => Mark::Stray,
        _ if is_in_play => Mark::Mistaken,
        _ => Mark::Stray,
    };
    let seen = record.pictures[picture]
        .objects
        .iter()
        .filter(|shown| shown.ink.is_some());
    let known = seen.fold(0, |slots, shown| slots | 1 << shown.slot) & !cast.unknown_slots[picture];
    let ghosts = entities
        .into_iter()
        .filter(|&(_, _, slots)| slots & known != 0);
    marks.extend(ghosts.map(|(kind, _, slots)| (kind, mark(kind, slots))));
    marks
}

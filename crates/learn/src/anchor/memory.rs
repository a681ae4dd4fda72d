//! Anchors that go by the game's variables.

use std::collections::{BTreeMap, BTreeSet};

use hitbox::Rect;

use super::objects::tiles_of;
use super::{Anchor, By};
use crate::cast::{Body, Cast, Sighting, start_of};
use crate::coordinate::{AXES, Coordinate, along, point, wrapped};
use crate::tally::{Tally, tallies};
use crate::trace::Record;

/// No array of things that are drawn is much longer than OAM.
const MAX_COUNT: u16 = 48;

/// When RAM has the values that a picture was drawn with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Moment {
    #[default]
    Dma,
    /// The game draws first, and moves things afterwards.
    PreviousDma,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Array {
    pub first: Body,
    pub count: u16,
    pub stride: u16,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Camera {
    pub axes: [Option<Coordinate>; 2],
    pub moment: Moment,
}

impl Moment {
    /// A coordinate as RAM had it at this moment before a picture.
    fn read(self, record: &Record, picture: usize, coordinate: Option<Coordinate>) -> i32 {
        let earlier = usize::from(self == Self::PreviousDma);
        let ram = &record.pictures[picture.saturating_sub(earlier)].ram;
        coordinate.map_or(0, |coordinate| ram.pixels(coordinate))
    }

    /// The one at which more of some coordinates were what they were drawn with.
    fn best(
        record: &Record,
        drawn: impl Iterator<Item = (usize, Option<Coordinate>, i32)> + Clone,
    ) -> Self {
        let agreement = |moment: Self| {
            let agrees = |&(picture, coordinate, pixels): &_| {
                wrapped(moment.read(record, picture, coordinate) - pixels) == 0
            };
            drawn.clone().filter(agrees).count()
        };
        if agreement(Self::PreviousDma) > agreement(Self::Dma) {
            Self::PreviousDma
        } else {
            Self::Dma
        }
    }
}

impl Camera {
    /// The one that most things of these kinds were drawn with.
    pub fn of(record: &Record, cast: &Cast, kinds: &BTreeSet<usize>) -> Self {
        let sightings = kinds.iter().flat_map(|&kind| cast.sightings_of(kind));
        let axes = AXES.map(|axis| {
            let cameras = sightings
                .clone()
                .filter_map(|(_, one)| one.placements[axis].camera);
            Tally::from_iter(cameras).winner()
        });
        let scrolls = sightings.flat_map(|(picture, one)| {
            let placements = one
                .placements
                .into_iter()
                .filter(|placed| axes.contains(&placed.camera));
            placements.map(move |placed| (picture, placed.camera, placed.scroll()))
        });
        Self {
            axes,
            moment: Moment::best(record, scrolls),
        }
    }
}

pub(super) fn by_memory(
    record: &Record,
    cast: &Cast,
    kind: usize,
    camera: Camera,
    snaps: bool,
) -> Option<Anchor> {
    let sightings = cast.sightings_of(kind);
    let drawn = sightings.clone().flat_map(|(picture, one)| {
        one.placements
            .map(|placed| (picture, placed.position, placed.pixels))
    });
    let moment = Moment::best(record, drawn);
    let has_camera =
        |(_, one): (_, &Sighting)| one.placements.iter().any(|placed| placed.camera.is_some());
    let scrolls = Tally::from_iter(sightings.clone().map(has_camera)).winner()?;

    let offsets = AXES.map(|axis| {
        let scroll = camera.axes[axis].filter(|_| scrolls);
        let offsets = sightings.clone().filter_map(|(picture, one)| {
            let position = moment.read(record, picture, one.body[axis]);
            let sampled = one.body[axis].map_or(0, |coordinate| coordinate.signed(position))
                - camera.moment.read(record, picture, scroll);
            let offset = along(one.origin, axis) - sampled;
            let is_as_drawn = wrapped(sampled - one.placements[axis].on_screen) == 0;
            is_as_drawn.then_some(if scroll.is_some() {
                wrapped(offset)
            } else {
                offset
            })
        });
        Tally::from_iter(offsets).winner()
    });
    let offsets = [offsets[0]?, offsets[1]?];

    let arts = sightings.map(|(_, one)| {
        let Rect { x1, y1, x2, y2 } = one.offsets_of(one.cells);
        (one.look, [x1, y1, x2, y2])
    });
    let usual = |votes: Tally<[i32; 4]>| {
        votes
            .winner()
            .map(|[x1, y1, x2, y2]| Rect::new(x1, y1, x2, y2))
    };
    let art = usual(arts.clone().map(|(_, art)| art).collect())?;
    let by_look = tallies(arts)
        .into_iter()
        .filter_map(|(look, votes)| Some((look, usual(votes)?)));
    let by = By::Memory {
        arrays: arrays(&cast.kinds[kind].family, &cast.kinds[kind].bodies),
        moment,
        scrolls,
        tiles: tiles_of(record, cast, kind),
        art,
        other_art: by_look
            .filter(|&(_, own)| art != if snaps { own } else { art.union(own) })
            .collect(),
        snaps,
    };
    Some(Anchor {
        by,
        offsets: BTreeMap::new(),
        offset: point(|axis| offsets[axis]),
    })
}

/// One array for the whole family if it is one, or else for the bodies, or else one for each body.
fn arrays(family: &BTreeSet<Body>, bodies: &BTreeSet<Body>) -> Vec<Array> {
    let alone = |&first: &Body| Array {
        first,
        count: 1,
        stride: 0,
    };
    match array_of(family).or_else(|| array_of(bodies)) {
        Some(array) => vec![array],
        None => bodies.iter().map(alone).collect(),
    }
}

/// The bodies of a family differ only in where they start.
fn array_of(bodies: &BTreeSet<Body>) -> Option<Array> {
    let (&first, &last) = (bodies.first()?, bodies.last()?);
    let distance = |body: Body| start_of(body) - start_of(first);
    let stride = bodies
        .iter()
        .map(|&body| distance(body))
        .fold(0, common_divisor);
    let count = distance(last).checked_div(stride).unwrap_or(0) + 1;
    // Two arrays side by side may seem one with a short stride and many gaps.
    (count <= MAX_COUNT && usize::from(count) <= 2 * bodies.len()).then_some(Array {
        first,
        count,
        stride,
    })
}

fn common_divisor(a: u16, b: u16) -> u16 {
    if b == 0 { a } else { common_divisor(b, a % b) }
}

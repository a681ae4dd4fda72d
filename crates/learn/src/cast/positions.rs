//! Which of the variables behind an object is its position, and which is the camera.

use std::collections::{BTreeMap, BTreeSet};

use crate::coordinate::{AXES, Coordinate, along};
use crate::tally::{Tally, grouped, tallies};
use crate::trace::{PIXEL, Record, Shown, Term};

/// Objects that one variable places this far apart are not one thing.
const WIDEST_ART: i32 = 64;

/// Where an object is along one axis, by the game's own numbers.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Placement {
    pub position: Option<Coordinate>,
    /// As it is subtracted.
    pub camera: Option<Coordinate>,
    /// The position when the object was placed. Only the low byte of this and the next is right.
    pub pixels: i32,
    /// That, less the camera.
    pub on_screen: i32,
    /// Whether the camera had the greater fraction of a pixel.
    pub borrows: bool,
}

impl Placement {
    /// With no camera.
    pub fn at(position: Coordinate, pixels: i32) -> Self {
        Self {
            position: Some(position),
            pixels,
            on_screen: pixels,
            ..Self::default()
        }
    }

    pub fn scroll(self) -> i32 {
        self.pixels - self.on_screen
    }
}

/// For each picture, and each of its objects, along each axis.
pub(super) type Placements = Vec<Vec<[Placement; 2]>>;

/// The camera that most objects have, along each axis.
pub(super) fn usual_cameras(placements: &Placements) -> [Option<Coordinate>; 2] {
    AXES.map(|axis| {
        let objects = placements.iter().flatten();
        Tally::from_iter(objects.filter_map(|axes| axes[axis].camera)).winner()
    })
}

/// The weight of each byte that moves objects in even steps.
type Weights = BTreeMap<u16, i16>;

/// The variables that place objects along one axis.
pub(super) struct Axis {
    /// Each under the byte that tells its pixels.
    placers: BTreeMap<u16, Placer>,
}

#[derive(Clone, Copy)]
struct Placer {
    coordinate: Coordinate,
    is_camera: bool,
    /// How many values it took.
    variety: usize,
}

impl Axis {
    pub fn both(record: &Record) -> [Self; 2] {
        let weights = AXES.map(|axis| weights(record, axis));
        let mut all = weights[0].clone();
        all.extend(&weights[1]);
        let mut both = AXES.map(|axis| Self::new(record, axis, &weights[axis], &all));
        // A byte that never changes, and is added to both x and y, is the size of a tile.
        let is_size = |address: &u16| {
            both.iter()
                .all(|axis| axis.placers.get(address).is_some_and(|it| it.variety == 1))
        };
        let sizes = Vec::from_iter(all.into_keys().filter(is_size));
        for (axis, this) in both.iter_mut().enumerate() {
            this.placers.retain(|address, _| !sizes.contains(address));
            this.find_cameras(record, axis);
        }
        both
    }

    fn new(record: &Record, axis: usize, weights: &Weights, of_both_axes: &Weights) -> Self {
        let mut values = BTreeMap::<u16, BTreeSet<u8>>::new();
        for term in terms(record, axis) {
            values.entry(term.address).or_default().insert(term.value);
        }
        let mut placers = BTreeMap::new();
        for (&address, &weight) in weights {
            let placer = Placer {
                coordinate: coordinate(record, of_both_axes, address, weight),
                is_camera: false,
                variety: values[&address].len(),
            };
            placers.insert(address, placer);
        }
        let upper_bytes = placers
            .values()
            .filter(|placer| placer.coordinate.fraction_bits < 8);
        for high in upper_bytes
            .filter_map(|placer| placer.coordinate.high)
            .collect::<Vec<_>>()
        {
            placers.remove(&high);
        }
        Self { placers }
    }

    /// A camera goes with other variables, and either is subtracted or places things far apart.
    fn find_cameras(&mut self, record: &Record, axis: usize) {
        const MIN_PICTURES: usize = 10;
        let mut signs = BTreeMap::<u16, usize>::new();
        for picture in &record.pictures {
            let accompanied = picture.objects.iter().flat_map(|shown| {
                let placers = self.placers_of(&shown.terms[axis]);
                let is_accompanied = placers.clone().count() > 1;
                let place = along(shown.cell.corner(), axis);
                placers
                    .filter(move |_| is_accompanied)
                    .map(move |(address, _)| (address, place))
            });
            for (address, places) in grouped(accompanied) {
                let is_wide = places
                    .iter()
                    .any(|place| (place - places[0]).abs() > WIDEST_ART);
                let is_subtracted = self.placers[&address].coordinate.scale < 0;
                *signs.entry(address).or_default() += usize::from(is_wide || is_subtracted);
            }
        }
        for (address, placer) in &mut self.placers {
            placer.is_camera = signs
                .get(address)
                .is_some_and(|&signs| signs >= MIN_PICTURES);
        }
    }

    fn placers_of(&self, terms: &[Term]) -> impl Iterator<Item = (u16, Placer)> + Clone {
        let terms = terms.iter().filter(|term| term.weight != 0);
        terms.filter_map(|term| Some((term.address, *self.placers.get(&term.address)?)))
    }

    /// The rest of an object's variables, such as offsets within a larger picture, vary less.
    pub fn placement(&self, shown: &Shown, axis: usize) -> Placement {
        let terms = &shown.terms[axis];
        let liveliest = |is_wanted: &dyn Fn(&Placer) -> bool| {
            let placers = self.placers_of(terms).map(|(_, placer)| placer);
            let placer = placers.filter(is_wanted).max_by_key(|it| it.variety);
            Some(placer?.coordinate)
        };
        let read = |address| {
            let term = terms.iter().find(|term| term.address == address);
            term.map_or(0, |term| term.value)
        };
        // A hero's position passes for a camera where the real one is worked out from it.
        let position = liveliest(&|placer| !placer.is_camera).or_else(|| {
            liveliest(&|placer| placer.coordinate.scale < 0)?;
            liveliest(&|placer| placer.coordinate.scale > 0)
        });
        let camera = liveliest(&|placer| placer.is_camera && Some(placer.coordinate) != position);
        let camera = camera.map(|camera| Coordinate {
            scale: -camera.scale,
            ..camera
        });
        let [pixels, scroll] =
            [position, camera].map(|part| part.map_or(0, |part| part.pixels(read)));
        Placement {
            position,
            camera,
            pixels,
            on_screen: pixels - scroll,
            borrows: position
                .zip(camera)
                .is_some_and(|(at, camera)| at.fraction(read) < camera.fraction(read)),
        }
    }
}

fn terms(record: &Record, axis: usize) -> impl Iterator<Item = &Term> {
    let objects = record.pictures.iter().flat_map(|picture| &picture.objects);
    objects.flat_map(move |shown| &shown.terms[axis])
}

fn weights(record: &Record, axis: usize) -> Weights {
    let votes = tallies(terms(record, axis).map(|term| (term.address, term.weight)));
    let steady = |(address, votes): (u16, Tally<i16>)| {
        let (weight, times) = votes
            .ranking()
            .into_iter()
            .find(|&(weight, _)| weight != 0)?;
        // A carry out of a long fraction looks like a small weight about half the time.
        let percent = if weight.abs() < PIXEL { 70 } else { 10 };
        (times * 100 >= votes.total() * percent).then_some((address, weight))
    };
    votes.into_iter().filter_map(steady).collect()
}

/// The whole number that a byte of pixels is part of.
pub(super) fn whole_pixels(record: &Record, address: u16) -> Coordinate {
    coordinate(record, &BTreeMap::new(), address, PIXEL)
}

/// The whole number that a byte of this weight is part of.
fn coordinate(record: &Record, weights: &Weights, address: u16, weight: i16) -> Coordinate {
    let carried_into = high_byte(record, address);
    let whole = Coordinate {
        scale: weight.signum() as i8,
        ..Coordinate::byte(address)
    };
    if weight.abs() > PIXEL {
        let scale = (weight / PIXEL) as i8;
        return Coordinate { scale, ..whole };
    }
    if weight.abs() < PIXEL {
        let weighs_as_high = |high: &u16| weights.get(high).map(|&high| high / 256) == Some(weight);
        let neighbours = [address.wrapping_add(1), address.wrapping_sub(1)];
        return Coordinate {
            high: carried_into.or(neighbours.into_iter().find(weighs_as_high)),
            fraction_bits: (PIXEL / weight.abs()).ilog2() as u8,
            ..whole
        };
    }
    if let Some(high) = carried_into.filter(|high| !weights.contains_key(high)) {
        return Coordinate {
            high: Some(high),
            ..whole
        };
    }
    match low_byte(record, address).filter(|low| !weights.contains_key(low)) {
        Some(low) => Coordinate {
            low,
            high: Some(address),
            fraction_bits: 8,
            ..whole
        },
        None => whole,
    }
}

/// The byte that takes most of the carries from `low`, and few from anywhere else.
fn high_byte(record: &Record, low: u16) -> Option<u16> {
    let high = likeliest_partner(record, low, 0)?;
    let is_mutual = likeliest_partner(record, high, 1) == Some(low);
    (is_mutual && (high.abs_diff(low) == 1 || !record.scratch.contains(high))).then_some(high)
}

fn low_byte(record: &Record, high: u16) -> Option<u16> {
    likeliest_partner(record, high, 1).filter(|&low| high_byte(record, low) == Some(high))
}

/// The byte most often at the other end of a carry, when `address` is at this one.
fn likeliest_partner(record: &Record, address: u16, end: usize) -> Option<u16> {
    let carries = record
        .carries
        .iter()
        .filter(|(bytes, _)| bytes[end] == address);
    let (bytes, _) = carries.max_by_key(|([low, high], times)| (times, low + 1 == *high))?;
    Some(bytes[1 - end])
}

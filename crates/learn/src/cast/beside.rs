//! Positions that data flow cannot reach, because the game keeps them beside its objects and
//! moves both alike. They are found by their values instead.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use bus::Object;
use hitbox::{Point, Rect};

use super::borrowed::MAX_LAG;
use super::lives;
use super::positions::{Placement, Placements, usual_cameras, whole_pixels};
use crate::coordinate::{AXES, Coordinate, along, wrapped};
use crate::tally::Tally;
use crate::trace::{Picture, Record, Snapshot};

/// How far from a variable's value an object that it stands for may be on screen.
const NEAR: RangeInclusive<i32> = -24..=24;
/// Where a game that scrolls the world around its hero draws that hero.
const MID_SCREEN: Rect = Rect::new(48, 40, 104, 96);
const MAX_SAMPLES: usize = 48;
const MIN_MOVES: usize = 6;
const MIN_PERCENT: usize = 80;

/// An object of one picture: the index of each.
pub(super) type Seen = (usize, usize);

/// A variable, and how far from it on screen an object is.
#[derive(Clone, Copy)]
pub(super) struct Link {
    pub address: u16,
    camera: Option<Coordinate>,
    pub offset: i32,
}

impl Link {
    /// From the variable to the object, whether the variable counts as OAM does or as the screen.
    pub fn distance(self, axis: usize) -> i32 {
        (self.offset + HARDWARE_OFFSET[axis])
            .abs()
            .min(self.offset.abs())
    }
}

/// Gives a position to the objects that have none that the game ever compares.
pub(super) fn link(record: &Record, compared: &BTreeSet<u16>, placements: &mut Placements) {
    let traced = AXES.map(|axis| {
        let positions = placements
            .iter()
            .flatten()
            .filter_map(|axes| axes[axis].position);
        positions.map(|position| position.low).collect()
    });
    let search = Search {
        record,
        compared,
        traced,
    };
    let cameras = usual_cameras(placements);

    let mut previous = None;
    for slot in 0..Object::SLOTS as u8 {
        let seen = search.sightings_of(slot);
        let loose = AXES.map(|axis| {
            Vec::from_iter(
                seen.iter()
                    .copied()
                    .filter(|&seen| !search.is_placed(placements, seen, axis)),
            )
        });
        let is_loose = loose.each_ref().map(|loose| 2 * loose.len() > seen.len());
        let mut links = AXES.map(|axis| {
            let is_hero = !is_loose[1 - axis]
                || loose[axis]
                    .iter()
                    .all(|&seen| MID_SCREEN.contains(search.corner(seen)));
            let camera = cameras[axis].filter(|_| is_hero);
            let by_moves = |camera| search.by_moves(&loose[axis], axis, camera);
            is_loose[axis]
                .then(|| by_moves(None).or_else(|| by_moves(Some(camera?))))
                .flatten()
        });
        let has_no_terms = |&(picture, index): &Seen| {
            placements[picture][index]
                .iter()
                .all(|axis| axis.position.is_none())
        };
        if links.iter().all(Option::is_none) && seen.iter().all(has_no_terms) {
            previous = search
                .by_values(&seen)
                .or_else(|| search.next_to(&seen, previous?));
            links = previous.map_or([None; 2], |links| links.map(Some));
        }
        if let Some(still) = links
            .iter()
            .position(Option::is_none)
            .filter(|&axis| links[1 - axis].is_some())
        {
            // The objects of one thing must not differ by the bytes that they happen to be kept in.
            for &(picture, index) in &loose[still] {
                placements[picture][index][still] = Placement::default();
            }
        }
        for (axis, link) in AXES
            .into_iter()
            .filter_map(|axis| Some((axis, links[axis]?)))
        {
            search.place(placements, &loose[axis], axis, link);
        }
    }
    lives::link(&search, placements);
}

pub(super) struct Search<'a> {
    record: &'a Record,
    /// The variables that are ever weighed against another.
    compared: &'a BTreeSet<u16>,
    /// Those that data flow gave as an x, and as a y. One thing may sway as another bobs.
    traced: [BTreeSet<u16>; 2],
}

impl Search<'_> {
    /// Whether an object has a position that the game ever compares.
    pub fn is_placed(&self, placements: &Placements, (picture, index): Seen, axis: usize) -> bool {
        let position = placements[picture][index][axis].position;
        let mut bytes = position.into_iter().flat_map(Coordinate::addresses);
        bytes.any(|address| self.compared.contains(&address))
    }

    /// Whether it has none along either axis, or has only its own place in OAM along one.
    pub fn is_adrift(&self, placements: &Placements, seen: Seen) -> bool {
        let is_loose = |axis| !self.is_placed(placements, seen, axis);
        let is_in_oam = |axis: usize| {
            let position = placements[seen.0][seen.1][axis].position;
            position.is_some_and(|at| self.record.is_in_oam(at.low))
        };
        AXES.into_iter().all(is_loose)
            || AXES
                .into_iter()
                .any(|axis| is_loose(axis) && is_in_oam(axis))
    }

    /// Gives a variable to those of some objects that it tells rightly.
    pub fn place(&self, placements: &mut Placements, seen: &[Seen], axis: usize, link: Link) {
        let position = whole_pixels(self.record, link.address);
        for &(picture, index) in seen {
            let ram = &self.record.pictures[picture].ram;
            let on_screen = along(self.corner((picture, index)), axis) - link.offset;
            let pixels = on_screen + scroll(ram, link.camera);
            let error = ram
                .get(link.address)
                .map(|value| wrapped(pixels - i32::from(value)));
            if error.is_some_and(|error| error.abs() <= MAX_LAG) {
                placements[picture][index][axis] = Placement {
                    camera: link.camera,
                    on_screen,
                    ..Placement::at(position, pixels)
                };
            }
        }
    }

    pub fn has_moved(&self, seen: &[Seen], axis: usize) -> bool {
        let places = seen.iter().map(|&seen| along(self.corner(seen), axis));
        BTreeSet::from_iter(places).len() >= MIN_MOVES
    }

    /// Every variable that stays at one small distance from an object.
    pub fn near_links(&self, seen: &[Seen], axis: usize) -> Vec<Link> {
        let middle = seen[seen.len() / 2];
        let is_near = |&&address: &&u16| {
            let value = self.record.pictures[middle.0].ram.get(address);
            value.is_some_and(|value| {
                NEAR.contains(&wrapped(
                    along(self.corner(middle), axis) - i32::from(value),
                ))
            })
        };
        let near = self.compared.iter().filter(is_near);
        near.filter_map(|&address| self.steady_link(seen, axis, address, None))
            .collect()
    }

    pub fn sightings_of(&self, slot: u8) -> Vec<Seen> {
        let pictures = self.record.pictures.iter().enumerate();
        let find = |(number, picture): (usize, &Picture)| {
            Some((
                number,
                picture
                    .objects
                    .iter()
                    .position(|shown| shown.slot == slot)?,
            ))
        };
        pictures.filter_map(find).collect()
    }

    pub fn corner(&self, (picture, index): Seen) -> Point {
        self.record.pictures[picture].objects[index].cell.corner()
    }

    /// How far from a variable an object is along an axis, if that is nearly always the same.
    fn steady_link(
        &self,
        seen: &[Seen],
        axis: usize,
        address: u16,
        camera: Option<Coordinate>,
    ) -> Option<Link> {
        let samples = seen.iter().step_by(seen.len().div_ceil(MAX_SAMPLES).max(1));
        let offsets = samples.filter_map(|&seen| {
            let ram = &self.record.pictures[seen.0].ram;
            Some(wrapped(
                along(self.corner(seen), axis) + scroll(ram, camera) - i32::from(ram.get(address)?),
            ))
        });
        let offset = Tally::from_iter(offsets).winner_with(MIN_PERCENT)?;
        Some(Link {
            address,
            camera,
            offset,
        })
    }

    /// The nearest variable that moves as an object does.
    fn by_moves(&self, seen: &[Seen], axis: usize, camera: Option<Coordinate>) -> Option<Link> {
        let place = |&seen: &Seen| {
            along(self.corner(seen), axis) + scroll(&self.record.pictures[seen.0].ram, camera)
        };
        let moves = Vec::from_iter(
            seen.chunk_by(|one, next| place(one) == place(next))
                .map(|rest| rest[rest.len() - 1]),
        );
        if BTreeSet::from_iter(moves.iter().map(place)).len() < MIN_MOVES {
            return None;
        }
        let links = self
            .compared
            .difference(&self.traced[1 - axis])
            .filter_map(|&address| self.steady_link(&moves, axis, address, camera));
        // With no position of its own, a hero is tested by the camera's.
        let is_camera = |link: &Link| {
            camera.is_some_and(|camera| camera == whole_pixels(self.record, link.address))
        };
        let links = links.filter(|link| NEAR.contains(&link.offset) || is_camera(link));
        links.min_by_key(|link| link.distance(axis))
    }

    /// Two neighbouring variables that hold just where a thing that never moves is.
    fn by_values(&self, seen: &[Seen]) -> Option<[Link; 2]> {
        let neighbours = self
            .compared
            .iter()
            .filter(|&&address| self.compared.contains(&address.wrapping_add(1)));
        let mut pairs = neighbours.flat_map(|&first| {
            [
                [first, first.wrapping_add(1)],
                [first.wrapping_add(1), first],
            ]
        });
        pairs.find_map(|[x, y]| {
            let links = [
                self.steady_link(seen, 0, x, None)?,
                self.steady_link(seen, 1, y, None)?,
            ];
            let is_in_the_open = seen
                .iter()
                .all(|&seen| Rect::SCREEN.grown(-1).contains(self.corner(seen)));
            let offsets = links.map(|link| -link.offset);
            (is_in_the_open && (offsets == [0, 0] || offsets == HARDWARE_OFFSET)).then_some(links)
        })
    }

    /// The variables of the slot before, if an object is another tile of the same picture.
    fn next_to(&self, seen: &[Seen], links: [Link; 2]) -> Option<[Link; 2]> {
        let [x, y] = AXES.map(|axis| {
            let link = self.steady_link(seen, axis, links[axis].address, None)?;
            matches!(link.offset - links[axis].offset, -8 | 0 | 8).then_some(link)
        });
        Some([x?, y?])
    }
}

/// How far OAM's x and y are from the screen's.
const HARDWARE_OFFSET: [i32; 2] = [8, 16];

fn scroll(ram: &Snapshot, camera: Option<Coordinate>) -> i32 {
    camera.map_or(0, |camera| ram.pixels(camera))
}

//! Positions that data flow cannot reach, because the game keeps them beside its objects and
//! moves both alike. They are found by their values instead.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use bus::Object;
use hitbox::{Point, Rect};

use super::positions::{Placement, Placements, whole_pixels};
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
type Seen = (usize, usize);

/// A variable, and how far from it on screen an object is.
#[derive(Clone, Copy)]
struct Link {
    address: u16,
    camera: Option<Coordinate>,
    offset: i32,
}

/// Gives a position to the objects that have none that the game ever compares.
pub(super) fn link(record: &Record, placements: &mut Placements) {
    let labels: BTreeSet<_> = record
        .branches
        .iter()
        .map(|branch| branch.label)
        .filter(|label| label.is_mixed())
        .collect();
    let compared = labels
        .into_iter()
        .flat_map(|label| record.labels.variables(label));
    let search = Search {
        record,
        compared: compared.collect(),
    };
    let cameras = AXES.map(|axis| {
        Tally::from_iter(
            placements
                .iter()
                .flatten()
                .filter_map(|axes| axes[axis].camera),
        )
        .winner()
    });

    let mut previous = None;
    for slot in 0..Object::SLOTS as u8 {
        let is_placed = |&(picture, index): &Seen, axis: usize| {
            let mut bytes = placements[picture][index][axis]
                .position
                .into_iter()
                .flat_map(Coordinate::addresses);
            bytes.any(|address| search.compared.contains(&address))
        };
        let seen = search.sightings_of(slot);
        let loose = AXES
            .map(|axis| Vec::from_iter(seen.iter().copied().filter(|seen| !is_placed(seen, axis))));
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
            let position = Some(whole_pixels(record, link.address));
            for &(picture, index) in &loose[axis] {
                let on_screen = along(search.corner((picture, index)), axis) - link.offset;
                let pixels = on_screen + scroll(&record.pictures[picture].ram, link.camera);
                placements[picture][index][axis] = Placement {
                    position,
                    camera: link.camera,
                    pixels,
                    on_screen,
                    borrows: false,
                };
            }
        }
    }
}

struct Search<'a> {
    record: &'a Record,
    /// The variables that are ever weighed against another.
    compared: BTreeSet<u16>,
}

impl Search<'_> {
    fn sightings_of(&self, slot: u8) -> Vec<Seen> {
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

    fn corner(&self, (picture, index): Seen) -> Point {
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
            .iter()
            .filter_map(|&address| self.steady_link(&moves, axis, address, camera));
        // With no position of its own, a hero is tested by the camera's.
        let is_camera = |link: &Link| {
            camera.is_some_and(|camera| camera == whole_pixels(self.record, link.address))
        };
        let links = links.filter(|link| NEAR.contains(&link.offset) || is_camera(link));
        links.min_by_key(|link| {
            (link.offset + HARDWARE_OFFSET[axis])
                .abs()
                .min(link.offset.abs())
        })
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

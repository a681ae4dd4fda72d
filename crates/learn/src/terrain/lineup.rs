//! Lines a map up with the background, to learn which tiles show which of its cells.

use std::collections::BTreeSet;

use bus::{AddressSet, CONTINUE, Machine};
use symbols::Place;

use super::grid::Grid;
use super::walker::Heading;
use crate::clip::{Follower, Step};

/// The tiles that are wholly or partly on screen.
const SCREEN: [i32; 2] = [21, 19];
/// A cell that is read lies within this many tiles of one of the entity's objects.
const NEAR: i32 = 3;
const PATIENCE: usize = 10;

/// A tile on screen, and the byte of the cell that it shows.
#[derive(Clone, Copy, Debug)]
pub(super) struct Match {
    pub tile: u8,
    pub byte: u8,
}

type Row = [u8; SCREEN[0] as usize];

/// A picture, with the place of some cell in it.
pub(super) struct Sighting {
    machine: Machine,
    anchor: Place,
}

impl Sighting {
    /// None if the game reads no cell soon after this moment, whichever way the player goes.
    pub fn after(machine: &Machine, grid: &Grid) -> Option<Self> {
        let mut watched = AddressSet::default();
        grid.loads.iter().for_each(|at| watched.insert(at.address));
        [Heading::RIGHT, Heading::LEFT]
            .into_iter()
            .find_map(|heading| {
                let mut machine = heading.held_on(machine);
                let anchor = (0..PATIENCE).find_map(|_| {
                    let mut first = None;
                    machine.run_frame(&mut Follower(&watched, |machine: &Machine| {
                        let step = Step::of(machine);
                        first = first.or(step.read.filter(|_| grid.loads.contains(&step.at)));
                        CONTINUE
                    }));
                    first
                })?;
                machine
                    .picture()
                    .lcd_on()
                    .then_some(Self { machine, anchor })
            })
    }

    /// The tiles on screen, taking the anchor to be where bytes and tiles tell most about each
    /// other.
    pub fn matches(&self, grid: &Grid) -> Vec<Match> {
        let background = self.background();
        let choices = self.tiles_near_objects().into_iter();
        let choices = choices.map(|anchor| self.matches_from(grid, &background, anchor));
        let scored = choices.map(|matches| (shared_information(&matches), matches));
        let best = scored.max_by(|a, b| a.0.total_cmp(&b.0));
        best.map(|(_, matches)| matches).unwrap_or_default()
    }

    /// The scroll is the middle line's, which a status bar leaves alone.
    fn scroll(&self) -> bus::LineScroll {
        self.machine.picture().scroll(bus::HEIGHT / 2)
    }

    /// The tiles on screen by row, but for the rows that are scrolled apart or under the window.
    fn background(&self) -> Vec<Option<Row>> {
        let (picture, scroll) = (self.machine.picture(), self.scroll());
        let row = |row: i32| {
            let line = (8 * row + 4 - i32::from(scroll.y % 8)).clamp(0, bus::HEIGHT as i32 - 1);
            let is_level = picture.scroll(line as usize) == scroll
                && picture.window_start(line as usize) != Some(0)
                && 8 * row - i32::from(scroll.y % 8) < bus::HEIGHT as i32;
            let start = scroll.map + (u16::from(scroll.y / 8) + row as u16) % 32 * 32;
            let tile = |column| (u16::from(scroll.x / 8) + column as u16) % 32;
            is_level.then(|| std::array::from_fn(|column| self.machine.peek(start + tile(column))))
        };
        (0..SCREEN[1]).map(row).collect()
    }

    fn tiles_near_objects(&self) -> BTreeSet<[i32; 2]> {
        let objects = self.machine.picture().objects().iter();
        let tiles = objects.map(|drawn| [drawn.object.left() / 8, drawn.object.top() / 8]);
        let around = |[x, y]: [i32; 2]| {
            (-NEAR..=NEAR).flat_map(move |dx| (-NEAR..=NEAR).map(move |dy| [x + dx, y + dy]))
        };
        tiles.flat_map(around).collect()
    }

    /// With the anchor's cell starting at the tile `anchor`.
    fn matches_from(
        &self,
        grid: &Grid,
        background: &[Option<Row>],
        anchor: [i32; 2],
    ) -> Vec<Match> {
        // A screen that is not scrolled sideways shows one column less.
        let columns = SCREEN[0] - i32::from(self.scroll().x.is_multiple_of(8));
        let offset = |axis: usize, tile: i32| {
            (tile - anchor[axis]).div_euclid(grid.tiles) * grid.strides[axis]
        };
        let rows = (0..)
            .zip(background)
            .filter_map(|(y, row)| Some((y, row.as_ref()?)));
        let matches = rows.flat_map(|(y, row)| {
            (0..columns).zip(row).map(move |(x, &tile)| {
                let cell = self.anchor.offset((offset(0, x) + offset(1, y)) as i16);
                let byte = cell.peek(&self.machine);
                Match { tile, byte }
            })
        });
        matches.collect()
    }
}

/// How much a tile tells of its cell's byte, less what it leaves open, in bits.
fn shared_information(matches: &[Match]) -> f64 {
    let entropy = |key: fn(&Match) -> [u8; 2]| {
        let mut keys: Vec<_> = matches
            .iter()
            .map(|it| u16::from_le_bytes(key(it)))
            .collect();
        keys.sort_unstable();
        let shares = keys
            .chunk_by(u16::eq)
            .map(|same| same.len() as f64 / matches.len() as f64);
        -shares.map(|share| share * share.log2()).sum::<f64>()
    };
    let left_open = entropy(|it| [it.tile, it.byte]) - entropy(|it| [it.tile, 0]);
    let told = entropy(|it| [0, it.byte]) - left_open;
    told - left_open
}

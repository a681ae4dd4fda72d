//! Lines a map up with the background, to learn which tiles show which of its cells.

use std::collections::BTreeSet;

use bus::{HEIGHT, Machine, WIDTH};
use hitbox::Point;
use symbols::Place;

use super::grid::{Anchor, Grid};
use super::outing::Outing;
use super::player::scroll;
use crate::coordinate::{along, point};

pub(super) const TILE: i32 = 8;
/// The tiles across the background, after which it repeats.
pub(super) const RING: i32 = 32;
/// A cell that is read lies within this many tiles of the player's object.
const NEAR: i32 = 4;

/// A tile on screen, and the byte of the cell that it shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Match {
    pub tile: u8,
    pub byte: u8,
}

/// Where a map lies behind one picture.
#[derive(Clone, Copy)]
pub(super) struct Lineup<'a> {
    pub machine: &'a Machine,
    pub grid: Grid,
    pub cell: Place,
    /// The tile of the background at which that cell starts.
    pub tile: Point,
    /// Whether the map repeats as the background does.
    pub is_ring: bool,
}

impl<'a> Lineup<'a> {
    /// The one in which the tiles tell most about the bytes. Rooms may differ in width, so each of
    /// `grids` is tried.
    pub fn best(outing: &Outing<'a>, loads: &BTreeSet<Place>, grids: &[Grid]) -> Option<Self> {
        let scored = grids.iter().map(|&grid| Self::scored(outing, loads, grid));
        clearly_best(scored.flatten())
    }

    /// The best with one grid, and how many bytes its tiles foretell.
    pub fn scored(outing: &Outing<'a>, loads: &BTreeSet<Place>, grid: Grid) -> Option<(f64, Self)> {
        /// What each tile from the player counts against a lineup.
        const DOUBT: f64 = 0.2;
        let machine = &outing.start.machine;
        let background = background(machine);
        let Anchor { cell, at } = grid.anchor(outing, loads)?;
        let shifts = (-NEAR..=NEAR).flat_map(|x| (-NEAR..=NEAR).map(move |y| Point::new(x, y)));
        let choices = shifts.flat_map(|shift| [(shift, false), (shift, true)]);
        let scored = choices.map(|(shift, is_ring)| {
            let tile = point(|axis| along(at, axis).div_euclid(TILE)) + shift;
            let lineup = Self {
                machine,
                grid,
                cell,
                tile,
                is_ring,
            };
            let doubts = shift.x.abs() + shift.y.abs() + i32::from(is_ring);
            let foretold = foretold(lineup.matches_of(&background));
            (foretold - DOUBT * f64::from(doubts), lineup)
        });
        scored.max_by(|a, b| a.0.total_cmp(&b.0))
    }

    pub fn matches(&self) -> Vec<Match> {
        self.matches_of(&background(self.machine))
    }

    /// How many bytes its tiles foretell.
    pub fn score(&self) -> f64 {
        foretold(self.matches())
    }

    /// The byte of the cell at a point of the background.
    pub fn byte_at(&self, at: Point) -> u8 {
        self.cell_of(point(|axis| along(at, axis).div_euclid(TILE)))
            .peek(self.machine)
    }

    /// Each tile on screen, with the columns and rows from `cell` to the one that it shows.
    pub fn placed_matches(&self) -> impl Iterator<Item = (Point, Match)> {
        let background = background(self.machine);
        let matches = self.matches_of(&background);
        let cells = background.into_iter().map(|(at, _)| self.cells_to(at));
        cells.zip(matches)
    }

    fn cells_to(&self, tile: Point) -> Point {
        point(|axis| {
            let [to, from] = [tile, self.tile].map(|tile| match self.is_ring {
                true => along(tile, axis).rem_euclid(RING),
                false => along(tile, axis),
            });
            ((to - from) * TILE).div_euclid(self.grid.size)
        })
    }

    fn cell_of(&self, tile: Point) -> Place {
        self.cell
            .offset(self.grid.offset(self.cells_to(tile)) as i16)
    }

    fn matches_of(&self, background: &[(Point, u8)]) -> Vec<Match> {
        let pair = |&(at, tile): &(Point, u8)| Match {
            tile,
            byte: self.cell_of(at).peek(self.machine),
        };
        background.iter().map(pair).collect()
    }
}

/// The first, unless another scores well above it.
pub(super) fn clearly_best<T>(scored: impl Iterator<Item = (f64, T)>) -> Option<T> {
    let handicapped = scored
        .enumerate()
        .map(|(rank, (score, choice))| match rank {
            0 => (1.2 * score + 5.0, choice),
            _ => (score, choice),
        });
    let best = handicapped.max_by(|a, b| a.0.total_cmp(&b.0));
    best.map(|(_, choice)| choice)
}

/// The tiles on screen, but for the rows that are scrolled apart or under the window.
pub(super) fn background(machine: &Machine) -> Vec<(Point, u8)> {
    let (picture, corner) = (machine.picture(), scroll(machine));
    let level = picture.scroll(HEIGHT / 2);
    let span = |first: i32, pixels: usize| first / TILE..=(first + pixels as i32 - 1) / TILE;
    let rows = span(corner.y, HEIGHT).filter(|row| {
        let line = (row * TILE + TILE / 2 - corner.y).clamp(0, HEIGHT as i32 - 1) as usize;
        picture.scroll(line) == level && picture.window_start(line).is_none_or(|x| x >= WIDTH / 2)
    });
    let tiles = rows.flat_map(|y| span(corner.x, WIDTH).map(move |x| Point::new(x, y)));
    let number = |at: Point| machine.peek(level.map + (at.y % RING * RING + at.x % RING) as u16);
    tiles.map(|at| (at, number(at))).collect()
}

/// How many more bytes than by chance are the same as that of another tile of their number.
fn foretold(mut matches: Vec<Match>) -> f64 {
    let pairs = |count: usize| (count * count.saturating_sub(1)) as f64;
    let mut bytes = [0; 256];
    matches
        .iter()
        .for_each(|it| bytes[usize::from(it.byte)] += 1);
    let chance = bytes.into_iter().map(pairs).sum::<f64>() / pairs(matches.len()).max(1.0);
    matches.sort_unstable_by_key(|it| u16::from_be_bytes([it.tile, it.byte]));
    let tiles = matches.chunk_by(|a, b| a.tile == b.tile);
    let gain = |same: &[Match]| {
        let agreeing: f64 = same.chunk_by(Match::eq).map(|it| pairs(it.len())).sum();
        same.len() as f64 * (agreeing / pairs(same.len()) - chance)
    };
    tiles.filter(|same| same.len() > 1).map(gain).sum()
}

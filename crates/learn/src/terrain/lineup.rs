//! Lines a map up with the background, to learn which tiles show which of its cells.

use std::collections::BTreeSet;

use bus::{HEIGHT, Machine, WIDTH};
use hitbox::{Point, Rect};
use symbols::Place;

use super::bearing::Bearing;
use super::footing::Footing;
use super::grid::Grid;
use super::outing::Outing;
use super::passage::Passages;
use super::player::scroll;
use crate::coordinate::{AXES, along, point};

pub(super) const TILE: i32 = 8;
/// The tiles across the background, after which it repeats.
pub(super) const RING: i32 = 32;
const VRAM: u16 = 0x8000;
/// What it counts for that a map does not repeat, and that a packed one starts with the background.
const PLAIN: f64 = 0.2;
const IN_LINE: f64 = 8.0;

/// A tile on screen, and the value of the cell that it shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Match {
    pub tile: u8,
    pub value: u8,
}

/// What is known of a map before it is lined up.
#[derive(Clone, Copy)]
pub(super) struct Clues<'a> {
    pub loads: &'a BTreeSet<Place>,
    /// Of some of its values, or of none.
    pub passages: &'a Passages,
}

/// Where a map lies behind one picture.
#[derive(Clone, Copy)]
pub(super) struct Lineup<'a> {
    pub machine: &'a Machine,
    pub grid: Grid,
    pub cell: Place,
    /// The tile of the background at which that byte's first cell starts.
    pub tile: Point,
    /// Whether the map repeats as the background does.
    pub is_ring: bool,
    /// Around the tiles that the player could walk to.
    pub walked: Rect,
}

impl<'a> Lineup<'a> {
    /// The one in which the tiles tell most about the values, and its score.
    pub fn scored(outing: &Outing<'a>, clues: Clues, grid: Grid) -> Option<(f64, Self)> {
        let Clues { loads, passages } = clues;
        let machine = &outing.start.machine;
        let (background, anchors) = (background(machine), outing.anchors(loads));
        let typical = grid.typical(&anchors)?;
        let walked = outing.paces().map(|pace| tile_at(pace.at));
        let walked = Rect::around(walked.map(|at| Rect::default().moved(at)))?;
        let bearing = Bearing {
            outing,
            grid,
            loads,
            typical,
        };
        let footing = Footing::of(outing);
        let [across, down] = AXES.map(|axis| bearing.tiles(axis));
        let tiles = across.iter().flat_map(|x| down.iter().map(move |y| (x, y)));
        let choices = tiles.flat_map(|tile| [(tile, false), (tile, true)]);
        let lap = Rect::new(0, 0, RING - 1, RING - 1);
        let wraps = background.iter().any(|it| !lap.contains(it.0));
        // A level in ROM cannot be renewed as it scrolls.
        let may_repeat =
            typical.cell.address >= VRAM || grid.cells_in_line() * grid.size == RING * TILE;
        let scored = choices.filter_map(|((x, y), is_ring)| {
            let tile = Point::new(x.0, y.0);
            let lineup = Self {
                machine,
                grid,
                cell: typical.cell,
                tile,
                is_ring,
                walked,
            };
            let is_astride = grid.find(typical.cell, lineup.cells_to(Point::default())).1 != 0;
            let passage_of = |tile| passages.get(&lineup.value_of(tile)).copied();
            let doubt = x.1
                + y.1
                + footing.doubt(passage_of)
                + PLAIN * f64::from(is_ring)
                + IN_LINE * f64::from(is_astride);
            let is_new = !is_ring || may_repeat && (wraps || !lap.contains(tile));
            is_new.then(|| (foretold(&lineup.matches_of(&background)) - doubt, lineup))
        });
        scored.max_by(|a, b| a.0.total_cmp(&b.0))
    }

    pub fn matches(&self) -> Vec<Match> {
        self.matches_of(&background(self.machine))
    }

    /// How many values its tiles foretell.
    pub fn score(&self) -> f64 {
        foretold(&self.matches())
    }

    /// The value of the cell at a point of the background.
    pub fn value_at(&self, at: Point) -> u8 {
        self.value_of(tile_at(at))
    }

    /// Each tile on screen, with the columns and rows from `cell` to the one that it shows.
    pub fn placed_matches(&self) -> impl Iterator<Item = (Point, Match)> {
        let background = background(self.machine);
        let matches = self.matches_of(&background);
        let cells = background.into_iter().map(|(at, _)| self.cells_to(at));
        cells.zip(matches)
    }

    pub fn cells_to(&self, tile: Point) -> Point {
        point(|axis| {
            let [to, from] = [tile, self.tile].map(|tile| match self.is_ring {
                true => along(tile, axis).rem_euclid(RING),
                false => along(tile, axis),
            });
            ((to - from) * TILE).div_euclid(self.grid.size)
        })
    }

    fn value_of(&self, tile: Point) -> u8 {
        self.grid
            .value(self.cell, self.cells_to(tile), self.machine)
    }

    fn matches_of(&self, background: &[(Point, u8)]) -> Vec<Match> {
        let pair = |&(at, tile): &(Point, u8)| Match {
            tile,
            value: self.value_of(at),
        };
        background.iter().map(pair).collect()
    }
}

pub(super) fn tile_at(at: Point) -> Point {
    point(|axis| along(at, axis).div_euclid(TILE))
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

/// The tiles on screen in order of number, but for the rows that are scrolled apart or under the window.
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
    let mut tiles = Vec::from_iter(tiles.map(|at| (at, number(at))));
    tiles.sort_by_key(|it| it.1);
    tiles
}

/// How many more values than by chance are the same as that of another tile of their number.
/// `matches` are in order of tile.
fn foretold(matches: &[Match]) -> f64 {
    let mut counts = [0_u32; 256];
    let mut share_agreeing = |matches: &[Match]| {
        let mut pairs = 0;
        for it in matches {
            pairs += counts[usize::from(it.value)];
            counts[usize::from(it.value)] += 1;
        }
        for it in matches {
            counts[usize::from(it.value)] = 0;
        }
        f64::from(2 * pairs) / (matches.len() * matches.len().saturating_sub(1)).max(1) as f64
    };
    let chance = share_agreeing(matches);
    let tiles = matches.chunk_by(|a, b| a.tile == b.tile);
    let gain = |same: &[Match]| same.len() as f64 * (share_agreeing(same) - chance);
    tiles.filter(|same| same.len() > 1).map(gain).sum()
}

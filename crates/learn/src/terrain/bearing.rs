//! Where a map lies by its reads alone: a walk reads the cells at the figure's side and feet.
//! It decides among lineups when the art does not.

use std::collections::BTreeSet;

use hitbox::Point;
use symbols::Place;

use super::grid::{Anchor, Grid};
use super::heading::Heading;
use super::lineup::TILE;
use super::outing::{Outing, Walk};
use crate::coordinate::along;
use crate::tally::Tally;

/// A cell that is read lies within this many tiles of the player's object.
const NEAR: i32 = 4;
/// What a lineup loses for the square of the tiles by which it is out, and the most that it can.
const DOUBT: f64 = 4.0;
const MOST_DOUBT: f64 = 40.0;

pub(super) struct Bearing<'a> {
    pub outing: &'a Outing<'a>,
    pub grid: Grid,
    pub loads: &'a BTreeSet<Place>,
    pub typical: Anchor,
}

impl Bearing<'_> {
    /// The tiles of the background at which the typical read's byte may start along an axis, each
    /// with what counts against it.
    pub fn tiles(&self, axis: usize) -> Vec<(i32, f64)> {
        let player = along(self.typical.at, axis);
        let span = (along(self.grid.rest_of_byte(), axis) + 1) * self.grid.size;
        let measured = match axis {
            _ if span > self.grid.size => None,
            0 => self.by_sides(),
            _ => self.by_feet(),
        };
        let doubt = |start: i32| match measured {
            Some(measured) => doubt_of(start - measured),
            None => doubt_of((start - player).max(player - start - span).max(0)) / 4.0,
        };
        let tile = player.div_euclid(TILE);
        let tiles = tile - NEAR - (span / TILE - 1)..=tile + NEAR;
        tiles.map(|tile| (tile, doubt(tile * TILE))).collect()
    }

    /// The cells that a walk comes to are as far ahead going left as going right.
    fn by_sides(&self) -> Option<i32> {
        let figure = self.outing.start.figure;
        let [right, left] = [Heading::RIGHT, Heading::LEFT].map(|heading| {
            let side = match heading == Heading::RIGHT {
                true => figure.x2 + 1,
                false => figure.x1 - self.grid.size,
            };
            let reads = self.reads(self.outing.walk(heading)?);
            median(reads.map(|(read, cells)| read.at.x + side - cells.x * self.grid.size))
        });
        Some(right?.midpoint(left?))
    }

    /// The lowest row that a walk reads has the feet in it, or is the floor under them.
    fn by_feet(&self) -> Option<i32> {
        let (start, size) = (self.outing.start, self.grid.size);
        let walks = [Heading::RIGHT, Heading::LEFT].map(|it| self.outing.walk(it));
        let reads = walks
            .into_iter()
            .flatten()
            .flat_map(|walk| self.reads(walk));
        let reads = Vec::from_iter(reads.filter(|it| it.0.at.y == start.player.at.y));
        let rows: Tally<_> = reads.iter().map(|it| it.1.y).collect();
        let is_usual = |&(_, count): &(i32, usize)| 4 * count >= rows.winning_votes();
        let lowest = rows.ranking().into_iter().filter(is_usual).max()?.0;
        let byte_in = |row| {
            let in_row = reads.iter().filter(|it| it.1.y == row);
            Tally::from_iter(in_row.map(|it| it.0.cell.peek(&start.machine))).winner()
        };
        let is_floor = byte_in(lowest - 1).is_some_and(|it| Some(it) != byte_in(lowest));
        let feet = start.player.at.y + start.figure.y2;
        let top = if is_floor { feet + 1 } else { feet - size / 2 };
        Some(top - lowest * size)
    }

    /// Each with its columns and rows from the typical one.
    fn reads(&self, walk: &Walk) -> impl Iterator<Item = (Anchor, Point)> {
        let (grid, typical) = (self.grid, self.typical);
        let near = walk
            .anchors(self.loads)
            .filter(move |it| grid.is_near(typical, it.cell, it.at));
        near.map(move |it| {
            let moved = grid.cell_at(it.at) - grid.cell_at(typical.at);
            (it, grid.apart(typical, it) + moved)
        })
    }
}

fn doubt_of(pixels: i32) -> f64 {
    let tiles = f64::from(pixels) / f64::from(TILE);
    (DOUBT * tiles * tiles).min(MOST_DOUBT + tiles.abs())
}

fn median(numbers: impl Iterator<Item = i32>) -> Option<i32> {
    let mut numbers = Vec::from_iter(numbers);
    numbers.sort_unstable();
    numbers.get(numbers.len() / 2).copied()
}

//! Places each picture in its level, so that those of one room agree.

use std::cmp::Reverse;

use bus::{HEIGHT, Machine, WIDTH};
use hitbox::Point;
use symbols::Place;

use super::grid::Grid;
use super::lineup::{Lineup, RING, TILE};
use super::player::scroll;
use super::scrolling::Odometer;
use crate::coordinate::{AXES, along, point};
use crate::tally::Tally;

const ODOMETERS: usize = 6;
/// Pixels. A level that scrolls is taken to go on this far past what was seen of it.
pub(super) const BEYOND: i32 = 1024;

/// How a point of the background is turned into one of the level.
#[derive(Clone, Copy, Debug)]
pub(super) struct Camera {
    pub odometers: [Odometer; 2],
    pub is_ring: bool,
}

/// What is the same for all the pictures of a room.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Site {
    pub grid: Grid,
    /// The byte that starts at `corner`, which is less than a byte's cells from the level's own. Under a
    /// status bar it may come before the start of the map's bank, which it names all the same.
    pub first: Place,
    pub corner: [i32; 2],
}

impl Camera {
    /// The one by which most pictures are of one room.
    pub fn find(lineups: &[Lineup]) -> Option<Self> {
        let [xs, ys] = AXES.map(|axis| {
            let mut odometers = Odometer::variables(lineups, axis);
            odometers.sort_by_cached_key(|&odometer| {
                let odometers = AXES.map(|it| if it == axis { odometer } else { Odometer::None });
                let is_ring = false;
                Reverse(Self { odometers, is_ring }.sites(lineups).winning_votes())
            });
            odometers.truncate(ODOMETERS);
            odometers.insert(0, Odometer::None);
            odometers
        });
        let pairs = xs.iter().flat_map(|&x| ys.iter().map(move |&y| [x, y]));
        let camera = |is_ring| move |odometers| Self { odometers, is_ring };
        let all = pairs
            .map(camera(false))
            .chain([[Odometer::None; 2]].map(camera(true)));
        // Only pictures of the seam tell a ring from a map that ends there.
        let seams = lineups.iter().filter(|it| it.is_ring).count();
        let votes = |it: &Self| it.sites(lineups).winning_votes() + usize::from(it.is_ring) * seams;
        all.rev().max_by_key(votes)
    }

    pub fn sites(self, lineups: &[Lineup]) -> Tally<Site> {
        lineups.iter().map(|lineup| self.site(lineup)).collect()
    }

    pub fn site(self, lineup: &Lineup) -> Site {
        let Lineup { machine, grid, .. } = *lineup;
        let in_level = AXES.map(|axis| {
            let at = along(lineup.tile, axis) * TILE;
            match self.is_ring {
                true => at.rem_euclid(RING * TILE),
                false => {
                    at - along(scroll(machine), axis) + self.odometers[axis].read(machine, axis)
                }
            }
        });
        let cells = point(|axis| in_level[axis].div_euclid(grid.size));
        let (first, part) = grid.find(lineup.cell, Point::default() - cells);
        let before = |axis| part.min(along(grid.rest_of_byte(), axis));
        Site {
            grid,
            first: Place {
                bank: lineup.cell.bank,
                ..first
            },
            corner: AXES
                .map(|axis| in_level[axis].rem_euclid(grid.size) - before(axis) * grid.size),
        }
    }

    /// The first and last cell that the pictures give reason to believe in.
    pub fn cells(
        self,
        Site { grid, corner, .. }: Site,
        machines: &[&Machine],
        axis: usize,
    ) -> [i32; 2] {
        let scrolls = machines
            .iter()
            .map(|it| self.odometers[axis].read(it, axis));
        let (least, most) = (
            scrolls.clone().min().unwrap_or(0),
            scrolls.max().unwrap_or(0),
        );
        let screen = [WIDTH, HEIGHT][axis] as i32;
        let pixels = match (self.is_ring, least == most) {
            (true, _) => [corner[axis], corner[axis] + RING * TILE - 1],
            (false, true) => [least, most + screen - 1],
            (false, false) => [
                (least - BEYOND).max(least.min(0)),
                most + screen - 1 + BEYOND,
            ],
        };
        pixels.map(|at| (at - corner[axis]).div_euclid(grid.size))
    }
}

//! Describes a level by where its map is in memory, for one that the tiles do not show.

use std::collections::{BTreeMap, BTreeSet};

use bus::{HEIGHT, Machine, WIDTH};
use hitbox::{Point, Rect};

use super::camera::{BEYOND, Camera, Site};
use super::keys::keys;
use super::level::Level;
use super::lineup::{Lineup, Match, TILE};
use super::meter::Meter;
use super::packing::Packing;
use super::player::scroll;
use super::scrolling::Odometer;
use super::tiles::Tiles;
use crate::coordinate::{AXES, along, point};
use crate::table::{Table, address, list};
use crate::tally::{Tally, grouped};
use crate::write::notation::place;

const MAX_ROOMS: usize = 16;
/// The pictures that must agree on a room.
const LEAST_PICTURES: usize = 2;
/// Of those that it would be drawn on, the share that it must suit.
const LEAST_PERCENT: usize = 75;

pub(super) struct Room {
    site: Site,
    camera: Camera,
    /// The first and last cell along each axis.
    cells: [[i32; 2]; 2],
    /// The variables that lead the game to this map, with their values.
    keys: BTreeMap<u16, u8>,
    /// The level's pictures that it explains.
    pub pictures: usize,
}

/// None unless they account for most of the pictures.
pub(super) fn of(level: &Level, tiles: &Tiles, meter: &Meter) -> Vec<Room> {
    let Some(camera) = Camera::find(&level.lineups) else {
        return Vec::new();
    };
    let mut rooms = Vec::<Room>::new();
    for (site, count) in camera.sites(&level.lineups).ranking() {
        let lineups = level.lineups.iter().filter(|it| camera.site(it) == site);
        let machines: Vec<_> = lineups.map(|it| it.machine).collect();
        // A picture that was lined up wrongly is of a room that is already known.
        let is_known = |room: &Room| machines.iter().any(|it| room.is_on(it));
        if count < LEAST_PICTURES || rooms.len() == MAX_ROOMS || rooms.iter().any(is_known) {
            continue;
        }
        if meter.has_run_out() {
            break;
        }
        let mut room = Room {
            site,
            camera,
            cells: Default::default(),
            keys: keys(&machines, &level.loads, meter),
            pictures: 0,
        };
        let shown = level.lineups.iter().filter(|it| room.is_on(it.machine));
        let (suited, others): (Vec<&Lineup>, Vec<_>) = shown.partition(|it| room.suits(it));
        log::debug!(
            "{site:X?} suits {} pictures, but not {}",
            suited.len(),
            others.len()
        );
        if 100 * suited.len() >= LEAST_PERCENT * (suited.len() + others.len()) {
            let machines: Vec<_> = suited.iter().map(|it| it.machine).collect();
            room.cells = AXES.map(|axis| camera.cells(site, &machines, axis));
            let agrees = |it| tiles.agree(level, it);
            room.keep_to_one_line(&suited, agrees);
            room.leave_out_bar(&suited, agrees);
            room.keep_to_bank();
            room.pictures = suited.len();
            rooms.push(room);
        }
    }
    let pictures: usize = rooms.iter().map(|it| it.pictures).sum();
    log::debug!(
        "{pictures} of {} pictures are in a room, by {camera:X?}",
        level.lineups.len()
    );
    rooms.retain(|_| 2 * pictures > level.lineups.len());
    rooms
}

impl Room {
    fn is_on(&self, machine: &Machine) -> bool {
        self.keys
            .iter()
            .all(|(&at, &value)| machine.peek(at) == value)
    }

    fn lineup<'a>(&self, machine: &'a Machine) -> Lineup<'a> {
        let (site, camera) = (self.site, self.camera);
        let tile = point(|axis| {
            let scrolled = camera.odometers[axis].read(machine, axis);
            let laps = scrolled - along(scroll(machine), axis);
            (site.corner[axis] - laps).div_euclid(TILE)
        });
        Lineup {
            machine,
            grid: site.grid,
            cell: site.first,
            tile,
            is_ring: camera.is_ring,
            walked: Rect::default(),
        }
    }

    /// Whether it explains a picture about as well as that picture's own lineup does.
    fn suits(&self, own: &Lineup) -> bool {
        const BYTE_CELLS: i32 = 8;
        const NEARLY: f64 = 0.95;
        /// By so much, art that tells little favours one lineup or another by chance.
        const CHANCE: f64 = 8.0;
        let lineup = self.lineup(own.machine);
        let (read, _) = lineup.grid.find(lineup.cell, lineup.cells_to(own.tile));
        let bytes = i32::from(read.address) - i32::from(own.cell.address);
        let apart = lineup
            .grid
            .cells(bytes * lineup.grid.packing.cells_in_byte());
        let is_same_map = read.bank == own.cell.bank && apart.reach() <= BYTE_CELLS;
        let chance = if is_same_map { CHANCE } else { 0.0 };
        self.camera.site(own) == self.site || lineup.score() >= NEARLY * own.score() - chance
    }

    /// The first and last cell along an axis that the player could walk to.
    fn walked(&self, pictures: &[&Lineup], axis: usize) -> [i32; 2] {
        let ends = |picture: &&Lineup| {
            let (lineup, Rect { x1, y1, x2, y2 }) = (self.lineup(picture.machine), picture.walked);
            [Point::new(x1, y1), Point::new(x2, y2)].map(|it| along(lineup.cells_to(it), axis))
        };
        let ends = pictures.iter().flat_map(ends);
        [ends.clone().min(), ends.max()].map(|it| it.unwrap_or(0))
    }

    /// Past the end of a row or column is the next one's start. Where the player walked, and then
    /// the tiles, tell where that is.
    fn keep_to_one_line(&mut self, pictures: &[&Lineup], agrees: impl Fn(Match) -> bool) {
        let grid = self.site.grid;
        let axis = 1 - grid.long_axis();
        let length = grid.cells_in_line();
        let lineups = Vec::from_iter(pictures.iter().map(|it| self.lineup(it.machine)));
        let matches = lineups.iter().flat_map(Lineup::placed_matches);
        let agreeing = matches.filter(|&(_, it)| agrees(it));
        let agreeing = Tally::from_iter(agreeing.map(|(cells, _)| along(cells, axis)));
        let ([first, last], [least, most]) = (self.cells[axis], self.walked(pictures, axis));
        let best = (first..=last + 1 - length).max_by_key(|&start| {
            let line = start..start + length;
            let tiles = line.clone().map(|cell| agreeing.count(&cell));
            // What stopped the player is in the map too, if there is room for it.
            let holds = [least - 1, most + 1].iter().all(|it| line.contains(it));
            let fills_screen = length * grid.size >= [WIDTH, HEIGHT][axis] as i32;
            (holds || fills_screen, tiles.sum::<usize>(), -start.abs())
        });
        if let Some(start) = best {
            self.cells[axis] = [start, start + length - 1];
        }
    }

    /// A status bar in the background lies over whatever follows the map in memory. Its rows have
    /// values that the level has not, and that their tiles do not show.
    fn leave_out_bar(&mut self, pictures: &[&Lineup], agrees: impl Fn(Match) -> bool) {
        const STRANGE_VALUES: usize = 3;
        const MOST_PERCENT: usize = 90;
        let ([first, last], [_, bottom]) = (self.cells[1], self.walked(pictures, 1));
        let lineups = Vec::from_iter(pictures.iter().map(|it| self.lineup(it.machine)));
        let matches = lineups.iter().flat_map(Lineup::placed_matches);
        let rows = grouped(matches.map(|(cells, it)| (cells.y, it)));
        let starts_bar = |&row: &i32| {
            let above = rows.range(..row).flat_map(|it| it.1);
            let usual = BTreeSet::from_iter(above.map(|it| it.value));
            let own = rows.get(&row).map_or(&[][..], Vec::as_slice);
            let values = BTreeSet::from_iter(own.iter().map(|it| it.value));
            let agreeing = own.iter().filter(|&&it| agrees(it)).count();
            values.difference(&usual).count() >= STRANGE_VALUES
                && 100 * agreeing < MOST_PERCENT * own.len()
        };
        let is_still = (last - first - 1) * self.site.grid.size <= HEIGHT as i32;
        if is_still && let Some(row) = (bottom + 2..=last).find(starts_bar) {
            self.cells[1][1] = row - 1;
        }
    }

    /// Leaves out the rows or columns that would start before the map's bank does.
    fn keep_to_bank(&mut self) {
        let Site { grid, first, .. } = self.site;
        let axis = grid.long_axis();
        let is_in_bank = |&line: &i32| {
            let cell = point(|it| if it == axis { line } else { self.cells[it][0] });
            grid.find(first, cell).0.bank == first.bank
        };
        let [start, end] = self.cells[axis];
        self.cells[axis][0] = (start..=end).find(is_in_bank).unwrap_or(start);
    }

    /// Whether it goes on past the screen, to an end that was not measured.
    pub fn scrolls(&self) -> bool {
        let grid = self.site.grid;
        let [first, last] = self.cells[grid.long_axis()];
        !self.camera.is_ring && (last - first) * grid.size >= BEYOND
    }

    /// Those that its zones must pass.
    pub fn tests(&self) -> impl Iterator<Item = String> {
        let test = |(&at, value)| format!("{{ at = {}, is = {value} }}", address(at));
        self.keys.iter().map(test)
    }

    pub fn map(&self, name: &str) -> Table {
        let Site {
            grid,
            first,
            corner,
        } = self.site;
        let [[left, right], [top, bottom]] = self.cells;
        let (at, part) = grid.find(first, Point::new(left, top));
        // A profile's map starts with the first cell of a byte.
        let start = point(|axis| self.cells[axis][0] - part.min(along(grid.rest_of_byte(), axis)));
        let origin = AXES.map(|axis| corner[axis] + grid.size * along(start, axis));
        let Packing { bits, high_first } = grid.packing;
        Table::new(&format!("[maps.{name}]"))
            .key("at", place(&at))
            .key("cell", grid.size)
            .key_if("bits", (grid.packing != Packing::NONE).then_some(bits))
            .key_if("high_first", high_first.then_some(true))
            .key("columns", right - start.x + 1)
            .key("rows", bottom - start.y + 1)
            .key("step", grid.strides[0])
            .key("stride", grid.strides[1])
            .key("origin", list(origin))
            .key("scroll", list(self.camera.odometers.map(Odometer::amount)))
            .key_if("wrap", self.camera.is_ring.then_some(true))
    }
}

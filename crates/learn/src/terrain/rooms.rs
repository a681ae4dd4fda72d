//! Describes a level by where its map is in memory, for one that the tiles do not show.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use bus::{Buttons, HEIGHT, Machine, WIDTH};
use hitbox::Point;
use symbols::Place;

use super::grid::Grid;
use super::heading::Heading;
use super::level::Level;
use super::lineup::{Lineup, Match, RING, TILE};
use super::player::scroll;
use super::probes::{Listener, Read, watching};
use super::scrolling::Odometer;
use super::tiles::Tiles;
use crate::clip::{Clip, Step};
use crate::coordinate::{AXES, along, point};
use crate::table::{Table, address, list};
use crate::tally::Tally;
use crate::write::notation::place;

const MAX_ROOMS: usize = 8;
/// The pictures that must agree on a room.
const LEAST_PICTURES: usize = 2;
/// Of those that it would be drawn on, the share that it must suit.
const LEAST_PERCENT: usize = 75;
const ODOMETERS: usize = 6;
/// Pixels. A level that scrolls is taken to go on this far past what was seen of it.
const BEYOND: i32 = 64;
/// Enough for the player to set off.
const FRAMES: usize = 12;

/// How a point of the background is turned into one of the level.
#[derive(Clone, Copy, Debug)]
struct Camera {
    odometers: [Odometer; 2],
    is_ring: bool,
}

/// What is the same for all the pictures of a room.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Site {
    grid: Grid,
    /// The cell that starts at `corner`, which is less than a cell from the level's own.
    first: Place,
    corner: [i32; 2],
}

pub(super) struct Room {
    site: Site,
    camera: Camera,
    /// The first and last cell along each axis.
    cells: [[i32; 2]; 2],
    /// The variables that lead the game to this map, with their values.
    keys: BTreeMap<u16, u8>,
}

/// None unless they account for most of the pictures.
pub(super) fn of(level: &Level, tiles: &Tiles) -> Vec<Room> {
    let Some(camera) = Camera::find(&level.lineups) else {
        return Vec::new();
    };
    let (mut rooms, mut pictures) = (Vec::<Room>::new(), 0);
    for (site, count) in camera.sites(&level.lineups).ranking() {
        let lineups = level.lineups.iter().filter(|it| camera.site(it) == site);
        let machines: Vec<_> = lineups.map(|it| it.machine).collect();
        // A picture that was lined up wrongly is of a room that is already known.
        let is_known = |room: &Room| machines.iter().any(|it| room.is_on(it));
        if count < LEAST_PICTURES || rooms.len() == MAX_ROOMS || rooms.iter().any(is_known) {
            continue;
        }
        let mut room = Room {
            site,
            camera,
            cells: Default::default(),
            keys: keys(&machines, &level.loads),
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
            let agrees = |it: Match| tiles.passages.get(&it.tile) == level.passages.get(&it.byte);
            room.keep_to_one_line(&machines, agrees);
            pictures += suited.len();
            rooms.push(room);
        }
    }
    log::debug!(
        "{pictures} of {} pictures are in a room, by {camera:X?}",
        level.lineups.len()
    );
    rooms.retain(|_| 2 * pictures > level.lineups.len());
    rooms
}

impl Camera {
    /// The one by which most pictures are of one room.
    fn find(lineups: &[Lineup]) -> Option<Self> {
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
        all.rev()
            .max_by_key(|camera| camera.sites(lineups).winning_votes())
    }

    fn sites(self, lineups: &[Lineup]) -> Tally<Site> {
        lineups.iter().map(|lineup| self.site(lineup)).collect()
    }

    fn site(self, lineup: &Lineup) -> Site {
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
        Site {
            grid,
            first: lineup.cell.offset(grid.offset(cells).wrapping_neg() as i16),
            corner: in_level.map(|at| at.rem_euclid(grid.size)),
        }
    }

    /// The first and last cell that the pictures give reason to believe in.
    fn cells(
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
        }
    }

    /// Whether it explains a picture about as well as that picture's own lineup does.
    fn suits(&self, own: &Lineup) -> bool {
        const NEARLY: f64 = 0.95;
        self.camera.site(own) == self.site
            || self.lineup(own.machine).score() >= NEARLY * own.score()
    }

    /// Past the end of a row or column is the next one's start. The tiles tell where that is.
    fn keep_to_one_line(&mut self, machines: &[&Machine], agrees: impl Fn(Match) -> bool) {
        let grid = self.site.grid;
        let axis = 1 - grid.long_axis();
        let length = (grid.strides[1 - axis] / grid.strides[axis]).abs();
        let mut agreeing = Tally::default();
        for machine in machines {
            let lineup = self.lineup(machine);
            let matches = lineup.placed_matches().filter(|&(_, it)| agrees(it));
            matches.for_each(|(cells, _)| agreeing.add(along(cells, axis)));
        }
        let [first, last] = self.cells[axis];
        let best = (first..=last + 1 - length).max_by_key(|&start| {
            let tiles = (start..start + length).map(|cell| agreeing.count(&cell));
            (tiles.sum::<usize>(), -start.abs())
        });
        if let Some(start) = best {
            self.cells[axis] = [start, start + length - 1];
        }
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
        let origin = AXES.map(|axis| corner[axis] + grid.size * self.cells[axis][0]);
        Table::new(&format!("[maps.{name}]"))
            .key(
                "at",
                place(&first.offset(grid.offset(Point::new(left, top)) as i16)),
            )
            .key("cell", grid.size)
            .key("columns", right - left + 1)
            .key("rows", bottom - top + 1)
            .key("step", grid.strides[0])
            .key("stride", grid.strides[1])
            .key("origin", list(origin))
            .key("scroll", list(self.camera.odometers.map(Odometer::amount)))
            .key_if("wrap", self.camera.is_ring.then_some(true))
    }
}

/// The variables that are the same all through a room, and that move the game's reads of the map
/// when they are changed: its number, or its address and bank.
fn keys(machines: &[&Machine], loads: &BTreeSet<Place>) -> BTreeMap<u16, u8> {
    let middle = machines[machines.len() / 2];
    let buttons = Heading::ALL
        .map(|it| it.buttons)
        .into_iter()
        .chain([Buttons::A]);
    let walks: Vec<_> = buttons.map(|it| Probing::new(middle, it, loads)).collect();
    let Some(walk) = walks.iter().find(|walk| walk.first_read.is_some()) else {
        return BTreeMap::new();
    };
    let mut start = middle.clone();
    start.set_buttons(walk.end.buttons());
    let steps = Clip::record(&start, FRAMES).steps;
    let variables: BTreeSet<_> = steps.iter().filter_map(Step::variable_read).collect();
    let is_constant = |&at: &u16| {
        let mut all = machines
            .iter()
            .copied()
            .chain(walks.iter().map(|it| &it.end));
        all.all(|machine| machine.peek(at) == middle.peek(at))
    };
    let is_key = |&at: &u16| {
        let mut machine = middle.clone();
        machine.poke(at, middle.peek(at).wrapping_add(1));
        let changed = Probing::new(&machine, start.buttons(), loads);
        let reads = changed.first_read.zip(walk.first_read);
        // What changes the game's course in some other way also changes when the read is made.
        reads.is_some_and(|((read, when), (usual, usually))| {
            read.cell != usual.cell && (read.load, when) == (usual.load, usually)
        })
    };
    let keys = variables.into_iter().filter(is_constant).filter(is_key);
    keys.map(|at| (at, middle.peek(at))).collect()
}

/// A few frames with a button held.
struct Probing {
    /// The first cell that is read, with the frame.
    first_read: Option<(Read, usize)>,
    end: Machine,
}

impl Probing {
    fn new(machine: &Machine, buttons: Buttons, loads: &BTreeSet<Place>) -> Self {
        let (mut end, mut first_read) = (machine.clone(), None);
        let mut listener = Listener::new(watching(loads));
        end.set_buttons(buttons);
        for frame in 0..FRAMES {
            listener.run_frame(&mut end);
            let read = listener.first.take().filter(|it| loads.contains(&it.load));
            first_read = first_read.or(read.zip(Some(frame)));
        }
        Self { first_read, end }
    }
}

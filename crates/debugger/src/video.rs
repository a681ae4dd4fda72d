//! Tiles, maps and objects as VRAM and the registers describe them.

use bus::{Frame, HEIGHT, Machine, Object};
use hitbox::{Point, Rect};

use crate::io::{BGP, LCDC, OBP0, SCX, SCY, WX, WY};

/// How many tiles VRAM holds.
pub const TILES: usize = 384;
/// A tile's side in pixels.
pub const TILE_SIDE: usize = 8;
/// A map's side in tiles.
pub const MAP_TILES: usize = 32;
/// A map's side in pixels.
pub const MAP_SIDE: usize = MAP_TILES * TILE_SIDE;
/// The most objects that a line can draw.
pub const OBJECTS_PER_LINE: u8 = 10;

const VRAM: u16 = 0x8000;
const TILE_SIZE: usize = 16;
/// Bits of LCDC.
const BACKGROUND_MAP: u8 = 0x08;
const TILES_FROM_8000: u8 = 0x10;
const WINDOW_ON: u8 = 0x20;
const WINDOW_MAP: u8 = 0x40;
/// WX is the window's left edge plus this.
const WX_OFFSET: i32 = 7;

/// The address of a tile, numbered from $8000.
pub fn tile_address(tile: usize) -> u16 {
    VRAM + (tile * TILE_SIZE) as u16
}

/// A pixel's colour number. Rows from 8 on are in the next tile, as tall objects have them.
pub fn tile_colour(machine: &Machine, tile: usize, x: usize, y: usize) -> u8 {
    let planes = &machine.vram()[tile * TILE_SIZE + y * 2..];
    let bit = |plane: u8| plane >> (7 - x) & 1;
    bit(planes[1]) << 1 | bit(planes[0])
}

/// The shade of a pixel of `object`, flipped as on screen. None where it is transparent.
pub fn object_shade(machine: &Machine, object: Object, x: usize, y: usize) -> Option<u8> {
    let height = usize::from(machine.picture().object_height());
    let tile = usize::from(object.tile) & !(height / TILE_SIDE - 1);
    let x = if object.flips_x() {
        TILE_SIDE - 1 - x
    } else {
        x
    };
    let y = if object.flips_y() { height - 1 - y } else { y };
    let colour = tile_colour(machine, tile, x, y);
    let palette = machine.peek(OBP0 + object.palette() as u16);
    (colour != 0).then(|| shade(palette, colour))
}

fn shade(palette: u8, colour: u8) -> u8 {
    palette >> (colour * 2) & 3
}

/// For each line of a picture, how many objects it was asked to draw.
pub fn objects_by_line(picture: &Frame) -> [u8; HEIGHT] {
    let mut counts = [0; HEIGHT];
    for drawn in picture.objects() {
        let rows = drawn.drawn_rows | drawn.dropped_rows;
        for row in (0..16).filter(|row| rows >> row & 1 != 0) {
            let line = usize::try_from(drawn.object.top() + row).ok();
            if let Some(count) = line.and_then(|line| counts.get_mut(line)) {
                *count += 1;
            }
        }
    }
    counts
}

/// The slot of the object at a screen pixel: the one on show, or else any whose cell is there.
pub fn object_at(picture: &Frame, point: Point) -> Option<u8> {
    let objects = || picture.objects().iter();
    let shown = objects().find(|drawn| drawn.is_visible_at(point.x, point.y));
    let found = shown.or_else(|| objects().find(|drawn| Rect::of_object(drawn).contains(point)));
    found.map(|drawn| drawn.slot)
}

/// One of the two tile maps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Map {
    /// At $9800.
    Low = 0x9800,
    /// At $9C00.
    High = 0x9C00,
}

/// The background's and window's registers, as they stand.
#[derive(Clone, Copy, Debug)]
pub struct Layers {
    control: u8,
    palette: u8,
    scroll: Point,
    window: Point,
}

impl Layers {
    /// Reads them.
    pub fn of(machine: &Machine) -> Self {
        let point = |x, y| Point::new(machine.peek(x).into(), machine.peek(y).into());
        Self {
            control: machine.peek(LCDC),
            palette: machine.peek(BGP),
            scroll: point(SCX, SCY),
            window: point(WX, WY) - Point::new(WX_OFFSET, 0),
        }
    }

    fn has(self, bit: u8) -> bool {
        self.control & bit != 0
    }

    fn map_by(self, bit: u8) -> Map {
        if self.has(bit) { Map::High } else { Map::Low }
    }

    /// The address of a map's entry, and the tile that it names, numbered from $8000.
    pub fn entry(self, machine: &Machine, map: Map, column: usize, row: usize) -> (u16, usize) {
        let address = map as u16 + (row * MAP_TILES + column) as u16;
        let number = usize::from(machine.vram()[usize::from(address - VRAM)]);
        let is_from_9000 = !self.has(TILES_FROM_8000) && number < 0x80;
        (address, if is_from_9000 { number + 0x100 } else { number })
    }

    /// The shade of a map's pixel.
    pub fn shade(self, machine: &Machine, map: Map, x: usize, y: usize) -> u8 {
        let (_, tile) = self.entry(machine, map, x / TILE_SIDE, y / TILE_SIDE);
        shade(
            self.palette,
            tile_colour(machine, tile, x % TILE_SIDE, y % TILE_SIDE),
        )
    }

    /// The background's map, and the screen's place on it: up to four pieces, since maps wrap.
    pub fn viewport(self) -> (Map, Vec<Rect>) {
        let side = MAP_SIDE as i32;
        let whole = Rect::new(0, 0, side - 1, side - 1);
        let piece = |(x, y)| {
            Rect::SCREEN
                .moved(self.scroll - Point::new(x, y))
                .intersection(whole)
        };
        let wraps = [(0, 0), (side, 0), (0, side), (side, side)];
        (
            self.map_by(BACKGROUND_MAP),
            wraps.into_iter().filter_map(piece).collect(),
        )
    }

    /// The window's map and the part of it that is on screen, if any is.
    pub fn window(self) -> Option<(Map, Rect)> {
        let shown = Rect::SCREEN.moved(Point::default() - self.window);
        let shown = shown.intersection(Rect::new(0, 0, i32::MAX, i32::MAX))?;
        self.has(WINDOW_ON)
            .then_some((self.map_by(WINDOW_MAP), shown))
    }
}

//! The overlay's colours, and its measures at each resolution.
//!
//! Colour only tells entities apart. Every state also has a shape of its own (a weight, stripes,
//! dashes, a cross), so nothing rests on red against green.

use hitbox::{Point, Rect};
use ppu::{HEIGHT, WIDTH};

use super::Size;
use super::canvas::Ink;
use super::font::{FACES, Font};

pub(super) const DARK: Ink = Ink::new(0x10131C);
pub(super) const LIGHT: Ink = Ink::new(0xFFFFFF);
/// Quiet text, and lamps that are out.
pub(super) const MUTED: Ink = Ink::new(0x8B93A7);
/// Where boxes overlap.
pub(super) const BOX: Ink = Ink::new(0x5CE1FF);
/// Where opaque pixels overlap.
pub(super) const PIXEL: Ink = Ink::new(0xFF2BD1);
pub(super) const HIT: Ink = Ink::new(0xFFE14A);
/// Tunnels and dropped objects: what went wrong.
pub(super) const FAULT: Ink = Ink::new(0xFF4D3D);

/// Zones are duller than any entity.
pub(super) const SOLID: Ink = Ink::new(0x5B7FB8);
pub(super) const HAZARD: Ink = Ink::new(0xD9604F);
pub(super) const TRIGGER: Ink = Ink::new(0x1FA866);

/// Of middle lightness, to show on white and on black. Neighbours differ along blue-yellow.
/// None is yellow, which means a hit.
const ENTITIES: [Ink; 7] = [
    Ink::new(0x2E96FF),
    Ink::new(0xFF8A1F),
    Ink::new(0x00C9A7),
    Ink::new(0xA97BFF),
    Ink::new(0x6DB500),
    Ink::new(0x22B8E6),
    Ink::new(0xFF7396),
];

/// How much of the art a box's fill hides, in percent.
pub(super) const FILL: u16 = 16;

pub(super) fn entity_ink(kind: usize) -> Ink {
    ENTITIES[kind % ENTITIES.len()]
}

/// The red, green and blue in which entities of this [`kind`](hitbox::Entity::kind) are drawn.
pub fn entity_colour(kind: usize) -> [u8; 3] {
    entity_ink(kind).colour
}

/// Sizes in output pixels.
#[derive(Clone, Copy)]
pub(super) struct Style {
    size: Size,
    /// Whole output pixels to a game pixel.
    pub scale: i32,
    /// The thickness of an outline.
    pub line: i32,
    /// The thickness of an outline in contact.
    pub bold: i32,
    pub font: Font,
}

impl Style {
    pub fn new(size: Size) -> Self {
        let scale = (size.width / WIDTH as u32).min(size.height / HEIGHT as u32);
        let scale = scale.max(1) as i32;
        let line = ((scale + 2) / 3).min(2) + scale / 12;
        Self {
            size,
            scale,
            line,
            bold: (2 * line).min(scale),
            font: font_at(scale),
        }
    }

    /// Whether there is room around outlines for a dark edge, which sets them off from any art.
    pub fn has_casing(&self) -> bool {
        self.scale >= 3
    }

    /// The length of a dash, and the distance between stripes.
    pub fn rhythm(&self) -> i32 {
        (self.scale + 1).max(3 * self.line)
    }

    /// The first output pixel of a game pixel.
    pub fn corner_of(&self, point: Point) -> Point {
        /// Far off any screen, and small enough that sums cannot overflow.
        const FAR: i64 = 1 << 26;
        let stretch = |at: i32, to: u32, from: usize| {
            let exact = (i64::from(at) * i64::from(to)).div_euclid(from as i64);
            exact.clamp(-FAR, FAR) as i32
        };
        Point::new(
            stretch(point.x, self.size.width, WIDTH),
            stretch(point.y, self.size.height, HEIGHT),
        )
    }

    /// The output pixels that show these game pixels.
    pub fn area_of(&self, rect: Rect) -> Rect {
        if self.size == Size::scaled(1) {
            return rect;
        }
        let first = self.corner_of(rect.corner());
        let next = self.corner_of(Point::new(rect.x2 + 1, rect.y2 + 1));
        Rect::new(first.x, first.y, next.x - 1, next.y - 1)
    }
}

/// A font about two and a half game pixels high, or the smallest that can be read.
pub(super) fn font_at(scale: i32) -> Font {
    let face = match scale {
        ..=1 => &FACES[0],
        2 => &FACES[1],
        3 => &FACES[2],
        4 | 5 => &FACES[3],
        6..=9 => &FACES[4],
        _ => {
            return Font {
                zoom: scale / 5,
                ..font_at(5)
            };
        }
    };
    Font { face, zoom: 1 }
}

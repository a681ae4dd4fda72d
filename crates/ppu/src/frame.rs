//! A finished picture, and where each of its pixels came from.

use crate::registers::{Control, Scroll};
use crate::row::Row;
use crate::{DrawnObject, Object};

/// The screen's width in pixels.
pub const WIDTH: usize = 160;
/// The screen's height in pixels.
pub const HEIGHT: usize = 144;

/// What a pixel shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    /// The LCD was off, or in its first frame, which it does not show.
    LcdOff,
    /// The background layer.
    Background,
    /// The window layer.
    Window,
    /// The object in this OAM slot.
    Object(u8),
}

/// Where in the background a line looked, as it began drawing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LineScroll {
    /// SCX.
    pub x: u8,
    /// SCY.
    pub y: u8,
    /// The address of the background's tile map: $9800 or $9C00.
    pub map: u16,
}

/// The scroll of each line of a picture. It says how the picture came about, and two pictures that
/// differ in nothing else are equal.
#[derive(Clone, Debug)]
pub(crate) struct Scrolls(pub [Scroll; HEIGHT]);

impl Default for Scrolls {
    fn default() -> Self {
        Self([[0; 3]; HEIGHT])
    }
}

impl PartialEq for Scrolls {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Eq for Scrolls {}

/// One picture of the LCD.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Frame {
    pub(crate) rows: Vec<Row>,
    pub(crate) objects: Vec<DrawnObject>,
    pub(crate) oam: [u8; 160],
    pub(crate) object_height: u8,
    pub(crate) lcd_on: bool,
    pub(crate) scrolls: Box<Scrolls>,
}

impl Default for Frame {
    /// What an LCD that is off shows.
    fn default() -> Self {
        Self {
            rows: vec![Row::BLANK; HEIGHT],
            objects: Vec::new(),
            oam: [0; 160],
            object_height: 8,
            lcd_on: false,
            scrolls: Box::default(),
        }
    }
}

impl Frame {
    /// False for the blank picture of an LCD that is off or just switched on.
    pub fn lcd_on(&self) -> bool {
        self.lcd_on
    }

    /// The shade of a pixel, from 0 (lightest) to 3.
    pub fn shade(&self, x: usize, y: usize) -> u8 {
        self.rows[y].shade(x)
    }

    /// The layer or object that a pixel shows.
    pub fn source(&self, x: usize, y: usize) -> Source {
        let shown = |drawn: &&DrawnObject| drawn.is_visible_at(x as i32, y as i32);
        match self.objects.iter().find(shown) {
            Some(drawn) => Source::Object(drawn.slot),
            None if !self.lcd_on => Source::LcdOff,
            None if self.rows[y].is_window(x) => Source::Window,
            None => Source::Background,
        }
    }

    /// Where in the background line `y` looked.
    pub fn scroll(&self, y: usize) -> LineScroll {
        let [x, y, control] = self.scrolls.0[y];
        let map = 0x8000 + Control(control).map_row(Control::BACKGROUND_MAP, 0) as u16;
        LineScroll { x, y, map }
    }

    /// The first column of line `y` that the window covers, if any.
    pub fn window_start(&self, y: usize) -> Option<usize> {
        self.rows[y].window_start()
    }

    /// Every object that met a line while objects were enabled, in the order first met. That
    /// includes those beyond the screen's sides and those lost to the limit of ten.
    pub fn objects(&self) -> &[DrawnObject] {
        &self.objects
    }

    /// An OAM entry as it stood when the picture began, whether or not any line drew it.
    pub fn oam_entry(&self, slot: usize) -> Object {
        Object::in_slot(&self.oam, slot)
    }

    /// The height of objects when the picture began: 8 or 16.
    pub fn object_height(&self) -> u8 {
        self.object_height
    }

    /// Writes the picture row by row, four bytes a pixel.
    pub fn write_rgba(&self, palette: &RgbPalette, out: &mut [u8; WIDTH * HEIGHT * 4]) {
        let colours = &*palette.quads;
        for (row, line) in self.rows.iter().zip(out.as_chunks_mut::<{ WIDTH * 4 }>().0) {
            // Eight at a time, or the loop costs as much as its body.
            let groups = line.as_chunks_mut().0.as_chunks_mut::<8>().0;
            for (shades, quads) in row.shades.as_chunks::<8>().0.iter().zip(groups) {
                for (&shades, quad) in shades.iter().zip(quads) {
                    *quad = colours[usize::from(shades)];
                }
            }
        }
    }
}

/// Four colours, laid out so that a picture converts four pixels at a time.
#[derive(Clone, Debug)]
pub struct RgbPalette {
    /// Indexed by a byte of a row's shades.
    quads: Box<[[u8; 16]; 256]>,
}

impl RgbPalette {
    /// From the red, green and blue of each shade, lightest first.
    pub fn new(colours: [[u8; 3]; 4]) -> Self {
        let mut quads = Box::new([[0; 16]; 256]);
        for (index, quad) in quads.iter_mut().enumerate() {
            for (x, pixel) in quad.as_chunks_mut().0.iter_mut().enumerate() {
                let [red, green, blue] = colours[index >> (x * 2) & 3];
                *pixel = [red, green, blue, 0xFF];
            }
        }
        Self { quads }
    }
}

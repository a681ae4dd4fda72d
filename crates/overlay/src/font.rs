//! Bitmap fonts, whose letters are worked out once.

use std::sync::OnceLock;

use embedded_graphics::geometry::{OriginDimensions, Point};
use embedded_graphics::image::GetPixel;
use embedded_graphics::mono_font::{MonoFont, iso_8859_1};
use embedded_graphics::pixelcolor::BinaryColor;

/// The column and row of each dot of a letter.
type Dots = Box<[[u8; 2]]>;

/// A typeface, with the letters of Latin-1 that have been asked for.
pub(super) struct Face {
    font: &'static MonoFont<'static>,
    letters: [OnceLock<Dots>; 256],
}

/// From the smallest up.
pub(super) static FACES: [Face; 5] = [
    Face::new(&iso_8859_1::FONT_4X6),
    Face::new(&iso_8859_1::FONT_5X8),
    Face::new(&iso_8859_1::FONT_6X10),
    Face::new(&iso_8859_1::FONT_7X13_BOLD),
    Face::new(&iso_8859_1::FONT_9X15_BOLD),
];

impl Face {
    const fn new(font: &'static MonoFont<'static>) -> Self {
        let letters = [const { OnceLock::new() }; 256];
        Self { font, letters }
    }

    pub fn dots(&self, letter: char) -> &[[u8; 2]] {
        let code = u8::try_from(letter).unwrap_or(b'?');
        self.letters[usize::from(code)].get_or_init(|| {
            let (size, sheet) = (self.font.character_size, &self.font.image);
            let index = self.font.glyph_mapping.index(code.into()) as u32;
            let columns = sheet.size().width / size.width;
            let (left, top) = (index % columns * size.width, index / columns * size.height);
            let is_on = |x: u32, y: u32| {
                sheet.pixel(Point::new((left + x) as i32, (top + y) as i32))
                    == Some(BinaryColor::On)
            };
            let all = (0..size.height).flat_map(|y| (0..size.width).map(move |x| (x, y)));
            all.filter(|&(x, y)| is_on(x, y))
                .map(|(x, y)| [x as u8, y as u8])
                .collect()
        })
    }
}

/// A typeface, with each of its dots drawn as a square of `zoom` pixels.
#[derive(Clone, Copy)]
pub(super) struct Font {
    pub face: &'static Face,
    pub zoom: i32,
}

impl Font {
    /// From one letter to the next.
    pub fn pitch(self) -> i32 {
        self.face.font.character_size.width as i32 * self.zoom
    }

    pub fn width(self, text: &str) -> i32 {
        text.chars().count() as i32 * self.pitch()
    }

    pub fn height(self) -> i32 {
        self.face.font.character_size.height as i32 * self.zoom
    }
}

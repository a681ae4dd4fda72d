//! Pictures in memory.

use std::io::{self, Write};

use ppu::{HEIGHT, WIDTH};

/// Red, green, blue and alpha.
pub type Pixel = [u8; 4];

/// The size of an image in pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Size {
    /// Across.
    pub width: u32,
    /// Down.
    pub height: u32,
}

impl Size {
    /// The Game Boy's screen, `scale` times over.
    pub const fn scaled(scale: u32) -> Self {
        Self {
            width: WIDTH as u32 * scale,
            height: HEIGHT as u32 * scale,
        }
    }

    fn area(self) -> usize {
        self.width as usize * self.height as usize
    }
}

/// An opaque picture, row by row.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Image {
    size: Size,
    pixels: Vec<Pixel>,
}

const BLACK: Pixel = [0, 0, 0, u8::MAX];

impl Image {
    /// A black image.
    pub fn new(size: Size) -> Self {
        let pixels = vec![BLACK; size.area()];
        Self { size, pixels }
    }

    /// Its size.
    pub fn size(&self) -> Size {
        self.size
    }

    /// Its pixels.
    pub fn pixels(&self) -> &[Pixel] {
        &self.pixels
    }

    /// Its pixels, four bytes each.
    pub fn rgba(&self) -> &[u8] {
        self.pixels.as_flattened()
    }

    /// The pixels of one row.
    pub fn row(&self, y: usize) -> &[Pixel] {
        let width = self.size.width as usize;
        &self.pixels[y * width..][..width]
    }

    /// Becomes a copy of `other`, in the memory that it already has.
    pub fn copy_from(&mut self, other: &Self) {
        self.size = other.size;
        self.pixels.clone_from(&other.pixels);
    }

    /// Writes it as a PNG of 8-bit RGB.
    pub fn write_png(&self, out: impl Write) -> io::Result<()> {
        let mut encoder = png::Encoder::new(out, self.size.width, self.size.height);
        encoder.set_color(png::ColorType::Rgb);
        let mut writer = encoder.write_header()?;
        let mut rows = writer.stream_writer()?;
        for row in self.pixels.chunks(self.size.width as usize) {
            let opaque: Vec<_> = row.iter().map(|&[r, g, b, _]| [r, g, b]).collect();
            rows.write_all(opaque.as_flattened())?;
        }
        rows.finish()?;
        Ok(writer.finish()?)
    }

    pub(super) fn pixels_mut(&mut self) -> &mut [Pixel] {
        &mut self.pixels
    }

    /// Changes the size, leaving the pixels in no order.
    pub(super) fn resize(&mut self, size: Size) {
        self.size = size;
        self.pixels.resize(size.area(), BLACK);
    }
}

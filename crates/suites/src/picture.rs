//! Screens as shades, so that PNGs of any colour type compare alike.

use std::fs;
use std::io::Cursor;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use png::{ColorType, Decoder, Encoder, Transformations};
use ppu::{Frame, HEIGHT, WIDTH};

const DARKEST: u8 = 3;
/// The step in brightness from one shade to the next.
const GREY_STEP: u8 = 0x55;
const DIFFERENCE: [u8; 3] = [0xFF, 0, 0];

/// One shade for each pixel of the screen, row by row.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Picture(Vec<u8>);

impl Picture {
    pub fn of_frame(frame: &Frame) -> Self {
        let shade = |index| frame.shade(index % WIDTH, index / WIDTH);
        Self((0..WIDTH * HEIGHT).map(shade).collect())
    }

    /// Takes each pixel as the shade nearest in brightness.
    pub fn from_png(bytes: &[u8]) -> Result<Self> {
        let mut decoder = Decoder::new(Cursor::new(bytes));
        decoder.set_transformations(Transformations::normalize_to_color8());
        let mut reader = decoder.read_info()?;
        let size = reader.info().size();
        ensure!(size == (WIDTH as u32, HEIGHT as u32), "not a screenshot");
        let mut pixels = vec![0; reader.output_buffer_size().context("too large")?];
        let samples = reader.next_frame(&mut pixels)?.color_type.samples();
        let shade = |pixel: &[u8]| {
            // Green stands for brightness: it also orders the shades of green-tinted pictures.
            let brightness = if samples < 3 { pixel[0] } else { pixel[1] };
            DARKEST - brightness.saturating_add(GREY_STEP / 2) / GREY_STEP
        };
        Ok(Self(pixels.chunks(samples).map(shade).collect()))
    }

    /// Black wherever it is not white.
    pub fn ink(self) -> Self {
        let ink = |shade: u8| shade.min(1) * DARKEST;
        Self(self.0.into_iter().map(ink).collect())
    }

    /// The coordinates of the pixels that differ.
    pub fn differences(&self, other: &Self) -> impl Iterator<Item = (usize, usize)> {
        let differs = |&index: &usize| self.0[index] != other.0[index];
        let place = |index| (index % WIDTH, index / WIDTH);
        (0..self.0.len()).filter(differs).map(place)
    }

    /// Writes `actual.png`, `expected.png` and `diff.png`, which has the differences in red.
    pub fn write_comparison(&self, expected: &Self, folder: &Path) -> Result<()> {
        let grey = |&shade: &u8| [(DARKEST - shade) * GREY_STEP; 3];
        let diff = self.0.iter().zip(&expected.0).map(|(actual, expected)| {
            let faded = grey(expected).map(|level| 0xC0 + level / 4);
            if actual == expected {
                faded
            } else {
                DIFFERENCE
            }
        });
        fs::create_dir_all(folder)?;
        write_png(&folder.join("actual.png"), self.0.iter().map(grey))?;
        write_png(&folder.join("expected.png"), expected.0.iter().map(grey))?;
        write_png(&folder.join("diff.png"), diff)
    }
}

fn write_png(path: &Path, pixels: impl Iterator<Item = [u8; 3]>) -> Result<()> {
    let mut encoder = Encoder::new(fs::File::create(path)?, WIDTH as u32, HEIGHT as u32);
    encoder.set_color(ColorType::Rgb);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&pixels.flatten().collect::<Vec<_>>())?;
    Ok(writer.finish()?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_written_picture_reads_back_and_differences_are_placed() {
        let white = Picture::of_frame(&Frame::default());
        let mut marked = white.clone();
        marked.0[WIDTH + 2..][..3].copy_from_slice(&[1, 2, 3]);
        let folder = tempfile::tempdir().unwrap();
        marked.write_comparison(&white, folder.path()).unwrap();
        let png = fs::read(folder.path().join("actual.png")).unwrap();
        assert_eq!(Picture::from_png(&png).unwrap(), marked);
        let differences: Vec<_> = marked.differences(&white).collect();
        assert_eq!(differences, [(2, 1), (3, 1), (4, 1)]);
    }
}

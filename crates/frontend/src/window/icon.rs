//! The window's icon: a ball in its hitbox.

use anyhow::{Error, Result};
use sdl2::pixels::{Color, PixelFormatEnum};
use sdl2::rect::Rect;
use sdl2::surface::Surface;

const ART: [&str; 16] = [
    "================",
    "=..............=",
    "=.....####.....=",
    "=...##    ##...=",
    "=..#        #..=",
    "=..#   ##   #..=",
    "=.#   ####   #.=",
    "=.##  ####  ##.=",
    "=.###  ##  ###.=",
    "=.##        ##.=",
    "=..#        #..=",
    "=..#  ####  #..=",
    "=...########...=",
    "=.....####.....=",
    "=..............=",
    "================",
];
/// Desktops would blur the art to enlarge it.
const SCALE: u32 = 4;

/// Draws it.
pub fn draw() -> Result<Surface<'static>> {
    let side = ART.len() as u32 * SCALE;
    let mut icon = Surface::new(side, side, PixelFormatEnum::RGBA32).map_err(Error::msg)?;
    for (y, row) in (0..).step_by(SCALE as usize).zip(ART) {
        for (x, mark) in (0..).step_by(SCALE as usize).zip(row.chars()) {
            let colour = match mark {
                '=' => Color::RGB(0, 200, 170),
                '.' => Color::RGB(16, 88, 80),
                '#' => Color::BLACK,
                _ => Color::WHITE,
            };
            let pixel = Rect::new(x, y, SCALE, SCALE);
            icon.fill_rect(pixel, colour).map_err(Error::msg)?;
        }
    }
    Ok(icon)
}

//! Animated GIF.

use std::collections::HashMap;
use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;

use anyhow::{Context, Result};
use overlay::{Pixel, Size};

use super::change::UNCHANGED;
use super::{Change, Encoder};
use crate::disk::{cannot_write, create};

/// Delays are in hundredths of a second, but viewers take a delay of 1 to mean 10.
const HUNDREDTHS_PER_TICK: u16 = 2;
const TRANSPARENT_INDEX: u8 = 0;

pub(super) struct Gif(gif::Encoder<BufWriter<File>>);

impl Gif {
    pub fn create(path: &Path, size: Size) -> Result<Self> {
        let file = BufWriter::new(create(path)?);
        let start = || -> Result<_> {
            let (width, height) = (size.width.try_into()?, size.height.try_into()?);
            let mut encoder = gif::Encoder::new(file, width, height, &[])?;
            encoder.set_repeat(gif::Repeat::Infinite)?;
            Ok(Self(encoder))
        };
        start().with_context(|| cannot_write(path))
    }
}

impl Encoder for Gif {
    fn ticks_per_second(&self) -> u64 {
        (100 / HUNDREDTHS_PER_TICK).into()
    }

    fn write(&mut self, change: &Change, ticks: u16) -> Result<()> {
        let (colours, indexes) = index_colours(&change.pixels);
        Ok(self.0.write_frame(&gif::Frame {
            delay: ticks * HUNDREDTHS_PER_TICK,
            dispose: gif::DisposalMethod::Keep,
            transparent: Some(TRANSPARENT_INDEX),
            left: change.left as u16,
            top: change.top as u16,
            width: change.width as u16,
            height: change.height as u16,
            palette: Some(
                colours
                    .iter()
                    .flat_map(|rgba| &rgba[..3])
                    .copied()
                    .collect(),
            ),
            buffer: indexes.into(),
            ..gif::Frame::default()
        })?)
    }

    fn finish(self: Box<Self>) -> Result<()> {
        Ok(self.0.into_inner()?.flush()?)
    }
}

/// A frame's own palette, and its pixels as indexes. The first 255 colours are exact, and any
/// more take the nearest of those.
fn index_colours(pixels: &[Pixel]) -> (Vec<Pixel>, Vec<u8>) {
    let mut colours = vec![UNCHANGED];
    let mut known = HashMap::from([(UNCHANGED, TRANSPARENT_INDEX)]);
    let mut indexes = Vec::with_capacity(pixels.len());
    for run in pixels.chunk_by(Pixel::eq) {
        let index = *known.entry(run[0]).or_insert_with(|| {
            let Ok(index) = u8::try_from(colours.len()) else {
                return nearest(&colours, run[0]);
            };
            colours.push(run[0]);
            index
        });
        indexes.resize(indexes.len() + run.len(), index);
    }
    (colours, indexes)
}

fn nearest(colours: &[Pixel], wanted: Pixel) -> u8 {
    let distance = |&index: &u8| -> u32 {
        let channels = colours[usize::from(index)].into_iter().zip(wanted);
        channels.map(|(a, b)| u32::from(a.abs_diff(b)).pow(2)).sum()
    };
    let opaque = TRANSPARENT_INDEX + 1..=u8::MAX;
    opaque.min_by_key(distance).unwrap_or(u8::MAX)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn colours_beyond_the_palette_take_the_nearest_opaque_one() {
        let mut pixels: Vec<Pixel> = (1..=255).map(|red| [red, 0, 0, 255]).collect();
        pixels.extend([[90, 1, 0, 255], [0, 0, 0, 255], UNCHANGED]);
        let (colours, indexes) = index_colours(&pixels);
        assert_eq!(colours.len(), 256);
        assert_eq!(indexes[254..], [255, 90, 1, TRANSPARENT_INDEX]);
    }
}

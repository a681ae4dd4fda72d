//! Animated PNG.

use std::fs::File;
use std::io::{BufWriter, Seek, SeekFrom, Write};
use std::path::Path;

use anyhow::{Context, Result};
use overlay::Size;
use png::AnimationControl;

use super::{Change, Encoder};
use crate::disk::{Draft, cannot_write};

const TICKS_PER_SECOND: u16 = 10_000;
/// The chunk that counts the frames follows the signature (8 bytes) and the header chunk (25).
const FRAME_COUNT_OFFSET: u64 = 33;
/// The most that the format allows. It stands in until the count is known.
const MAX_FRAMES: u32 = i32::MAX as u32;
const LOOP_FOR_EVER: u32 = 0;

pub(super) struct Apng {
    draft: Draft,
    writer: png::Writer<BufWriter<File>>,
    frames: u32,
}

impl Apng {
    pub fn create(path: &Path, size: Size) -> Result<Self> {
        let draft = Draft::create(path)?;
        let start = || -> Result<_> {
            let mut encoder = png::Encoder::new(draft.writer()?, size.width, size.height);
            encoder.set_color(png::ColorType::Rgba);
            // Flat art repeats exactly, and filters only hide that from the compressor.
            encoder.set_filter(png::Filter::NoFilter);
            encoder.set_animated(MAX_FRAMES, LOOP_FOR_EVER)?;
            encoder.set_blend_op(png::BlendOp::Over)?;
            Ok(encoder.write_header()?)
        };
        Ok(Self {
            writer: start().with_context(|| cannot_write(path))?,
            draft,
            frames: 0,
        })
    }
}

impl Encoder for Apng {
    fn ticks_per_second(&self) -> u64 {
        TICKS_PER_SECOND.into()
    }

    fn write(&mut self, change: &Change, ticks: u16) -> Result<()> {
        let writer = &mut self.writer;
        writer.reset_frame_position()?;
        writer.set_frame_dimension(change.width, change.height)?;
        writer.set_frame_position(change.left, change.top)?;
        writer.set_frame_delay(ticks, TICKS_PER_SECOND)?;
        writer.write_image_data(change.pixels.as_flattened())?;
        self.frames += 1;
        Ok(())
    }

    fn finish(self: Box<Self>) -> Result<()> {
        self.writer.finish()?;
        let mut file = self.draft.writer()?;
        file.seek(SeekFrom::Start(FRAME_COUNT_OFFSET))?;
        let control = AnimationControl {
            num_frames: self.frames,
            num_plays: LOOP_FOR_EVER,
        };
        control.encode(&mut file)?;
        file.flush()?;
        Ok(self.draft.finish()?)
    }
}

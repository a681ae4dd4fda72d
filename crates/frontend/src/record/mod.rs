//! Screenshots and animations of what the compositor draws.

mod apng;
mod change;
mod gif;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use bus::{DOTS_PER_FRAME, DOTS_PER_SECOND};
use overlay::{Image, Size};

use self::apng::Apng;
use self::change::Change;
use self::gif::Gif;
use crate::disk::{cannot_write, write_atomically};

/// A still picture is written again after this long, well before a delay would overflow.
const MAX_HOLD_SECONDS: u64 = 5;

/// Writes a PNG file.
pub fn save_screenshot(path: &Path, image: &Image) -> Result<()> {
    let mut bytes = Vec::new();
    image.write_png(&mut bytes)?;
    write_atomically(path, &bytes)
}

/// A kind of animation file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// Plays anywhere, at up to 50 pictures a second.
    Gif,
    /// Keeps every picture and colour.
    Apng,
}

impl Format {
    /// The format that a file's extension asks for.
    pub fn of(path: &Path) -> Result<Self> {
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        match extension.to_str() {
            Some("gif") => Some(Self::Gif),
            Some("png" | "apng") => Some(Self::Apng),
            _ => None,
        }
        .context("a recording's name must end in .gif or .png")
    }
}

/// What differs between the formats.
trait Encoder: Send {
    /// The unit of delays.
    fn ticks_per_second(&self) -> u64;
    fn write(&mut self, change: &Change, ticks: u16) -> Result<()>;
    fn finish(self: Box<Self>) -> Result<()>;
}

/// Streams an animation to a file, in constant memory.
///
/// Only what changed is stored, and a picture that stays takes one frame. Delays are cut from the
/// running total, so rounding never adds up to a drift.
pub struct Recorder {
    path: PathBuf,
    size: Size,
    encoder: Box<dyn Encoder>,
    /// What a viewer shows after the frames written so far.
    written: Option<Image>,
    /// The newest picture, held back until its duration is known.
    held: Option<Image>,
    frames: u64,
    ticks_written: u64,
}

impl Recorder {
    /// Starts a GIF or an APNG, by the extension of `path`.
    pub fn create(path: &Path, size: Size) -> Result<Self> {
        let encoder: Box<dyn Encoder> = match Format::of(path).context(cannot_write(path))? {
            Format::Gif => Box::new(Gif::create(path, size)?),
            Format::Apng => Box::new(Apng::create(path, size)?),
        };
        Ok(Self {
            path: path.to_owned(),
            size,
            encoder,
            written: None,
            held: None,
            frames: 0,
            ticks_written: 0,
        })
    }

    /// Adds the picture of one emulated frame.
    pub fn push(&mut self, image: &Image) -> Result<()> {
        ensure!(
            image.size() == self.size,
            "{}: a recording cannot change size",
            cannot_write(&self.path)
        );
        let ticks = self.ticks_held();
        let is_overdue = ticks >= MAX_HOLD_SECONDS * self.encoder.ticks_per_second();
        if is_overdue || self.held.as_ref() != Some(image) {
            // A picture that lasted less than a tick is dropped.
            if ticks > 0 {
                self.write_held(ticks)?;
            }
            match &mut self.held {
                Some(held) => held.copy_from(image),
                None => self.held = Some(image.clone()),
            }
        }
        self.frames += 1;
        Ok(())
    }

    /// Completes the file.
    pub fn finish(mut self) -> Result<()> {
        // Neither format allows an animation of no frames.
        self.held.get_or_insert_with(|| Image::new(self.size));
        self.write_held(self.ticks_held().max(1))?;
        self.encoder.finish().context(cannot_write(&self.path))
    }

    fn ticks_held(&self) -> u64 {
        let scaled = self.frames * DOTS_PER_FRAME * self.encoder.ticks_per_second();
        (scaled + DOTS_PER_SECOND / 2) / DOTS_PER_SECOND - self.ticks_written
    }

    fn write_held(&mut self, ticks: u64) -> Result<()> {
        let Some(held) = &self.held else {
            return Ok(());
        };
        let change = Change::between(self.written.as_ref(), held);
        let written = self.encoder.write(&change, ticks as u16);
        written.with_context(|| cannot_write(&self.path))?;
        self.ticks_written += ticks;
        std::mem::swap(&mut self.written, &mut self.held);
        Ok(())
    }
}

//! The hitbox log and the sound, which are written as the run goes.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use hound::{SampleFormat, WavSpec, WavWriter};
use session::Session;

use crate::commands::{SAMPLE_RATE, means_stdout};
use crate::disk::{Draft, cannot_write, create};

/// Large enough that system calls are a small part of a log's cost.
const LOG_BLOCK_SIZE: usize = 128 << 10;
/// A WAV file gives its size in 32 bits. This leaves room for the header and one more frame.
const MAX_WAV_SAMPLES: u32 = (u32::MAX - (1 << 16)) / 2;

pub struct HitboxLog {
    path: PathBuf,
    out: Box<dyn Write>,
    lines: Vec<u8>,
    /// It goes to a pipe whose reader has seen enough.
    pub is_unread: bool,
}

impl HitboxLog {
    pub fn create(path: &Path) -> Result<Self> {
        Ok(Self {
            out: match means_stdout(path) {
                true => Box::new(io::stdout()),
                false => Box::new(create(path)?),
            },
            path: path.to_owned(),
            lines: Vec::new(),
            is_unread: false,
        })
    }

    pub fn push(&mut self, frame: u64, session: &mut Session) -> Result<()> {
        session.write_log_line(frame, &mut self.lines);
        match self.lines.len() {
            ..LOG_BLOCK_SIZE => Ok(()),
            _ => self.flush(),
        }
    }

    pub fn flush(&mut self) -> Result<()> {
        let written = self.out.write_all(&self.lines);
        self.lines.clear();
        match written {
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => {
                self.is_unread = true;
                Ok(())
            }
            result => result.with_context(|| cannot_write(&self.path)),
        }
    }
}

pub struct Wav {
    path: PathBuf,
    draft: Draft,
    writer: WavWriter<BufWriter<File>>,
}

impl Wav {
    pub fn create(path: &Path) -> Result<Self> {
        let format = WavSpec {
            channels: 2,
            sample_rate: SAMPLE_RATE,
            bits_per_sample: 16,
            sample_format: SampleFormat::Int,
        };
        let draft = Draft::create(path)?;
        let writer = WavWriter::new(draft.writer()?, format).with_context(|| cannot_write(path))?;
        Ok(Self {
            path: path.to_owned(),
            draft,
            writer,
        })
    }

    pub fn push(&mut self, samples: &[i16]) -> Result<()> {
        if self.is_full() {
            return Ok(());
        }
        let mut block = self.writer.get_i16_writer(samples.len() as u32);
        samples
            .iter()
            .for_each(|&sample| block.write_sample(sample));
        block.flush().with_context(|| cannot_write(&self.path))
    }

    pub fn finish(self) -> Result<()> {
        if self.is_full() {
            log::warn!(
                "{}: cut at 4 GiB, the most that WAV allows",
                self.path.display()
            );
        }
        self.writer.finalize().context(cannot_write(&self.path))?;
        self.draft.finish().context(cannot_write(&self.path))
    }

    fn is_full(&self) -> bool {
        self.writer.len() > MAX_WAV_SAMPLES
    }
}

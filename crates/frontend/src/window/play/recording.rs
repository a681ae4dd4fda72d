//! Writing a session's tape as an input file for `pocketbox run`, as the game goes on.
//!
//! The tape is kept from the start, so a recording begun just after something odd still shows it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use bus::Buttons;
use session::Tape;

use super::shell::word;
use crate::disk::input::InputWriter;
use crate::disk::write_atomically;
use crate::game::Sources;

/// An input file that follows a tape.
pub struct Recording {
    path: PathBuf,
    writer: InputWriter,
    /// The state that the tape starts from. Another means that the tape has started afresh.
    state: Option<Arc<[u8]>>,
    last_written: Option<(u64, Buttons)>,
    frames: u64,
}

impl Recording {
    /// The files that a recording at `path` writes: that, and the state that it starts from.
    pub fn files(path: &Path) -> [PathBuf; 2] {
        [path.to_owned(), path.with_added_extension("state")]
    }

    /// Writes all that the tape has, when the machine is in `frame`.
    pub fn start(path: &Path, tape: Tape, frame: u64) -> Result<Self> {
        if let Some(state) = tape.state() {
            let [_, state_path] = Self::files(path);
            write_atomically(&state_path, state)?;
        }
        Ok(Self {
            path: path.to_owned(),
            writer: write_whole(path, tape)?,
            state: tape.state().cloned(),
            last_written: tape.changes().next_back(),
            frames: frame - tape.first_frame(),
        })
    }

    /// Whether `tape` is still the one that it began with.
    pub fn is_of(&self, tape: Tape) -> bool {
        self.state.as_ref().map(Arc::as_ptr) == tape.state().map(Arc::as_ptr)
    }

    /// Catches up with the tape, after a frame or a rewind.
    pub fn follow(&mut self, tape: Tape, frame: u64) -> Result<()> {
        self.frames = frame - tape.first_frame();
        let mut latest = tape.changes().rev();
        let (last, before_last) = (latest.next(), latest.next());
        match last {
            _ if last == self.last_written => {}
            Some((frame, buttons)) if before_last == self.last_written => {
                self.writer.record(frame, buttons)?;
            }
            _ => self.writer = write_whole(&self.path, tape)?,
        }
        self.last_written = last;
        Ok(())
    }

    /// Ends the file, and gives the command that replays it.
    pub fn finish(self, sources: &Sources) -> Result<String> {
        let ([path, state_path], frames) = (Self::files(&self.path), self.frames);
        self.writer.finish(frames)?;
        let mut command = "pocketbox run".to_owned();
        if let Some(rom) = &sources.rom {
            command += &format!(" {}", word(rom));
        }
        if self.state.is_some() {
            command += &format!(" --load-state {}", word(&state_path));
        }
        Ok(format!(
            "{command} --input {} --frames {frames}",
            word(&path)
        ))
    }
}

fn write_whole(path: &Path, tape: Tape) -> Result<InputWriter> {
    let mut writer = InputWriter::create(path)?;
    for (frame, buttons) in tape.changes() {
        writer.record(frame, buttons)?;
    }
    Ok(writer)
}

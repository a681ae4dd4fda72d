//! The buttons pressed so far, which can be written as an input file for `pocketbox run`.
//!
//! They are kept from the start, so a recording begun just after something odd still shows it.

use std::path::{Path, PathBuf};

use anyhow::Result;
use bus::Buttons;

use crate::files::input::InputWriter;
use crate::files::{refuse_overlap, write_atomically};
use crate::session::{Session, Sources};

/// Every change of buttons since a known start.
pub struct Tape {
    /// The state that it starts from, unless that is a plain power-on.
    origin: Option<Vec<u8>>,
    first_frame: u64,
    changes: Vec<(u64, Buttons)>,
    recording: Option<(PathBuf, InputWriter)>,
}

impl Tape {
    /// Starts from the session as it is now.
    pub fn new(session: &Session) -> Self {
        let machine = session.machine();
        Self {
            origin: Some(session.save_state()),
            first_frame: machine.frame_number(),
            changes: vec![(machine.frame_number(), machine.buttons())],
            recording: None,
        }
    }

    /// Starts from a session that was just switched on. Only what an earlier run may have left
    /// in the cartridge, or a boot ROM, calls for a state.
    pub fn from_power_on(session: &Session) -> Self {
        let (mut tape, cartridge) = (Self::new(session), session.machine().cartridge());
        let remembers = cartridge.has_battery() || !cartridge.ram().is_empty();
        if !remembers && session.sources().boot_rom.is_none() {
            tape.origin = None;
        }
        tape
    }

    /// Whether it reaches back as far as `frame`.
    pub fn covers(&self, frame: u64) -> bool {
        frame >= self.first_frame
    }

    /// Whether it is being written to a file.
    pub fn is_recording(&self) -> bool {
        self.recording.is_some()
    }

    /// Notes the buttons held during `frame`. An error ends the recording.
    pub fn note(&mut self, frame: u64, buttons: Buttons) -> Result<()> {
        if self
            .changes
            .last()
            .is_some_and(|&(_, held)| held == buttons)
        {
            return Ok(());
        }
        self.changes.push((frame, buttons));
        if let Some((path, mut writer)) = self.recording.take() {
            writer.record(frame - self.first_frame, buttons)?;
            self.recording = Some((path, writer));
        }
        Ok(())
    }

    /// Forgets `frame` and all after it.
    pub fn cut(&mut self, frame: u64) -> Result<()> {
        let forgotten = self.changes.extract_if(.., |(start, _)| *start >= frame);
        if forgotten.count() > 0
            && let Some((path, _)) = self.recording.take()
        {
            self.write_changes(path)?;
        }
        Ok(())
    }

    /// Writes what there is to `path`, and from now on adds to it. `path` may be none of
    /// `inputs`, nor the battery `save`, even if that is yet to be made.
    pub fn start_recording(
        &mut self,
        path: &Path,
        inputs: &[PathBuf],
        save: Option<&Path>,
    ) -> Result<()> {
        let state_path = state_beside(path);
        refuse_overlap(inputs, &[save.as_slice(), &[path, &state_path]].concat())?;
        if let Some(origin) = &self.origin {
            write_atomically(&state_path, origin)?;
        }
        self.write_changes(path.to_owned())
    }

    /// Ends the file, if there is one, before `frame`, and gives the command that replays it.
    pub fn stop_recording(&mut self, frame: u64, sources: &Sources) -> Result<Option<String>> {
        let Some((path, writer)) = self.recording.take() else {
            return Ok(None);
        };
        let frames = frame - self.first_frame;
        writer.finish(frames)?;

        let mut command = "pocketbox run".to_owned();
        if let Some(rom) = &sources.rom {
            command += &format!(" {rom:?}");
        }
        if self.origin.is_some() {
            command += &format!(" --load-state {:?}", state_beside(&path));
        }
        Ok(Some(format!(
            "{command} --input {path:?} --frames {frames}"
        )))
    }

    fn write_changes(&mut self, path: PathBuf) -> Result<()> {
        let mut writer = InputWriter::create(&path)?;
        for &(frame, buttons) in &self.changes {
            writer.record(frame - self.first_frame, buttons)?;
        }
        self.recording = Some((path, writer));
        Ok(())
    }
}

fn state_beside(input: &Path) -> PathBuf {
    input.with_added_extension("state")
}

//! Starting, following and ending a recording of the buttons.

use std::path::Path;

use anyhow::{Context, Result};
use session::Timeline;

use super::Play;
use super::recording::Recording;
use crate::disk::home::SAVE;
use crate::disk::{folders, refuse_overlap};
use crate::window::input::Action;
use crate::window::notices::Notices;
use crate::window::outputs;

impl Play {
    /// Whether the buttons are being written to a file.
    pub fn is_recording_buttons(&self) -> bool {
        self.recording.is_some()
    }

    /// Completes the input file, or starts a new one.
    pub fn toggle_button_recording(&mut self, notices: &mut Notices) -> Result<()> {
        if self.is_recording_buttons() {
            self.stop_recording_buttons(notices);
            return Ok(());
        }
        let places = outputs::unused_places(&self.home, "input");
        let start = |path: &Path| self.record_buttons(path).map(|()| path.to_owned());
        let path = outputs::try_each(&places, notices, start)?;
        notices.explain(format!("Buttons: recording to {}", path.display()));
        Ok(())
    }

    /// Writes the buttons pressed so far to an input file, and goes on adding to it.
    pub fn record_buttons(&mut self, path: &Path) -> Result<()> {
        let slots = (0..Action::SLOTS.len()).filter_map(|slot| Some(self.slot_file(slot)?.1));
        let mut inputs = self.game.files.paths();
        inputs.extend(slots.chain(folders::settings_file()));
        // The save counts even if it is yet to be made.
        let save = self.autosave.as_ref().map(|_| self.home.places(SAVE).home);
        let outputs: Vec<_> = save.into_iter().chain(Recording::files(path)).collect();
        refuse_overlap(
            &inputs,
            &outputs.iter().map(AsRef::as_ref).collect::<Vec<_>>(),
        )?;

        let timeline = self.game.session.timeline().context("no past is kept")?;
        self.recording = Some(Recording::start(path, timeline.tape(), self.frame())?);
        Ok(())
    }

    /// Keeps the input file level with the tape. An edit, which starts a new tape, ends it.
    pub(super) fn follow_tape(&mut self, notices: &mut Notices) {
        let (frame, tape) = (
            self.frame(),
            self.game.session.timeline().map(Timeline::tape),
        );
        match (&mut self.recording, tape) {
            (Some(recording), Some(tape)) if recording.is_of(tape) => {
                if notices.report(recording.follow(tape, frame)).is_none() {
                    self.recording = None;
                }
            }
            _ => self.stop_recording_buttons(notices),
        }
    }

    /// Completes the input file, if there is one, and says how to replay it.
    pub(super) fn stop_recording_buttons(&mut self, notices: &mut Notices) {
        let finished = self.recording.take().map(|it| it.finish(self.sources()));
        if let Some(command) = notices.report(finished.transpose()).flatten() {
            notices.print(format!("Buttons: replay with {command}"));
        }
    }
}

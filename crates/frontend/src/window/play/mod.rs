//! A game being played: its session, and the files that follow it. Every run, edit and move in
//! time goes through here, so that the battery save and the recorded buttons stay in step.

mod autosave;
mod jumps;
mod loading;
mod recording;
mod undo;
mod watch;

use std::path::Path;
use std::time::Instant;

use anyhow::{Context, Result};
use bus::{Buttons, Frame, Machine};
use overlay::{Overlay, View};
use session::{Command, Events, Session, Timeline};

use self::autosave::Autosave;
use self::jumps::Way;
use self::recording::Recording;
use self::undo::Deeds;
pub use self::undo::Direction;
use self::watch::Watch;
use super::input::Action;
use super::notices::Notices;
use super::outputs;
use crate::disk::battery::{BatteryFile, Clock, Stored};
use crate::disk::{folders, refuse_overlap};
use crate::game::{self, Game, Loaded, Sources};

const SAVE_EXTENSION: &str = "sav";

/// A game being played.
pub struct Play {
    pub game: Game,
    /// The state slot that saving and loading use.
    pub slot: usize,
    autosave: Option<Autosave>,
    /// What was last said about where the save went, so that it is not said at every write.
    save_warning: Option<String>,
    recording: Option<Recording>,
    deeds: Deeds<Way>,
    watch: Option<Watch>,
    /// The picture from before the last frame that began, and that frame.
    previous_picture: Option<(u64, Frame)>,
    /// Whether there has been any jump in time.
    has_jumped: bool,
}

impl Play {
    /// Switches on, with the game's battery save.
    pub fn start(mut loaded: Loaded) -> Result<Self> {
        let mut autosave = None;
        if loaded.setup.cartridge.has_battery() {
            let path = loaded.files.sources.companion(SAVE_EXTENSION);
            let mut machine = Machine::new(loaded.setup.cartridge);
            let file = BatteryFile::open(&path, &mut machine, Clock::Wall)?;
            autosave = Some(Autosave::new(file, &machine));
            loaded.setup.cartridge = machine.cartridge().clone();
        }
        Ok(Self {
            game: loaded.start(),
            slot: 1,
            autosave,
            save_warning: None,
            recording: None,
            deeds: Deeds::default(),
            watch: None,
            previous_picture: None,
            has_jumped: false,
        })
    }

    /// What it was opened from.
    pub fn sources(&self) -> &Sources {
        &self.game.files.sources
    }

    fn machine(&self) -> &Machine {
        self.game.session.machine()
    }

    /// The number of the frame that runs next.
    pub fn frame(&self) -> u64 {
        self.machine().frame_number()
    }

    /// What there is to see. With `blend`, the last two pictures are mixed.
    pub fn view(&self, overlay: Overlay, blend: bool) -> View<'_> {
        let previous = self.previous_picture.as_ref().filter(|_| blend);
        View {
            blend_with: previous.map(|(_, picture)| picture),
            ..game::view(&self.game.session, overlay)
        }
    }

    /// Runs one frame, or the rest of one.
    pub fn run_frame(&mut self, buttons: Buttons, notices: &mut Notices) -> Events {
        let frame = self.frame();
        if self
            .previous_picture
            .as_ref()
            .is_none_or(|(of, _)| *of != frame)
        {
            self.previous_picture = Some((frame, self.machine().picture().clone()));
        }
        let session = &mut self.game.session;
        let events = session.run_frame(buttons);
        game::log_messages(&events.messages);
        // Nothing is plugged into the link port, and the bytes must not pile up.
        session.take_serial();
        if events.has_locked_up
            && let Some(lock_up) = session.lock_up()
        {
            notices.warn(format!("{}: {lock_up}", self.game.files.name));
        }
        self.follow_tape(notices);
        events
    }

    /// The sound since the last call.
    pub fn take_sound(&mut self) -> Vec<i16> {
        let mut samples = Vec::new();
        self.game.session.take_samples(&mut samples);
        samples
    }

    /// Passes a command on to the session.
    pub fn apply(&mut self, command: Command, notices: &mut Notices) {
        self.game.session.apply(command);
        self.follow_tape(notices);
    }

    /// Has `go` take the session back in its past, and says whether it did.
    pub fn go_back(
        &mut self,
        notices: &mut Notices,
        go: impl FnOnce(&mut Session) -> bool,
    ) -> bool {
        self.flush_save(notices);
        let has_gone = go(&mut self.game.session);
        if has_gone {
            self.follow_tape(notices);
            self.land();
        }
        has_gone
    }

    /// Settles in after any move in time.
    fn land(&mut self) {
        if let Some(autosave) = &mut self.autosave {
            autosave.overlook_writes(self.game.session.machine());
        }
        self.previous_picture = None;
        self.has_jumped = true;
    }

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
        let places = outputs::unused_places(self.sources(), "input");
        let start = |path: &Path| self.record_buttons(path).map(|()| path.to_owned());
        let path = outputs::try_each(places, notices, start)?;
        notices.explain(format!("Buttons: recording to {}", path.display()));
        Ok(())
    }

    /// Writes the buttons pressed so far to an input file, and goes on adding to it.
    pub fn record_buttons(&mut self, path: &Path) -> Result<()> {
        let slots = (0..Action::SLOTS.len()).filter_map(|slot| Some(self.slot_file(slot)?.1));
        let mut inputs = self.game.files.paths();
        inputs.extend(slots.chain(folders::settings_file()));
        // The save counts even if it is yet to be made.
        let save = self
            .autosave
            .as_ref()
            .map(|_| self.sources().companion(SAVE_EXTENSION));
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
    fn follow_tape(&mut self, notices: &mut Notices) {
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
    fn stop_recording_buttons(&mut self, notices: &mut Notices) {
        let finished = self.recording.take().map(|it| it.finish(self.sources()));
        if let Some(command) = notices.report(finished.transpose()).flatten() {
            notices.print(format!("Buttons: replay with {command}"));
        }
    }

    /// Writes the battery save if it is time to. Call it often.
    pub fn tend_save(&mut self, now: Instant, notices: &mut Notices) {
        let autosave = self.autosave.as_mut();
        let outcome = autosave.and_then(|autosave| autosave.tend(self.game.session.machine(), now));
        self.report_save(outcome, notices);
    }

    /// Writes all that is unwritten. It is an error if the battery save or box edits could go nowhere.
    pub fn close(&mut self, notices: &mut Notices) -> Result<()> {
        let saved = self.write_progress(notices);
        saved.and(self.set_aside(self.game.unsaved_profiles(), notices))
    }

    fn write_progress(&mut self, notices: &mut Notices) -> Result<()> {
        self.stop_recording_buttons(notices);
        // Pauses and fast-forward move the cartridge's clock away from the one in the file.
        if self.machine().cartridge().header().has_clock && !self.has_jumped {
            self.mark_unsaved();
        }
        let autosave = self.autosave.as_mut();
        let outcome = autosave.and_then(|autosave| autosave.flush(self.game.session.machine()));
        let stored = outcome.transpose()?;
        self.report_save(stored.map(Ok), notices);
        Ok(())
    }

    fn save_changes(&self) -> u64 {
        self.autosave.as_ref().map_or(0, Autosave::changes)
    }

    fn mark_unsaved(&mut self) {
        if let Some(autosave) = &mut self.autosave {
            autosave.mark_unsaved(Instant::now());
        }
    }

    fn flush_save(&mut self, notices: &mut Notices) {
        let autosave = self.autosave.as_mut();
        let outcome = autosave.and_then(|autosave| autosave.flush(self.game.session.machine()));
        self.report_save(outcome, notices);
    }

    fn report_save(&mut self, outcome: Option<Result<Stored>>, notices: &mut Notices) {
        let warning = match outcome {
            None => return,
            Some(Ok(Stored::InPlace)) => None,
            Some(Ok(elsewhere)) => Some(elsewhere.to_string()),
            Some(Err(error)) => Some(format!("{error:#}")),
        };
        if let Some(new) = warning.as_ref().filter(|_| warning != self.save_warning) {
            notices.warn(new);
        }
        self.save_warning = warning;
    }
}

//! One running game with its past: the battery save, rewind, the buttons pressed, recent contacts
//! and undo. Every jump in time goes through here, so that they all stay in step.

mod autosave;
mod rewind;
mod slots;
mod tape;

use std::path::Path;
use std::time::Instant;

use anyhow::Result;
use bus::{Buttons, CpuMode, Stop};
use hitbox::{Onsets, RecentContacts};
use overlay::{Overlay, View};
use ppu::Frame;

use self::autosave::Autosave;
use self::rewind::Rewind;
use self::slots::Step;
use self::tape::Tape;
use super::input::Action;
use super::notices::Notices;
use crate::files::battery::{BatteryFile, Clock, Stored};
use crate::files::places;
use crate::session::Session;

const SAVE_EXTENSION: &str = "sav";

/// A game being played.
pub struct Game {
    /// Whoever changes its machine must call [`note_edit`](Self::note_edit).
    pub session: Session,
    /// Newest first.
    pub contacts: RecentContacts,
    autosave: Option<Autosave>,
    /// What was last said about where the save went, so that it is not said at every write.
    save_warning: Option<String>,
    rewind: Rewind,
    tape: Tape,
    undos: Vec<Step>,
    redos: Vec<Step>,
    previous_picture: Option<Frame>,
    /// A debugger can stop part way through this frame.
    frame_begun: Option<u64>,
    /// Whether there has been any jump in time.
    has_jumped: bool,
}

impl Game {
    /// Switches on a session that has not run yet, with its battery save.
    pub fn new(mut session: Session) -> Result<Self> {
        // Always on, so that the overlay is right the moment it is asked for, even while paused.
        session.set_tracking(true);
        let mut autosave = None;
        if session.machine().cartridge().has_battery() {
            let path = session.companion(SAVE_EXTENSION);
            let file = BatteryFile::open(&path, session.machine_mut(), Clock::Wall)?;
            autosave = Some(Autosave::new(file, session.machine()));
        }
        Ok(Self {
            contacts: RecentContacts::default(),
            autosave,
            save_warning: None,
            rewind: Rewind::default(),
            tape: Tape::from_power_on(&session),
            undos: Vec::new(),
            redos: Vec::new(),
            previous_picture: None,
            frame_begun: None,
            has_jumped: false,
            session,
        })
    }

    /// The number of the frame that runs next.
    pub fn frame(&self) -> u64 {
        self.session.machine().frame_number()
    }

    /// What there is to see. With `blend`, the last two pictures are mixed.
    pub fn view(&self, overlay: Overlay, blend: bool) -> View<'_> {
        View {
            blend_with: self.previous_picture.as_ref().filter(|_| blend),
            ..self.session.view(overlay)
        }
    }

    /// Has `run` run one frame, or the rest of one. Says how it stopped, and what began in it.
    pub fn run_frame(
        &mut self,
        buttons: Buttons,
        notices: &mut Notices,
        run: impl FnOnce(&mut Session) -> Stop,
    ) -> (Stop, Onsets) {
        let frame = self.frame();
        if self.frame_begun.replace(frame) != Some(frame) {
            self.rewind.record(&self.session, buttons);
            notices.report(self.tape.note(frame, buttons));
            self.previous_picture = Some(self.session.machine().picture().clone());
            self.session.machine_mut().set_buttons(buttons);
        }
        let was_locked = self.session.machine().cpu_mode() == CpuMode::Locked;
        let stop = run(&mut self.session);

        // Nothing is plugged into the link port, and the bytes must not pile up.
        self.session.machine_mut().take_serial();
        if !was_locked && let Some(lock_up) = self.session.lock_up() {
            notices.warn(format!("{}: {lock_up}", self.session.name()));
        }
        // A contact is listed by the frame that rewinds to it, which is the one after this.
        let onsets = (self.frame() != frame).then(|| self.observe_contacts());
        (stop, onsets.unwrap_or_default())
    }

    /// The earliest frame that rewinding can reach.
    pub fn oldest_frame(&self) -> u64 {
        self.rewind.oldest_frame().unwrap_or(self.frame())
    }

    /// Goes back by `frames`, or as far as possible. False if that is not at all.
    pub fn rewind_by(&mut self, frames: u64, notices: &mut Notices) -> bool {
        let end = self.frame_begun.map_or(self.frame(), |begun| begun + 1);
        let target = end.saturating_sub(frames).max(self.oldest_frame());
        target < end && self.rewind_to(target, notices)
    }

    /// Goes back to the start of `frame`. False, with nothing changed, if it is out of reach.
    pub fn rewind_to(&mut self, frame: u64, notices: &mut Notices) -> bool {
        self.flush_save(notices);
        if !self.tape.covers(frame) && frame >= self.oldest_frame() {
            self.stop_recording_buttons(notices);
        }
        if !self.rewind.go_to(frame, &mut self.session) {
            return false;
        }
        if self.tape.covers(frame) {
            notices.report(self.tape.cut(frame));
        } else {
            self.tape = Tape::new(&self.session);
        }
        self.land();
        true
    }

    /// Notes that the machine was changed by hand, which no replay of the buttons would repeat.
    pub fn note_edit(&mut self, notices: &mut Notices) {
        self.stop_recording_buttons(notices);
        self.tape = Tape::new(&self.session);
        self.rewind.note_edit();
    }

    /// Whether the buttons are being written to a file.
    pub fn is_recording_buttons(&self) -> bool {
        self.tape.is_recording()
    }

    /// Writes the buttons pressed so far to an input file, and goes on adding to it.
    pub fn record_buttons(&mut self, path: &Path) -> Result<()> {
        let slots = (0..Action::SLOTS.len()).filter_map(|slot| Some(self.slot_file(slot)?.1));
        let mut inputs = self.session.files();
        inputs.extend(slots.chain(places::settings_file()));
        let save = self
            .autosave
            .as_ref()
            .map(|_| self.session.companion(SAVE_EXTENSION));
        self.tape.start_recording(path, &inputs, save.as_deref())
    }

    /// Completes the input file, if there is one, and says how to replay it.
    pub fn stop_recording_buttons(&mut self, notices: &mut Notices) {
        self.stop_recording_at(self.frame(), notices);
    }

    /// Writes the battery save if it is time to. Call it often.
    pub fn tend_save(&mut self, now: Instant, notices: &mut Notices) {
        let autosave = self.autosave.as_mut();
        let outcome = autosave.and_then(|autosave| autosave.tend(self.session.machine(), now));
        self.report_save(outcome, notices);
    }

    /// Writes all that is unwritten. It is an error if the battery save could go nowhere.
    pub fn close(&mut self, notices: &mut Notices) -> Result<()> {
        self.stop_recording_buttons(notices);
        // Pauses and fast-forward move the cartridge's clock away from the one in the file.
        if self.session.machine().cartridge().header().has_clock && !self.has_jumped {
            self.mark_unsaved();
        }
        let autosave = self.autosave.as_mut();
        let outcome = autosave.and_then(|autosave| autosave.flush(self.session.machine()));
        let stored = outcome.transpose()?;
        self.report_save(stored.map(Ok), notices);
        Ok(())
    }

    /// Has `change` put the session somewhere else in time. If it fails, nothing has changed.
    fn jump(
        &mut self,
        notices: &mut Notices,
        change: impl FnOnce(&mut Session) -> Result<()>,
    ) -> Result<()> {
        self.flush_save(notices);
        let frame = self.frame();
        let ram = self.session.machine().cartridge().ram().to_vec();
        change(&mut self.session)?;
        if let Some(autosave) = &mut self.autosave
            && self.session.machine().cartridge().ram() != ram
        {
            autosave.note_load();
        }
        self.stop_recording_at(frame, notices);
        self.tape = Tape::new(&self.session);
        self.rewind = Rewind::default();
        self.contacts.clear();
        self.land();
        Ok(())
    }

    /// Settles in after any move in time.
    fn land(&mut self) {
        if let Some(autosave) = &mut self.autosave {
            autosave.overlook_writes(self.session.machine());
        }
        self.previous_picture = None;
        self.frame_begun = None;
        self.has_jumped = true;
        self.observe_contacts();
    }

    fn stop_recording_at(&mut self, frame: u64, notices: &mut Notices) {
        let command = self.tape.stop_recording(frame, self.session.sources());
        if let Some(command) = notices.report(command).flatten() {
            notices.print(format!("Buttons: replay with {command}"));
        }
    }

    fn observe_contacts(&mut self) -> Onsets {
        self.contacts.observe(self.frame(), self.session.scene())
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
        let outcome = autosave.and_then(|autosave| autosave.flush(self.session.machine()));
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

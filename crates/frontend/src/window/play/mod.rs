//! A game being played: its session, and the files that follow it. Every run, edit and move in
//! time goes through here, so that the battery save and the recorded buttons stay in step.

mod autosave;
mod background;
mod buttons;
mod clock;
mod jumps;
mod loading;
mod measuring;
mod recording;
mod saving;
mod script;
mod shell;
mod undo;
mod watch;

use std::path::PathBuf;
use std::time::SystemTime;

use anyhow::Result;
use bus::{Buttons, Frame, Machine};
use overlay::{MarkedView, Marks, Overlay};
use session::{Command, Events, Session};

use self::autosave::Autosave;
use self::clock::RealTime;
use self::jumps::Way;
use self::measuring::Measurements;
use self::recording::Recording;
use self::script::Script;
use self::undo::Deeds;
pub use self::undo::Direction;
use self::watch::Watch;
use super::notices::Notices;
use crate::disk::battery::{BatteryFile, Setback};
use crate::disk::folders::Folders;
use crate::disk::home::Home;
use crate::game::{self, Game, Loaded, Sources};

/// A game being played.
pub struct Play {
    pub game: Game,
    /// Where its saves, states and captures go.
    pub home: Home,
    /// The state slot that saving and loading use.
    pub slot: usize,
    /// Whether the cartridge's clock stops with a pause, and races with fast-forward.
    pub has_emulated_clock: bool,
    real_time: RealTime,
    autosave: Option<Autosave>,
    recording: Option<Recording>,
    script: Option<Script>,
    measurements: Measurements,
    deeds: Deeds<Way>,
    watch: Option<Watch>,
    /// The picture from before the last frame that began, and that frame.
    previous_picture: Option<(u64, Frame)>,
}

impl Play {
    /// Switches on, with the game's battery save. `recent` are the ROMs that were opened before.
    pub fn start(
        loaded: Loaded,
        recent: &[PathBuf],
        folders: Folders,
        notices: &mut Notices,
    ) -> Result<Self> {
        let home = loaded.claim_home(recent, folders, None);
        Self::start_at(home, loaded, notices)
    }

    fn start_at(home: Home, mut loaded: Loaded, notices: &mut Notices) -> Result<Self> {
        let cartridge = &mut loaded.setup.cartridge;
        let has_battery = cartridge.has_battery();
        let file = has_battery.then(|| BatteryFile::open_for_play(&home, cartridge));
        let (file, game) = (file.transpose()?, loaded.start());
        let machine = game.session.machine();
        Ok(Self {
            real_time: RealTime::new(machine.dots(), SystemTime::now()),
            autosave: file.map(|file| Autosave::new(file, machine, notices)),
            game,
            home,
            slot: 1,
            has_emulated_clock: false,
            recording: None,
            script: None,
            measurements: Measurements::default(),
            deeds: Deeds::default(),
            watch: None,
            previous_picture: None,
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
    pub fn view(&self, overlay: Overlay, marks: Marks, blend: bool) -> MarkedView<'_> {
        let previous = self.previous_picture.as_ref().filter(|_| blend);
        let mut marked = game::view(&self.game.session, overlay, marks);
        marked.view.blend_with = previous.map(|(_, picture)| picture);
        marked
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
            self.keep_time();
        }
        let buttons = self.choose_buttons(buttons, notices);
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
        let ram = self.machine().cartridge().ram().to_vec();
        let has_gone = go(&mut self.game.session);
        if has_gone {
            self.note_if_ram_replaced(&ram, Setback::Rewind);
            self.real_time.rewind_to(self.machine().dots());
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
    }

    /// Writes all that is unwritten. It is an error if the battery save or box edits could go nowhere.
    pub fn close(&mut self, notices: &mut Notices) -> Result<()> {
        self.stop_recording_buttons(notices);
        let saved = self.secure_save(notices);
        saved.and(self.set_aside(self.game.unsaved_profiles(), notices))
    }
}

//! A game being run, with the files that it came from.

use std::path::{Path, PathBuf};

use anyhow::Result;
use bus::{Machine, Probe, StateError, Stop};
use hitbox::{Profile, Scene, Tracker};
use overlay::{Overlay, View};
use session::Command;
use symbols::Symbols;

pub use crate::game::Sources;
use crate::game::{Game, Loaded};

/// A session that is opened from paths, and keeps no past.
pub struct Session(pub(super) Game);

impl Session {
    /// Loads a game and switches on, with tracking on. A broken profile that was not asked for by
    /// name is only a warning.
    pub fn open(sources: Sources) -> Result<Self> {
        Loaded::read(sources).map(Self::start)
    }

    /// Like [`open`](Self::open), for runs whose results would be wrong without the profile.
    pub fn open_strictly(sources: Sources) -> Result<Self> {
        Loaded::read_strictly(sources).map(Self::start)
    }

    /// Loads a rebuilt game and its symbols, with the profiles as they are: the last good ones.
    pub fn reopen(&self) -> Result<Self> {
        self.0.read_rebuilt().map(Self::start)
    }

    fn start(mut loaded: Loaded) -> Self {
        loaded.setup.keeps_past = false;
        Self(loaded.start())
    }

    /// What it was opened from.
    pub fn sources(&self) -> &Sources {
        &self.0.files.sources
    }

    /// The game's title, or failing that, its file's name.
    pub fn name(&self) -> &str {
        &self.0.files.name
    }

    /// What was odd at the last opening or reload. It has been logged already.
    pub fn warnings(&self) -> &[String] {
        &self.0.files.warnings
    }

    /// The ROM, boot ROM, symbols and profiles, including those that were looked for in vain.
    pub fn files(&self) -> Vec<PathBuf> {
        self.0.files.paths()
    }

    /// See [`Sources::companion`].
    pub fn companion(&self, extension: &str) -> PathBuf {
        self.sources().companion(extension)
    }

    /// The console.
    pub fn machine(&self) -> &Machine {
        self.0.session.machine()
    }

    /// For buttons, audio and edits. Run it with [`run_frame`](Self::run_frame).
    pub fn machine_mut(&mut self) -> &mut Machine {
        self.0.session.machine_mut()
    }

    /// What turns pictures into scenes.
    pub fn tracker(&self) -> &Tracker {
        self.0.session.tracker()
    }

    /// The game's symbols; empty if it has none.
    pub fn symbols(&self) -> &Symbols {
        self.0.session.symbols()
    }

    /// The file of the profile that applies, unless that is built in.
    pub fn profile_file(&self) -> Option<&Path> {
        self.0.profile_file()
    }

    /// The profiles that have edits which are not stored, whether or not they apply just now.
    pub fn unsaved_profiles(&self) -> Vec<Profile> {
        self.0.unsaved_profiles()
    }

    /// Reads the profiles and symbols again. On an error the last good ones stay. Unsaved edits
    /// stay too, unless their file has changed: those profiles are handed back.
    pub fn reload_rules(&mut self) -> Result<Vec<Profile>> {
        self.0.reload_profiles()
    }

    /// Puts an edited profile in place of the one that applies. `file` is where it is now stored.
    pub fn replace_profile(&mut self, edited: Profile, file: Option<PathBuf>) {
        match file {
            Some(file) => self.0.note_stored_profile(edited, file),
            None => self.0.session.apply(Command::EditProfile(edited.into())),
        }
    }

    /// While tracking is off it costs nothing, and the scene is stale.
    pub fn set_tracking(&mut self, on: bool) {
        self.0.session.set_tracking(on);
    }

    /// Runs to the end of the frame.
    pub fn run_frame(&mut self) -> Stop {
        self.run_frame_with(&mut ())
    }

    /// Runs to the end of the frame, or until `probe` breaks. The tracker gets each hook first.
    pub fn run_frame_with(&mut self, probe: &mut impl Probe) -> Stop {
        let held = self.machine().buttons();
        self.0.session.run_frame_with(held, probe).stop
    }

    /// Says where the CPU locked up, if it has.
    pub fn lock_up(&self) -> Option<String> {
        self.0.session.lock_up()
    }

    /// The hitboxes of the picture on show.
    pub fn scene(&self) -> &Scene {
        self.0.session.scene()
    }

    /// Appends the picture on show to a hitbox log.
    pub fn write_log_line(&mut self, frame: u64, log: &mut Vec<u8>) {
        self.0.session.write_log_line(frame, log);
    }

    /// The picture on show, ready for the compositor.
    pub fn view(&self, overlay: Overlay) -> View<'_> {
        crate::game::view(&self.0.session, overlay, Default::default()).view
    }

    /// The machine's state, with what it takes for verdicts and sound to resume as well.
    pub fn save_state(&self) -> Vec<u8> {
        self.0.session.save_state()
    }

    /// Resumes from [`save_state`](Self::save_state). On an error nothing has changed.
    pub fn load_state(&mut self, bytes: &[u8]) -> Result<(), StateError> {
        self.0.session.load_state(bytes)
    }

    /// Switches off and on again. What the battery keeps is kept, and so are audio settings.
    pub fn reset(&mut self) {
        self.0.session.reset();
    }
}

//! The window short of its devices. It holds the parts, and passes each command to the right one.

mod actions;
mod remote;
mod time;

use std::collections::BTreeSet;
use std::path::Path;
use std::time::Instant;

use anyhow::Result;
use inspector::Request;
use overlay::{MarkedView, Marks, Overlay};
use sdl2::event::Event;

use super::captures::Captures;
use super::command::{Command, Dialog};
use super::input::{Action, Chord, Input};
use super::notices::Notices;
use super::options::PlayOptions;
use super::play::Play;
use super::settings::Settings;
use super::transport::{Motion, Transport};
use crate::disk::folders::Folders;
use crate::disk::refuse_overlap;
use crate::game::Loaded;

/// The game and all around it.
pub struct Player {
    pub play: Play,
    pub transport: Transport,
    pub input: Input,
    pub settings: Settings,
    pub notices: Notices,
    pub overlay: Overlay,
    pub marks: Marks,
    /// The game whose unused profiles have been pointed out, by its ROM's checksum.
    explained: Option<u32>,
    pub dialogs: BTreeSet<Dialog>,
    pub shows_contacts: bool,
    /// Whether the inspector is open while an editor keeps the traps armed. None with no editor.
    pub shows_inspector: Option<bool>,
    pub is_quitting: bool,
    /// Why the save could not be written at the last try to quit.
    pub unsaved_because: String,
    captures: Captures,
}

impl Player {
    /// Opens the game that the command line asks for.
    pub fn new(options: &PlayOptions, settings: Settings, folders: Folders) -> Result<Self> {
        let first_overlay = match options.game.rom {
            Some(_) => Overlay::Off,
            None => Overlay::Game,
        };
        let (loaded, mut notices) = (Loaded::read(options.game.clone())?, Notices::default());
        let mut play = Play::start(loaded, &settings.recent, folders, &mut notices)?;
        play.has_emulated_clock = settings.play.emulated_clock;
        let mut player = Self {
            play,
            transport: Transport::default(),
            input: Input::default(),
            settings,
            notices,
            overlay: options.overlay.unwrap_or(first_overlay),
            marks: Marks::default(),
            explained: None,
            dialogs: BTreeSet::new(),
            shows_contacts: false,
            shows_inspector: None,
            is_quitting: false,
            unsaved_because: String::new(),
            captures: Captures::default(),
        };
        if let Some(path) = &options.load_state {
            player.play.start_from_state(path, &mut player.notices)?;
        }
        if let Some(path) = &options.input {
            player.play.follow_script(path)?;
        }
        if let Some(path) = &options.record_input {
            let inputs: Vec<_> = options
                .input
                .iter()
                .chain(&options.load_state)
                .cloned()
                .collect();
            refuse_overlap(&inputs, &[path])?;
            player.play.record_buttons(path)?;
        }
        player.play.set_watching(options.watch);
        player.greet();
        Ok(player)
    }

    /// Acts on a key, a pad, a dropped file or a request to quit. Says whether that changed anything
    /// but the buttons held.
    pub fn handle(&mut self, event: &Event) -> bool {
        let rebinding = self.input.rebinding;
        let Settings { keys, pad, .. } = &mut self.settings;
        match event {
            Event::Quit { .. } => self.act(Action::Quit),
            Event::DropFile { filename, .. } => self.open(filename.as_ref()),
            _ => match self.input.handle(event, keys, pad) {
                Some(action) => self.act(action),
                None => return self.input.rebinding != rebinding,
            },
        }
        true
    }

    /// Whether a key is the player's, rather than the interface's.
    pub fn wants_key(&self, chord: Chord, is_typing: bool) -> bool {
        let is_bound = self.settings.keys.action_of_key(chord).is_some();
        self.input.rebinding.is_some() || is_bound && !is_typing
    }

    /// Does what the interface asks.
    pub fn obey(&mut self, command: Command) {
        match command {
            Command::Act(action) => self.act(action),
            Command::ShowOverlay(overlay) => self.overlay = overlay,
            Command::Open(rom) => self.open(&rom),
            Command::Configure(settings) => {
                self.play.has_emulated_clock = settings.play.emulated_clock;
                self.settings = *settings;
            }
            Command::Rebind(rebinding) => self.input.rebinding = rebinding,
            Command::Close(dialog) => self.close_dialog(dialog),
            Command::QuitUnsaved => self.is_quitting = true,
            Command::StepByInstruction(does) => self.transport.steps_by_instruction = does,
            Command::Inspector(request) => self.serve_inspector(request),
        }
    }

    fn serve_inspector(&mut self, request: Request) {
        match request {
            Request::Apply(command) => self.play.apply(command, &mut self.notices),
            Request::Pause => self.pause(),
            Request::Resume => self.resume_at_once(),
            Request::RewindTo(frame) => self.rewind_to_end_of(frame),
            Request::Retreat(retreat) => self.go_back(retreat),
            Request::SaveProfile => {
                if let Some(path) = self.notices.report(self.play.game.save_profile()) {
                    self.notices
                        .explain(format!("Profile saved: {}", path.display()));
                }
            }
            Request::Warn(text) => self.notices.warn(text),
        }
    }

    fn close_dialog(&mut self, dialog: Dialog) {
        self.dialogs.remove(&dialog);
        if dialog == Dialog::Keys {
            (self.input.rebinding, self.input.robbed) = (None, None);
        }
    }

    /// Whether the inspector is open, which is when its traps are armed.
    pub fn is_inspecting(&self) -> bool {
        self.shows_inspector
            .unwrap_or(self.play.game.session.is_debugging())
    }

    /// How to get true boxes, if those on show are only guesses from the art.
    pub fn hint_at_learning(&self) -> Option<String> {
        let scene = self.play.game.session.scene();
        let is_guessing =
            self.overlay == Overlay::Game && scene.profile.is_none() && !scene.entities.is_empty();
        is_guessing.then(|| {
            format!(
                "Guessed boxes: {} measures them",
                self.settings.keys.label(Action::Learn)
            )
        })
    }

    /// What there is to see.
    pub fn view(&self) -> MarkedView<'_> {
        // Fast-forward skips pictures, and could skip every one that has a flickering sprite.
        let blend = self.settings.video.frame_blending || matches!(self.motion(), Motion::Fast(_));
        self.play.view(self.overlay, self.marks, blend)
    }

    /// Plays another ROM. If it cannot be used, that is reported and this one goes on.
    pub fn open(&mut self, rom: &Path) {
        let opened = self
            .play
            .open(rom, &self.settings.recent, &mut self.notices);
        if self.notices.report(opened).is_some() {
            self.captures.finish_animation(&mut self.notices);
            self.transport.is_paused = false;
            self.notices
                .tell(format!("Opened: {}", self.play.game.files.name));
            self.greet();
        }
    }

    /// Says what there is to say about a game that has just started.
    fn greet(&mut self) {
        self.play.repeat_warnings(&mut self.notices);
        if let Some(rom) = &self.play.sources().rom {
            self.settings.remember(rom);
            return;
        }
        let [open, overlay, keys] = [Action::Open, Action::Overlay, Action::Keys]
            .map(|action| self.settings.keys.label(action));
        self.notices.explain(format!(
            "Drop a ROM here or press {open}. {overlay} changes the overlay, and {keys} lists the keys."
        ));
    }

    /// Does what goes by the clock even while paused. Says whether there is anything new to see.
    pub fn tend(&mut self, now: Instant) -> bool {
        let said = self.notices.count();
        self.play.tend_save(now, &mut self.notices);
        self.play.reload_changed_files(&mut self.notices);
        let save_key = self.settings.keys.label(Action::SaveLearned);
        if self.play.tend_measurements(&save_key, &mut self.notices) {
            self.overlay = Overlay::Game;
        }
        let is_learning = self.play.learning_progress().is_some();
        self.notices.expire(now) || self.notices.count() != said || is_learning
    }

    /// Writes all that is unwritten. It is an error if the battery save or box edits could go nowhere.
    pub fn close(&mut self) -> Result<()> {
        let saved = self.play.close(&mut self.notices);
        self.captures.finish_animation(&mut self.notices);
        saved
    }
}

impl Drop for Player {
    /// A panic is one more way out.
    fn drop(&mut self) {
        if std::thread::panicking() {
            let closed = self.close();
            self.notices.report(closed);
        }
    }
}

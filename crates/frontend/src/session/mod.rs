//! A game being run: the machine, the hitbox tracker, and the files that they came from.

mod rules;
mod sources;

use std::path::{Path, PathBuf};

use anyhow::Result;
use apu::AudioTail;
use bus::{Both, Cartridge, CpuMode, Machine, Probe, StateError, Stop};
use hitbox::{Profile, Scene, Symbols, Tracker};
use overlay::{Overlay, View};

use self::rules::Rules;
pub use self::sources::Sources;
use crate::files::profile::Found;
use crate::files::rom::{BootRom, Rom, read_boot_rom};

/// What a state holds besides the machine: the tracker's history and the sound under way.
type Attachment<'a> = (&'a [u8], Option<AudioTail>);

/// What the window and the headless commands both run.
pub struct Session {
    sources: Sources,
    name: String,
    boot_rom: Option<BootRom>,
    machine: Machine,
    rules: Rules,
    tracker: Tracker,
    is_tracking: bool,
    warnings: Vec<String>,
}

impl Session {
    /// Loads a game and switches on, with tracking on. A broken profile that was not asked for by
    /// name is only a warning.
    pub fn open(sources: Sources) -> Result<Self> {
        let mut session = Self::open_with(sources, Rules::find)?;
        let mistake = session.rules.mistake.take();
        session.warn(mistake.map(|error| format!("{error:#}")));
        Ok(session)
    }

    /// Like [`open`](Self::open), for runs whose results would be wrong without the profile.
    pub fn open_strictly(sources: Sources) -> Result<Self> {
        let mut session = Self::open_with(sources, Rules::find)?;
        session.rules.mistake.take().map_or(Ok(session), Err)
    }

    /// Loads a rebuilt game and its symbols, with the profiles as they are: the last good ones.
    pub fn reopen(&self) -> Result<Self> {
        let rules = |sources: &Sources, _: &Cartridge| self.rules.with_new_symbols(sources);
        Self::open_with(self.sources.clone(), rules)
    }

    fn open_with(
        sources: Sources,
        find_rules: impl FnOnce(&Sources, &Cartridge) -> Result<Rules>,
    ) -> Result<Self> {
        let rom = sources
            .rom
            .as_deref()
            .map_or_else(Rom::bundled, Rom::read)?;
        let boot_rom = sources.boot_rom.as_deref().map(read_boot_rom).transpose()?;
        let rules = find_rules(&sources, &rom.cartridge)?;
        let machine = power_on(rom.cartridge, boot_rom);
        let file = sources.rom_name();
        let mut session = Self {
            tracker: Tracker::new(rules.profiles(), &rules.symbols, &machine),
            is_tracking: true,
            warnings: Vec::new(),
            name: rom.name,
            sources,
            boot_rom,
            machine,
            rules,
        };
        let oddities = rom.oddities.iter();
        session.warn(oddities.map(|oddity| format!("{file}: {oddity}")));
        session.warn(session.rules.warnings.clone());
        Ok(session)
    }

    fn warn(&mut self, warnings: impl IntoIterator<Item = String>) {
        for warning in warnings {
            log::warn!("{warning}");
            self.warnings.push(warning);
        }
    }

    /// What it was opened from.
    pub fn sources(&self) -> &Sources {
        &self.sources
    }

    /// The game's title, or failing that, its file's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What was odd at the last opening or reload. It has been logged already.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The ROM, boot ROM, symbols and profiles, including those that were looked for in vain.
    pub fn files(&self) -> Vec<PathBuf> {
        let roms = self.sources.rom.iter().chain(&self.sources.boot_rom);
        roms.cloned()
            .chain(self.rules.files(&self.sources))
            .collect()
    }

    /// See [`Sources::companion`].
    pub fn companion(&self, extension: &str) -> PathBuf {
        self.sources.companion(extension)
    }

    /// The console.
    pub fn machine(&self) -> &Machine {
        &self.machine
    }

    /// For buttons, audio and edits. Run it with [`run_frame`](Self::run_frame).
    pub fn machine_mut(&mut self) -> &mut Machine {
        &mut self.machine
    }

    /// What turns pictures into scenes.
    pub fn tracker(&self) -> &Tracker {
        &self.tracker
    }

    /// The game's symbols; empty if it has none.
    pub fn symbols(&self) -> &Symbols {
        &self.rules.symbols
    }

    /// The file of the profile that applies, unless that is built in.
    pub fn profile_file(&self) -> Option<&Path> {
        let text = self.tracker.profile()?.text();
        let mut found = self.rules.found.iter();
        let applied = found.find(|found| found.profile.text() == text)?;
        applied.path.as_deref()
    }

    /// The profiles that have edits which are not stored, whether or not they apply just now.
    pub fn unsaved_profiles(&self) -> Vec<Profile> {
        let edited = self.rules.found.iter().filter(|found| found.is_edited());
        edited.map(|found| found.profile.clone()).collect()
    }

    /// Reads the profiles and symbols again. On an error the last good ones stay. Unsaved edits
    /// stay too, unless their file has changed: those profiles are handed back.
    pub fn reload_rules(&mut self) -> Result<Vec<Profile>> {
        let mut rules = Rules::find(&self.sources, self.machine.cartridge())?;
        if let Some(mistake) = rules.mistake.take() {
            return Err(mistake);
        }
        let displaced = rules.take_edits_from(&self.rules);
        self.tracker
            .set_profiles(rules.profiles(), &rules.symbols, &self.machine);
        self.warnings.clear();
        self.warn(rules.warnings.clone());
        self.rules = rules;
        Ok(displaced)
    }

    /// Puts an edited profile in place of the one that applies. `file` is where it is now stored.
    pub fn replace_profile(&mut self, edited: Profile, file: Option<PathBuf>) {
        let text = self.tracker.profile().map(Profile::text);
        let mut found = self.rules.found.iter_mut();
        if let Some(applied) = found.find(|found| Some(found.profile.text()) == text) {
            match file {
                Some(_) => *applied = Found::new(edited, file),
                None => applied.profile = edited,
            }
            self.tracker
                .set_profiles(self.rules.profiles(), &self.rules.symbols, &self.machine);
        }
    }

    /// While tracking is off it costs nothing, and the scene is stale.
    pub fn set_tracking(&mut self, on: bool) {
        if on && !self.is_tracking {
            self.tracker.restore(&[], &self.machine);
        }
        self.is_tracking = on;
    }

    /// Runs to the end of the frame.
    pub fn run_frame(&mut self) -> Stop {
        self.run_frame_with(&mut ())
    }

    /// Runs to the end of the frame, or until `probe` breaks. The tracker gets each hook first.
    pub fn run_frame_with(&mut self, probe: &mut impl Probe) -> Stop {
        match self.is_tracking {
            true => self
                .machine
                .run_frame(&mut Both::new(&mut self.tracker, probe)),
            false => self.machine.run_frame(probe),
        }
    }

    /// Says where the CPU locked up, if it has.
    pub fn lock_up(&self) -> Option<String> {
        (self.machine.cpu_mode() == CpuMode::Locked).then(|| {
            let address = self.machine.registers().pc.wrapping_sub(1);
            format!(
                "the CPU locked up on the illegal opcode ${:02X} at ${address:04X}, bank {}",
                self.machine.peek(address),
                self.machine.cartridge().bank_at(address),
            )
        })
    }

    /// The hitboxes of the picture on show.
    pub fn scene(&self) -> &Scene {
        self.tracker.scene()
    }

    /// Appends the picture on show to a hitbox log.
    pub fn write_log_line(&mut self, frame: u64, log: &mut Vec<u8>) {
        self.tracker.write_log_line(frame, log);
    }

    /// The picture on show, ready for the compositor.
    pub fn view(&self, overlay: Overlay) -> View<'_> {
        View {
            picture: self.machine.picture(),
            blend_with: None,
            scene: self.is_tracking.then(|| self.scene()),
            overlay,
        }
    }

    /// The machine's state, with what it takes for verdicts and sound to resume as well.
    pub fn save_state(&self) -> Vec<u8> {
        let history = self.is_tracking.then(|| self.tracker.save());
        let tail = self.machine.apu().audio_tail(self.machine.dots());
        let attachment: Attachment = (&history.unwrap_or_default(), tail);
        let bytes = postcard::to_allocvec(&attachment).expect("it is plain data");
        self.machine.save_state(&bytes)
    }

    /// Resumes from [`save_state`](Self::save_state). On an error nothing has changed.
    pub fn load_state(&mut self, bytes: &[u8]) -> Result<(), StateError> {
        let attachment = self.machine.load_state(bytes)?;
        // A state that the library saved may have anything attached.
        let (history, tail): Attachment = postcard::from_bytes(&attachment).unwrap_or_default();
        self.tracker.restore(history, &self.machine);
        if let Some(tail) = &tail {
            self.machine.apu_mut().resume_audio(tail);
        }
        Ok(())
    }

    /// Switches off and on again. What the battery keeps is kept, and so are audio settings.
    pub fn reset(&mut self) {
        let cartridge = self
            .machine
            .cartridge()
            .after_power_off(self.machine.dots());
        let mut old = std::mem::replace(&mut self.machine, power_on(cartridge, self.boot_rom));
        self.machine.apu_mut().adopt_host_settings(old.apu_mut());
        self.tracker.restore(&[], &self.machine);
    }
}

fn power_on(cartridge: Cartridge, boot_rom: Option<BootRom>) -> Machine {
    match boot_rom {
        Some(boot_rom) => Machine::with_boot_rom(cartridge, boot_rom),
        None => Machine::new(cartridge),
    }
}

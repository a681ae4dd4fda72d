//! A game running under its example profile.

use std::fs;

use bus::{Buttons, Cartridge, Machine};
use hitbox::{Profile, Scene, Symbols, Tracker};
use not_run::Missing;

pub const EXAMPLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/profiles/examples");

pub fn profile(name: &str) -> Profile {
    let text = fs::read(format!("{EXAMPLES}/{name}.toml")).unwrap();
    Profile::parse(&text).unwrap_or_else(|error| panic!("{name}.toml: {error}"))
}

#[derive(Clone)]
pub struct Game {
    pub machine: Machine,
    tracker: Tracker,
}

impl Game {
    /// Starts `NAME.gb` under `NAME.toml`.
    pub fn open(name: &str) -> Result<Self, Missing> {
        let folder = not_run::folder_from_env("HOMEBREW_ROMS", "carazu.gb and rex-runner.gb")?;
        let path = folder.join(name).with_extension("gb");
        let rom = fs::read(&path).map_err(|error| {
            let reason = format!("cannot read {}: {error}", path.display());
            Missing::new(reason, "get it from the Homebrew Hub")
        })?;
        let machine = Machine::new(Cartridge::new(rom).unwrap());
        let tracker = Tracker::new(vec![profile(name)], &Symbols::default(), &machine);
        Ok(Self { machine, tracker })
    }

    pub fn hold(&mut self, buttons: Buttons, frames: u32) {
        self.machine.set_buttons(buttons);
        for _ in 0..frames {
            self.machine.run_frame(&mut self.tracker);
        }
    }

    /// Waits for the game to be ready, then presses a button briefly.
    pub fn tap(&mut self, button: Buttons) {
        self.hold(Buttons::NONE, 100);
        self.hold(button, 5);
    }

    pub fn scene(&self) -> &Scene {
        self.tracker.scene()
    }
}

/// The buttons of each frame, without end: random choices, each held for up to half a second.
pub fn random_play(seed: u64, choices: &[Buttons]) -> impl Iterator<Item = Buttons> {
    let mut random = fastrand::Rng::with_seed(seed);
    let holds = std::iter::repeat_with(move || {
        let buttons = choices[random.usize(..choices.len())];
        std::iter::repeat_n(buttons, random.usize(1..=30))
    });
    holds.flatten()
}

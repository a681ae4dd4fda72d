//! A console with the cartridge in it and a referee watching.

use bus::{Buttons, Cartridge, Machine};
use hitbox::{Point, Profile, Scene, Symbols, Tracker};

use crate::referee::{ARENA, MENU, Referee, Tally};

pub const SECOND: u32 = 60;

pub struct Console {
    pub machine: Machine,
    referee: Referee,
}

pub fn symbols() -> Symbols {
    Symbols::parse(assets::CARTRIDGE_SYMBOLS.as_bytes()).unwrap()
}

/// The built-in profiles that apply by themselves, as the program would try them.
pub fn profiles() -> Vec<Profile> {
    let automatic = assets::PROFILES.iter().filter(|entry| entry.automatic);
    automatic
        .map(|entry| Profile::parse(entry.text.as_bytes()).unwrap())
        .collect()
}

impl Console {
    pub fn at_menu() -> Self {
        Self::start(&symbols())
    }

    /// At the menu, with a tracker that knows only these symbols.
    pub fn start(known: &Symbols) -> Self {
        let machine = Machine::new(Cartridge::new(assets::CARTRIDGE.to_vec()).unwrap());
        let tracker = Tracker::new(profiles(), known, &machine);
        let referee = Referee::new(tracker, &symbols(), !known.is_empty());
        let mut console = Self { machine, referee };
        console.wait_for(MENU, SECOND);
        console
    }

    /// Goes from the top of the menu into a scene.
    pub fn enter(mut self, scene: u8) -> Self {
        for _ in ARENA..scene {
            self.tap(Buttons::DOWN);
        }
        self.tap(Buttons::START);
        self.wait_for(scene, SECOND);
        self
    }

    pub fn wait_for(&mut self, scene: u8, frames: u32) {
        let arrived = (0..frames).any(|_| {
            self.hold(Buttons::NONE, 1);
            self.referee.scene_id() == scene
        });
        assert!(arrived, "scene {scene} did not begin in {frames} frames");
        self.hold(Buttons::NONE, 2);
    }

    pub fn hold(&mut self, buttons: Buttons, frames: u32) {
        self.machine.set_buttons(buttons);
        for _ in 0..frames {
            self.machine.run_frame(&mut self.referee);
        }
    }

    pub fn tap(&mut self, buttons: Buttons) {
        self.hold(buttons, 2);
        self.hold(Buttons::NONE, 2);
    }

    /// Holds random choices among `buttons`, each for up to half a second.
    pub fn mash(&mut self, seed: u64, buttons: Buttons, frames: u32) {
        let mut random = fastrand::Rng::with_seed(seed);
        let end = self.machine.frame_number() + u64::from(frames);
        while self.machine.frame_number() < end {
            let held = Buttons::from_bits(random.u8(..) & buttons.bits());
            self.hold(held, random.u32(1..=SECOND / 2));
        }
    }

    pub fn scene(&self) -> &Scene {
        self.referee.tracker.scene()
    }

    pub fn position(&self, label: &str) -> Option<Point> {
        self.scene().entity(label).map(|entity| entity.position)
    }

    pub fn tally(&self) -> &Tally {
        &self.referee.tally
    }
}

pub fn pad() -> Buttons {
    Buttons::LEFT | Buttons::RIGHT | Buttons::UP | Buttons::DOWN
}

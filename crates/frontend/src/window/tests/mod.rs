//! The player, driven as the window drives it.

mod clock;
mod files;
mod inspector;
mod marks;
mod measuring;
mod progress;
mod saves;
mod time;

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use overlay::Overlay;
use overlay::Palette;
use overlay::{Compositor, Size};
use sdl2::event::Event;
use sdl2::keyboard::{Mod, Scancode};
use session::Session;
use tempfile::TempDir;

use super::input::Action;
use super::notices::Notices;
use super::pace::FRAME;
use super::settings::Settings;
use super::transport::{Motion, REWIND_SPEED};
use super::{PlayOptions, Player};
use crate::disk::folders::Folders;
use crate::game::Loaded;
use crate::window::input::tests::{key_down, key_up};

/// A player whose ROM is `game.gb` in a folder of its own.
struct Rig {
    folder: TempDir,
    player: Player,
}

impl Rig {
    fn new(rom: &[u8]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("game.gb"), rom).unwrap();
        Self::in_folder(folder)
    }

    /// The bundled cartridge, on its way into the Arena, where the computer plays.
    fn arena() -> Self {
        let mut rig = Self::new(assets::CARTRIDGE);
        rig.player.overlay = Overlay::Game;
        rig.run(90);
        rig.hold(Scancode::Return, 5);
        rig
    }

    fn in_folder(folder: TempDir) -> Self {
        let player = open(&folder.path().join("game.gb"), folder.path());
        Self { folder, player }
    }

    fn restart(mut self) -> Self {
        self.player.close().unwrap();
        drop(self.player);
        Self::in_folder(self.folder)
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn run(&mut self, ticks: u32) {
        self.player.tick(ticks, None);
    }

    fn hold(&mut self, key: Scancode, ticks: u32) {
        self.player.handle(&key_down(key, Mod::NOMOD, false));
        self.run(ticks);
        self.player.handle(&key_up(key));
    }

    /// Does each action, and gives the notices that they put up.
    fn act(&mut self, actions: &[Action]) -> String {
        self.player.notices = Notices::default();
        actions.iter().for_each(|&action| self.player.act(action));
        self.player.notices.text()
    }

    fn frame(&self) -> u64 {
        self.player.play.frame()
    }

    /// The machine's whole state, and the picture with its overlay.
    fn moment(&self) -> (Vec<u8>, Vec<u8>) {
        let mut compositor = Compositor::new(Palette::GREY);
        let image = compositor.compose_marked(&self.player.view(), Size::scaled(2));
        (
            self.player.play.game.session.machine().save_state(&[]),
            image.rgba().to_vec(),
        )
    }
}

/// The user's folders, moved into `root`.
fn folders_in(root: &Path) -> Folders {
    Folders {
        data: Some(root.join("data")),
        temporary: root.join("tmp"),
    }
}

/// A window on `rom`, with the user's folders in `root`.
fn open(rom: &Path, root: &Path) -> Player {
    let mut options = PlayOptions::default();
    options.game.rom = Some(rom.to_owned());
    Player::new(&options, Settings::default(), folders_in(root)).unwrap()
}

/// A cartridge of this type and RAM size code that runs `code`.
fn rom_with(cartridge_type: u8, ram_size: u8, code: &[u8]) -> Vec<u8> {
    let mut rom = vec![0; 0x8000];
    rom[0x100..0x103].copy_from_slice(&[0xC3, 0x50, 0x01]);
    rom[0x147] = cartridge_type;
    rom[0x149] = ram_size;
    rom[0x150..][..code.len()].copy_from_slice(code);
    rom
}

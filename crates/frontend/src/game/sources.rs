//! The files that a game is made from.

use std::path::PathBuf;

use clap::ValueHint;

use crate::disk::{check_writable, companion, folders, profile};

/// What to run. Every command that runs a game takes these.
#[derive(Clone, Debug, Default, PartialEq, Eq, clap::Args)]
pub struct Sources {
    /// A Game Boy ROM, plain or zipped [default: the bundled cartridge]
    #[arg(value_hint = ValueHint::FilePath)]
    pub rom: Option<PathBuf>,

    /// Hitbox profile [default: the one beside the ROM, or one that recognises the game]
    #[arg(long, value_name = "NAME|FILE")]
    pub profile: Option<PathBuf>,

    /// Symbol file from RGBDS, GBDK or WLA [default: the one beside the ROM]
    #[arg(long, value_name = "FILE")]
    pub symbols: Option<PathBuf>,

    /// Start from your own boot ROM
    #[arg(long, value_name = "FILE")]
    pub boot_rom: Option<PathBuf>,

    /// A folder of the user's own profiles. Headless runs have none, so that they repeat anywhere.
    #[arg(skip)]
    pub profile_folder: Option<PathBuf>,
}

impl Sources {
    /// What messages call the ROM.
    pub fn rom_name(&self) -> String {
        let path = self.rom.as_ref().map(|path| path.display().to_string());
        path.unwrap_or_else(|| "the bundled cartridge".to_owned())
    }

    /// The file with this extension beside the ROM, in any letter case. The bundled cartridge has nothing beside it.
    pub fn beside_rom(&self, extension: &str) -> Option<PathBuf> {
        Some(companion::find(self.rom.as_ref()?, extension))
    }

    /// Where a file that belongs to the game goes: beside the ROM, or in the data folder.
    pub fn companion(&self, extension: &str) -> PathBuf {
        let bundled = || folders::bundled_file(folders::data_folder().as_deref(), extension);
        self.beside_rom(extension).unwrap_or_else(bundled)
    }

    /// Where a new profile goes so that it is found again: beside the ROM, or if nothing can be
    /// written there, in the user's folder.
    pub(crate) fn place_for_new_profile(&self) -> PathBuf {
        let own = self.companion(profile::EXTENSION);
        match self.profile_folder.as_ref().zip(own.file_name()) {
            Some((folder, name)) if !own.exists() && check_writable(&own).is_err() => {
                // If this fails, so does the write that follows, and that one is reported.
                std::fs::create_dir_all(folder).ok();
                folder.join(name)
            }
            _ => own,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_companion_is_never_the_rom_itself() {
        for (rom, save) in [
            ("a/game-1.0.gb", "a/game-1.0.sav"),
            ("game", "game.sav"),
            ("game.SAV", "game.SAV.sav"),
        ] {
            let sources = Sources {
                rom: Some(rom.into()),
                ..Sources::default()
            };
            assert_eq!(sources.companion("sav"), PathBuf::from(save));
        }
    }
}

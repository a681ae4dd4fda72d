//! Reading a game's files into what a session is made from.

use std::path::PathBuf;

use anyhow::Result;
use bus::Cartridge;
use session::Setup;

use super::search::{Search, symbol_paths};
use super::sources::Sources;
use crate::disk::folders::Folders;
use crate::disk::home::Home;
use crate::disk::profile;
use crate::disk::rom::{Rom, read_boot_rom};

/// Where a game came from.
pub struct GameFiles {
    pub sources: Sources,
    /// The game's title, or failing that, its file's name.
    pub name: String,
    /// What was odd at the last opening or reload. It has been logged already.
    pub warnings: Vec<String>,
    /// The file of each of the session's profiles. None for one that is built in.
    pub(super) profiles: Vec<Option<PathBuf>>,
}

impl GameFiles {
    /// The ROM, boot ROM, symbols and profiles, including those that were looked for in vain.
    pub fn paths(&self) -> Vec<PathBuf> {
        let sources = &self.sources;
        let roms = sources.rom.iter().chain(&sources.boot_rom).cloned();
        let mut paths: Vec<_> = roms.chain(symbol_paths(sources)).collect();
        if sources.profile.is_none() {
            paths.extend(sources.beside_rom(profile::EXTENSION));
        }
        for path in self.profiles.iter().flatten() {
            if !paths.contains(path) {
                paths.push(path.clone());
            }
        }
        paths
    }

    pub(super) fn warn(&mut self, warnings: impl IntoIterator<Item = String>) {
        for warning in warnings {
            log::warn!("{warning}");
            self.warnings.push(warning);
        }
    }
}

/// A game that has been read, and is yet to be switched on.
pub struct Loaded {
    pub setup: Setup,
    pub files: GameFiles,
}

impl Loaded {
    /// A broken profile that was not asked for by name is only a warning.
    pub fn read(sources: Sources) -> Result<Self> {
        let (mut loaded, mistake) = Self::read_with(sources, Search::for_all)?;
        loaded.files.warn(mistake.map(|error| format!("{error:#}")));
        Ok(loaded)
    }

    /// Like [`read`](Self::read), for runs whose results would be wrong without the profile.
    pub fn read_strictly(sources: Sources) -> Result<Self> {
        let (loaded, mistake) = Self::read_with(sources, Search::for_all)?;
        mistake.map_or(Ok(loaded), Err)
    }

    /// Settles where its saves go; see [`Home::claim`].
    pub fn claim_home(&self, recent: &[PathBuf], folders: Folders, earlier: Option<&Home>) -> Home {
        let (rom, crc32) = (
            self.files.sources.rom.as_deref(),
            self.setup.cartridge.rom_crc(),
        );
        Home::claim(rom, crc32, recent, folders, earlier)
    }

    /// Also gives what is wrong with the game's own profile, if that was passed over.
    pub(super) fn read_with(
        sources: Sources,
        search: impl FnOnce(&Sources, &Cartridge) -> Result<Search>,
    ) -> Result<(Self, Option<anyhow::Error>)> {
        let rom = sources.rom.as_deref();
        let rom = rom.map_or_else(Rom::bundled, Rom::read)?;
        let mut setup = Setup::new(rom.cartridge);
        setup.boot_rom = sources.boot_rom.as_deref().map(read_boot_rom).transpose()?;
        let search = search(&sources, &setup.cartridge)?;
        setup.symbols = search.symbols;

        let rom_name = sources.rom_name();
        let mut files = GameFiles {
            sources,
            name: rom.name,
            warnings: Vec::new(),
            profiles: Vec::new(),
        };
        for located in search.profiles {
            setup.profiles.push(located.profile.into());
            files.profiles.push(located.path);
        }
        files.warn(rom.oddities.iter().map(|odd| format!("{rom_name}: {odd}")));
        files.warn(search.warnings);
        Ok((Self { setup, files }, search.mistake))
    }
}

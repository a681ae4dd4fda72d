//! Finding the profiles and symbols for a game.

use std::path::{Path, PathBuf};

use ::symbols::Symbols;
use anyhow::Result;
use bus::Cartridge;

use super::sources::Sources;
use crate::disk::profile::{self, Located};
use crate::disk::{source, symbols};

/// What a search for them has turned up.
#[derive(Default)]
pub(super) struct Search {
    /// In order of precedence.
    pub profiles: Vec<Located>,
    pub symbols: Symbols,
    /// What is wrong with the game's own profile, if that was passed over. A file that nobody
    /// asked for does not keep a game from starting.
    pub mistake: Option<anyhow::Error>,
    pub warnings: Vec<String>,
}

impl Search {
    pub fn for_all(sources: &Sources, cartridge: &Cartridge) -> Result<Self> {
        let mut search = Self::for_symbols(sources)?;
        match &sources.profile {
            Some(name) => {
                let folder = sources.profile_folder.as_deref();
                search.profiles.push(profile::named(name, folder)?);
            }
            None => search.find_profiles(sources, cartridge)?,
        }
        search.warn_of_misfits(cartridge);
        Ok(search)
    }

    /// Looks for the symbols alone.
    pub fn for_symbols(sources: &Sources) -> Result<Self> {
        let (symbols, warnings) = match (&sources.symbols, &sources.rom) {
            (Some(path), _) => symbols::read_named(path)?,
            (None, Some(rom)) => symbols::read_beside(rom),
            (None, None) => (symbols::bundled()?, Vec::new()),
        };
        let symbols = source::attach(symbols, sources.rom.as_deref());
        Ok(Self {
            symbols,
            warnings,
            ..Self::default()
        })
    }

    fn find_profiles(&mut self, sources: &Sources, cartridge: &Cartridge) -> Result<()> {
        let own = match sources.profile_folder {
            Some(_) => Some(sources.companion(profile::EXTENSION)),
            None => sources.beside_rom(profile::EXTENSION),
        };
        if let Some(path) = own.as_ref().filter(|path| path.is_file()) {
            self.add_own(path);
        }
        let own_name = own.as_deref().and_then(Path::file_name);
        let folder = sources.profile_folder.as_deref();
        for path in folder.map(profile::list).unwrap_or_default() {
            let names = path.file_name().zip(own_name);
            if names.is_some_and(|(name, own)| name.eq_ignore_ascii_case(own)) {
                self.add_own(&path);
            } else {
                self.add_if_it_fits(&path, cartridge);
            }
        }
        self.profiles.extend(profile::automatic()?);
        Ok(())
    }

    /// Adds a profile that is named after the ROM.
    fn add_own(&mut self, path: &Path) {
        match profile::read(path) {
            Ok(found) => self.profiles.push(found),
            Err(error) => self.mistake = Some(error),
        }
    }

    /// Adds a profile that may be for any game. With no conditions it would claim them all.
    fn add_if_it_fits(&mut self, path: &Path, cartridge: &Cartridge) {
        match profile::read(path) {
            Ok(found) if found.profile.has_conditions() && found.profile.fits(cartridge) => {
                self.profiles.push(found);
            }
            Ok(_) => {}
            Err(error) => self.warnings.push(format!("{error:#}")),
        }
    }

    /// Says why a profile of the user's own will not apply, or only in part.
    fn warn_of_misfits(&mut self, cartridge: &Cartridge) {
        for Located { profile, path } in &self.profiles {
            let Some(path) = path.as_deref().map(Path::display) else {
                continue;
            };
            if !profile.fits(cartridge) {
                let warning = format!("{path}: its [when] table does not match this ROM");
                self.warnings.push(warning);
            }
            let unresolved = profile.unresolved(&self.symbols).into_iter();
            self.warnings
                .extend(unresolved.map(|error| format!("{path}: {error}")));
        }
    }
}

/// Where the symbols are, or would be.
pub(super) fn symbol_paths(sources: &Sources) -> Vec<PathBuf> {
    match &sources.symbols {
        Some(path) => symbols::with_additions(path),
        None => sources
            .rom
            .iter()
            .flat_map(|rom| symbols::beside(rom))
            .collect(),
    }
}

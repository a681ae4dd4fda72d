//! Finding the profiles and symbols for a game.

use std::path::{Path, PathBuf};

use anyhow::Result;
use bus::Cartridge;
use hitbox::{Profile, Symbols};

use super::Sources;
use crate::files::profile::{self, Found};
use crate::files::symbols;

/// What the tracker goes by.
#[derive(Default)]
pub(super) struct Rules {
    /// In order of precedence.
    pub found: Vec<Found>,
    pub symbols: Symbols,
    /// What is wrong with the game's own profile, if that was passed over. A file that nobody
    /// asked for does not keep a game from starting.
    pub mistake: Option<anyhow::Error>,
    pub warnings: Vec<String>,
}

impl Rules {
    pub fn find(sources: &Sources, cartridge: &Cartridge) -> Result<Self> {
        let mut rules = Self::default();
        rules.find_symbols(sources)?;
        match &sources.profile {
            Some(name) => {
                let folder = sources.profile_folder.as_deref();
                rules.found.push(profile::named(name, folder)?);
            }
            None => rules.find_profiles(sources, cartridge)?,
        }
        rules.warn_of_misfits(cartridge);
        Ok(rules)
    }

    pub fn with_new_symbols(&self, sources: &Sources) -> Result<Self> {
        let mut rules = Self {
            found: self.found.clone(),
            ..Self::default()
        };
        rules.find_symbols(sources)?;
        Ok(rules)
    }

    /// Carries unsaved edits over to the profiles that are still stored as they were, and gives
    /// the edited profiles that have no such place.
    pub fn take_edits_from(&mut self, old: &Self) -> Vec<Profile> {
        let mut displaced = Vec::new();
        for edited in old.found.iter().filter(|found| found.is_edited()) {
            let is_same = |new: &&mut Found| new.path == edited.path && new.stored == edited.stored;
            match self.found.iter_mut().find(is_same) {
                Some(same) => *same = edited.clone(),
                None => displaced.push(edited.profile.clone()),
            }
        }
        displaced
    }

    pub fn profiles(&self) -> Vec<Profile> {
        let found = self.found.iter();
        found.map(|found| found.profile.clone()).collect()
    }

    /// The files that the rules come from, or would if they were there.
    pub fn files(&self, sources: &Sources) -> Vec<PathBuf> {
        let mut files = symbol_paths(sources);
        if sources.profile.is_none() {
            files.extend(sources.beside_rom(profile::EXTENSION));
        }
        for path in self.found.iter().filter_map(|found| found.path.as_ref()) {
            if !files.contains(path) {
                files.push(path.clone());
            }
        }
        files
    }

    fn find_symbols(&mut self, sources: &Sources) -> Result<()> {
        if let Some(path) = &sources.symbols {
            self.symbols = symbols::read(path)?;
        } else if sources.rom.is_none() {
            self.symbols = symbols::bundled()?;
        } else if let Some(path) = symbol_paths(sources).iter().find(|path| path.is_file()) {
            match symbols::read(path) {
                Ok(symbols) => self.symbols = symbols,
                Err(error) => self.warnings.push(format!("{error:#}")),
            }
        }
        Ok(())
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
            if path.file_name() == own_name {
                self.add_own(&path);
            } else {
                self.add_if_it_fits(&path, cartridge);
            }
        }
        self.found.extend(profile::automatic()?);
        Ok(())
    }

    /// Adds a profile that is named after the ROM.
    fn add_own(&mut self, path: &Path) {
        match profile::read(path) {
            Ok(found) => self.found.push(found),
            Err(error) => self.mistake = Some(error),
        }
    }

    /// Adds a profile that may be for any game. With no conditions it would claim them all.
    fn add_if_it_fits(&mut self, path: &Path, cartridge: &Cartridge) {
        match profile::read(path) {
            Ok(found) if found.profile.has_conditions() && found.profile.fits(cartridge) => {
                self.found.push(found);
            }
            Ok(_) => {}
            Err(error) => self.warnings.push(format!("{error:#}")),
        }
    }

    /// Says why a profile of the user's own will not apply, or only in part.
    fn warn_of_misfits(&mut self, cartridge: &Cartridge) {
        for Found { profile, path, .. } in &self.found {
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

fn symbol_paths(sources: &Sources) -> Vec<PathBuf> {
    match &sources.symbols {
        Some(path) => vec![path.clone()],
        None => symbols::EXTENSIONS
            .iter()
            .filter_map(|extension| sources.beside_rom(extension))
            .collect(),
    }
}

//! Reloading, adding and saving a running game's profiles.

use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use hitbox::Profile;
use session::EditableProfile;

use super::Game;
use super::search::Search;
use super::versions::Doubt;
use crate::disk::{profile, write_atomically};

impl Game {
    /// Reads the profiles and symbols again. On an error the last good ones stay. Unsaved edits
    /// stay too, unless their file has changed: those profiles are handed back.
    pub fn reload_profiles(&mut self) -> Result<Vec<Profile>> {
        let search = Search::for_all(&self.files.sources, self.session.machine().cartridge())?;
        if let Some(mistake) = search.mistake {
            return Err(mistake);
        }
        let found = search.profiles.into_iter();
        let (paths, mut profiles): (Vec<_>, Vec<EditableProfile>) =
            found.map(|it| (it.path, it.profile.into())).unzip();

        let mut displaced = Vec::new();
        let old = self.files.profiles.iter().zip(self.session.profiles());
        for (path, edited) in old.filter(|(_, profile)| profile.is_edited()) {
            let mut new = paths.iter().zip(&mut profiles);
            match new.find(|(it, new)| *it == path && new.stored().text() == edited.stored().text())
            {
                Some((_, unchanged)) => *unchanged = edited.clone(),
                None => displaced.push(edited.current().clone()),
            }
        }
        self.session.set_profiles(profiles, search.symbols);
        self.files.profiles = paths;
        self.doubt = Doubt::default();
        self.files.warnings.clear();
        self.files.warn(search.warnings);
        Ok(displaced)
    }

    /// The file of the profile that applies, unless that is built in.
    pub fn profile_file(&self) -> Option<&Path> {
        self.files.profiles[self.session.applied_profile()?].as_deref()
    }

    /// The profiles that have edits which are not stored, whether or not they apply just now.
    pub fn unsaved_profiles(&self) -> Vec<Profile> {
        let edited = self.session.profiles().iter().filter(|it| it.is_edited());
        edited.map(|profile| profile.current().clone()).collect()
    }

    /// Writes the profile that applies to its file, or a built-in one to where it will be found.
    pub fn save_profile(&mut self) -> Result<PathBuf> {
        let index = self.session.applied_profile();
        let applied = &self.session.profiles()[index.context("no profile applies")?];
        let own = self.profile_file().map(PathBuf::from);
        let path = own.unwrap_or_else(|| self.files.sources.place_for_new_profile());
        let is_as_read =
            || profile::read(&path).is_ok_and(|it| it.profile.text() == applied.stored().text());
        ensure!(
            !path.exists() || is_as_read(),
            "{} was not overwritten: it differs from the profile that these edits began with",
            path.display()
        );
        write_atomically(&path, applied.current().text().as_bytes())?;
        self.note_stored_profile(applied.current().clone(), path.clone());
        Ok(path)
    }

    /// Puts a profile that is stored at `path` in place of the one that applies.
    pub fn note_stored_profile(&mut self, stored: Profile, path: PathBuf) {
        if let Some(index) = self.session.applied_profile() {
            self.splice_profile(index..index + 1, stored.into(), Some(path));
        }
    }

    /// The index of the profile that was learned, and is not saved yet.
    pub fn learned_profile(&self) -> Option<usize> {
        self.session
            .profiles()
            .iter()
            .position(EditableProfile::is_new)
    }

    /// Puts a profile that was just learned ahead of the others, in place of any learned before.
    pub fn adopt_learned(&mut self, learned: Profile) {
        let replaced = self
            .learned_profile()
            .map_or(0..0, |index| index..index + 1);
        self.splice_profile(replaced, EditableProfile::unsaved(learned), None);
    }

    /// Puts one profile, which is kept at `path`, in place of a run of them.
    pub fn splice_profile(
        &mut self,
        replaced: Range<usize>,
        profile: EditableProfile,
        path: Option<PathBuf>,
    ) {
        let mut profiles = self.session.profiles().to_vec();
        profiles.splice(replaced.clone(), [profile]);
        self.files.profiles.splice(replaced, [path]);
        let symbols = self.session.symbols().clone();
        self.session.set_profiles(profiles, symbols);
    }

    /// Why a profile that the user chose has not applied so far, or its probes have said nothing.
    pub fn unused_profiles(&self) -> Vec<String> {
        let (session, mut warnings) = (&self.session, Vec::new());
        let is_chosen = |path: &Option<_>| path.is_some() || self.files.sources.profile.is_some();
        let profiles = session.profiles().iter().zip(&self.files.profiles);
        for (profile, path) in profiles.filter(|(_, path)| is_chosen(path)) {
            let name = profile.current().name();
            let file = path
                .as_ref()
                .map_or(name.to_owned(), |path| path.display().to_string());
            // A built-in profile's probes are an extra for those who have the game's symbols.
            let has_probes = path.is_some() || !session.symbols().is_empty();
            for unused in session.tracker().unused(name, session.machine()) {
                let place = format!("{file}: line {}: {}:", unused.line, unused.key);
                let is_told = self.files.warnings.iter().any(|it| it.starts_with(&place));
                if !is_told && (has_probes || !unused.key.starts_with("probe")) {
                    warnings.push(format!("{file}: {unused}"));
                }
            }
        }
        warnings
    }

    /// A first profile for what is on screen, as TOML.
    pub fn starter_profile(&self) -> String {
        let session = &self.session;
        hitbox::starter_profile(&self.files.name, session.scene(), session.machine())
    }
}

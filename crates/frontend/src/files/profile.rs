//! Hitbox profiles: built in, or files.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use assets::BuiltInProfile;
use hitbox::Profile;

use super::{cannot_write, check_writable, read_bytes, write_atomically};
use crate::session::Session;

/// The extension of a profile, beside a ROM or in the user's folder.
pub const EXTENSION: &str = "toml";

/// A profile and where it came from.
#[derive(Clone)]
pub struct Found {
    /// The profile.
    pub profile: Profile,
    /// `None` for one that is built in.
    pub path: Option<PathBuf>,
    /// Its text as stored, which edits in the window move away from.
    pub stored: String,
}

impl Found {
    /// A profile that is just as it is stored.
    pub fn new(profile: Profile, path: Option<PathBuf>) -> Self {
        Self {
            stored: profile.text().to_owned(),
            profile,
            path,
        }
    }

    /// Whether it has edits that are not stored.
    pub fn is_edited(&self) -> bool {
        self.profile.text() != self.stored
    }
}

/// Reads a profile. A mistake is reported with its file, line and key.
pub fn read(path: &Path) -> Result<Found> {
    let bytes = read_bytes(path, Profile::MAX_BYTES as u64)?;
    let profile = Profile::parse(&bytes).with_context(|| path.display().to_string())?;
    Ok(Found::new(profile, Some(path.to_owned())))
}

/// What `--profile` means: a built-in name, a file, or a name in the user's `folder`.
pub fn named(name: &Path, folder: Option<&Path>) -> Result<Found> {
    let mut built_in = assets::PROFILES.iter();
    if let Some(entry) = built_in.find(|entry| name.as_os_str() == entry.name) {
        return parse_built_in(entry);
    }
    let in_folder = folder.map(|folder| folder.join(name).with_added_extension(EXTENSION));
    let mut paths = [name.to_owned()].into_iter().chain(in_folder);
    let path = paths.find(|path| path.exists()).ok_or_else(|| {
        let names: Vec<_> = assets::PROFILES.iter().map(|entry| entry.name).collect();
        anyhow!(
            "cannot read {}: no such file or built-in profile (those are {})",
            name.display(),
            names.join(", ")
        )
    })?;
    read(&path)
}

/// The built-in profiles that apply by themselves when they recognise their game.
pub fn automatic() -> Result<Vec<Found>> {
    let entries = assets::PROFILES.iter().filter(|entry| entry.automatic);
    entries.map(parse_built_in).collect()
}

fn parse_built_in(entry: &BuiltInProfile) -> Result<Found> {
    let profile = Profile::parse(entry.text.as_bytes()).context(entry.name)?;
    Ok(Found::new(profile, None))
}

/// The profile files in a folder, by name. A folder that is not there has none.
pub fn list(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut paths: Vec<_> = entries.map(|entry| entry.path()).collect();
    paths.retain(|path| path.extension().is_some_and(|end| end == EXTENSION) && path.is_file());
    paths.sort();
    paths
}

/// Where the window puts a new profile so that it is found again: beside the ROM, or if nothing
/// can be written there, in the user's folder.
pub fn place_for_new(session: &Session) -> PathBuf {
    let own = session.companion(EXTENSION);
    match session
        .sources()
        .profile_folder
        .as_ref()
        .zip(own.file_name())
    {
        Some((folder, name)) if !own.exists() && check_writable(&own).is_err() => {
            // If this fails, so does the write that follows, and that one is reported.
            fs::create_dir_all(folder).ok();
            folder.join(name)
        }
        _ => own,
    }
}

/// A first profile for what is on screen, as TOML.
pub fn starter(session: &Session) -> String {
    hitbox::starter_profile(session.name(), session.scene(), session.machine())
}

/// Writes a [`starter`] profile. It never replaces a file, which may hold hours of work.
pub fn write_starter(path: &Path, session: &Session) -> Result<()> {
    ensure!(
        !path.is_file(),
        "{}: it already exists; edit it, or remove it to start afresh",
        cannot_write(path)
    );
    write_atomically(path, starter(session).as_bytes())
}

//! Hitbox profiles: built in, or files.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use assets::BuiltInProfile;
use hitbox::Profile;

use super::{cannot_write, read_text, write_atomically};

/// The extension of a profile, beside a ROM or in the user's folder.
pub const EXTENSION: &str = "toml";

/// A profile and where it came from.
pub struct Located {
    pub profile: Profile,
    /// `None` for one that is built in.
    pub path: Option<PathBuf>,
}

/// Reads a profile. A mistake is reported with its file, line and key.
pub fn read(path: &Path) -> Result<Located> {
    let text = read_text(path, Profile::MAX_BYTES as u64)?;
    let profile = Profile::parse(text.as_bytes()).with_context(|| path.display().to_string())?;
    let path = Some(path.to_owned());
    Ok(Located { profile, path })
}

/// What `--profile` means: a built-in name, a file, or a name in the user's `folder`.
pub fn named(name: &Path, folder: Option<&Path>) -> Result<Located> {
    let mut built_in = assets::PROFILES.iter();
    if let Some(entry) = built_in.find(|entry| name.as_os_str().eq_ignore_ascii_case(entry.name)) {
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
pub fn automatic() -> Result<Vec<Located>> {
    let entries = assets::PROFILES.iter().filter(|entry| entry.automatic);
    entries.map(parse_built_in).collect()
}

/// The built-in profiles that cannot be told from an automatic one by looking at the game.
pub fn look_alikes() -> Vec<Profile> {
    let entries = assets::PROFILES.iter().filter(|entry| !entry.automatic);
    entries
        .flat_map(parse_built_in)
        .map(|it| it.profile)
        .collect()
}

fn parse_built_in(entry: &BuiltInProfile) -> Result<Located> {
    let profile = Profile::parse(entry.text.as_bytes()).context(entry.name)?;
    Ok(Located {
        profile,
        path: None,
    })
}

/// The profile files in a folder, by name. A folder that is not there has none.
pub fn list(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut paths: Vec<_> = entries.map(|entry| entry.path()).collect();
    paths.retain(|path| {
        path.extension()
            .is_some_and(|end| end.eq_ignore_ascii_case(EXTENSION))
            && path.is_file()
    });
    paths.sort();
    paths
}

/// Writes a new profile. It never replaces a file, which may hold hours of work.
pub fn write_new(path: &Path, text: &str) -> Result<()> {
    check_is_new(path)?;
    write_atomically(path, text.as_bytes())
}

/// Fails if [`write_new`] would refuse to overwrite a file.
pub fn check_is_new(path: &Path) -> Result<()> {
    ensure!(
        !path.is_file(),
        "{}: it already exists; edit it, or remove it to start afresh",
        cannot_write(path)
    );
    Ok(())
}

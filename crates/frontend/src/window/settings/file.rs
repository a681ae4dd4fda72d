//! Reading and writing the settings file, which the player may also edit by hand.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use toml_edit::{DocumentMut, Item, TableLike};

use super::Settings;
use super::parse::parse;
use crate::disk::{MIB, cannot_write, read_text, write_atomically};

/// Where the settings are kept. Only what the player changes is written, so the file keeps its
/// comments, edits made meanwhile, and the values that the command line overrode.
pub struct SettingsFile {
    path: PathBuf,
    /// The settings that need no writing.
    settled: Settings,
    /// The last that there was a try at writing, so that a failure is reported once.
    tried: Settings,
}

impl SettingsFile {
    /// The settings in a file, or the defaults if there is none. A mistake is given with its line,
    /// as a warning if it costs only one entry.
    pub fn read(path: &Path) -> Result<(Settings, Vec<String>)> {
        parse(path, &text_of(path)?)
    }

    /// Prepares to write to `path` whatever comes to differ from `settled`.
    pub fn new(path: PathBuf, settled: Settings) -> Self {
        let tried = settled.clone();
        Self {
            path,
            settled,
            tried,
        }
    }

    /// Where it is.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Writes what has changed since the last write. A file that is not TOML is never overwritten.
    pub fn store(&mut self, settings: &Settings) -> Result<()> {
        if *settings == self.tried {
            return Ok(());
        }
        self.tried = settings.clone();
        let text = text_of(&self.path)?;
        parse(&self.path, &text)?;
        let mut document: DocumentMut = text.parse()?;
        let [before, after] = [&self.settled, settings].map(document_of);
        copy_changes(
            before?.as_table(),
            after?.as_table(),
            document.as_table_mut(),
        );

        if let Some(folder) = self.path.parent() {
            fs::create_dir_all(folder).with_context(|| cannot_write(&self.path))?;
        }
        write_atomically(&self.path, document.to_string().as_bytes())?;
        self.settled = settings.clone();
        Ok(())
    }
}

/// A new file starts with every default, to show what can be set.
fn text_of(path: &Path) -> Result<String> {
    match path.try_exists() {
        Ok(false) => Ok(toml::to_string(&Settings::default())?),
        _ => read_text(path, MIB),
    }
}

fn document_of(settings: &Settings) -> Result<DocumentMut> {
    Ok(toml::to_string(settings)?.parse()?)
}

fn copy_changes(before: &dyn TableLike, after: &dyn TableLike, file: &mut dyn TableLike) {
    for (key, new) in after.iter() {
        let old = before.get(key).unwrap_or(&Item::None);
        if old.to_string() == new.to_string() {
            continue;
        }
        let entry = file.entry(key).or_insert(match new {
            Item::Table(_) => toml_edit::table(),
            _ => new.clone(),
        });
        if let (Some(old), Some(new)) = (old.as_table_like(), new.as_table_like()) {
            if let Some(section) = entry.as_table_like_mut() {
                copy_changes(old, new, section);
            }
        } else if let (Some(value), Some(new)) = (entry.as_value_mut(), new.as_value()) {
            let comments = value.decor().clone();
            *value = new.clone();
            *value.decor_mut() = comments;
        }
    }
}

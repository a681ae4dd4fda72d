//! The per-user folder that holds the suites' files.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result};
use tempfile::NamedTempFile;

use crate::File;

/// A folder of files, laid out as `OWNER/NAME/PATH`, that gives only those that match their digest.
#[derive(Clone, Debug)]
pub struct Cache {
    folder: PathBuf,
}

impl Cache {
    /// A cache in `folder`, which need not exist.
    pub fn new(folder: PathBuf) -> Self {
        Self { folder }
    }

    /// `$XDG_CACHE_HOME/pocketbox/test-roms`, by default under `~/.cache`.
    pub fn of_user() -> Result<Self> {
        let base = env::var_os("XDG_CACHE_HOME")
            .map(PathBuf::from)
            .filter(|base| base.is_absolute())
            .or_else(|| Some(env::home_dir()?.join(".cache")))
            .context("no home folder for the test ROMs; set XDG_CACHE_HOME")?;
        Ok(Self::new(base.join("pocketbox/test-roms")))
    }

    /// Where it is.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// A file's bytes, or why they cannot be had.
    pub fn read(&self, file: &File) -> Result<Vec<u8>, String> {
        let path = self.path(file);
        let fault = match fs::read(&path) {
            Ok(bytes) if file.digest.matches(&bytes) => return Ok(bytes),
            Ok(_) => "does not match its checksum".to_owned(),
            Err(error) if error.kind() == io::ErrorKind::NotFound => "is missing".to_owned(),
            Err(error) => format!("cannot be read: {error}"),
        };
        Err(format!("{} {fault}", path.display()))
    }

    /// Stores a file whole or not at all, since test runs share the cache.
    pub(crate) fn write(&self, file: &File, bytes: &[u8]) -> Result<()> {
        let path = self.path(file);
        let folder = path.parent().unwrap_or(&self.folder);
        let write = || -> io::Result<()> {
            fs::create_dir_all(folder)?;
            let mut partial = NamedTempFile::new_in(folder)?;
            partial.write_all(bytes)?;
            partial.persist(&path)?;
            Ok(())
        };
        write().with_context(|| format!("cannot write {}", path.display()))
    }

    fn path(&self, file: &File) -> PathBuf {
        self.folder.join(&file.source.repository).join(&file.path)
    }
}

//! Where a game's states and captures go: beside its ROM, or failing that, in the data folder.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};

use super::notices::Notices;
use crate::disk::folders::data_folder;
use crate::game::Sources;

/// The places for the game's file with this extension, the better one first.
pub fn places(sources: &Sources, extension: &str) -> Vec<PathBuf> {
    let beside = sources.companion(extension);
    // Many ROMs are called `game.gb`, so each folder of ROMs gets a folder of its own.
    let elsewhere = sources.rom.as_ref().and_then(|rom| {
        let rom = std::path::absolute(rom).ok()?;
        let folder = crc32fast::hash(rom.parent()?.as_os_str().as_encoded_bytes());
        Some(
            data_folder()?
                .join(format!("{folder:08x}"))
                .join(beside.file_name()?),
        )
    });
    [beside].into_iter().chain(elsewhere).collect()
}

/// The places for a new numbered file, such as `game.3.png`.
pub fn unused_places(sources: &Sources, extension: &str) -> Vec<PathBuf> {
    let mut numbered = (1..).map(|number| places(sources, &format!("{number}.{extension}")));
    let unused = numbered.find(|places| !places.iter().any(|path| path.exists()));
    unused.unwrap_or_default()
}

/// Calls `write` with each place until one works. Having to move on is reported.
pub fn try_each<T>(
    places: Vec<PathBuf>,
    notices: &mut Notices,
    mut write: impl FnMut(&Path) -> Result<T>,
) -> Result<T> {
    let mut first_error = None;
    for path in places {
        if let Some(folder) = path.parent() {
            // If this fails so will the write, and with a better message.
            fs::create_dir_all(folder).ok();
        }
        match write(&path) {
            Ok(written) => {
                if let Some(error) = first_error {
                    notices.warn(format!("{error:#}; using {} instead", path.display()));
                }
                return Ok(written);
            }
            Err(error) => first_error = first_error.or(Some(error)),
        }
    }
    Err(first_error.unwrap_or_else(|| anyhow!("there is no folder to write to")))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::disk::write_atomically;

    #[test]
    fn a_place_that_fails_is_reported_and_the_next_one_used() {
        let folder = tempfile::tempdir().unwrap();
        let [taken, free] = ["taken", "new/free"].map(|name| folder.path().join(name));
        fs::create_dir(&taken).unwrap();
        let mut notices = Notices::default();
        let write = |path: &Path| write_atomically(path, b"state");

        assert!(try_each(vec![taken.clone()], &mut notices, write).is_err());
        try_each(vec![taken, free.clone()], &mut notices, write).unwrap();
        assert_eq!(fs::read(free).unwrap(), b"state");
        assert!(notices.text().starts_with("cannot write") && notices.text().ends_with("instead"));
    }
}

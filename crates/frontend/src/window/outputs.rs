//! Writing a state or a capture beside the ROM, or failing that, in the data folder.

use std::fs;
use std::path::Path;

use anyhow::Result;

use super::notices::Notices;
use crate::disk::home::{Home, Places};

/// The places for a new numbered file, such as `game.3.png`.
pub fn unused_places(home: &Home, extension: &str) -> Places {
    home.first_unused(|number| format!("{number}.{extension}"))
}

/// Calls `write` with each place until one works. Having to move on is reported.
pub fn try_each<T>(
    places: &Places,
    notices: &mut Notices,
    mut write: impl FnMut(&Path) -> Result<T>,
) -> Result<T> {
    // The ROM's folder is never made again: if it is gone, the player has moved it.
    let error = match write(&places.home) {
        Err(error) => error,
        written => return written,
    };
    for spare in &places.spares {
        // If this fails so will the write.
        spare.parent().map(fs::create_dir_all);
        if let Ok(written) = write(spare) {
            notices.warn(format!("{error:#}; using {} instead", spare.display()));
            return Ok(written);
        }
    }
    Err(error)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::disk::write_atomically;

    #[test]
    fn a_folder_that_is_gone_is_reported_and_not_made_again() {
        let folder = tempfile::tempdir().unwrap();
        let [gone, spare] = ["gone/file", "new/file"].map(|name| folder.path().join(name));
        let (mut places, mut notices) = (Places::only(gone), Notices::default());
        let write = |path: &Path| write_atomically(path, b"state");

        assert!(try_each(&places, &mut notices, write).is_err());
        places.spares.push(spare.clone());
        try_each(&places, &mut notices, write).unwrap();
        assert_eq!(fs::read(spare).unwrap(), b"state");
        assert!(notices.text().starts_with("cannot write") && notices.text().ends_with("instead"));
        assert!(!folder.path().join("gone").exists());
    }
}

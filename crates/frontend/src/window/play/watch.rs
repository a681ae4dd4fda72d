//! Notices when files change, by looking at them now and then.
//!
//! Looking works on every file system, and with editors and linkers that replace a file rather
//! than write to it.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// A file's time and size, if it is there.
type Stamp = Option<(SystemTime, u64)>;

fn stamp(path: &Path) -> Stamp {
    let found = fs::metadata(path).ok()?;
    Some((found.modified().ok()?, found.len()))
}

/// A set of files, which need not exist.
pub struct Watch {
    paths: Vec<PathBuf>,
    reported: Vec<Stamp>,
    last_seen: Vec<Stamp>,
}

impl Watch {
    /// Starts from the files as they are now.
    pub fn new(paths: Vec<PathBuf>) -> Self {
        let stamps: Vec<_> = paths.iter().map(|path| stamp(path)).collect();
        Self {
            paths,
            reported: stamps.clone(),
            last_seen: stamps,
        }
    }

    /// The files that have changed. A build writes several, each bit by bit, so none is reported
    /// until all are the same as at the last look.
    pub fn look(&mut self) -> Vec<PathBuf> {
        let stamps: Vec<_> = self.paths.iter().map(|path| stamp(path)).collect();
        if stamps != self.last_seen {
            self.last_seen = stamps;
            return Vec::new();
        }
        let before = std::mem::replace(&mut self.reported, stamps);
        let changed = (0..self.paths.len()).filter(|&file| before[file] != self.reported[file]);
        changed.map(|file| self.paths[file].clone()).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_build_is_reported_once_when_it_has_settled() {
        let folder = tempfile::tempdir().unwrap();
        let paths = ["game.gb", "game.sym", "game.toml"].map(|name| folder.path().join(name));
        fs::write(&paths[0], "old").unwrap();
        let mut watch = Watch::new(paths.to_vec());
        assert!(watch.look().is_empty());

        for (path, bytes) in [(&paths[0], "h"), (&paths[0], "whole"), (&paths[1], "new")] {
            fs::write(path, bytes).unwrap();
            assert!(watch.look().is_empty());
        }
        assert_eq!(watch.look(), paths[..2]);
        assert!(watch.look().is_empty());
    }
}

//! Finding the ROMs in a folder.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use walkdir::WalkDir;

/// The byte of a header that marks a game for the Game Boy Color only.
const COLOR_FLAG: usize = 0x143;
const COLOR_ONLY: u8 = 0xC0;

/// The `.gb` files at any depth, in order, less those that say they need a Game Boy Color.
pub fn dmg_roms(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut roms = Vec::new();
    for entry in WalkDir::new(folder).sort_by_file_name() {
        let path = entry?.into_path();
        if path.is_file()
            && path
                .extension()
                .is_some_and(|it| it.eq_ignore_ascii_case("gb"))
        {
            let rom =
                std::fs::read(&path).with_context(|| format!("cannot read {}", path.display()))?;
            if rom.get(COLOR_FLAG) != Some(&COLOR_ONLY) {
                roms.push(path);
            }
        }
    }
    Ok(roms)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn roms_are_found_at_any_depth_and_in_any_case_unless_they_need_colour() {
        let folder = tempfile::tempdir().unwrap();
        let path = |name| folder.path().join(name);
        std::fs::create_dir(path("a.gb")).unwrap();
        for (name, flag) in [
            ("a.gb/B.GB", 0x80),
            ("c.gb", 0),
            ("d.gb", COLOR_ONLY),
            ("e.txt", 0),
        ] {
            std::fs::write(path(name), [flag; 0x150]).unwrap();
        }
        assert_eq!(
            dmg_roms(folder.path()).unwrap(),
            ["a.gb/B.GB", "c.gb"].map(path)
        );
    }
}

//! The one way to find a file that goes with a ROM.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::paths::folder_of;

/// The name that a new file with this extension gets beside `rom`.
pub fn usual_name(rom: &Path, extension: &str) -> PathBuf {
    // A ROM may have any extension, this one included, and must never be its own save.
    let own = rom.extension().unwrap_or_default();
    match own.eq_ignore_ascii_case(extension) {
        true => rom.with_added_extension(extension),
        false => rom.with_extension(extension),
    }
}

/// The file with this extension beside `rom`, in any letter case, or else its usual name. Of
/// several it is the newest.
pub fn find(rom: &Path, extension: &str) -> PathBuf {
    let usual = usual_name(rom, extension);
    let entries = fs::read_dir(folder_of(rom)).into_iter().flatten().flatten();
    let siblings: Vec<_> = entries
        .map(|it| rom.with_file_name(it.file_name()))
        .collect();
    // Where `game.gb` and `GAME.GB` are two games, each keeps to its own spelling.
    let has_twin = siblings.iter().filter(|it| is_namesake(it, rom)).count() > 1;
    let is_ours = |path: &PathBuf| {
        is_namesake(path, &usual) && (!has_twin || path.file_stem() == usual.file_stem())
    };
    let found = siblings.into_iter().filter(is_ours);
    let newest = found.max_by_key(|path| (modified(path), *path == usual, path.clone()));
    newest.unwrap_or(usual)
}

/// When a file was last written, if it is there.
pub fn modified(path: &Path) -> Option<SystemTime> {
    fs::metadata(path).and_then(|file| file.modified()).ok()
}

fn is_namesake(one: &Path, other: &Path) -> bool {
    let [one, other] = [one, other].map(|path| path.file_name().unwrap_or_default());
    let lower = |name: &OsStr| name.to_str().map(str::to_lowercase);
    one.eq_ignore_ascii_case(other) || lower(one).is_some_and(|one| Some(one) == lower(other))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_companion_is_found_in_any_case_unless_it_is_another_games() {
        let folder = tempfile::tempdir().unwrap();
        let path = |name| folder.path().join(name);
        for name in ["ÉTÉ.GB", "été.SAV", "ÉTÉ.Sym"] {
            fs::write(path(name), "").unwrap();
        }
        let found = |extension| find(&path("ÉTÉ.GB"), extension);
        assert_eq!(
            ["sav", "sym", "toml"].map(found),
            ["été.SAV", "ÉTÉ.Sym", "ÉTÉ.toml"].map(path)
        );

        let is_case_blind = path("été.gb").exists();
        fs::write(path("été.gb"), "").unwrap();
        let save = if is_case_blind {
            "été.SAV"
        } else {
            "ÉTÉ.sav"
        };
        assert_eq!(["sav", "sym"].map(found), [save, "ÉTÉ.Sym"].map(path));
    }
}

//! The user's folders. Each is `None` for a user with no home, and may not exist yet.

use std::path::{Path, PathBuf};

use etcetera::BaseStrategy;
use etcetera::base_strategy::choose_native_strategy;

const PROGRAM: &str = "pocketbox";

/// `~/.config/pocketbox` on Linux.
fn config_folder() -> Option<PathBuf> {
    Some(choose_native_strategy().ok()?.config_dir().join(PROGRAM))
}

/// The window's settings.
pub fn settings_file() -> Option<PathBuf> {
    Some(config_folder()?.join("settings.toml"))
}

/// Holds what cannot go beside a ROM: `~/.local/share/pocketbox` on Linux.
pub fn data_folder() -> Option<PathBuf> {
    Some(choose_native_strategy().ok()?.data_dir().join(PROGRAM))
}

/// Holds the user's own hitbox profiles.
pub fn profile_folder() -> Option<PathBuf> {
    Some(config_folder()?.join("profiles"))
}

/// Where a file of the bundled cartridge goes, which has no folder to be beside.
pub fn bundled_file(data_folder: Option<&Path>, extension: &str) -> PathBuf {
    let folder = data_folder.unwrap_or(Path::new(""));
    // If this fails, so does the write that follows, and that one is reported.
    std::fs::create_dir_all(folder).ok();
    folder.join("cartridge").with_extension(extension)
}

/// The folders that take what cannot go beside a ROM.
#[derive(Clone, Debug)]
pub struct Folders {
    pub data: Option<PathBuf>,
    /// The last resort for a battery save.
    pub temporary: PathBuf,
}

impl Folders {
    /// Those of the user.
    pub fn of_user() -> Self {
        Self {
            data: data_folder(),
            temporary: std::env::temp_dir(),
        }
    }

    /// The folder with this name in the data folder, and then the temporary folder.
    pub(super) fn each(&self, name: &str) -> impl Iterator<Item = PathBuf> {
        let own = self.data.as_ref().map(|data| data.join(name));
        own.into_iter().chain([self.temporary.clone()])
    }
}

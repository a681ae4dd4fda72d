//! The user's folders. Each is `None` for a user with no home, and may not exist yet.

use std::path::PathBuf;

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

//! The player's settings, and the file that keeps them.

mod file;
mod parse;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};

use overlay::Palette;
use serde::{Deserialize, Serialize};

pub use self::file::SettingsFile;
use super::input::{Bindings, Chord, PadControl};

const VERSION: u32 = 1;
const MOST_RECENT: usize = 10;

/// Everything that is kept from one run to the next. A file may leave out any of it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    version: Number<VERSION, VERSION, VERSION>,
    /// The ROMs last opened, newest first.
    pub recent: Vec<PathBuf>,
    pub video: Video,
    pub sound: Sound,
    pub play: PlaySettings,
    pub capture: Capture,
    pub keys: Bindings<Chord>,
    pub pad: Bindings<PadControl>,
}

impl Settings {
    /// Puts a ROM at the head of the recent ones.
    pub fn remember(&mut self, rom: &Path) {
        // TOML cannot hold a path that is not Unicode.
        let rom = std::path::absolute(rom)
            .ok()
            .filter(|rom| rom.to_str().is_some());
        if let Some(rom) = rom {
            self.recent.retain(|known| *known != rom);
            self.recent.insert(0, rom);
            self.recent.truncate(MOST_RECENT);
        }
    }
}

/// How the picture is shown.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Video {
    /// The window's size, as a multiple of the console's screen.
    pub scale: Number<1, 16, 4>,
    pub fullscreen: bool,
    /// Whether every pixel is the same size, at the cost of a border.
    pub whole_number_scaling: bool,
    pub palette: Palette,
    /// Whether each picture is mixed with the last, as the slow LCD did.
    pub frame_blending: bool,
    /// Whether the menu bar hides in a window too, as it does in fullscreen.
    pub hide_menu: bool,
    /// The size of menus and text in percent, on top of the system's own scaling.
    pub interface_size: Number<50, 400, 100>,
    /// Whether to wait for the display's refresh. Read at the start.
    pub vsync: bool,
}

impl Video {
    /// Whether the menu bar is always there, with room of its own.
    pub fn has_fixed_menu(&self) -> bool {
        !self.fullscreen && !self.hide_menu
    }
}

impl Default for Video {
    fn default() -> Self {
        Self {
            scale: Number::default(),
            fullscreen: false,
            whole_number_scaling: true,
            palette: Palette::default(),
            frame_blending: false,
            hide_menu: false,
            interface_size: Number::default(),
            vsync: false,
        }
    }
}

/// How the game is heard.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Sound {
    /// In percent.
    pub volume: Number<0, 100, 100>,
    pub muted: bool,
    /// The most sound that may be queued.
    pub latency_ms: Number<40, 500, 50>,
}

impl Sound {
    /// What to multiply samples by. It is a square so that equal steps sound about equal.
    pub fn gain(&self) -> f32 {
        let volume = if self.muted { 0 } else { self.volume.0 };
        (volume as f32 / 100.0).powi(2)
    }
}

/// How the game is run.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct PlaySettings {
    /// How many times faster fast-forward is.
    pub fast_forward: Number<2, 32, 4>,
    /// How many times slower slow motion is.
    pub slow_motion: Number<2, 8, 4>,
    /// Whether Left and Right, or Up and Down, can be pressed together.
    pub allow_opposite_directions: bool,
    /// Whether a cartridge's clock stops with a pause and races with fast-forward.
    pub emulated_clock: bool,
}

/// How screenshots and animations are made.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Capture {
    pub scale: Number<1, 16, 4>,
    /// Whether animations are APNG rather than GIF.
    pub apng: bool,
}

/// A whole number with limits, which a file is held to, and a default.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "i64")]
pub struct Number<const MIN: u32, const MAX: u32, const DEFAULT: u32>(pub u32);

impl<const MIN: u32, const MAX: u32, const DEFAULT: u32> Number<MIN, MAX, DEFAULT> {
    /// Changes it by `step`, as far as the limits allow.
    pub fn nudge(&mut self, step: i32) {
        self.0 = self.0.saturating_add_signed(step).clamp(MIN, MAX);
    }
}

impl<const MIN: u32, const MAX: u32, const DEFAULT: u32> Default for Number<MIN, MAX, DEFAULT> {
    fn default() -> Self {
        Self(DEFAULT)
    }
}

impl<const MIN: u32, const MAX: u32, const DEFAULT: u32> TryFrom<i64>
    for Number<MIN, MAX, DEFAULT>
{
    type Error = String;

    fn try_from(value: i64) -> Result<Self, String> {
        match u32::try_from(value) {
            Ok(value) if (MIN..=MAX).contains(&value) => Ok(Self(value)),
            _ if MIN == MAX => Err(format!("this Pocketbox reads only {MIN}, not {value}")),
            _ => Err(format!(
                "expected a number from {MIN} to {MAX}, not {value}"
            )),
        }
    }
}

//! Playing in a window.
//!
//! Control goes one way. `event_loop` hands events, and the commands that `ui` returns, to the
//! `player`, which needs no device. That passes each on to the game in `play`.

mod audio;
mod captures;
mod command;
mod display;
mod event_loop;
mod icon;
mod input;
mod layout;
mod notices;
mod options;
mod outputs;
mod pace;
mod play;
mod player;
mod rescue;
mod settings;
#[cfg(test)]
mod tests;
mod transport;
mod ui;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use anyhow::{Context, Result};

use self::event_loop::{Remote, Window};
pub use self::notices::PRINTED;
pub use self::options::PlayOptions;
use self::player::Player;
use self::settings::SettingsFile;
use crate::disk::folders::{self, Folders};

/// Plays until the player quits or a signal asks to.
pub fn play(options: PlayOptions) -> Result<()> {
    open(options, None)
}

/// The same under a remote control, which is called often, and can also end it.
pub fn play_for(options: PlayOptions, remote: Remote) -> Result<()> {
    open(options, Some(remote))
}

fn open(mut options: PlayOptions, remote: Option<Remote>) -> Result<()> {
    options.game.profile_folder = folders::profile_folder();
    let settings_path = folders::settings_file();
    let read = settings_path.as_deref().map(SettingsFile::read).transpose();
    let (mut settings, mistakes) = read.as_ref().ok().cloned().flatten().unwrap_or_default();
    settings.video.palette = options.palette.unwrap_or(settings.video.palette);
    settings.video.scale.0 = options.scale.unwrap_or(settings.video.scale.0);
    let settings_file = settings_path.filter(|_| read.is_ok());
    let settings_file = settings_file.map(|path| SettingsFile::new(path, settings.clone()));

    let mut player = Player::new(&options, settings, Folders::of_user())?;
    for mistake in mistakes {
        player.notices.warn(mistake);
    }
    if let Err(error) = read {
        let outcome = "Using the default settings, and leaving the file as it is.";
        player.notices.warn(format!("{error:#}\n{outcome}"));
    }
    player.shows_inspector = remote.is_some().then_some(false);
    let signalled = catch_signals()?;
    let window = Window::open(player, settings_file).context("cannot open a window")?;
    window.run(&signalled, remote)
}

/// Makes the signals that would end the program set a flag instead, so that it can save first.
fn catch_signals() -> Result<Arc<AtomicBool>> {
    use signal_hook::consts;

    let signalled = Arc::<AtomicBool>::default();
    #[cfg(unix)]
    signal_hook::flag::register(consts::SIGHUP, signalled.clone())?;
    for &signal in consts::TERM_SIGNALS {
        signal_hook::flag::register(signal, signalled.clone())?;
    }
    Ok(signalled)
}

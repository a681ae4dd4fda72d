//! What a remote control, such as an editor, needs of whatever is running a game.

use session::Retreat;

use super::Game;

/// Something that runs a game's frames: the window, or a plain loop.
pub trait Host {
    fn game(&mut self) -> &mut Game;

    fn is_paused(&self) -> bool;

    /// To pause also gives up a step that is under way.
    fn set_paused(&mut self, is_paused: bool);

    /// Says whether to pause after a frame in which a hit begins.
    fn set_pause_on_hit(&mut self, pauses: bool);

    /// Pauses, and goes back as [`session::Session::retreat`] does.
    fn retreat(&mut self, retreat: Retreat) -> Result<Option<&'static str>, String>;
}

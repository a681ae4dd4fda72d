//! The `pocketbox` program: a Game Boy emulator that shows hitboxes.
//!
//! Data flows one way. [`files`] loads a game into a [`session::Session`], which turns buttons into
//! pictures and scenes. The [`overlay`] compositor draws those, for the window or for [`record`].

mod cli;
mod commands;
pub mod files;
mod inspector;
mod messages;
pub mod record;
pub mod session;
mod window;

pub use cli::main;
pub use overlay;

/// The colours of the four shades.
pub mod palette {
    pub use overlay::Palette;
}

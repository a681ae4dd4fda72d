//! The `pocketbox` program: a Game Boy emulator that shows hitboxes.
//!
//! `game` reads a ROM's files through `disk`, and makes a session of them. The window and the
//! headless `commands` are hosts of that session, and alone know devices and the clock.
//!
//! To embed the emulator, use the `session` and `overlay` crates, which need no SDL. What is public
//! here is what earlier releases offered.

mod cli;
mod commands;
mod dap;
mod disk;
mod game;
pub mod record;
mod released;
mod window;

pub use cli::main;
pub use overlay;
pub use released::{files, palette, session};

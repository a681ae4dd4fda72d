//! One game being run: the machine, its hitbox tracker, the debugger and the past.
//!
//! A [`Session`] is made from bytes, can be cloned, and knows no file, clock or device. Buttons and
//! [`Command`]s go in; pictures, sound and [`Events`] come out. Every change passes through it, so
//! its [`Timeline`] can play the past again, up to any instruction.
//!
//! ```
//! use bus::Buttons;
//! use session::{Session, Setup};
//!
//! let mut session = Session::new(Setup::from_rom(vec![0; 0x8000])?);
//! session.run_frame(Buttons::NONE);
//! let next = session.machine().registers().pc;
//! session.step_back();
//! assert_eq!(session.machine().registers().pc, next - 1);
//! # Ok::<(), bus::CartridgeError>(())
//! ```
//!
//! `examples/first_hit.rs` is a whole program.

#![forbid(unsafe_code)]

mod command;
mod console;
mod edit;
mod frozen;
mod messages;
mod profile;
mod session;
mod setup;
mod timeline;

pub use command::{Command, DebugCommand};
pub use edit::Edit;
pub use frozen::Frozen;
pub use messages::Message;
pub use profile::EditableProfile;
pub use session::{Events, Rerun, Retreat, Session};
pub use setup::{BootRom, Setup};
pub use timeline::{Replay, Tape, Timeline};

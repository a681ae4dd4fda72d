//! The inspector's logic, with no window: what to show of a machine, and where to stop it.
//!
//! Everything here gets the machine by shared reference, so looking cannot change a run.
//! [`Debugger`] is a [`bus::Probe`]; the other modules describe a machine as it stands.

#![forbid(unsafe_code)]

mod calls;
mod debugger;
pub mod io;
pub mod listing;
mod message;
mod traps;
pub mod video;

pub use calls::{Call, Entry};
pub use debugger::{Cause, Debugger, Step};
pub use message::MessageReader;
pub use symbols::{Place, PlaceError, Span, hex};
pub use traps::{Trap, Trigger};

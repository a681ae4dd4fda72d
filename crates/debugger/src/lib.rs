//! The inspector's logic, with no window: what to show of a machine, and where to stop it.
//!
//! Everything here gets the machine by shared reference, so looking cannot change a run.
//! [`Debugger`] is a [`bus::Probe`]; a [`Context`] gives the stack, the variables and the
//! value of an [`Expression`] as a machine stands.

#![forbid(unsafe_code)]

mod calls;
mod cause;
mod code;
mod context;
mod debugger;
mod expression;
pub mod io;
mod lines;
pub mod listing;
mod message;
mod search;
mod site;
mod stack;
mod traps;
mod value;
pub mod video;

pub use calls::{Call, Entry};
pub use cause::Cause;
pub use code::Code;
pub use context::Context;
pub use debugger::{Debugger, Step};
pub use expression::{Expression, ExpressionError, NO_CDB};
pub use lines::{LineGoal, LineStep};
pub use message::MessageReader;
pub use search::{Candidate, Filter, RamSearch};
pub use stack::StackFrame;
pub use symbols::{Place, PlaceError, Span, hex};
pub use traps::{Trap, Trigger};
pub use value::{Number, Value, child_path};

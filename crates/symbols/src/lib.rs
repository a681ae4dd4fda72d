//! What a program's build says about it.
//!
//! A [`Place`] is an address with its bank, and [`Symbols`] gives places their names.

#![forbid(unsafe_code)]

mod dialects;
mod location;
mod naming;
mod place;
mod table;

pub use location::Location;
pub use naming::PlaceError;
pub use place::{Place, Span, hex};
pub use table::{SymbolError, Symbols};

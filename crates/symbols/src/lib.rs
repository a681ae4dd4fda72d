//! What a program's build says about it: names, source lines and C types.
//!
//! A [`Place`] is an address with its bank, and [`Symbols`] gives places their names. With SDCC's
//! `.cdb` among its files, it also holds the C [`Program`].

#![forbid(unsafe_code)]

mod companions;
mod dialects;
mod location;
mod naming;
mod place;
mod program;
mod table;

pub use location::Location;
pub use naming::PlaceError;
pub use place::{Place, Span, hex};
pub use program::{
    Block, Function, Line, Member, Program, Record, Role, SourceFile, Storage, Type, Variable,
};
pub use table::{SymbolError, Symbols};

//! A C program as SDCC's `.cdb` describes it.

mod arguments;
mod link;
mod model;
mod records;
mod source;
mod types;

pub use model::{Block, Function, Line, Program, Role, Storage, Variable};
pub use source::SourceFile;
pub use types::{Member, Record, Type};

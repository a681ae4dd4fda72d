//! Everything that is read from or written to disk.
//!
//! Reads are bounded in size and time, whole files are replaced atomically, and every error names
//! the file and the cause.

mod archive;
pub mod battery;
mod claim;
pub mod companion;
pub mod folders;
pub mod home;
pub mod input;
mod overlap;
mod paths;
pub mod profile;
mod read;
mod replacement;
pub mod rom;
pub mod source;
pub mod state;
pub mod symbols;
mod text;
mod write;

pub use overlap::refuse_overlap;
pub use read::read_bytes;
pub use text::{escaped, printable, read_loose_text, read_text};
pub use write::{Draft, cannot_write, check_writable, create, write_atomically};

/// Bytes in a mebibyte, the unit of the limits on files.
pub const MIB: u64 = 1 << 20;

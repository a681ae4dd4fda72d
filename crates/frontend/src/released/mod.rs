//! The public paths of the first release, as thin wrappers. The program itself uses none of them.

pub mod files;
pub mod session;

/// The colours of the four shades.
pub mod palette {
    pub use overlay::Palette;
}

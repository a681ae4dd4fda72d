//! Symbol files.

use std::path::Path;

use anyhow::{Context, Result};
use symbols::Symbols;

use super::read::{cannot_load, read_bytes};

/// The extensions of a symbol file beside a ROM, in order of preference.
pub const EXTENSIONS: [&str; 2] = ["sym", "noi"];

/// Reads a symbol file of any dialect.
pub fn read(path: &Path) -> Result<Symbols> {
    let bytes = read_bytes(path, Symbols::MAX_BYTES as u64)?;
    Symbols::parse(&bytes).with_context(|| cannot_load(path))
}

/// The symbols of the bundled cartridge.
pub fn bundled() -> Result<Symbols> {
    Ok(Symbols::parse(assets::CARTRIDGE_SYMBOLS.as_bytes())?)
}

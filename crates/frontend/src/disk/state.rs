//! State files. Their contents are the machine's business; see [`Session::save_state`].

use std::path::Path;

use anyhow::{Context, Result};
use session::Session;

use super::read::cannot_load;
use super::{MIB, read_bytes, write_atomically};

const MAX_STATE_SIZE: u64 = 8 * MIB;

/// Writes the session's state.
pub fn save(path: &Path, session: &Session) -> Result<()> {
    write_atomically(path, &session.save_state())
}

/// Resumes from a state file. On an error the session is untouched.
pub fn load(path: &Path, session: &mut Session) -> Result<()> {
    let loaded = session.load_state(&read(path)?);
    loaded.with_context(|| cannot_load(path))
}

/// The bytes of a state file, unchecked.
pub fn read(path: &Path) -> Result<Vec<u8>> {
    read_bytes(path, MAX_STATE_SIZE)
}

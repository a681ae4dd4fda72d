//! Save states.
//!
//! | Bytes | Holds |
//! |---|---|
//! | 8 | `PBSTATE` and $1A |
//! | 4 | the CRC-32 of all that follows |
//! | 4 | the format's version |
//! | 4 | the CRC-32 of the ROM |
//! | rest | what that version holds |
//!
//! Numbers in the header are little-endian. Its first three fields stay the same in every version,
//! so that a newer state can be told from a damaged one.

mod section;
mod version1;
mod version2;

use serde::Deserialize;

use crate::Machine;
pub use section::{Section, Sections};

const MAGIC: &[u8; 8] = b"PBSTATE\x1A";
/// The version that is written. A section has a version of its own, and can change without this.
const VERSION: u32 = 2;
/// Enough for most states but their cartridge RAM.
const USUAL_SIZE: usize = 40 << 10;

/// Why a state was refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum StateError {
    /// It does not start with the magic number.
    #[error("not a Pocketbox save state")]
    NotAState,
    /// It is cut short, fails its checksum, or describes a machine that cannot be.
    #[error("the save state is damaged")]
    Damaged,
    /// It has this version of the format, which is a later one or has a later kind of section.
    #[error("the save state is from a newer Pocketbox (format {0}{more})", more = what_is_newer(*.0))]
    TooNew(u32),
    /// It was saved with another ROM, or another build of this one.
    #[error("the save state is for another ROM (CRC-32 {state:08X}; this ROM has {rom:08X})")]
    OtherRom {
        /// The CRC-32 of the ROM that it was saved with.
        state: u32,
        /// The CRC-32 of the ROM in the machine.
        rom: u32,
    },
}

fn what_is_newer(version: u32) -> String {
    match version {
        VERSION => ", with a section that this one cannot read".to_owned(),
        _ => format!("; this one reads {VERSION}"),
    }
}

impl Machine {
    /// The whole machine but its ROM, with the caller's own `attachment`.
    pub fn save_state(&self, attachment: &[u8]) -> Vec<u8> {
        self.save_state_with(&[Section::attachment(attachment)])
    }

    /// The whole machine but its ROM, with the caller's own sections.
    ///
    /// ```
    /// use bus::{Cartridge, Machine, Section};
    ///
    /// let mut machine = Machine::new(Cartridge::new(vec![0; 0x8000])?);
    /// let state = machine.save_state_with(&[Section::new(*b"note", 1, b"before the boss")]);
    ///
    /// let note = machine.load_state_with(&state)?.get(*b"note").unwrap();
    /// assert_eq!((note.version(), note.bytes()), (1, &b"before the boss"[..]));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn save_state_with(&self, sections: &[Section]) -> Vec<u8> {
        const CHECKED_FROM: usize = MAGIC.len() + size_of::<u32>();
        let fields = [0, VERSION, self.cartridge().rom_crc()].map(u32::to_le_bytes);
        let mut state = Vec::with_capacity(USUAL_SIZE + self.cartridge().ram().len());
        state.extend(MAGIC.iter().chain(fields.as_flattened()));
        version2::write(self, &mut state);
        for section in sections {
            section.write(&mut state);
        }
        let checksum = crc32fast::hash(&state[CHECKED_FROM..]);
        state[MAGIC.len()..CHECKED_FROM].copy_from_slice(&checksum.to_le_bytes());
        state
    }

    /// Resumes from a state, and gives back its attachment. On an error nothing has changed.
    ///
    /// The audio stream, the mutes and the reference mode stay as they are.
    pub fn load_state(&mut self, state: &[u8]) -> Result<Vec<u8>, StateError> {
        Ok(self.load_state_with(state)?.attachment().to_vec())
    }

    /// As [`load_state`](Self::load_state), but gives back the state's sections.
    pub fn load_state_with<'a>(&mut self, state: &'a [u8]) -> Result<Sections<'a>, StateError> {
        let (mut loaded, sections) = match open(state, self.cartridge().rom_crc())? {
            (1, payload) => {
                let (machine, attachment) = version1::read(payload)?;
                (machine, Sections(vec![Section::attachment(attachment)]))
            }
            (_, payload) => {
                let sections = Sections::parse(payload)?;
                (version2::read(&sections)?, sections)
            }
        };
        let is_possible = loaded.is_valid()
            && loaded.apu().is_valid()
            && loaded.apu().now() == loaded.dots()
            && loaded.cartridge().could_be(self.cartridge());
        if !is_possible {
            return Err(StateError::Damaged);
        }

        loaded.cartridge_mut().adopt_rom(self.cartridge());
        loaded.apu_mut().adopt_host_settings(self.apu_mut());
        loaded.set_reference(self.is_reference());
        *self = loaded;
        Ok(sections)
    }
}

/// Checks a state's header, and returns its version and what follows.
fn open(state: &[u8], rom: u32) -> Result<(u32, &[u8]), StateError> {
    let rest = state.strip_prefix(MAGIC).ok_or(StateError::NotAState)?;
    let (checksum, rest) = take_number(rest)?;
    if checksum != crc32fast::hash(rest) {
        return Err(StateError::Damaged);
    }
    let (version, rest) = match take_number(rest)? {
        (0, _) => return Err(StateError::Damaged),
        (version, _) if version > VERSION => return Err(StateError::TooNew(version)),
        known => known,
    };
    match take_number(rest)? {
        (state, payload) if state == rom => Ok((version, payload)),
        (state, _) => Err(StateError::OtherRom { state, rom }),
    }
}

/// Reads a value in [postcard] encoding that takes up all of `bytes`.
fn decode<'a, T: Deserialize<'a>>(bytes: &'a [u8]) -> Result<T, StateError> {
    match postcard::take_from_bytes(bytes) {
        Ok((value, [])) => Ok(value),
        _ => Err(StateError::Damaged),
    }
}

fn take_number(bytes: &[u8]) -> Result<(u32, &[u8]), StateError> {
    let (number, rest) = bytes.split_first_chunk().ok_or(StateError::Damaged)?;
    Ok((u32::from_le_bytes(*number), rest))
}

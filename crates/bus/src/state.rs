//! Save states.
//!
//! | Bytes | Holds |
//! |---|---|
//! | 8 | `PBSTATE` and $1A |
//! | 4 | the CRC-32 of all that follows |
//! | 4 | the format's version |
//! | 4 | the CRC-32 of the ROM |
//! | rest | the machine and then the attachment, in [postcard] |
//!
//! Numbers in the header are little-endian. Its first three fields stay the same in every version,
//! so that a newer state can be told from a damaged one.

use serde_bytes::Bytes;

use crate::Machine;

const MAGIC: &[u8; 8] = b"PBSTATE\x1A";

/// Raise this with any change to a serialised field. The sample in the tests notices most.
const VERSION: u32 = 1;

/// Why a state was refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum StateError {
    /// It does not start with the magic number.
    #[error("not a Pocketbox save state")]
    NotAState,
    /// It is cut short, fails its checksum, or describes a machine that cannot be.
    #[error("the save state is damaged")]
    Damaged,
    /// It has this later version of the format.
    #[error("the save state is from a newer Pocketbox (format {0}; this one reads {VERSION})")]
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

impl Machine {
    /// The whole machine but its ROM, with the caller's own `attachment`.
    pub fn save_state(&self, attachment: &[u8]) -> Vec<u8> {
        const CHECKED_FROM: usize = MAGIC.len() + size_of::<u32>();
        // The APU lags where its registers do not show it, by more or less as shortcuts fall.
        let mut machine = self.clone();
        machine.bus.apu.sync(self.dots());
        let fields = [0, VERSION, self.cartridge().rom_crc()].map(u32::to_le_bytes);
        let header = [MAGIC, fields.as_flattened()].concat();
        let mut state = postcard::to_extend(&(machine, Bytes::new(attachment)), header)
            .expect("a machine is plain data, and a vector has room for it");
        let checksum = crc32fast::hash(&state[CHECKED_FROM..]);
        state[MAGIC.len()..CHECKED_FROM].copy_from_slice(&checksum.to_le_bytes());
        state
    }

    /// Resumes from a state, and gives back its attachment. On an error nothing has changed.
    ///
    /// The audio stream, the mutes and the reference mode stay as they are.
    pub fn load_state(&mut self, state: &[u8]) -> Result<Vec<u8>, StateError> {
        let payload = open(state, self.cartridge().rom_crc())?;
        let (mut loaded, attachment): (Self, &[u8]) = match postcard::take_from_bytes(payload) {
            Ok((contents, [])) => contents,
            _ => return Err(StateError::Damaged),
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
        Ok(attachment.to_vec())
    }
}

/// Checks a state's header, and returns what follows it.
fn open(state: &[u8], rom: u32) -> Result<&[u8], StateError> {
    let rest = state.strip_prefix(MAGIC).ok_or(StateError::NotAState)?;
    let (checksum, rest) = take_number(rest)?;
    if checksum != crc32fast::hash(rest) {
        return Err(StateError::Damaged);
    }
    let rest = match take_number(rest)? {
        (VERSION, rest) => rest,
        (version, _) if version > VERSION => return Err(StateError::TooNew(version)),
        _ => return Err(StateError::Damaged),
    };
    match take_number(rest)? {
        (state, payload) if state == rom => Ok(payload),
        (state, _) => Err(StateError::OtherRom { state, rom }),
    }
}

fn take_number(bytes: &[u8]) -> Result<(u32, &[u8]), StateError> {
    let (number, rest) = bytes.split_first_chunk().ok_or(StateError::Damaged)?;
    Ok((u32::from_le_bytes(*number), rest))
}

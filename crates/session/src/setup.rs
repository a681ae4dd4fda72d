//! What a session is made from.

use bus::{Cartridge, CartridgeError};
use symbols::Symbols;

use crate::EditableProfile;

/// The program that a console runs before the cartridge.
pub type BootRom = [u8; 256];

/// A cartridge and all that goes with it.
#[derive(Clone)]
#[non_exhaustive]
pub struct Setup {
    /// As it is at power-on, with its battery save.
    pub cartridge: Cartridge,
    /// With none, the console starts where the real one would leave it.
    pub boot_rom: Option<BootRom>,
    /// The game's names for its addresses.
    pub symbols: Symbols,
    /// The first that applies to a picture describes it.
    pub profiles: Vec<EditableProfile>,
    /// Whether there is a timeline and a list of recent contacts. A run is faster without.
    pub keeps_past: bool,
}

impl Setup {
    /// A cartridge alone, in a session that keeps its past.
    pub fn new(cartridge: Cartridge) -> Self {
        Self {
            cartridge,
            boot_rom: None,
            symbols: Symbols::default(),
            profiles: Vec::new(),
            keeps_past: true,
        }
    }

    /// The same, from the bytes of a ROM.
    pub fn from_rom(rom: Vec<u8>) -> Result<Self, CartridgeError> {
        Cartridge::new(rom).map(Self::new)
    }
}

//! A whole Game Boy: the chips joined by a memory-mapped bus.

pub mod cartridge;

pub use cartridge::{BatteryError, BatteryFit, Cartridge, CartridgeError, Header, Mapper, Oddity};

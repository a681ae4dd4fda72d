//! Changes to the machine that the game did not make.

use bus::{Machine, Registers};

/// A change from outside. The timeline records it, so it holds when the past is played again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Edit {
    /// Writes a byte, as [`Machine::poke`] does.
    Poke {
        /// Where.
        address: u16,
        /// What.
        value: u8,
    },
    /// Sets the CPU's registers.
    Registers(Registers),
}

impl Edit {
    pub(crate) fn apply(self, machine: &mut Machine) {
        match self {
            Self::Poke { address, value } => machine.poke(address, value),
            Self::Registers(registers) => machine.set_registers(registers),
        }
    }
}

//! Changes to the machine that the game did not make.

use std::time::Duration;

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
    /// Moves the cartridge's clock on by time that was not emulated.
    AdvanceClock(Duration),
    /// Has the cartridge's clock stand still for this much emulated time.
    HoldClock(Duration),
}

impl Edit {
    pub(crate) fn apply(self, machine: &mut Machine) {
        let now = machine.dots();
        match self {
            Self::Poke { address, value } => machine.poke(address, value),
            Self::Registers(registers) => machine.set_registers(registers),
            Self::AdvanceClock(time) => machine.cartridge_mut().advance_clock(now, time),
            Self::HoldClock(time) => machine.cartridge_mut().hold_clock(now, time),
        }
    }
}

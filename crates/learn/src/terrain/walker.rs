//! An entity that is put somewhere, or steered, to see what the level does to it.

use bus::Machine;

use crate::coordinate::Coordinate;

/// Where the game keeps an entity's x and y.
#[derive(Clone, Copy, Debug)]
pub(super) struct Walker(pub [Coordinate; 2]);

impl Walker {
    /// In pixels.
    pub(super) fn along(self, axis: usize, machine: &Machine) -> i32 {
        self.0[axis].pixels(|address| machine.peek(address))
    }

    /// Puts it back if it has strayed, and otherwise leaves its fraction alone.
    pub(super) fn keep_at(self, axis: usize, pixels: i32, machine: &mut Machine) {
        if self.along(axis, machine) != pixels {
            self.put(axis, pixels, machine);
        }
    }

    pub(super) fn put(self, axis: usize, pixels: i32, machine: &mut Machine) {
        for (address, byte) in self.0[axis].bytes(pixels) {
            machine.poke(address, byte);
        }
    }
}

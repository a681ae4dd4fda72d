//! An entity that is put somewhere, or steered, to see what the level does to it.

use bus::{Buttons, Machine};

use crate::coordinate::Coordinate;

/// The way that a button leads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Heading {
    pub axis: usize,
    pub sign: i32,
    pub buttons: Buttons,
}

impl Heading {
    pub const RIGHT: Self = Self::new(0, 1, Buttons::RIGHT);
    pub const LEFT: Self = Self::new(0, -1, Buttons::LEFT);
    pub const DOWN: Self = Self::new(1, 1, Buttons::DOWN);
    pub const UP: Self = Self::new(1, -1, Buttons::UP);
    /// Down with no button, where there is gravity.
    pub const FALL: Self = Self::new(1, 1, Buttons::NONE);
    pub const ALL: [Self; 4] = [Self::RIGHT, Self::LEFT, Self::DOWN, Self::UP];

    const fn new(axis: usize, sign: i32, buttons: Buttons) -> Self {
        Self {
            axis,
            sign,
            buttons,
        }
    }

    /// A copy of the console with its button held.
    pub fn held_on(self, machine: &Machine) -> Machine {
        let mut machine = machine.clone();
        machine.set_buttons(self.buttons);
        machine
    }
}

/// Where the game keeps an entity's x and y.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Walker(pub [Coordinate; 2]);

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

/// A short move between two positions, which may be bytes that wrap.
pub(super) fn step_between(from: i32, to: i32) -> i32 {
    (to.wrapping_sub(from) as i8).into()
}

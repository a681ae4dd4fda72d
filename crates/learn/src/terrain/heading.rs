//! The way that a button leads.

use bus::Buttons;
use hitbox::Point;

use crate::coordinate::along;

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
    /// Opposites are side by side.
    pub const ALL: [Self; 4] = [Self::RIGHT, Self::LEFT, Self::DOWN, Self::UP];

    const fn new(axis: usize, sign: i32, buttons: Buttons) -> Self {
        Self {
            axis,
            sign,
            buttons,
        }
    }

    /// How much of a move is this way.
    pub fn progress(self, step: Point) -> i32 {
        self.sign * along(step, self.axis)
    }
}

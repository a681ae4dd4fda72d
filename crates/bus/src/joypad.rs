//! The buttons, and P1, which reads them a row at a time.

use std::ops::{BitOr, BitOrAssign};

use serde::{Deserialize, Serialize};

pub(crate) const P1: u16 = 0xFF00;

/// A set of buttons.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Buttons(pub(crate) u8);

#[allow(missing_docs)]
impl Buttons {
    pub const NONE: Self = Self(0);
    pub const RIGHT: Self = Self(0x01);
    pub const LEFT: Self = Self(0x02);
    pub const UP: Self = Self(0x04);
    pub const DOWN: Self = Self(0x08);
    pub const A: Self = Self(0x10);
    pub const B: Self = Self(0x20);
    pub const SELECT: Self = Self(0x40);
    pub const START: Self = Self(0x80);
}

impl Buttons {
    /// Each button with its name.
    pub const NAMED: [(&str, Self); 8] = [
        ("right", Self::RIGHT),
        ("left", Self::LEFT),
        ("up", Self::UP),
        ("down", Self::DOWN),
        ("a", Self::A),
        ("b", Self::B),
        ("select", Self::SELECT),
        ("start", Self::START),
    ];

    /// One bit for each button, in the order of [`NAMED`](Self::NAMED).
    pub const fn bits(self) -> u8 {
        self.0
    }

    /// The reverse of [`bits`](Self::bits).
    pub const fn from_bits(bits: u8) -> Self {
        Self(bits)
    }

    /// Whether all of `other` are in the set.
    pub const fn contains(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }

    /// The set less `other`.
    pub const fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

impl BitOr for Buttons {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for Buttons {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

const SKIP_DIRECTIONS: u8 = 0x10;
const SKIP_ACTIONS: u8 = 0x20;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Joypad {
    pub held: Buttons,
    /// P1 as written: a row is read while its bit is 0.
    pub select: u8,
}

impl Joypad {
    /// The four input lines, with 1 for one that a button pulls low.
    #[inline]
    pub fn active_lines(self) -> u8 {
        let row = |skip: u8, buttons: u8| if self.select & skip == 0 { buttons } else { 0 };
        row(SKIP_DIRECTIONS, self.held.0 & 0x0F) | row(SKIP_ACTIONS, self.held.0 >> 4)
    }

    #[inline]
    pub fn read(self) -> u8 {
        0xC0 | self.select & (SKIP_DIRECTIONS | SKIP_ACTIONS) | !self.active_lines() & 0x0F
    }
}

//! Cells that share a byte.

/// Along a map's row or column, cells fill each byte from one of its ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Packing {
    pub bits: u8,
    pub high_first: bool,
}

impl Packing {
    /// A byte for each cell.
    pub const NONE: Self = Self {
        bits: 8,
        high_first: false,
    };

    pub fn all_but_none() -> impl Iterator<Item = Self> {
        let orders = |bits| [false, true].map(|high_first| Self { bits, high_first });
        [1, 2, 4].into_iter().flat_map(orders)
    }

    pub fn cells_in_byte(self) -> i32 {
        (8 / self.bits).into()
    }

    /// The greatest value of a cell.
    pub fn most(self) -> u8 {
        u8::MAX >> (8 - self.bits)
    }

    /// The value of one of a byte's cells.
    pub fn part(self, byte: u8, cell: i32) -> u8 {
        let from_first = cell as u8 * self.bits;
        let shift = match self.high_first {
            true => 8 - self.bits - from_first,
            false => from_first,
        };
        byte >> shift & self.most()
    }

    /// The byte whose cells all have this value.
    pub fn repeated(self, value: u8) -> u8 {
        value * (u8::MAX / self.most())
    }
}

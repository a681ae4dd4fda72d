//! The table of pointers to members that ZGB and GB Studio 2 keep.

use bus::Machine;

use crate::clip::peek_word;

/// Fewer evenly spaced words than this may be chance.
const LEAST_COUNT: u16 = 6;
const STRIDES: std::ops::Range<u16> = 12..128;

/// The array that such a table points into.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Array {
    /// The address of the table.
    pub table: u16,
    /// How far into a member its x is.
    lead: u16,
    /// The first member's x.
    pub first: u16,
    pub stride: u16,
    pub count: u16,
}

impl Array {
    /// The one that holds `member`.
    pub fn around(machine: &Machine, member: u16) -> Option<Self> {
        (0xC000..0xE000).find_map(|table: u16| {
            let pointer = |index: u16| peek_word(machine, table + 2 * index);
            let (base, stride) = (pointer(0), pointer(1).wrapping_sub(pointer(0)));
            if !STRIDES.contains(&stride) || !(0xC000..=member).contains(&base) {
                return None;
            }
            let in_step = |&index: &u16| pointer(index) == base.wrapping_add(index * stride);
            let count = (0..=u8::MAX.into()).take_while(in_step).count() as u16;
            (count >= LEAST_COUNT && (member - base) / stride < count).then_some(Self {
                table,
                lead: (member - base) % stride,
                first: base + (member - base) % stride,
                stride,
                count,
            })
        })
    }

    /// The bytes of a member, counted from its x.
    pub fn fields(self) -> std::ops::Range<i16> {
        -(self.lead as i16)..(self.stride - self.lead) as i16
    }

    pub fn members(self) -> impl Iterator<Item = u16> {
        (0..self.count).map(move |index| self.first + index * self.stride)
    }
}

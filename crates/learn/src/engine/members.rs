//! Where the engine's members are in RAM.

use std::collections::BTreeSet;

/// A member is known by the address of its x. Its y is the next word.
pub(super) const Y_OFFSET: u16 = 2;
/// The bytes of both.
pub(super) const POSITION: std::ops::Range<i16> = 0..4;
/// Where a member can be, with room for its fields.
pub(super) const WORK_RAM: std::ops::Range<u16> = 0xC001..0xDF80;
/// No member's fields reach further from its x.
const LAST_FIELD: i16 = 63;

#[derive(Clone, Debug)]
pub(super) struct Members {
    pub all: BTreeSet<u16>,
    /// Of their positions.
    pub fraction_bits: u8,
}

impl Members {
    /// The member that a byte belongs to, and how far it is from that member's x.
    pub fn field_at(&self, address: u16) -> Option<(u16, i16)> {
        // GB Studio gained a byte of flags before the position when it gained fractions.
        let lead = u16::from(self.fraction_bits > 0);
        let member = *self
            .all
            .range(..=address.saturating_add(lead))
            .next_back()?;
        let offset = address.wrapping_sub(member) as i16;
        (offset <= LAST_FIELD).then_some((member, offset))
    }
}

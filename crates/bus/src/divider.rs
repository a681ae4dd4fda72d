//! The counter of dots behind DIV. Its falling edges clock the timer, the serial port and the
//! APU's sequencer.

/// A time that no run reaches, with room to add a delay.
pub(crate) const NEVER: u64 = u64::MAX / 2;
/// DIV shows the count from this bit up.
const DIV_SHIFT: u32 = 8;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Divider {
    /// When it read zero, wrapping below time 0. `None` while `STOP` holds it there.
    pub zero_at: Option<u64>,
}

impl Divider {
    pub const HELD: Self = Self { zero_at: None };

    pub fn reading(count: u16, now: u64) -> Self {
        Self {
            zero_at: Some(now.wrapping_sub(count.into())),
        }
    }

    /// The count at `now`, without the hardware's wrap at 16 bits.
    #[inline]
    fn count(self, now: u64) -> u64 {
        self.zero_at.map_or(0, |zero_at| now.wrapping_sub(zero_at))
    }

    #[inline]
    pub fn div(self, now: u64) -> u8 {
        (self.count(now) >> DIV_SHIFT) as u8
    }

    /// DIV steps as the bit below it falls.
    #[inline]
    pub fn div_holds_until(self, now: u64) -> u64 {
        self.nth_fall(DIV_SHIFT - 1, now, 1)
    }

    #[inline]
    pub fn bit(self, bit: u32, now: u64) -> bool {
        self.count(now) >> bit & 1 != 0
    }

    /// How often `bit` falls after `from`, up to and including `to`.
    #[inline]
    pub fn falls_between(self, bit: u32, from: u64, to: u64) -> u64 {
        (self.count(to) >> (bit + 1)) - (self.count(from) >> (bit + 1))
    }

    /// When `bit` falls for the `nth` time after `from`.
    #[inline]
    pub fn nth_fall(self, bit: u32, from: u64, nth: u64) -> u64 {
        let count = ((self.count(from) >> (bit + 1)) + nth) << (bit + 1);
        self.zero_at
            .map_or(NEVER, |zero_at| zero_at.wrapping_add(count))
    }

    pub fn is_valid(self, now: u64) -> bool {
        self.count(now) <= now + u64::from(u16::MAX)
    }
}

//! The noise channel's shift register.

const BITS: u32 = 15;
const NARROW_BITS: u32 = 7;
/// All ones feed back a one, so this state is never left, and no other leads to it.
const LOCKED: u16 = (1 << BITS) - 1;
const CYCLE: usize = LOCKED as usize;
const NARROW_CYCLE: u32 = (1 << NARROW_BITS) - 1;

/// The most clocks that [`Lfsr::stride`] takes: feedback must not yet have reached the taps.
const MAX_STRIDE: u32 = NARROW_BITS - 1;

/// The wide register's one long cycle, indexed both ways so that any jump is two lookups.
struct Cycle {
    state_at: [u16; CYCLE],
    place_of: [u16; CYCLE],
}

static WIDE_CYCLE: Cycle = {
    let mut cycle = Cycle {
        state_at: [0; CYCLE],
        place_of: [0; CYCLE],
    };
    let (mut place, mut state) = (0, Lfsr(0));
    while place < CYCLE {
        cycle.state_at[place] = state.0;
        cycle.place_of[state.0 as usize] = place as u16;
        state = state.clocked(false);
        place += 1;
    }
    cycle
};

/// Fifteen bits that shift down. The lowest is the output, so the others are the outputs to come.
#[derive(Clone, Copy, Default)]
pub struct Lfsr(pub u16);

impl Lfsr {
    pub fn output(self) -> bool {
        self.0 & 1 != 0
    }

    /// How many of the next outputs are high, out of how many: `wanted`, or all that are known.
    pub fn high_share(self, wanted: u32) -> (u32, u32) {
        let count = wanted.min(BITS);
        ((self.0 & ((1 << count) - 1)).count_ones(), count)
    }

    /// The clocks until the output changes, or [`MAX_STRIDE`] if that is sooner.
    pub fn clocks_to_edge(self) -> u32 {
        (self.0 ^ self.0 >> 1 | 1 << (MAX_STRIDE - 1)).trailing_zeros() + 1
    }

    /// After one clock. A narrow register also feeds back into its seventh bit.
    pub const fn clocked(self, narrow: bool) -> Self {
        self.stride(1, narrow)
    }

    /// After up to [`MAX_STRIDE`] clocks.
    pub const fn stride(self, clocks: u32, narrow: bool) -> Self {
        let new_bits = (1 << clocks) - 1;
        let feedback = !(self.0 ^ self.0 >> 1) & new_bits;
        let state = self.0 >> clocks | feedback << (BITS - clocks);
        if narrow {
            let place = NARROW_BITS - clocks;
            Self(state & !(new_bits << place) | feedback << place)
        } else {
            Self(state)
        }
    }

    /// After any number of clocks.
    pub fn jump(mut self, mut clocks: u32, narrow: bool) -> Self {
        if !narrow {
            return self.wide_states(clocks, 0).next().unwrap_or(self);
        }
        // The upper bits repeat too, once what they first held has been shifted out.
        if clocks > BITS {
            clocks = BITS + (clocks - BITS) % NARROW_CYCLE;
        }
        while clocks > 0 {
            let stride = clocks.min(MAX_STRIDE);
            self = self.stride(stride, true);
            clocks -= stride;
        }
        self
    }

    /// The wide register as it was a few clocks ago.
    pub fn rewind_wide(self, clocks: u32) -> Self {
        self.jump(CYCLE as u32 - clocks, false)
    }

    /// The wide register after `first` clocks and then after every `every`; nothing if locked.
    pub fn wide_states(self, first: u32, every: u32) -> impl Iterator<Item = Self> {
        let start = WIDE_CYCLE.place_of.get(usize::from(self.0));
        let first = start.map(|&place| (usize::from(place) + first as usize) % CYCLE);
        let next = move |&place: &usize| {
            let next = place + every as usize;
            Some(if next < CYCLE { next } else { next - CYCLE })
        };
        std::iter::successors(first, next).map(|place| Self(WIDE_CYCLE.state_at[place]))
    }

    pub fn is_valid(self) -> bool {
        self.0 <= LOCKED
    }
}

//! The channels, and the parts that they share.

pub mod envelope;
pub mod gate;
pub mod lfsr;
mod noise;
mod pulse;
pub mod sweep;
pub mod timer;
mod wave;

pub use noise::Noise;
pub use pulse::Pulse;
pub use sweep::Sweep;
pub use wave::Wave;

use crate::DOTS_PER_SECOND;
use crate::output::Track;

/// What a channel sounds like at an instant: its digital output in quarter steps.
///
/// Where the output changes too fast to be heard, the level is its mean. That is all the output
/// filter would leave of it, and it saves drawing up to a million edges a second.
pub type Level = i32;

/// One step of the digital output, as a [`Level`].
pub const LEVEL_STEP: Level = 4;

/// A waveform that repeats within this many dots is above 20 kHz.
const ULTRASONIC_DOTS: u32 = DOTS_PER_SECOND / 20_000;

/// What a channel is doing, including what its registers do not read back.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ChannelStatus {
    /// It was triggered and has not stopped, as NR52 shows.
    pub playing: bool,
    /// Its DAC is on.
    pub dac_on: bool,
    /// Its highest output at the present volume, 0 to 15.
    pub volume: u8,
    /// Its digital output, 0 to 15.
    pub output: u8,
    /// The pitch of its tone, or for noise the rate of its shift register, in hertz.
    pub hertz: f32,
}

/// A source of sound. [`tick`](Self::tick) is the specification; [`trace`](Self::trace) and
/// [`skip`](Self::skip) together are the shortcut. They are all for a channel that is playing.
pub trait Channel {
    fn is_playing(&self) -> bool;

    fn dac_is_on(&self) -> bool;

    /// The level while playing.
    fn level(&self) -> Level;

    /// Runs one dot, and says whether the level is to be taken afresh.
    fn tick(&mut self) -> bool;

    /// Whether running can change the level.
    fn has_edges(&self) -> bool;

    /// Draws the edges of the next `dots`, without running them.
    fn trace(&self, dots: u32, track: Track);

    /// Runs `dots` at once.
    fn skip(&mut self, dots: u32);

    /// The level that the DAC converts, if it is on.
    fn dac_input(&self) -> Option<Level> {
        let level = || if self.is_playing() { self.level() } else { 0 };
        self.dac_is_on().then(level)
    }
}

/// A value written to NRx4.
#[derive(Clone, Copy)]
pub struct Control(pub u8);

impl Control {
    pub fn triggers(self) -> bool {
        self.0 & 0x80 != 0
    }

    fn enables_length(self) -> bool {
        self.0 & 0x40 != 0
    }
}

fn hertz(period_in_dots: u32) -> f32 {
    DOTS_PER_SECOND as f32 / period_in_dots as f32
}

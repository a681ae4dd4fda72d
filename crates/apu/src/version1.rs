//! The APU and the [`AudioTail`](crate::AudioTail) as version 1 of save states holds them.
//! Players' files depend on the order and the types of these fields: never edit them.

use layout::{layouts, serde_through};

use crate::channel::{self, envelope, gate, lfsr, sweep, timer};
use crate::output::lane;
use crate::sequencer;

serde_through!(Apu for crate::Apu);
serde_through!(AudioTail for crate::AudioTail);

layouts! {
    /// The stored APU.
    pub struct Apu for crate::Apu {
        now: u64, powered: bool, stopped: bool, sequencer: Sequencer, sweep: Sweep, pulse1: Pulse,
        pulse2: Pulse, wave: Wave, noise: Noise, master_volume: u8, panning: u8,
    } without { host }

    struct Sequencer for sequencer::Sequencer { divider: u32, next: Step }
    struct Step for sequencer::Step(u8);

    struct Sweep for sweep::Sweep {
        register: u8, timer: u8, sum: Sum, preparation: Option<Preparation>,
    }
    struct Sum for sweep::Sum { base: Frequency, change: u16, is_negated: bool }
    struct Preparation for sweep::Preparation {
        waiting: u32, shifting: u32, base: Option<Frequency>, places: u8, follows_step: bool,
    }

    struct Pulse for channel::Pulse {
        gate: Gate, envelope: Envelope, frequency: Frequency, duty: u8, timer: Timer,
        position: u32, high: bool,
    }
    struct Wave for channel::Wave {
        gate: WaveGate, frequency: Frequency, volume_code: u8, ram: [u8; 16], dac_on: bool,
        timer: Timer, position: u32, buffer: u8, fetching: bool,
    }
    struct Noise for channel::Noise {
        gate: Gate, envelope: Envelope, register: u8, timer: Timer, counter: u32, lfsr: Lfsr,
    }

    struct Gate for gate::Gate<64> { open: bool, length_enabled: bool, length: u16 }
    struct WaveGate for gate::Gate<256> { open: bool, length_enabled: bool, length: u16 }
    struct Envelope for envelope::Envelope { register: u8, volume: u8, timer: u8, finished: bool }
    struct Frequency for timer::Frequency(u16);
    struct Timer for timer::Timer { until_step: u32 }
    struct Lfsr for lfsr::Lfsr(u16);

    struct AudioTail for crate::AudioTail {
        place_per_dot: u64, voltages: [i16; 2], lanes: [Remainder; 2],
    }
    struct Remainder for lane::Remainder { changes: [f32; 20], output: f32 }
}

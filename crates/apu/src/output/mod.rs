//! The analogue side: DACs, panning, master volume and high-pass filter, sampled for the host.
//!
//! The sound is kept as two signals: the left side, and how the right differs from it. Most music
//! is mostly centred, so most steps are added once and the second signal often costs nothing.

mod kernel;
pub mod lane;
mod tail;

use kernel::{KERNEL, Kernel};
use lane::{BLOCK, CAPACITY, FRACTION_BITS, HighPass, Lane};
pub use tail::AudioTail;

use crate::channel::{LEVEL_STEP, Level};
use crate::sequencer::STEP_DOTS;
use crate::{CHANNELS, DOTS_PER_SECOND};

const MIN_RATE: f64 = 8_000.0;
const MAX_RATE: f64 = 384_000.0;

/// Samples are made once this many are due, which leaves room for the longest run of the channels.
const FLUSH_AT: usize = CAPACITY / 2;
const _: () = assert!(STEP_DOTS as f64 * MAX_RATE / (DOTS_PER_SECOND as f64) < FLUSH_AT as f64);

/// The level at which a DAC gives 0 volts, as one that is off does: a digital 7.5.
const DAC_CENTRE: Level = 15 * LEVEL_STEP / 2;
/// All four channels swinging together at full volume just fit in 16 bits.
const OUTPUT_SCALE: f32 = 16.0 / kernel::UNIT;

/// Everything that sets the voltage at an instant.
#[derive(Clone, Copy)]
pub struct Mix {
    levels: [Level; CHANNELS],
    /// For each signal, how much of each channel it takes.
    gains: [[i32; CHANNELS]; 2],
    /// With every DAC off, the mixer is cut off from the filter (Pan Docs).
    is_connected: bool,
}

impl Mix {
    pub fn new(
        dac_inputs: [Option<Level>; CHANNELS],
        master_volume: u8,
        panning: u8,
        muted: [bool; CHANNELS],
    ) -> Self {
        let side = |shift: usize| -> [i32; CHANNELS] {
            let volume = i32::from(master_volume >> shift & 7) + 1;
            std::array::from_fn(|channel| {
                let heard = panning >> (shift + channel) & 1 != 0 && !muted[channel];
                volume * i32::from(heard)
            })
        };
        let (left, right) = (side(4), side(0));
        Self {
            levels: dac_inputs.map(|input| input.unwrap_or(DAC_CENTRE)),
            gains: [left, std::array::from_fn(|at| right[at] - left[at])],
            is_connected: dac_inputs.iter().any(Option::is_some),
        }
    }

    /// A DAC's voltage falls as its input rises.
    fn voltage(&self, signal: usize) -> i32 {
        let channels = self.levels.iter().zip(self.gains[signal]);
        channels
            .map(|(level, gain)| (DAC_CENTRE - level) * gain)
            .sum()
    }
}

/// Turns changes of level into samples.
#[derive(Clone)]
pub struct Mixer {
    mix: Mix,
    /// The voltages at which the filter was cut off. Its capacitor keeps them meanwhile.
    held: [i32; 2],
    lanes: [Lane; 2],
    high_pass: HighPass,
    /// The present, as a place in the lanes.
    place: u64,
    place_per_dot: u64,
    /// Samples that were made to clear the lanes, and have not been taken yet.
    backlog: Vec<i16>,
}

impl Mixer {
    /// Starts in silence, as if `mix` had always held.
    pub fn new(hz: f64, now: u64, mix: Mix) -> Self {
        let (place_per_dot, high_pass) = timing(hz);
        Self {
            mix,
            held: [0; 2],
            lanes: [Lane::SILENT; 2],
            high_pass,
            place: place_in_block(now, place_per_dot),
            place_per_dot,
            backlog: Vec::new(),
        }
    }

    pub fn set_rate(&mut self, hz: f64) {
        self.flush_to_backlog();
        (self.place_per_dot, self.high_pass) = timing(hz);
    }

    /// Goes on from another point in the game, without the click that a step to it would make.
    pub fn splice(&mut self, now: u64, mix: Mix) {
        self.flush_to_backlog();
        self.place = place_in_block(now, self.place_per_dot);
        self.held = self.voltages();
        self.mix = mix;
    }

    #[inline]
    pub fn change_to(&mut self, mix: Mix) {
        self.held = self.voltages();
        self.mix = mix;
        for (signal, voltage) in self.voltages().into_iter().enumerate() {
            let step = voltage - self.held[signal];
            if step != 0 {
                self.lanes[signal].add_step(&KERNEL, self.place, step as f32);
            }
        }
    }

    /// What the filter sees of each signal.
    #[inline]
    fn voltages(&self) -> [i32; 2] {
        match self.mix.is_connected {
            true => [self.mix.voltage(0), self.mix.voltage(1)],
            false => self.held,
        }
    }

    /// Where a channel's coming changes go, unless it is not heard.
    #[inline]
    pub fn track(&mut self, channel: usize) -> Option<Track<'_>> {
        let gains = self.mix.gains.map(|gains| gains[channel]);
        (gains != [0, 0]).then(|| Track {
            kernel: &KERNEL,
            lanes: &mut self.lanes,
            level: &mut self.mix.levels[channel],
            gains,
            place: self.place,
            place_per_dot: self.place_per_dot,
        })
    }

    /// Moves the present on by at most one step of the sequencer.
    #[inline]
    pub fn advance(&mut self, dots: u32) {
        self.place += u64::from(dots) * self.place_per_dot;
        if self.samples_due() >= FLUSH_AT {
            self.flush_to_backlog();
        }
    }

    pub fn take_samples(&mut self, out: &mut Vec<i16>) {
        out.append(&mut self.backlog);
        self.flush(out);
    }

    fn samples_due(&self) -> usize {
        (self.place >> FRACTION_BITS) as usize
    }

    fn flush_to_backlog(&mut self) {
        let mut backlog = std::mem::take(&mut self.backlog);
        self.flush(&mut backlog);
        self.backlog = backlog;
    }

    fn flush(&mut self, out: &mut Vec<i16>) {
        let count = self.samples_due() / BLOCK * BLOCK;
        self.place -= (count as u64) << FRACTION_BITS;
        let start = out.len();
        out.resize(start + 2 * count, 0);
        if self.lanes.iter().all(Lane::is_silent) {
            return;
        }
        for lane in &mut self.lanes {
            lane.filter(count, &self.high_pass);
        }
        let [left, difference] = &self.lanes;
        let signals = left.buffer.iter().zip(&difference.buffer);
        for (pair, (&left, &difference)) in out[start..].as_chunks_mut().0.iter_mut().zip(signals) {
            *pair = [quantise(left), quantise(left + difference)];
        }
        for lane in &mut self.lanes {
            lane.discard(count);
        }
    }
}

/// One channel's way into the mixer.
pub struct Track<'a> {
    kernel: &'static Kernel,
    lanes: &'a mut [Lane; 2],
    level: &'a mut Level,
    gains: [i32; 2],
    place: u64,
    place_per_dot: u64,
}

impl Track<'_> {
    /// The channel takes `level` at `dot` dots from the present.
    #[inline(always)]
    pub fn set_level(&mut self, dot: u32, level: Level) {
        let fall = std::mem::replace(self.level, level) - level;
        if fall == 0 {
            return;
        }
        let place = self.place + u64::from(dot) * self.place_per_dot;
        for (lane, gain) in self.lanes.iter_mut().zip(self.gains) {
            if gain != 0 {
                lane.add_step(self.kernel, place, (fall * gain) as f32);
            }
        }
    }
}

fn timing(hz: f64) -> (u64, HighPass) {
    let hz = if hz >= MIN_RATE {
        hz.min(MAX_RATE)
    } else {
        MIN_RATE
    };
    let dots_per_sample = f64::from(DOTS_PER_SECOND) / hz;
    let place_per_dot = (1u64 << FRACTION_BITS) as f64 / dots_per_sample;
    (place_per_dot.round() as u64, HighPass::new(dots_per_sample))
}

/// Samples fall on the same dots wherever a stream starts, so the audio after a loaded state is
/// that of the unbroken run once the filter has settled.
fn place_in_block(now: u64, place_per_dot: u64) -> u64 {
    now.wrapping_mul(place_per_dot) % ((BLOCK as u64) << FRACTION_BITS)
}

/// Rounds to a 16-bit sample. Adding 1.5 * 2^23 leaves the whole number in a float's low bits,
/// which vectorises where a saturating cast does not.
#[inline]
fn quantise(signal: f32) -> i16 {
    const ROUNDER: f32 = 12_582_912.0;
    let rounded = (signal * OUTPUT_SCALE + ROUNDER).to_bits() as i32;
    let sample = rounded.wrapping_sub(ROUNDER.to_bits() as i32);
    sample.clamp(i16::MIN.into(), i16::MAX.into()) as i16
}

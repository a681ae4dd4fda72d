//! One signal on its way from steps to samples.

use super::kernel::{Kernel, PHASE_BITS, TAPS};

/// Samples that a lane can hold.
pub const CAPACITY: usize = 2048;
/// Samples are filtered this many at a time, which the compiler turns into vector code.
pub const BLOCK: usize = 4;

/// How far steps can reach past the samples that have been made.
const REACH: usize = BLOCK + TAPS;

/// A place in a lane is a number of samples, with this many bits of fraction.
pub const FRACTION_BITS: u32 = 32;

/// An output so small that adding the smallest step rounds it away. Calling it 0 changes no sample.
const SETTLED: f32 = 1e-9;

/// The console's high-pass filter. Fed with a signal's steps, it is a sum that leaks.
#[derive(Clone)]
pub struct HighPass {
    /// What a step in each sample of a block adds to each.
    from_step: [[f32; BLOCK]; BLOCK],
    /// What is left of the output before the block in each of its samples.
    from_before: [f32; BLOCK],
}

impl HighPass {
    /// The share of the output that the capacitor leaves after each dot (Pan Docs).
    const KEPT_PER_DOT: f64 = 0.999_958;

    pub fn new(dots_per_sample: f64) -> Self {
        let kept = Self::KEPT_PER_DOT.powf(dots_per_sample);
        let after = |samples: usize| kept.powi(samples as i32) as f32;
        Self {
            from_step: std::array::from_fn(|step| {
                std::array::from_fn(|sample| sample.checked_sub(step).map_or(0.0, after))
            }),
            from_before: std::array::from_fn(|sample| after(sample + 1)),
        }
    }

    #[inline]
    fn filter(&self, before: f32, steps: [f32; BLOCK]) -> [f32; BLOCK] {
        std::array::from_fn(|sample| {
            let [a, b, c, d] = std::array::from_fn(|at| steps[at] * self.from_step[at][sample]);
            (a + b) + (c + d) + before * self.from_before[sample]
        })
    }
}

/// Holds the change from each sample to the next, until [`Lane::filter`] makes them samples.
#[derive(Clone)]
pub struct Lane {
    pub buffer: [f32; CAPACITY + TAPS],
    /// The latest sample made.
    output: f32,
    /// The buffer may hold something other than zeros.
    has_steps: bool,
}

impl Lane {
    pub const SILENT: Self = Self {
        buffer: [0.0; CAPACITY + TAPS],
        output: 0.0,
        has_steps: false,
    };

    pub fn is_silent(&self) -> bool {
        !self.has_steps && self.output == 0.0
    }

    #[inline]
    pub fn add_step(&mut self, kernel: &Kernel, place: u64, size: f32) {
        let sample = (place >> FRACTION_BITS) as usize % CAPACITY;
        let phase = place as u32 >> (FRACTION_BITS - PHASE_BITS);
        let taps = kernel.0[phase as usize];
        for (change, tap) in self.buffer[sample..sample + TAPS].iter_mut().zip(taps) {
            *change += tap * size;
        }
        self.has_steps = true;
    }

    /// Turns the first `count` changes, a whole number of blocks, into samples.
    pub fn filter(&mut self, count: usize, high_pass: &HighPass) {
        if self.is_silent() {
            return;
        }
        let mut output = self.output;
        for block in self.buffer[..count].as_chunks_mut().0 {
            *block = high_pass.filter(output, *block);
            output = block[BLOCK - 1];
        }
        self.output = output;
    }

    /// Drops the first `count` samples, and brings the steps that reach past them to the front.
    pub fn discard(&mut self, count: usize) {
        if self.is_silent() {
            return;
        }
        self.buffer.copy_within(count..count + REACH, 0);
        self.buffer[REACH..count + REACH].fill(0.0);
        self.has_steps = self.buffer[..REACH] != [0.0; REACH];
        if self.output.abs() < SETTLED {
            self.output = 0.0;
        }
    }

    /// All that is left after [`Lane::discard`].
    pub fn remainder(&self) -> Remainder {
        Remainder {
            changes: std::array::from_fn(|at| self.buffer[at]),
            output: self.output,
        }
    }

    pub fn from_remainder(remainder: Remainder) -> Self {
        let mut lane = Self::SILENT;
        lane.buffer[..REACH].copy_from_slice(&remainder.changes);
        lane.output = remainder.output;
        lane.has_steps = true;
        lane
    }
}

/// What a lane still holds once its samples have been taken.
#[derive(Clone, Copy)]
pub struct Remainder {
    pub changes: [f32; REACH],
    pub output: f32,
}

impl Remainder {
    /// A value that is not a number would never drain from the filter.
    pub fn is_valid(&self) -> bool {
        /// Far above any swing of all four channels.
        const LIMIT: f32 = 1e9;
        let mut values = self.changes.iter().chain([&self.output]);
        values.all(|value| value.abs() < LIMIT)
    }
}

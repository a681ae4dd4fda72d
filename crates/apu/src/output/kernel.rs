//! The band-limited step: how one sharp edge is spread over neighbouring samples.

use std::f64::consts::{PI, TAU};
use std::sync::LazyLock;

/// Samples that one step touches.
pub const TAPS: usize = 16;
/// A step falls on one of `1 << PHASE_BITS` places between two samples.
pub const PHASE_BITS: u32 = 7;
const PHASES: usize = 1 << PHASE_BITS;

/// What the taps of each phase add up to.
///
/// Taps and levels are whole numbers, and this keeps their sums under 2^24, where `f32` is exact.
/// So the order in which steps are added cannot change a sample.
pub const UNIT: f32 = 3072.0;

/// The half-amplitude frequency, as a share of the sample rate.
const CUTOFF: f64 = 0.4;

/// For each phase, how much of a step arrives in each sample.
#[repr(align(64))]
pub struct Kernel(pub [[f32; TAPS]; PHASES]);

pub static KERNEL: LazyLock<Kernel> = LazyLock::new(|| {
    // The step response, `PHASES` points to a sample.
    let mut step = vec![0.0];
    let width = (TAPS - 1) * PHASES;
    for point in 0..width {
        step.push(step[point] + impulse((point as f64 + 0.5) / width as f64));
    }
    let arrived = |samples: usize, phase: usize| {
        let point = (samples * PHASES).saturating_sub(phase).min(width);
        (step[point] / step[width] * f64::from(UNIT)).round() as f32
    };
    Kernel(std::array::from_fn(|phase| {
        std::array::from_fn(|tap| arrived(tap + 1, phase) - arrived(tap, phase))
    }))
});

/// A sinc under a Blackman window, for `x` between 0 and 1 and never exactly a half.
fn impulse(x: f64) -> f64 {
    let window = 0.42 - 0.5 * (TAU * x).cos() + 0.08 * (2.0 * TAU * x).cos();
    let angle = 2.0 * PI * CUTOFF * (x - 0.5) * (TAPS - 1) as f64;
    window * angle.sin() / angle
}

//! A progress bar, for runs that are long and watched from a terminal.

use std::io::{self, IsTerminal};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

/// A shorter run shows nothing.
const DELAY: Duration = Duration::from_secs(1);
/// A frame takes so little time that reading the clock after each would show.
const FRAMES_PER_LOOK: u64 = 16;
const FINEST_STEPS: u64 = 1000;
const REDRAWS_PER_SECOND: u8 = 8;
const TEMPLATE: &str = "{wide_bar} {human_pos}/{human_len} frames, {eta} left";

/// The bar is cleared when this is dropped.
pub struct Progress {
    bar: ProgressBar,
    /// When it is to appear; `None` away from a terminal.
    due: Option<Instant>,
}

impl Progress {
    pub fn new(frames: u64) -> Self {
        Self::with_template(frames, TEMPLATE)
    }

    /// For work that is not counted in frames.
    pub fn of_fraction(activity: &str) -> Self {
        Self::with_template(
            FINEST_STEPS,
            &format!("{activity} {{wide_bar}} {{percent}}%"),
        )
    }

    fn with_template(length: u64, template: &str) -> Self {
        let target = ProgressDrawTarget::stderr_with_hz(REDRAWS_PER_SECOND);
        let bar = ProgressBar::with_draw_target(Some(length), target);
        if let Ok(style) = ProgressStyle::with_template(template) {
            bar.set_style(style);
        }
        let due = io::stderr().is_terminal().then(|| Instant::now() + DELAY);
        Self { bar, due }
    }

    pub fn show(&self, done: u64) {
        if done.is_multiple_of(FRAMES_PER_LOOK) && self.is_due() {
            self.bar.set_position(done);
        }
    }

    /// Threads report out of turn, so it only goes forward.
    pub fn show_fraction(&self, done: f32) {
        let steps = (done * FINEST_STEPS as f32) as u64;
        if steps > self.bar.position() && self.is_due() {
            self.bar.set_position(steps);
        }
    }

    fn is_due(&self) -> bool {
        self.due.is_some_and(|due| due <= Instant::now())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_bar_moves_only_on_a_terminal_and_once_it_is_due() {
        let now = Instant::now();
        for (due, position) in [(None, 0), (Some(now + 3600 * DELAY), 0), (Some(now), 32)] {
            let bar = ProgressBar::hidden();
            let progress = Progress { bar, due };
            (0..40).for_each(|done| progress.show(done));
            assert_eq!(progress.bar.position(), position);
        }
    }
}

//! A progress bar, for runs that are long and watched from a terminal.

use std::io::{self, IsTerminal};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

/// A shorter run shows nothing.
const DELAY: Duration = Duration::from_secs(1);
/// A frame takes so little time that reading the clock after each would show.
const FRAMES_PER_LOOK: u64 = 16;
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
        let target = ProgressDrawTarget::stderr_with_hz(REDRAWS_PER_SECOND);
        let bar = ProgressBar::with_draw_target(Some(frames), target);
        if let Ok(style) = ProgressStyle::with_template(TEMPLATE) {
            bar.set_style(style);
        }
        let due = io::stderr().is_terminal().then(|| Instant::now() + DELAY);
        Self { bar, due }
    }

    pub fn show(&self, done: u64) {
        let is_due = || self.due.is_some_and(|due| due <= Instant::now());
        if done.is_multiple_of(FRAMES_PER_LOOK) && is_due() {
            self.bar.set_position(done);
        }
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

//! How much sound the queue may hold: what the player asked for, and more while the machine is busy.

use std::time::Duration;

/// The most that it grows to by itself. A stall too long for this is one that the game does not
/// make up either.
pub const MOST: Duration = Duration::from_millis(300);
/// It starts to shrink once this much sound has been played with plenty to spare.
const CALM: Duration = Duration::from_secs(20);
/// There is plenty while the queue stays above this share of what it has grown by.
const PLENTY: f64 = 1.0 / 3.0;
/// It shrinks by this share of the sound played, which rate control can follow without a gap.
const SHRINK_RATE: f64 = 0.002;

/// The depth of the queue, in time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Depth {
    least: Duration,
    present: Duration,
    calm_for: Duration,
}

impl Depth {
    pub fn new(least: Duration) -> Self {
        Self {
            least,
            present: least,
            calm_for: Duration::ZERO,
        }
    }

    pub fn least(&self) -> Duration {
        self.least
    }

    pub fn present(&self) -> Duration {
        self.present
    }

    pub fn most(&self) -> Duration {
        self.least.max(MOST)
    }

    /// The queue ran dry, and the game now brings the `overdue` sound of its stall. Three times
    /// that outlasts a stall half as long again.
    pub fn grow(&mut self, overdue: Duration) {
        self.present = (self.present * 2).max(overdue * 3).min(self.most());
        self.calm_for = Duration::ZERO;
    }

    /// The game brought `sound` in time, with `spare` still in the queue.
    pub fn relax(&mut self, sound: Duration, spare: Duration) {
        if spare < (self.present - self.least).mul_f64(PLENTY) {
            self.calm_for = Duration::ZERO;
        } else if self.calm_for < CALM {
            self.calm_for += sound;
        } else {
            let shrunk = self.present.saturating_sub(sound.mul_f64(SHRINK_RATE));
            self.present = shrunk.max(self.least);
        }
    }
}

//! When to run the next frame. Only the wall clock sets the pace: neither the display's refresh
//! rate nor the sound device has a say, and a frame is a count of dots even with the LCD off.

use std::time::{Duration, Instant};

use bus::{DOTS_PER_FRAME, DOTS_PER_SECOND};

/// How long a frame lasts on the console: 59.7275 of them make a second.
pub const FRAME: Duration = Duration::from_nanos(DOTS_PER_FRAME * 1_000_000_000 / DOTS_PER_SECOND);

/// After a longer stall (a suspended laptop, a file dialog) the lost time is not made up.
const MOST_TICKS_OWED: u32 = 12;

/// Counts off evenly spaced ticks. Each deadline follows from the last, so lateness never adds up.
#[derive(Debug, Default)]
pub struct Pacer {
    next: Option<Instant>,
}

impl Pacer {
    /// How many ticks of length `period` have come due since the last call.
    pub fn take_due(&mut self, now: Instant, period: Duration) -> u32 {
        let next = self.next.unwrap_or(now);
        let Some(late) = now.checked_duration_since(next) else {
            return 0;
        };
        if late >= period * MOST_TICKS_OWED {
            self.next = Some(now + period);
            return 1;
        }
        let due = 1 + (late.as_nanos() / period.as_nanos()) as u32;
        self.next = Some(next + period * due);
        due
    }

    /// When the next tick is due, unless stopped.
    pub fn deadline(&self) -> Option<Instant> {
        self.next
    }

    /// Stops counting. The next [`take_due`](Self::take_due) starts afresh.
    pub fn stop(&mut self) {
        self.next = None;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_rate_is_the_consoles_on_any_display() {
        for display_hz in [30, 60, 75, 144, 240] {
            let (start, mut pacer) = (Instant::now(), Pacer::default());
            let frames: u32 = (1..=display_hz * 1000)
                .map(|refresh| start + Duration::from_secs(1) * refresh / display_hz)
                .map(|now| pacer.take_due(now, FRAME))
                .sum();
            assert!(frames.abs_diff(59_727) <= 1, "{frames} at {display_hz} Hz");
        }
    }

    #[test]
    fn a_short_stall_is_made_up_and_a_long_one_is_not() {
        let (start, mut pacer) = (Instant::now(), Pacer::default());
        assert_eq!(pacer.take_due(start, FRAME), 1);
        assert_eq!(pacer.take_due(start + FRAME / 2, FRAME), 0);
        assert_eq!(pacer.take_due(start + FRAME * 3, FRAME), 3);
        assert_eq!(pacer.deadline(), Some(start + FRAME * 4));
        assert_eq!(pacer.take_due(start + Duration::from_secs(3600), FRAME), 1);
    }

    #[test]
    fn time_spent_stopped_is_not_owed() {
        let (start, mut pacer) = (Instant::now(), Pacer::default());
        pacer.take_due(start, FRAME);
        pacer.stop();
        assert_eq!(pacer.deadline(), None);
        assert_eq!(pacer.take_due(start + FRAME * 5, FRAME), 1);
    }
}

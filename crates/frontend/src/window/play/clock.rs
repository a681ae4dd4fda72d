//! Keeping a cartridge's clock on real time, through pauses, fast-forward, rewinds and loads.

use std::time::{Duration, SystemTime};

use bus::DOTS_PER_SECOND;
use session::Edit;

/// The clock counts whole seconds, so less than this cannot be told.
const TOLERANCE: Duration = Duration::from_millis(500);

/// The real time that a cartridge's clock stands for, which otherwise runs on emulated time.
pub struct RealTime {
    /// Each moment at which the clock was put right, and the real time then. Never empty.
    settings: Vec<(u64, SystemTime)>,
}

impl RealTime {
    /// For a clock that at this moment of the machine stands for `time`.
    pub fn new(moment: u64, time: SystemTime) -> Self {
        let settings = vec![(moment, time)];
        Self { settings }
    }

    /// The real time that the clock stands for at `moment`.
    pub fn at(&self, moment: u64) -> SystemTime {
        let (since, time) = self.settings[self.settings.len() - 1];
        let seconds = moment.saturating_sub(since) as f64 / DOTS_PER_SECOND as f64;
        time + Duration::from_secs_f64(seconds)
    }

    /// The edit that puts the clock right, if it is out. The caller must make it.
    pub fn correction(&mut self, moment: u64, now: SystemTime) -> Option<Edit> {
        let edit = match now.duration_since(self.at(moment)) {
            Ok(behind) if behind > TOLERANCE => Edit::AdvanceClock(behind),
            Err(ahead) if ahead.duration() > TOLERANCE => Edit::HoldClock(ahead.duration()),
            _ => return None,
        };
        self.settings.push((moment, now));
        Some(edit)
    }

    pub fn forget_corrections(&mut self) {
        self.settings.truncate(1);
    }

    /// Forgets the corrections that a rewind to `moment` has undone.
    pub fn rewind_to(&mut self, moment: u64) {
        let kept = self.settings.partition_point(|&(at, _)| at <= moment);
        self.settings.truncate(kept.max(1));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pause_is_made_up_fast_forward_is_taken_back_and_a_rewind_owes_both_again() {
        let seconds = Duration::from_secs;
        let at = |real| SystemTime::UNIX_EPOCH + seconds(real);
        let mut time = RealTime::new(0, at(0));
        let mut correct = |emulated, real| time.correction(emulated * DOTS_PER_SECOND, at(real));
        assert_eq!(correct(5, 5), None);
        assert_eq!(correct(5, 17), Some(Edit::AdvanceClock(seconds(12))));
        assert_eq!(correct(20, 21), Some(Edit::HoldClock(seconds(11))));
        assert_eq!(correct(30, 31), None);

        time.rewind_to(4 * DOTS_PER_SECOND);
        let correction = time.correction(4 * DOTS_PER_SECOND, at(32));
        assert_eq!(correction, Some(Edit::AdvanceClock(seconds(28))));
    }
}

//! The buttons of every frame.

use bus::Buttons;

/// Each frame in which the buttons changed, and what they changed to.
#[derive(Clone, Default)]
pub(super) struct ButtonLog(Vec<(u64, Buttons)>);

impl ButtonLog {
    pub fn note(&mut self, frame: u64, buttons: Buttons) {
        if self.held_in(frame) != buttons {
            self.0.push((frame, buttons));
        }
    }

    pub fn held_in(&self, frame: u64) -> Buttons {
        let so_far = &self.0[..self.count_before(frame + 1)];
        so_far.last().map_or(Buttons::NONE, |&(_, held)| held)
    }

    pub fn changes_after(&self, frame: u64) -> &[(u64, Buttons)] {
        &self.0[self.count_before(frame + 1)..]
    }

    pub fn forget_from(&mut self, frame: u64) {
        self.0.truncate(self.count_before(frame));
    }

    fn count_before(&self, frame: u64) -> usize {
        self.0.partition_point(|&(start, _)| start < frame)
    }
}

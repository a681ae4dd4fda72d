//! The play to learn from.

use bus::{Buttons, DOTS_PER_FRAME, Machine, Probe, Stop};

/// A stretch of play that can be run again: a console, and the buttons of each frame from there.
#[derive(Clone)]
pub struct Play {
    start: Machine,
    buttons: Vec<Buttons>,
}

impl Play {
    /// `buttons[0]` is held for the rest of the frame that `start` is in, and so on.
    pub fn new(mut start: Machine, buttons: Vec<Buttons>) -> Self {
        start.set_reference(false);
        Self { start, buttons }
    }

    /// Its length.
    pub fn frames(&self) -> usize {
        self.buttons.len()
    }

    /// The console before the first frame.
    pub fn start(&self) -> &Machine {
        &self.start
    }

    /// Which frame of the play a console that came from [`start`](Self::start) is in.
    pub(crate) fn frame_of(&self, machine: &Machine) -> usize {
        (machine.frame_number() - self.start.frame_number()) as usize
    }

    /// The buttons held at a time. After the play there are none.
    pub(crate) fn buttons_at(&self, dots: u64) -> Buttons {
        let frame = (dots / DOTS_PER_FRAME).saturating_sub(self.start.frame_number());
        self.buttons
            .get(frame as usize)
            .copied()
            .unwrap_or_default()
    }

    /// Runs such a console to the end of its frame.
    pub(crate) fn run_frame(&self, machine: &mut Machine, probe: &mut impl Probe) -> Stop {
        machine.set_buttons(self.buttons_at(machine.dots()));
        machine.run_frame(probe)
    }
}

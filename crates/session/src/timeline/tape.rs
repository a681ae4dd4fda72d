//! The recorded buttons, in the form that repeats the game elsewhere.

use std::sync::Arc;

use bus::{Buttons, DOTS_PER_FRAME};

use super::buttons::ButtonLog;
use crate::console::Console;

/// The latest moment from which the buttons alone lead to the present.
#[derive(Clone)]
pub(super) struct TapeStart {
    pub moment: u64,
    state: Option<Arc<[u8]>>,
}

impl TapeStart {
    /// `is_blank` says that the ROM alone leads to `console`, so that no state is needed.
    pub fn new(console: &Console, is_blank: bool) -> Self {
        Self {
            moment: console.machine.dots(),
            state: (!is_blank).then(|| console.save_state().into()),
        }
    }
}

/// A start, and the buttons that lead from there to the present.
#[derive(Clone, Copy)]
pub struct Tape<'a> {
    start: &'a TapeStart,
    buttons: &'a ButtonLog,
}

impl<'a> Tape<'a> {
    pub(super) fn new(start: &'a TapeStart, buttons: &'a ButtonLog) -> Self {
        Self { start, buttons }
    }

    /// The state that it starts from, unless that is a plain power-on.
    pub fn state(self) -> Option<&'a Arc<[u8]>> {
        self.start.state.as_ref()
    }

    /// The machine's frame at its start.
    pub fn first_frame(self) -> u64 {
        self.start.moment / DOTS_PER_FRAME
    }

    /// Each change of the buttons, by frames from its start.
    pub fn changes(self) -> impl DoubleEndedIterator<Item = (u64, Buttons)> + 'a {
        let first = self.first_frame();
        let later = self.buttons.changes_after(first).iter();
        let later = later.map(move |&(frame, buttons)| (frame - first, buttons));
        [(0, self.buttons.held_in(first))].into_iter().chain(later)
    }
}

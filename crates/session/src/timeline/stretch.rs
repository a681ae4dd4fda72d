//! A few frames of the past.

use std::sync::Arc;

use crate::Edit;
use crate::console::Console;

/// A state, and the edits that followed it.
#[derive(Clone)]
pub(super) struct Stretch {
    pub start: u64,
    /// Shared, so that a session is cheap to clone.
    pub state: Arc<[u8]>,
    pub edits: Vec<TimedEdit>,
}

/// An edit and its moments, which differ if it wrote to a hardware register.
#[derive(Clone, Copy)]
pub(super) struct TimedEdit {
    pub start: u64,
    pub end: u64,
    pub edit: Edit,
}

impl Stretch {
    pub fn starting_at(console: &Console) -> Self {
        Self {
            start: console.machine.dots(),
            state: console.save_state().into(),
            edits: Vec::new(),
        }
    }

    pub fn bytes(&self) -> usize {
        self.state.len() + size_of_val(self.edits.as_slice())
    }
}

//! The session's debugger, and the game's messages.

use debugger::{Call, Debugger};

use super::Session;
use crate::Message;

impl Session {
    /// While debugging is off it costs nothing, and the traps sleep.
    pub fn set_debugging(&mut self, on: bool) {
        if std::mem::replace(&mut self.is_debugging, on) != on {
            self.debugger.forget_run();
        }
    }

    /// Whether the traps are armed.
    pub fn is_debugging(&self) -> bool {
        self.is_debugging
    }

    /// The traps, and why the run stopped.
    pub fn debugger(&self) -> &Debugger {
        &self.debugger
    }

    /// Takes over the traps of a session of an earlier build.
    pub fn adopt_debugger(&mut self, earlier: &Self) {
        self.debugger = earlier.debugger.clone();
        self.is_debugging = earlier.is_debugging;
        self.debugger.forget_run();
        self.rebind_traps();
    }

    pub(super) fn rebind_traps(&mut self) {
        self.debugger.keep_up(&self.console.machine);
        self.debugger.catch_up(&self.console.machine, &self.symbols);
    }

    /// The routines that have not returned, the outermost first.
    pub fn calls(&self) -> Vec<Call> {
        self.debugger.clone().calls(self.machine()).to_vec()
    }

    /// The game's latest messages, the oldest first.
    pub fn messages(&self) -> impl DoubleEndedIterator<Item = &Message> {
        self.messages.recent.iter()
    }
}

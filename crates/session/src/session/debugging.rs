//! The session's debugger, and the game's messages.

use debugger::{Call, Context, Debugger};

use super::Session;
use crate::{Edit, Frozen, Message};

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

    /// The stack, the variables and the entities as they are now, for expressions to be evaluated in.
    pub fn context(&self) -> Context<'_> {
        self.debugger
            .context(self.machine())
            .with_tracker(self.tracker())
    }

    /// The memory that is put back at the start of each frame.
    pub fn frozen(&self) -> &[Frozen] {
        &self.frozen
    }

    pub(super) fn freeze(&mut self, frozen: Frozen) {
        self.frozen.retain(|other| other.span() != frozen.span());
        self.frozen.push(frozen);
    }

    /// These are edits like any other, so the past plays again as it went.
    pub(super) fn hold_frozen(&mut self) {
        if !self.console.is_mid_frame() {
            let edits = self.frozen.iter().flat_map(|it| it.repairs(self.machine()));
            for edit in edits.collect::<Vec<Edit>>() {
                self.edit(edit);
            }
        }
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

    /// How many messages the game has ever sent.
    pub fn message_count(&self) -> u64 {
        self.messages.count
    }

    /// The game's latest messages, the oldest first.
    pub fn messages(&self) -> impl DoubleEndedIterator<Item = &Message> {
        self.messages.recent.iter()
    }
}

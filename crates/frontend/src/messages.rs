//! The debug messages that a game sends with `LD D,D`.

use std::collections::VecDeque;

use bus::{CONTINUE, Flow, Machine, Marker, Probe};
use debugger::MessageReader;

/// The log target, which is shown by default. `RUST_LOG=warn` hides it.
pub const TARGET: &str = "game";
const KEPT: usize = 200;

/// A probe that logs each message and keeps the latest. It costs nothing until there is one.
#[derive(Default)]
pub struct Messages {
    reader: MessageReader,
    /// Each with its frame, the oldest first.
    pub recent: VecDeque<(u64, String)>,
}

impl Probe for Messages {
    fn marker(&mut self, marker: Marker, machine: &Machine) -> Flow {
        if marker == Marker::Message
            && let Some(message) = self.reader.read(machine)
        {
            let frame = machine.frame_number();
            log::info!(target: TARGET, "frame {frame}: {message}");
            if self.recent.len() == KEPT {
                self.recent.pop_front();
            }
            self.recent.push_back((frame, message));
        }
        CONTINUE
    }
}

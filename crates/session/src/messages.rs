//! The debug messages that a game sends with `LD D,D`.

use std::collections::VecDeque;

use bus::{CONTINUE, Flow, Machine, Marker, Probe};
use debugger::MessageReader;

const KEPT: usize = 200;

/// What the game said with `LD D,D`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Message {
    /// When.
    pub frame: u64,
    /// The text, with its placeholders filled in.
    pub text: String,
}

/// A probe that collects messages. It costs nothing until there is one.
#[derive(Clone, Default)]
pub(crate) struct Messages {
    reader: MessageReader,
    /// The oldest first.
    pub recent: VecDeque<Message>,
    /// Those that the host has yet to hear of.
    pub new: Vec<Message>,
    /// How many there have ever been.
    pub count: u64,
}

impl Probe for Messages {
    fn marker(&mut self, marker: Marker, machine: &Machine) -> Flow {
        if marker == Marker::Message
            && let Some(text) = self.reader.read(machine)
        {
            let frame = machine.frame_number();
            let message = Message { frame, text };
            if self.recent.len() == KEPT {
                self.recent.pop_front();
            }
            self.recent.push_back(message.clone());
            self.new.push(message);
            self.count += 1;
        }
        CONTINUE
    }
}

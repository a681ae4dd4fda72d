//! What every part of the interface works on.

use crate::window::command::Command;
use crate::window::input::Action;
use crate::window::player::Player;

/// The player, to look at, and the commands for it so far.
pub struct Desk<'a> {
    pub player: &'a Player,
    pub commands: &'a mut Vec<Command>,
}

impl Desk<'_> {
    pub fn send(&mut self, command: Command) {
        self.commands.push(command);
    }

    pub fn act(&mut self, action: Action) {
        self.send(Command::Act(action));
    }

    /// What to call the first key of `action`; empty if it has none.
    pub fn key(&self, action: Action) -> String {
        self.player.settings.keys.label(action)
    }
}

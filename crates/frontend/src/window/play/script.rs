//! An input file that plays the game until the player takes over.

use std::path::Path;

use anyhow::Result;
use bus::Buttons;

use super::Play;
use crate::disk::input::InputScript;
use crate::window::notices::Notices;

/// An input file, and the frame that it counts from.
pub struct Script {
    buttons: InputScript,
    first_frame: u64,
}

impl Play {
    /// Has an input file press the buttons, counting from the present frame.
    pub fn follow_script(&mut self, path: &Path) -> Result<()> {
        self.script = Some(Script {
            buttons: InputScript::read(path)?,
            first_frame: self.frame(),
        });
        Ok(())
    }

    /// The buttons for the next frame, when the player is holding these. Any of them ends the script.
    pub(super) fn choose_buttons(&mut self, held: Buttons, notices: &mut Notices) -> Buttons {
        if self.script.take_if(|_| held != Buttons::NONE).is_some() {
            notices.tell("Input file: you have taken over");
        }
        let scripted = |it: &Script| {
            it.buttons
                .buttons_at(self.frame().saturating_sub(it.first_frame))
        };
        self.script.as_ref().map_or(held, scripted)
    }
}

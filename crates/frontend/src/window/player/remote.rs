//! The window as the host of an editor's debugging.

use session::Retreat;

use super::Player;
use crate::game::{Game, Host};

impl Host for Player {
    fn game(&mut self) -> &mut Game {
        &mut self.play.game
    }

    fn is_paused(&self) -> bool {
        self.transport.is_paused
    }

    fn set_paused(&mut self, is_paused: bool) {
        match is_paused {
            true => self.pause(),
            false => self.resume_at_once(),
        }
    }

    fn set_pause_on_hit(&mut self, pauses: bool) {
        self.transport.pauses_on_hit = pauses;
    }

    fn retreat(&mut self, retreat: Retreat) -> Result<Option<&'static str>, String> {
        let mut outcome = Ok(None);
        self.pause();
        self.play.go_back(&mut self.notices, |session| {
            outcome = session.retreat(retreat);
            outcome.is_ok()
        });
        outcome
    }
}

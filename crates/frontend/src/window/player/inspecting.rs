//! Lending the game to the inspector, and doing what it asks.

use debugger::Step;

use super::Player;
use crate::inspector::{Inspector, Request, Subject};

impl Player {
    /// Has `look` show the inspector the game. Says whether it asked for anything.
    pub fn inspect(&mut self, look: impl FnOnce(&mut Inspector, Subject) -> Vec<Request>) -> bool {
        let subject = Subject {
            session: &mut self.game.session,
            contacts: &self.game.contacts,
            is_paused: self.switches.paused,
        };
        let requests = look(&mut self.inspector, subject);
        let has_asked = !requests.is_empty();
        for request in requests {
            match request {
                Request::Pause => self.switches.paused = true,
                Request::Resume => self.resume_at_once(),
                Request::RewindTo(frame) => self.rewind_to(frame),
                Request::Edited => self.game.note_edit(&mut self.notices),
                Request::Tell(text) => self.notices.explain(text),
                Request::Warn(text) => self.notices.warn(text),
            }
        }
        has_asked
    }

    pub(super) fn step_code(&mut self, step: Step) {
        self.inspector.step(step, &self.game.session);
        self.resume_at_once();
    }

    /// Most steps end within the frame, and then the game is never seen to be running.
    fn resume_at_once(&mut self) {
        self.switches.paused = false;
        self.input.forget_taps();
        self.run_frame();
        self.take_sound();
    }
}

//! A game run for an editor with no window, as fast as it goes. No save is touched.

use std::path::Path;

use anyhow::Result;
use bus::Stop;
use session::{DebugCommand, Retreat};

use crate::disk::input::InputScript;
use crate::game::{Game, Host, Loaded, Sources};

pub struct Headless {
    game: Game,
    script: InputScript,
    is_paused: bool,
    pauses_on_hit: bool,
}

impl Headless {
    pub fn open(sources: Sources, input: Option<&Path>) -> Result<Self> {
        Ok(Self {
            game: Loaded::read(sources)?.start(),
            script: input
                .map(InputScript::read)
                .transpose()?
                .unwrap_or_default(),
            is_paused: true,
            pauses_on_hit: false,
        })
    }

    /// Does nothing while it is paused.
    pub fn run_frame(&mut self) {
        let session = &mut self.game.session;
        if !self.is_paused {
            let events =
                session.run_frame(self.script.buttons_at(session.machine().frame_number()));
            session.take_serial();
            let has_hit = events.onsets.hit && self.pauses_on_hit;
            self.set_paused(events.stop == Stop::Probe || has_hit);
        }
    }
}

impl Host for Headless {
    fn game(&mut self) -> &mut Game {
        &mut self.game
    }

    fn is_paused(&self) -> bool {
        self.is_paused
    }

    fn set_paused(&mut self, is_paused: bool) {
        self.is_paused = is_paused;
        if is_paused {
            self.game.session.apply(DebugCommand::CancelStep);
        }
    }

    fn set_pause_on_hit(&mut self, pauses: bool) {
        self.pauses_on_hit = pauses;
    }

    fn retreat(&mut self, retreat: Retreat) -> Result<Option<&'static str>, String> {
        self.set_paused(true);
        self.game.session.retreat(retreat)
    }
}

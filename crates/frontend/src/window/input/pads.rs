//! Opens game controllers as they are plugged in.

use sdl2::controller::GameController;
use sdl2::event::Event;
use sdl2::{GameControllerSubsystem, Sdl};

use crate::window::notices::Notices;

/// The pads that are plugged in. SDL sends a pad's events only while it is open.
pub struct Pads {
    subsystem: Option<GameControllerSubsystem>,
    open: Vec<GameController>,
}

impl Pads {
    /// Those already plugged in are announced by events, like those that come later.
    pub fn new(sdl: &Sdl) -> Self {
        let subsystem = sdl.game_controller();
        let warn = |cause: &String| log::warn!("game controllers are not available: {cause}");
        Self {
            subsystem: subsystem.inspect_err(warn).ok(),
            open: Vec::new(),
        }
    }

    /// Opens or closes a pad, if that is what the event is about.
    pub fn handle(&mut self, event: &Event, notices: &mut Notices) {
        match (event, &self.subsystem) {
            (&Event::ControllerDeviceAdded { which, .. }, Some(subsystem)) => {
                match subsystem.open(which) {
                    Ok(pad) => {
                        notices.tell(format!("Connected: {}", pad.name()));
                        self.open.push(pad);
                    }
                    Err(cause) => notices.warn(format!("Cannot use the controller: {cause}")),
                }
            }
            (&Event::ControllerDeviceRemoved { which, .. }, _) => {
                self.open.retain(|pad| pad.instance_id() != which);
                notices.tell("Controller disconnected");
            }
            _ => {}
        }
    }
}

//! Opens game controllers as they are plugged in.

use std::ffi::{c_int, c_void};

use sdl2::controller::GameController;
use sdl2::event::Event;
use sdl2::{GameControllerSubsystem, Sdl, sys};

use crate::window::notices::Notices;

/// The pads that are plugged in. SDL sends a pad's events only while it is open.
pub struct Pads {
    subsystem: Option<GameControllerSubsystem>,
    open: Vec<GameController>,
}

impl Pads {
    /// Those already plugged in are announced by events, like those that come later.
    pub fn new(sdl: &Sdl) -> Self {
        drop_unknown_controls();
        let subsystem = sdl.game_controller();
        let warn = |cause: &String| log::warn!("game controllers are not available: {cause}");
        Self {
            subsystem: subsystem.inspect_err(warn).ok(),
            open: Vec::new(),
        }
    }

    /// Whether any is plugged in.
    pub fn any(&self) -> bool {
        !self.open.is_empty()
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

/// Under sdl2-compat a pad can have buttons that SDL 2 lacks, and the sdl2 crate panics on those.
#[expect(unsafe_code, reason = "the sdl2 crate does not wrap event filters")]
fn drop_unknown_controls() {
    use sys::SDL_EventType::{
        SDL_CONTROLLERAXISMOTION, SDL_CONTROLLERBUTTONDOWN, SDL_CONTROLLERBUTTONUP,
    };
    const BUTTONS: u8 = sys::SDL_GameControllerButton::SDL_CONTROLLER_BUTTON_MAX as u8;
    const AXES: u8 = sys::SDL_GameControllerAxis::SDL_CONTROLLER_AXIS_MAX as u8;
    const BUTTON_EVENTS: [u32; 2] = [
        SDL_CONTROLLERBUTTONDOWN as u32,
        SDL_CONTROLLERBUTTONUP as u32,
    ];

    unsafe extern "C" fn is_known(_: *mut c_void, event: *mut sys::SDL_Event) -> c_int {
        // SAFETY: SDL passes a whole event, whose type says which of its members is set.
        unsafe {
            match (*event).type_ {
                kind if BUTTON_EVENTS.contains(&kind) => (*event).cbutton.button < BUTTONS,
                kind if kind == SDL_CONTROLLERAXISMOTION as u32 => (*event).caxis.axis < AXES,
                _ => true,
            }
        }
        .into()
    }
    // SAFETY: the filter keeps no state, so any thread may call it at any time.
    unsafe { sys::SDL_SetEventFilter(Some(is_known), std::ptr::null_mut()) }
}

#[cfg(test)]
mod tests {
    use bus::Buttons;
    use sdl2::controller::Button;

    use super::*;
    use crate::window::input::Input;
    use crate::window::settings::Settings;

    #[test]
    #[expect(unsafe_code, reason = "the sdl2 crate does not wrap virtual pads")]
    fn a_pad_plugged_in_late_is_heard_and_lets_go_when_pulled_out() {
        let sdl = sdl2::init().unwrap();
        let (mut pads, mut events) = (Pads::new(&sdl), sdl.event_pump().unwrap());
        let (mut input, mut settings) = (Input::default(), Settings::default());
        let mut notices = Notices::default();
        let mut buttons = || {
            for event in events.poll_iter() {
                pads.handle(&event, &mut notices);
                input.handle(&event, &mut settings.keys, &mut settings.pad);
            }
            input.take_buttons(false)
        };
        assert_eq!(buttons(), Buttons::NONE);

        let kind = sys::SDL_JoystickType::SDL_JOYSTICK_TYPE_GAMECONTROLLER;
        // SAFETY: SDL is running, on this thread, and checks the indices and pointers it is given.
        unsafe {
            let index = sys::SDL_JoystickAttachVirtual(kind, 6, 15, 0);
            assert_eq!(buttons(), Buttons::NONE);
            let opened =
                sys::SDL_JoystickFromInstanceID(sys::SDL_JoystickGetDeviceInstanceID(index));
            sys::SDL_JoystickSetVirtualButton(opened, Button::Start as i32, 1);
            assert_eq!(buttons(), Buttons::START);
            let mut unknown: sys::SDL_Event = std::mem::zeroed();
            unknown.cbutton.type_ = sys::SDL_EventType::SDL_CONTROLLERBUTTONDOWN as u32;
            unknown.cbutton.button = 23;
            sys::SDL_PushEvent(&mut unknown);
            assert_eq!(buttons(), Buttons::START);
            sys::SDL_JoystickDetachVirtual(index);
        }
        assert_eq!(buttons(), Buttons::NONE);
        assert!(notices.text().ends_with("Controller disconnected"));
    }
}

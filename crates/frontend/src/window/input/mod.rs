//! From keys and pads to actions and the console's buttons.

mod action;
mod bindings;
mod pads;
#[cfg(test)]
pub mod tests;

use std::mem;

use bus::Buttons;
use sdl2::controller::Axis;
use sdl2::event::{Event, WindowEvent};
use sdl2::keyboard::Scancode;

pub use self::action::Action;
pub use self::bindings::{Bindings, Chord, Control, PadControl};
pub use self::pads::Pads;

/// A stick counts as pushed from half way, and as let go only well short of that, so that one
/// resting on the threshold does not chatter.
const STICK_PUSHED: i32 = 16_384;
const STICK_RELEASED: i32 = 12_288;

/// Something that is down.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Finger {
    Key(Scancode),
    Pad(u32, PadControl),
}

/// The binding that the next press will replace.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rebinding {
    /// This action's keys.
    Key(Action),
    /// This action's pad controls.
    Pad(Action),
}

/// What the player is holding.
#[derive(Debug, Default)]
pub struct Input {
    /// In the order pressed.
    held: Vec<(Finger, Option<Action>)>,
    /// Pressed since the last frame, so that a tap between two frames is not lost.
    tapped: Vec<Action>,
    /// Set while waiting for the player to press a new binding.
    pub rebinding: Option<Rebinding>,
    /// The action that the last new binding was taken from.
    pub robbed: Option<Action>,
}

impl Input {
    /// Takes note of an event, and gives the action that it sets off.
    pub fn handle(
        &mut self,
        event: &Event,
        keys: &mut Bindings<Chord>,
        pads: &mut Bindings<PadControl>,
    ) -> Option<Action> {
        match *event {
            Event::KeyDown {
                scancode: Some(key),
                keymod,
                repeat,
                ..
            } => return self.key_down(Chord::new(key, keymod), repeat, keys),
            Event::KeyUp {
                scancode: Some(key),
                ..
            } => self.release(|finger| finger == Finger::Key(key)),
            Event::Window {
                win_event: WindowEvent::FocusLost,
                ..
            } => self.release(|finger| matches!(finger, Finger::Key(_))),
            Event::ControllerButtonDown { which, button, .. } => {
                return self.pad_down(which, PadControl::Button(button), pads);
            }
            Event::ControllerButtonUp { which, button, .. } => {
                self.release(|finger| finger == Finger::Pad(which, PadControl::Button(button)));
            }
            Event::ControllerAxisMotion {
                which, axis, value, ..
            } => return self.stick_moved(which, axis, value.into(), pads),
            Event::ControllerDeviceRemoved { which, .. } => {
                self.release(|finger| matches!(finger, Finger::Pad(pad, _) if pad == which));
            }
            _ => {}
        }
        None
    }

    /// Whether any control of `action` is down.
    pub fn is_held(&self, action: Action) -> bool {
        self.held.iter().any(|&(_, held)| held == Some(action))
    }

    /// The buttons for the next frame. Of two opposite directions the later one wins, unless
    /// `allow_opposites`: a real D-pad cannot press both, and some games break if it does.
    pub fn take_buttons(&mut self, allow_opposites: bool) -> Buttons {
        let mut tapped = mem::take(&mut self.tapped);
        tapped.retain(|&action| !self.is_held(action));
        let held = self.held.iter().filter_map(|&(_, action)| action);
        held.chain(tapped).fold(Buttons::NONE, |buttons, action| {
            let overruled = action.opposite().filter(|_| !allow_opposites);
            let overruled = overruled.and_then(Action::button).unwrap_or_default();
            buttons.without(overruled) | action.button().unwrap_or_default()
        })
    }

    /// Drops the taps that no frame has seen, as while the game is paused.
    pub fn forget_taps(&mut self) {
        self.tapped.clear();
    }

    fn key_down(
        &mut self,
        chord: Chord,
        repeat: bool,
        keys: &mut Bindings<Chord>,
    ) -> Option<Action> {
        if self.rebinding.is_some() {
            self.rebind_key(chord, keys);
            return None;
        }
        let action = keys.action_of_key(chord);
        if repeat {
            return action.filter(|action| action.repeats());
        }
        self.press(Finger::Key(chord.key), action)
    }

    fn rebind_key(&mut self, chord: Chord, keys: &mut Bindings<Chord>) {
        self.robbed = match self.rebinding {
            _ if chord.key == Scancode::Escape => None,
            Some(Rebinding::Key(action)) if action.is_held() => {
                keys.bind(action, vec![chord.bare()])
            }
            Some(Rebinding::Key(action)) if !chord.is_modifier() => keys.bind(action, vec![chord]),
            _ => return,
        };
        self.rebinding = None;
    }

    fn pad_down(
        &mut self,
        pad: u32,
        control: PadControl,
        pads: &mut Bindings<PadControl>,
    ) -> Option<Action> {
        let finger = Finger::Pad(pad, control);
        if self.held.iter().any(|&(held, _)| held == finger) {
            return None;
        }
        if let Some(Rebinding::Pad(action)) = self.rebinding {
            self.robbed = pads.bind(action, vec![control]);
            self.rebinding = None;
            return self.press(finger, None);
        }
        self.press(finger, pads.action(control))
    }

    fn stick_moved(
        &mut self,
        pad: u32,
        axis: Axis,
        value: i32,
        pads: &mut Bindings<PadControl>,
    ) -> Option<Action> {
        let mut action = None;
        for (control, push) in [
            (PadControl::Minus(axis), -value),
            (PadControl::Plus(axis), value),
        ] {
            if push >= STICK_PUSHED {
                action = self.pad_down(pad, control, pads);
            } else if push < STICK_RELEASED {
                self.release(|finger| finger == Finger::Pad(pad, control));
            }
        }
        action
    }

    fn press(&mut self, finger: Finger, action: Option<Action>) -> Option<Action> {
        self.held.push((finger, action));
        self.tapped.extend(action);
        action.filter(|action| !action.is_held())
    }

    fn release(&mut self, is_released: impl Fn(Finger) -> bool) {
        self.held.retain(|&(finger, _)| !is_released(finger));
    }
}

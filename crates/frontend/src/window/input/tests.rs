use sdl2::controller::Button;
use sdl2::keyboard::{Keycode, Mod};

use super::*;
use crate::window::settings::Settings;

pub fn key_down(key: Scancode, keymod: Mod, repeat: bool) -> Event {
    Event::KeyDown {
        timestamp: 0,
        window_id: 1,
        // What a QWERTZ keyboard prints on Z's place. Letters must make no difference.
        keycode: Some(Keycode::Y),
        scancode: Some(key),
        keymod,
        repeat,
    }
}

pub fn key_up(key: Scancode) -> Event {
    Event::KeyUp {
        timestamp: 0,
        window_id: 1,
        keycode: None,
        scancode: Some(key),
        keymod: Mod::NOMOD,
        repeat: false,
    }
}

#[derive(Default)]
struct Hands {
    input: Input,
    settings: Settings,
}

impl Hands {
    fn send(&mut self, event: Event) -> Option<Action> {
        self.input
            .handle(&event, &mut self.settings.keys, &mut self.settings.pad)
    }

    fn press_with(&mut self, key: Scancode, keymod: Mod, repeat: bool) -> Option<Action> {
        self.send(key_down(key, keymod, repeat))
    }

    fn press(&mut self, key: Scancode) -> Option<Action> {
        self.press_with(key, Mod::NOMOD, false)
    }

    fn release(&mut self, key: Scancode) {
        self.send(key_up(key));
    }

    fn press_pad(&mut self, which: u32, button: Button) -> Option<Action> {
        self.send(Event::ControllerButtonDown {
            timestamp: 0,
            which,
            button,
        })
    }

    fn push_stick(&mut self, value: i16) -> Buttons {
        self.send(Event::ControllerAxisMotion {
            timestamp: 0,
            which: 0,
            axis: Axis::LeftX,
            value,
        });
        self.buttons()
    }

    fn buttons(&mut self) -> Buttons {
        self.input.take_buttons(false)
    }
}

#[test]
fn keys_go_by_their_place_and_not_their_letter() {
    let mut hands = Hands::default();
    hands.press(Scancode::Z);
    assert_eq!(hands.buttons(), Buttons::B);
}

#[test]
fn of_left_and_right_the_later_wins_unless_both_are_allowed() {
    let mut hands = Hands::default();
    hands.press(Scancode::Left);
    hands.press_pad(0, Button::DPadUp);
    hands.press(Scancode::Right);
    assert_eq!(hands.buttons(), Buttons::RIGHT | Buttons::UP);
    let all = Buttons::LEFT | Buttons::RIGHT | Buttons::UP;
    assert_eq!(hands.input.take_buttons(true), all);
    hands.release(Scancode::Right);
    assert_eq!(hands.buttons(), Buttons::LEFT | Buttons::UP);
}

#[test]
fn a_tap_between_two_frames_lasts_one() {
    let mut hands = Hands::default();
    hands.press(Scancode::X);
    hands.release(Scancode::X);
    assert_eq!(hands.buttons(), Buttons::A);
    assert_eq!(hands.buttons(), Buttons::NONE);
}

#[test]
fn an_unplugged_pad_lets_go_of_its_own_buttons_only() {
    let mut hands = Hands::default();
    hands.press_pad(3, Button::A);
    hands.press_pad(4, Button::Start);
    assert_eq!(hands.buttons(), Buttons::A | Buttons::START);
    hands.send(Event::ControllerDeviceRemoved {
        timestamp: 0,
        which: 3,
    });
    assert_eq!(hands.buttons(), Buttons::START);
}

#[test]
fn a_stick_on_the_threshold_does_not_chatter() {
    let mut hands = Hands::default();
    assert_eq!(hands.push_stick(16_000), Buttons::NONE);
    assert_eq!(hands.push_stick(17_000), Buttons::RIGHT);
    assert_eq!(hands.push_stick(16_000), Buttons::RIGHT);
    assert_eq!(hands.push_stick(i16::MIN), Buttons::LEFT);
    assert_eq!(hands.push_stick(0), Buttons::NONE);
}

#[test]
fn modifiers_pick_commands_but_never_block_the_game() {
    let mut hands = Hands::default();
    let mut ctrl = |key| hands.press_with(key, Mod::LCTRLMOD, false);
    assert_eq!(ctrl(Scancode::R), Some(Action::Reset));
    assert_eq!(ctrl(Scancode::H), None);
    assert_eq!(ctrl(Scancode::X), None);
    assert_eq!(hands.buttons(), Buttons::A);
    assert!(!hands.input.is_held(Action::Rewind));
    let shifted = hands.press_with(Scancode::H, Mod::RSHIFTMOD, false);
    assert_eq!(shifted, Some(Action::Overlay));
}

#[test]
fn only_stepping_and_volume_repeat() {
    let mut hands = Hands::default();
    let mut repeat = |key| hands.press_with(key, Mod::NOMOD, true);
    assert_eq!(repeat(Scancode::N), Some(Action::StepForward));
    assert_eq!(repeat(Scancode::F9), None);
}

#[test]
fn rebinding_takes_the_next_press_and_does_not_act_on_it() {
    let mut hands = Hands::default();
    hands.input.rebinding = Some(Rebinding::Key(Action::Pause));
    assert_eq!(
        hands.press_with(Scancode::LCtrl, Mod::LCTRLMOD, false),
        None
    );
    assert_eq!(hands.press_with(Scancode::Q, Mod::LCTRLMOD, false), None);
    let again = hands.press_with(Scancode::Q, Mod::LCTRLMOD, false);
    assert_eq!(again, Some(Action::Pause));

    hands.input.rebinding = Some(Rebinding::Pad(Action::SaveState));
    assert_eq!(hands.press_pad(0, Button::Y), None);
    assert_eq!(hands.press_pad(1, Button::Y), Some(Action::SaveState));

    hands.input.rebinding = Some(Rebinding::Key(Action::A));
    hands.press(Scancode::Escape);
    hands.press(Scancode::X);
    assert_eq!(hands.buttons(), Buttons::A);
}

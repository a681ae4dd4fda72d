//! Which key or pad control asks for which action, and their names in the settings file.

use std::collections::BTreeMap;

use sdl2::controller::{Axis, Button};
use sdl2::keyboard::{Keycode, Mod, Scancode};
use serde::{Deserialize, Deserializer, Serialize};

use super::Action;

/// Something that can be bound to an action.
pub trait Control: Copy + PartialEq + TryFrom<String, Error = String> {
    /// The names of those bound to `action` out of the box.
    fn defaults(action: Action) -> &'static [&'static str];
    /// What the player would call it.
    fn label(self) -> String;
}

/// A key, by its place on the keyboard rather than its letter, and the modifiers held with it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Chord {
    /// The key.
    pub key: Scancode,
    /// Whether each of [`MODIFIERS`] is held.
    modifiers: [bool; MODIFIERS.len()],
}

/// The prefix of each modifier, and its keys. Command counts as Ctrl, as a Mac's users expect.
const MODIFIERS: [(&str, &[Mod]); 3] = [
    (
        "Ctrl+",
        &[Mod::LCTRLMOD, Mod::RCTRLMOD, Mod::LGUIMOD, Mod::RGUIMOD],
    ),
    ("Alt+", &[Mod::LALTMOD, Mod::RALTMOD]),
    ("Shift+", &[Mod::LSHIFTMOD, Mod::RSHIFTMOD]),
];

impl Chord {
    /// `key`, pressed while `held` are down.
    pub fn new(key: Scancode, held: Mod) -> Self {
        let is_held = |keys: &[Mod]| keys.iter().any(|&modifier| held.contains(modifier));
        Self {
            key,
            modifiers: MODIFIERS.map(|(_, keys)| is_held(keys)),
        }
    }

    /// The same key with no modifier.
    pub fn bare(self) -> Self {
        Self::new(self.key, Mod::NOMOD)
    }

    /// Whether the key is itself a modifier.
    pub fn is_modifier(self) -> bool {
        (Scancode::LCtrl as i32..=Scancode::RGui as i32).contains(&(self.key as i32))
    }

    fn spell(self, key_name: &str) -> String {
        let held = MODIFIERS.iter().zip(self.modifiers).filter(|(_, on)| *on);
        held.map(|((prefix, _), _)| *prefix)
            .chain([key_name])
            .collect()
    }
}

impl Control for Chord {
    fn defaults(action: Action) -> &'static [&'static str] {
        action.default_keys()
    }

    /// By what the player's own layout prints on the key.
    fn label(self) -> String {
        match Keycode::from_scancode(self.key).map(|printed| printed.name()) {
            Some(printed) if !printed.is_empty() => self.spell(&printed),
            _ => self.into(),
        }
    }
}

impl From<Chord> for String {
    fn from(chord: Chord) -> Self {
        chord.spell(&key_name(chord.key))
    }
}

impl TryFrom<String> for Chord {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let (mut name, mut modifiers) = (text.as_str(), [false; MODIFIERS.len()]);
        let starts = |name: &str, prefix: &str| {
            let start = name.get(..prefix.len());
            start.is_some_and(|start| start.eq_ignore_ascii_case(prefix))
        };
        while let Some(held) = MODIFIERS
            .iter()
            .position(|(prefix, _)| starts(name, prefix))
        {
            modifiers[held] = true;
            name = &name[MODIFIERS[held].0.len()..];
        }
        let key = all_keys().find(|&key| key_name(key).eq_ignore_ascii_case(name));
        let key = key.ok_or_else(|| {
            format!(r#"{text:?} is not a key; keys look like "X", "Left Shift" or "Ctrl+F5""#)
        })?;
        Ok(Self { key, modifiers })
    }
}

fn all_keys() -> impl Iterator<Item = Scancode> {
    (1..Scancode::Num as i32).filter_map(Scancode::from_i32)
}

/// SDL's name, unless it has none, as for the key beside Shift on a European keyboard, or it means
/// another key.
fn key_name(key: Scancode) -> String {
    match key.name() {
        name if name.is_empty() || key == Scancode::Return2 => format!("{key:?}"),
        name => name.to_owned(),
    }
}

/// A pad's button, or one of its sticks or triggers pushed one way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub enum PadControl {
    /// A button.
    Button(Button),
    /// An axis pushed left or up.
    Minus(Axis),
    /// An axis pushed right or down, or a trigger pulled.
    Plus(Axis),
}

impl Control for PadControl {
    fn defaults(action: Action) -> &'static [&'static str] {
        action.default_pad()
    }

    fn label(self) -> String {
        use PadControl::{Minus, Plus};
        let name = match self {
            Self::Button(Button::DPadUp) => "Up",
            Self::Button(Button::DPadDown) => "Down",
            Self::Button(Button::DPadLeft) => "Left",
            Self::Button(Button::DPadRight) => "Right",
            Self::Button(Button::LeftShoulder) => "Left shoulder",
            Self::Button(Button::RightShoulder) => "Right shoulder",
            Self::Button(Button::LeftStick) => "Left stick click",
            Self::Button(Button::RightStick) => "Right stick click",
            Self::Button(button) => return format!("{button:?}"),
            Minus(Axis::LeftX) => "Stick left",
            Plus(Axis::LeftX) => "Stick right",
            Minus(Axis::LeftY) => "Stick up",
            Plus(Axis::LeftY) => "Stick down",
            Minus(Axis::RightX) => "Right stick left",
            Plus(Axis::RightX) => "Right stick right",
            Minus(Axis::RightY) => "Right stick up",
            Plus(Axis::RightY) => "Right stick down",
            Minus(Axis::TriggerLeft) | Plus(Axis::TriggerLeft) => "Left trigger",
            Minus(Axis::TriggerRight) | Plus(Axis::TriggerRight) => "Right trigger",
        };
        name.to_owned()
    }
}

impl From<PadControl> for String {
    fn from(control: PadControl) -> Self {
        match control {
            PadControl::Button(button) => button.string(),
            PadControl::Minus(axis) => axis.string() + "-",
            PadControl::Plus(axis) => axis.string() + "+",
        }
    }
}

impl TryFrom<String> for PadControl {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let axis = |sign| text.strip_suffix(sign).and_then(Axis::from_string);
        let control = Button::from_string(&text).map(Self::Button);
        let control = control
            .or(axis('-').map(Self::Minus))
            .or(axis('+').map(Self::Plus));
        control.ok_or_else(|| {
            format!(r#"{text:?} is not on a pad; its controls look like "a", "dpup" or "leftx-""#)
        })
    }
}

/// The controls of every action. No control belongs to two.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Bindings<C>(BTreeMap<Action, Vec<C>>);

impl<C: Control> Bindings<C> {
    /// The action that `control` asks for.
    pub fn action(&self, control: C) -> Option<Action> {
        let (action, _) = self.0.iter().find(|(_, bound)| bound.contains(&control))?;
        Some(*action)
    }

    /// The controls that ask for `action`.
    pub fn of(&self, action: Action) -> &[C] {
        self.0.get(&action).map_or(&[], Vec::as_slice)
    }

    /// What to call the first control of `action`; empty if it has none.
    pub fn label(&self, action: Action) -> String {
        let first = self.of(action).first();
        first.map(|control| control.label()).unwrap_or_default()
    }

    /// Makes `controls` those of `action`, taking them from any other.
    /// Says which other action that was.
    pub fn bind(&mut self, action: Action, controls: Vec<C>) -> Option<Action> {
        let mut owners = controls.iter().filter_map(|&control| self.action(control));
        let robbed = owners.find(|&owner| owner != action);
        for bound in self.0.values_mut() {
            bound.retain(|control| !controls.contains(control));
        }
        self.0.insert(action, controls);
        robbed
    }
}

impl Bindings<Chord> {
    /// The action of a chord, or else of its key alone. A modifier may itself be one of the game's
    /// buttons, so none keeps the others from working, and Shift is in nothing's way.
    pub fn action_of_key(&self, chord: Chord) -> Option<Action> {
        let [ctrl, alt, _shift] = chord.modifiers;
        let passes = |action: &Action| action.is_held() || !(ctrl || alt);
        self.action(chord)
            .or(self.action(chord.bare()).filter(passes))
    }
}

impl<C: Control> Default for Bindings<C> {
    fn default() -> Self {
        let parse = |name: &&str| C::try_from(name.to_string()).expect("a default is well named");
        let entry = |&action| (action, C::defaults(action).iter().map(parse).collect());
        Self(Action::ALL.iter().map(entry).collect())
    }
}

/// A file need only list the actions that differ from the defaults.
impl<'de, C: Control + Deserialize<'de>> Deserialize<'de> for Bindings<C> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut bindings = Self::default();
        for (action, controls) in BTreeMap::deserialize(deserializer)? {
            bindings.bind(action, controls);
        }
        Ok(bindings)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check_defaults<C: Control + Into<String>>() {
        let bindings = Bindings::<C>::default();
        for &action in Action::ALL {
            for (&control, name) in bindings.of(action).iter().zip(C::defaults(action)) {
                assert_eq!(bindings.action(control), Some(action), "{name} is shared");
                assert_eq!(&control.into(), name);
            }
        }
    }

    #[test]
    fn every_default_keeps_its_name_and_has_one_action() {
        check_defaults::<Chord>();
        check_defaults::<PadControl>();
    }

    #[test]
    fn every_key_has_a_name_that_is_read_back() {
        assert!(all_keys().any(|key| key == Scancode::NonUsBackslash));
        for chord in all_keys().map(|key| Chord::new(key, Mod::LALTMOD)) {
            assert_eq!(Chord::try_from(String::from(chord)), Ok(chord));
        }
        // SDL knows this name and the sdl2 crate does not, which panics if it is asked.
        assert!(Chord::try_from("AudioRewind".to_owned()).is_err());
    }

    #[test]
    fn modifiers_come_in_any_order_and_case() {
        let chord = Chord::try_from("Shift+Ctrl+Keypad +".to_owned());
        let held = Mod::RCTRLMOD | Mod::LSHIFTMOD | Mod::NUMMOD;
        assert_eq!(chord, Ok(Chord::new(Scancode::KpPlus, held)));
        assert_eq!(Chord::try_from("SHIFT+ctrl+keypad +".to_owned()), chord);
    }

    #[test]
    fn a_rebound_key_leaves_its_old_action() {
        let bindings: Bindings<Chord> = toml::from_str(r#"a = ["H"]"#).unwrap();
        let action = |key| bindings.action(Chord::new(key, Mod::NOMOD));
        assert_eq!(action(Scancode::H), Some(Action::A));
        assert_eq!(action(Scancode::X), None);
        assert_eq!(action(Scancode::Z), Some(Action::B));
        assert_eq!(bindings.of(Action::Overlay), []);
    }
}

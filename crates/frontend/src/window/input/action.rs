//! Everything that a key, a pad or a menu can ask for, with its default bindings.

use overlay::Mark;
use serde::{Deserialize, Serialize};

/// Declares [`Action`] from one table, so that an action cannot lack a label or its bindings.
macro_rules! actions {
    ($($name:ident $label:literal [$($key:literal),*] [$($pad:literal),*];)*) => {
        /// Something the player asks for. Its name in the settings file is in snake case.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
        #[serde(rename_all = "snake_case")]
        pub enum Action {
            $(#[doc = $label] $name,)*
        }

        impl Action {
            /// Every action, in the order that the list of keys shows them.
            pub const ALL: &[Self] = &[$(Self::$name),*];

            /// What menus call it.
            pub fn label(self) -> &'static str {
                match self { $(Self::$name => $label,)* }
            }

            pub(super) fn default_keys(self) -> &'static [&'static str] {
                match self { $(Self::$name => &[$($key),*],)* }
            }

            pub(super) fn default_pad(self) -> &'static [&'static str] {
                match self { $(Self::$name => &[$($pad),*],)* }
            }
        }
    };
}

actions! {
    Up               "Up"                      ["Up"]                       ["dpup", "lefty-"];
    Down             "Down"                    ["Down"]                     ["dpdown", "lefty+"];
    Left             "Left"                    ["Left"]                     ["dpleft", "leftx-"];
    Right            "Right"                   ["Right"]                    ["dpright", "leftx+"];
    A                "A"                       ["X"]                        ["a"];
    B                "B"                       ["Z"]                        ["b", "x"];
    Start            "Start"                   ["Return"]                   ["start"];
    Select           "Select"                  ["Backspace", "Right Shift"] ["back"];

    Overlay          "Next overlay"            ["H"]                        ["y"];
    Pause            "Pause"                   ["P", "Space"]               ["rightstick"];
    StepForward      "Next frame"              ["N", "."]                   [];
    StepBack         "Previous frame"          [","]                        [];
    Rewind           "Rewind (hold)"           ["R"]                        ["leftshoulder"];
    FastForward      "Fast-forward (hold)"     ["Tab"]                      ["rightshoulder"];
    SlowMotion       "Slow motion"             ["S"]                        [];
    PauseOnHit       "Pause on hit"            ["B"]                        [];
    PauseOnTunnel    "Pause on tunnelling"     ["T"]                        [];
    PauseOnZone      "Pause on a trigger or hazard" ["Shift+B"]             [];
    Legend           "What the marks mean"     ["K"]                        [];
    Zones            "Zones"                   ["W"]                        [];
    Touches          "Touches of zones"        []                           [];
    Rebounds         "Rebounds"                []                           [];
    Arrows           "Velocity arrows"         ["V"]                        [];
    Trails           "Trails"                  ["Shift+V"]                  [];
    Guesses          "Guessed boxes"           []                           [];
    Names            "Names"                   []                           [];
    Contacts         "Recent contacts"         ["C"]                        [];
    Inspector        "Inspector"               ["I"]                        [];
    StepInto         "Step into"               ["F6"]                       [];
    StepOver         "Step over"               ["F7"]                       [];
    StepOut          "Step out"                ["F8"]                       [];
    BackInto         "Step back into"          ["Shift+F6"]                 [];
    BackOver         "Step back over"          ["Shift+F7"]                 [];
    RunBackwards     "Run backwards"           ["Shift+F8"]                 [];
    Learn            "Learn the true hitboxes" ["L"]                        [];
    SaveLearned      "Save the learned hitboxes" ["Shift+L"]                [];
    StarterProfile   "Write a starter profile" ["F3"]                       [];
    Watch            "Reload changed files"    []                           [];

    SaveState        "Save state"              ["F5"]                       [];
    LoadState        "Load state"              ["F9"]                       [];
    Undo             "Undo"                    ["U"]                        [];
    Redo             "Redo"                    ["Shift+U"]                  [];
    Slot0            "Slot 0"                  ["0"]                        [];
    Slot1            "Slot 1"                  ["1"]                        [];
    Slot2            "Slot 2"                  ["2"]                        [];
    Slot3            "Slot 3"                  ["3"]                        [];
    Slot4            "Slot 4"                  ["4"]                        [];
    Slot5            "Slot 5"                  ["5"]                        [];
    Slot6            "Slot 6"                  ["6"]                        [];
    Slot7            "Slot 7"                  ["7"]                        [];
    Slot8            "Slot 8"                  ["8"]                        [];
    Slot9            "Slot 9"                  ["9"]                        [];

    Screenshot       "Screenshot"              ["F12"]                      [];
    RecordAnimation  "Record an animation"     ["G"]                        [];
    RecordButtons    "Record the buttons"      ["F4"]                       [];
    Fullscreen       "Fullscreen"              ["F11", "Alt+Return"]        [];
    Mute             "Mute"                    ["M"]                        [];
    VolumeDown       "Volume down"             ["-"]                        [];
    VolumeUp         "Volume up"               ["="]                        [];

    Keys             "Keys"                    ["F1"]                       [];
    Settings         "Settings"                ["F2"]                       [];
    Open             "Open a ROM…"             ["Ctrl+O"]                   [];
    Reset            "Reset"                   ["Ctrl+R"]                   [];
    Quit             "Quit"                    ["Ctrl+Q"]                   [];
}

impl Action {
    /// The actions that choose a state slot, by its number.
    pub const SLOTS: [Self; 10] = {
        use Action::*;
        [
            Slot0, Slot1, Slot2, Slot3, Slot4, Slot5, Slot6, Slot7, Slot8, Slot9,
        ]
    };

    /// The actions that switch a mark of the overlay.
    pub const MARKS: [(Self, Mark); 7] = [
        (Self::Zones, Mark::Zones),
        (Self::Touches, Mark::Touches),
        (Self::Rebounds, Mark::Rebounds),
        (Self::Arrows, Mark::Arrows),
        (Self::Trails, Mark::Trails),
        (Self::Guesses, Mark::Guesses),
        (Self::Names, Mark::Names),
    ];

    /// The mark that it switches.
    pub fn mark(self) -> Option<Mark> {
        Self::MARKS.iter().find(|it| it.0 == self).map(|it| it.1)
    }

    /// The console's button that it stands for.
    pub fn button(self) -> Option<bus::Buttons> {
        use bus::Buttons;
        Some(match self {
            Self::Up => Buttons::UP,
            Self::Down => Buttons::DOWN,
            Self::Left => Buttons::LEFT,
            Self::Right => Buttons::RIGHT,
            Self::A => Buttons::A,
            Self::B => Buttons::B,
            Self::Start => Buttons::START,
            Self::Select => Buttons::SELECT,
            _ => return None,
        })
    }

    /// The direction that a real D-pad cannot press together with this one.
    pub fn opposite(self) -> Option<Self> {
        Some(match self {
            Self::Up => Self::Down,
            Self::Down => Self::Up,
            Self::Left => Self::Right,
            Self::Right => Self::Left,
            _ => return None,
        })
    }

    /// Whether it lasts for as long as it is held, rather than happening once.
    pub fn is_held(self) -> bool {
        self.button().is_some() || matches!(self, Self::Rewind | Self::FastForward)
    }

    /// Whether it happens again when a held key repeats.
    pub fn repeats(self) -> bool {
        matches!(
            self,
            Self::StepForward
                | Self::StepBack
                | Self::StepInto
                | Self::StepOver
                | Self::BackInto
                | Self::BackOver
                | Self::VolumeDown
                | Self::VolumeUp
        )
    }
}

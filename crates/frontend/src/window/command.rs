//! What the interface asks of the player.

use std::path::PathBuf;

use overlay::Overlay;

use super::input::{Action, Rebinding};
use super::settings::Settings;

/// Something that was clicked, dragged or typed.
pub enum Command {
    /// Do what a key could have asked for.
    Act(Action),
    /// Draw this over the game.
    ShowOverlay(Overlay),
    /// Play this ROM.
    Open(PathBuf),
    /// Use these settings.
    Configure(Box<Settings>),
    /// Wait for a key or a pad control to bind, or stop waiting.
    Rebind(Option<Rebinding>),
    /// Take a dialog down.
    Close(Dialog),
    /// Quit, although the save is lost.
    QuitUnsaved,
    /// Step by instruction, or else by line of C.
    StepByInstruction(bool),
    /// Do what the inspector asks.
    Inspector(inspector::Request),
}

/// A window within the window. Escape closes them in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Dialog {
    QuitUnsaved,
    ChooseRom,
    Settings,
    Keys,
    Legend,
}

//! What a host or a panel can ask of a session, as data.

use debugger::{Debugger, LineStep, Step, Trap};
use hitbox::{Entity, Profile};
use symbols::{Place, Span};

use crate::{Edit, Frozen};

/// Something for [`Session::apply`](crate::Session::apply) to do.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Command {
    /// Changes the machine.
    Edit(Edit),
    /// Changes where the run stops.
    Debug(DebugCommand),
    /// Puts this in place of the profile that applies.
    EditProfile(Box<Profile>),
    /// Takes back the last edit of the profile that applies.
    UndoProfileEdit,
    /// Leaves a sound channel out of the audio, or puts it back. The game cannot tell.
    Mute {
        /// From 0 to 3.
        channel: usize,
        /// Whether to leave it out.
        is_muted: bool,
    },
    /// Keeps some memory at a value.
    Freeze(Frozen),
    /// Lets the game change it again.
    Thaw(Span),
    /// Forgets the game's messages so far.
    ClearMessages,
}

/// A change to where the run stops.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum DebugCommand {
    /// Makes the next run stop after this step.
    Step(Step),
    /// The same, by lines of C.
    StepLine(LineStep),
    /// Gives up a step that is under way.
    CancelStep,
    /// Adds a breakpoint or a watchpoint.
    AddTrap(Trap),
    /// Puts these in place of all the traps.
    SetTraps(Vec<Trap>),
    /// Removes the trap with this index.
    RemoveTrap(usize),
    /// Arms or disarms the trap with this index.
    EnableTrap(usize, bool),
    /// Removes the breakpoints at a place, or if there are none, adds one.
    ToggleBreakpoint(Place),
    /// Says whether `LD B,B` is a breakpoint.
    StopAtMarker(bool),
    /// Stops once, when this entity's position is next written.
    WatchEntity(Option<Box<Entity>>),
}

impl DebugCommand {
    pub(crate) fn apply(self, debugger: &mut Debugger, machine: &bus::Machine) {
        match self {
            Self::Step(step) => debugger.step(step, machine),
            Self::StepLine(step) => debugger.step_line(step, machine),
            Self::SetTraps(traps) => debugger.traps = traps,
            Self::CancelStep => debugger.cancel_step(),
            Self::AddTrap(trap) => debugger.traps.push(trap),
            Self::RemoveTrap(index) => {
                if index < debugger.traps.len() {
                    debugger.traps.remove(index);
                }
            }
            Self::EnableTrap(index, is_enabled) => {
                if let Some(trap) = debugger.traps.get_mut(index) {
                    trap.is_enabled = is_enabled;
                }
            }
            Self::ToggleBreakpoint(place) => debugger.toggle_breakpoint(place),
            Self::StopAtMarker(stops) => debugger.stops_at_marker = stops,
            Self::WatchEntity(entity) => debugger.watched_entity = entity.map(|entity| *entity),
        }
    }
}

impl From<Edit> for Command {
    fn from(edit: Edit) -> Self {
        Self::Edit(edit)
    }
}

impl From<DebugCommand> for Command {
    fn from(command: DebugCommand) -> Self {
        Self::Debug(command)
    }
}

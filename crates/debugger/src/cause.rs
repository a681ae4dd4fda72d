//! Why a run stopped.

use bus::{Access, Machine};
use symbols::{Place, Symbols};

/// Why the run stopped.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Cause {
    /// A step is done.
    Step,
    /// The CPU is at a breakpoint.
    Breakpoint,
    /// `LD B,B` ran.
    Marker,
    /// A watched address was used.
    Access {
        /// How.
        access: Access,
        /// The instruction that did it, which has run.
        by: Place,
        /// The entity whose position that is, if that was what was watched.
        entity: Option<String>,
    },
}

impl Cause {
    /// In words, for a status line.
    pub fn describe(&self, machine: &Machine, symbols: &Symbols) -> String {
        let pc = Place::of_pc(machine).describe(symbols);
        match self {
            Self::Step => format!("Stepped to {pc}"),
            Self::Breakpoint => format!("Breakpoint at {pc}"),
            Self::Marker => format!("LD B,B before {pc}"),
            Self::Access { access, by, entity } => {
                // The past was searched for it.
                let is_ahead = *by == Place::of_pc(machine);
                let (by, value, place) = (
                    by.brief(symbols),
                    access.value,
                    Place::mapped(machine, access.address).brief(symbols),
                );
                let whose = entity
                    .as_ref()
                    .map_or(String::new(), |name| format!(" ({name})"));
                match access.is_write {
                    true if is_ahead => format!("{by} is about to write ${value:02X} to {place}"),
                    true => format!("{by} wrote ${value:02X} to {place}{whose}"),
                    false => format!("{by} read ${value:02X} from {place}"),
                }
            }
        }
    }
}

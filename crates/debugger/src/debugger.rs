//! Decides where a run stops.

use bus::{Access, AddressSet, BREAK, CONTINUE, Flow, Machine, Marker, Probe, Registers};
use hitbox::Entity;
use symbols::Symbols;

use crate::calls::CallStack;
use crate::traps::mapped_bank;
use crate::traps::without_echo;
use crate::{Call, Place, Trap, Trigger};

/// How far to run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    /// One instruction, following calls and interrupts.
    Into,
    /// One instruction, with all that it calls and any interrupt.
    Over,
    /// Until this routine has returned.
    Out,
    /// Until the CPU gets there.
    To(Place),
}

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
                let (by, value, place) = (
                    by.brief(symbols),
                    access.value,
                    Place::from(access.address).brief(symbols),
                );
                let whose = entity
                    .as_ref()
                    .map_or(String::new(), |name| format!(" ({name})"));
                match access.is_write {
                    true => format!("{by} wrote ${value:02X} to {place}{whose}"),
                    false => format!("{by} read ${value:02X} from {place}"),
                }
            }
        }
    }
}

#[derive(Clone, Copy, Debug)]
struct Stepping {
    step: Step,
    /// The depth of the call stack, and the time, when it began.
    depth: usize,
    dots: u64,
}

/// A probe that follows calls and stops at traps and after steps.
#[derive(Clone, Debug)]
pub struct Debugger {
    /// The breakpoints and watchpoints.
    pub traps: Vec<Trap>,
    /// Whether `LD B,B` is a breakpoint.
    pub stops_at_marker: bool,
    /// Stops once, when this entity's position is next written.
    pub watched_entity: Option<Entity>,
    stepping: Option<Stepping>,
    /// None until the machine has been seen.
    stack: Option<CallStack>,
    /// The instruction that is running, and the ROM bank that it found mapped.
    running: (Place, u16),
    /// An access that is to stop the run once its instruction is over.
    caught: Option<Cause>,
    /// The last stop and its time.
    stopped: Option<(Cause, u64)>,
    /// The time and registers at the last [`keep_up`](Self::keep_up).
    left_at: Option<(u64, Registers)>,
    everywhere: AddressSet,
}

impl Default for Debugger {
    fn default() -> Self {
        Self {
            traps: Vec::new(),
            stops_at_marker: false,
            watched_entity: None,
            stepping: None,
            stack: None,
            running: Default::default(),
            caught: None,
            stopped: None,
            left_at: None,
            everywhere: AddressSet::all(),
        }
    }
}

impl Debugger {
    /// Makes the next run stop after `step`, or at a trap on the way.
    pub fn step(&mut self, step: Step, machine: &Machine) {
        let (depth, dots) = (self.calls(machine).len(), machine.dots());
        self.stepping = Some(Stepping { step, depth, dots });
    }

    /// Gives up a step that is under way.
    pub fn cancel_step(&mut self) {
        self.stepping = None;
    }

    /// Removes the breakpoints that stop at `place`, or if there are none, adds one.
    pub fn toggle_breakpoint(&mut self, place: Place) {
        let count = self.traps.len();
        self.traps.retain(|trap| !trap.stops_at(place));
        if self.traps.len() == count {
            self.traps.push(Trap::at(Trigger::Execute, place));
        }
    }

    /// Why `machine` was stopped, if it has not run since.
    pub fn cause(&self, machine: &Machine) -> Option<&Cause> {
        let (cause, dots) = self.stopped.as_ref()?;
        (*dots == machine.dots()).then_some(cause)
    }

    /// The routines that have not returned, the outermost first.
    pub fn calls(&mut self, machine: &Machine) -> &[Call] {
        self.follow(machine).calls()
    }

    /// Takes in a change made by hand, which may have altered the next instruction.
    pub fn note_edit(&mut self, machine: &Machine) {
        self.follow(machine);
    }

    /// Drops all but the traps, for when the machine has moved on unseen or been replaced.
    pub fn forget_run(&mut self) {
        (self.stepping, self.stack) = (None, None);
        (self.caught, self.stopped) = (None, None);
    }

    /// Notes where a watched run, or an edit, has left the machine.
    pub fn keep_up(&mut self, machine: &Machine) {
        self.left_at = Some((machine.dots(), machine.registers()));
    }

    /// Takes in whatever has happened since [`keep_up`](Self::keep_up): after a rewind, load or
    /// reset the run is forgotten, and after a rebuild the traps follow their symbols.
    pub fn catch_up(&mut self, machine: &Machine, symbols: &Symbols) {
        let left_at = self.left_at;
        self.keep_up(machine);
        if self.left_at != left_at {
            self.forget_run();
        }
        for trap in &mut self.traps {
            trap.rebind(symbols);
        }
    }

    fn follow(&mut self, machine: &Machine) -> &CallStack {
        self.running = (Place::of_pc(machine), mapped_bank(machine));
        let stack = self.stack.get_or_insert_with(|| CallStack::guess(machine));
        stack.advance(machine);
        stack
    }

    fn stop(&mut self, cause: Cause, machine: &Machine) -> Flow {
        self.stepping = None;
        self.stopped = Some((cause, machine.dots()));
        BREAK
    }
}

impl Stepping {
    fn is_done(self, stack: &CallStack, machine: &Machine) -> bool {
        // A run that was paused between frames has yet to report the instruction to be stepped.
        machine.dots() != self.dots
            && match self.step {
                Step::Into => true,
                Step::Over => stack.calls().len() <= self.depth,
                Step::Out => stack.has_left(self.depth),
                Step::To(place) => place.resolved(machine) == Place::of_pc(machine),
            }
    }
}

impl Probe for Debugger {
    fn watched(&self) -> Option<&AddressSet> {
        Some(&self.everywhere)
    }

    fn instruction(&mut self, machine: &Machine) -> Flow {
        let stepping = self.stepping;
        let stack = self.follow(machine);
        let has_stepped = stepping.is_some_and(|stepping| stepping.is_done(stack, machine));
        // Resuming must move on, even where `LD B,B` stopped the run just ahead of a breakpoint.
        let is_resuming =
            self.cause(machine).is_some() || stepping.is_some_and(|it| it.dots == machine.dots());
        if let Some(cause) = self.caught.take() {
            self.stop(cause, machine)
        } else if !is_resuming && self.traps.iter().any(|trap| trap.stops_at(self.running.0)) {
            self.stop(Cause::Breakpoint, machine)
        } else if has_stepped {
            self.stop(Cause::Step, machine)
        } else {
            CONTINUE
        }
    }

    fn access(&mut self, access: Access) {
        let (by, bank) = self.running;
        let is_moved = |entity: &mut Entity| {
            access.is_write && entity.addresses.contains(&without_echo(access.address))
        };
        let entity = self.watched_entity.take_if(is_moved);
        let entity = entity.map(|entity| entity.label.to_string());
        if entity.is_some() || self.traps.iter().any(|trap| trap.catches(access, bank)) {
            self.caught = Some(Cause::Access { access, by, entity });
        }
    }

    fn marker(&mut self, marker: Marker, machine: &Machine) -> Flow {
        if marker == Marker::Breakpoint && self.stops_at_marker {
            return self.stop(Cause::Marker, machine);
        }
        CONTINUE
    }

    fn interrupt(&mut self, machine: &Machine) {
        if let Some(stack) = &mut self.stack {
            stack.interrupt(machine);
        }
    }
}

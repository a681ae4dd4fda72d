//! Decides where a run stops.

use bus::{Access, AddressSet, BREAK, CONTINUE, Flow, Machine, Marker, Probe, Registers};
use hitbox::{Entity, Tracker};
use symbols::{Place, Symbols};

use crate::calls::CallStack;
use crate::traps::{Banks, without_echo};
use crate::{Call, Cause, Code, Context, LineGoal, LineStep, Trap, Trigger};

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

#[derive(Clone, Debug)]
enum Goal {
    Instructions(Step),
    Line(LineGoal),
}

#[derive(Clone, Debug)]
struct Stepping {
    goal: Goal,
    /// The depth of the call stack, and the time, when it began.
    depth: usize,
    dots: u64,
}

/// A reason to stop, with the index of the trap whose condition it rests on.
type Reason = (Cause, Option<usize>);

#[derive(Clone, Debug)]
struct Stopped {
    /// The weightiest first.
    reasons: Vec<Reason>,
    dots: u64,
    /// The step that goes on if no reason holds.
    stepping: Option<Stepping>,
}

/// A probe that follows calls and stops at traps and after steps.
///
/// It stops at a trap whatever its condition, which may ask about hitboxes that a probe cannot see.
/// The host then calls [`dismiss_stop`](Self::dismiss_stop), and runs on if that says so.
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
    code: Code,
    /// The instruction that is running, and the banks that it found mapped.
    running: (Place, Banks),
    /// The accesses that are to stop the run once their instruction is over.
    caught: Vec<Reason>,
    stopped: Option<Stopped>,
    /// The time and registers at the last [`keep_up`](Self::keep_up).
    left_at: Option<(u64, Registers)>,
    watched: AddressSet,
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
            code: Code::default(),
            caught: Vec::new(),
            stopped: None,
            left_at: None,
            watched: AddressSet::all(),
        }
    }
}

impl Debugger {
    /// Makes the next run stop after `step`, or at a trap on the way.
    pub fn step(&mut self, step: Step, machine: &Machine) {
        self.aim(Goal::Instructions(step), machine);
    }

    /// The same by lines of C, or by instructions where no C function is running.
    pub fn step_line(&mut self, step: LineStep, machine: &Machine) {
        self.follow(machine);
        let by_instructions = Goal::Instructions(match step {
            LineStep::Into => Step::Into,
            LineStep::Over => Step::Over,
            LineStep::Out => Step::Out,
        });
        let by_lines = LineGoal::new(step, &self.context(machine));
        self.aim(by_lines.map_or(by_instructions, Goal::Line), machine);
    }

    fn aim(&mut self, goal: Goal, machine: &Machine) {
        let (depth, dots) = (self.calls(machine).len(), machine.dots());
        self.stepping = Some(Stepping { goal, depth, dots });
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
        let stopped = self.stopped.as_ref().filter(|it| it.dots == machine.dots());
        stopped?.reasons.first().map(|(cause, _)| cause)
    }

    /// Tests the conditions of the traps that have just stopped `machine`. True if none holds and
    /// there was no other reason to stop, so that the run should go on.
    pub fn dismiss_stop(&mut self, machine: &Machine, tracker: &Tracker) -> bool {
        let Some(mut stopped) = self.stopped.take_if(|it| it.dots == machine.dots()) else {
            return false;
        };
        let mut traps = std::mem::take(&mut self.traps);
        let context = self.context(machine).with_tracker(tracker);
        stopped.reasons.retain(|(_, trap)| {
            let trap = trap.and_then(|index| traps.get_mut(index));
            trap.is_none_or(|trap| trap.holds(&context))
        });
        self.traps = traps;
        let is_dismissed = stopped.reasons.is_empty();
        match is_dismissed {
            true => self.stepping = stopped.stepping,
            false => self.stopped = Some(stopped),
        }
        is_dismissed
    }

    /// A copy that stops only at the traps, to search the past with. None if none is armed.
    pub fn for_search(&self) -> Option<Self> {
        let mut armed = self
            .traps
            .iter()
            .filter(|it| it.is_enabled && it.span().is_some());
        if armed.clone().next().is_none() && !self.stops_at_marker {
            return None;
        }
        let mut copy = Self {
            watched_entity: None,
            ..self.clone()
        };
        // Plain breakpoints need no call stack, so the rest of the code can run at full speed.
        if armed.all(|it| it.trigger == Trigger::Execute && it.condition().is_none()) {
            let is_free = |&address: &u16| !self.traps.iter().any(|it| it.stops_at(address.into()));
            (0..=u16::MAX)
                .filter(is_free)
                .for_each(|it| copy.watched.remove(it));
        }
        Some(copy)
    }

    /// Gives `machine` a reason for standing where it does, after it was taken back in time.
    pub fn note_stop(&mut self, cause: Cause, machine: &Machine) {
        self.follow(machine);
        _ = self.stop(vec![(cause, None)], machine);
    }

    /// What variables and expressions are read from. It has the symbols of the last
    /// [`catch_up`](Self::catch_up).
    pub fn context<'a>(&'a self, machine: &'a Machine) -> Context<'a> {
        let calls = self.stack.as_ref().map_or(&[][..], CallStack::calls);
        Context::new(machine, &self.code).with_calls(calls)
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
        (self.caught, self.stopped) = (Vec::new(), None);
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
        if !self.code.is_of(symbols, machine) {
            for trap in &mut self.traps {
                trap.follow_edits(self.code.symbols(), symbols);
            }
            self.code = Code::new(symbols, machine);
            let context = Context::new(machine, &self.code).globals_first();
            self.traps.iter_mut().for_each(|it| it.rebind_in(&context));
        }
    }

    fn follow(&mut self, machine: &Machine) -> &CallStack {
        self.running = (Place::of_pc(machine), Banks::of(machine));
        let stack = self.stack.get_or_insert_with(|| CallStack::guess(machine));
        stack.advance(machine);
        stack
    }

    fn stop(&mut self, reasons: Vec<Reason>, machine: &Machine) -> Flow {
        self.stopped = Some(Stopped {
            reasons,
            dots: machine.dots(),
            stepping: self.stepping.take(),
        });
        BREAK
    }
}

impl Stepping {
    fn is_done(&mut self, stack: &CallStack, machine: &Machine) -> bool {
        // A run that was paused between frames has yet to report the instruction to be stepped.
        machine.dots() != self.dots
            && match &mut self.goal {
                Goal::Instructions(Step::Into) => true,
                Goal::Instructions(Step::Over) => stack.calls().len() <= self.depth,
                Goal::Instructions(Step::Out) => stack.has_left(self.depth),
                Goal::Instructions(Step::To(place)) => {
                    place.resolved(machine) == Place::of_pc(machine)
                }
                Goal::Line(goal) => goal.is_met(machine),
            }
    }
}

impl Probe for Debugger {
    fn watched(&self) -> Option<&AddressSet> {
        Some(&self.watched)
    }

    fn instruction(&mut self, machine: &Machine) -> Flow {
        self.follow(machine);
        let mut reasons = std::mem::take(&mut self.caught);
        // Resuming must move on, even where `LD B,B` stopped the run just ahead of a breakpoint.
        let is_resuming = self.cause(machine).is_some()
            || (self.stepping.as_ref()).is_some_and(|it| it.dots == machine.dots());
        for (index, trap) in self.traps.iter().enumerate() {
            if !is_resuming && trap.is_reached(self.running.0, machine) {
                reasons.push((Cause::Breakpoint, Some(index)));
            }
        }
        if let (Some(stepping), Some(stack)) = (&mut self.stepping, &self.stack)
            && stepping.is_done(stack, machine)
        {
            reasons.push((Cause::Step, None));
        }
        match reasons.is_empty() {
            true => CONTINUE,
            false => self.stop(reasons, machine),
        }
    }

    fn access(&mut self, access: Access) {
        let (by, banks) = self.running;
        let is_moved = |entity: &mut Entity| {
            access.is_write && entity.addresses.contains(&without_echo(access.address))
        };
        let cause = |entity| Cause::Access { access, by, entity };
        for (index, trap) in self.traps.iter().enumerate() {
            if trap.catches(access, banks) {
                self.caught.insert(0, (cause(None), Some(index)));
            }
        }
        if let Some(entity) = self.watched_entity.take_if(is_moved) {
            self.caught
                .insert(0, (cause(Some(entity.label.to_string())), None));
        }
    }

    fn marker(&mut self, marker: Marker, machine: &Machine) -> Flow {
        if marker == Marker::Breakpoint && self.stops_at_marker {
            return self.stop(vec![(Cause::Marker, None)], machine);
        }
        CONTINUE
    }

    fn interrupt(&mut self, machine: &Machine) {
        if let Some(stack) = &mut self.stack {
            stack.interrupt(machine);
        }
        if let Some(Goal::Line(goal)) = self.stepping.as_mut().map(|it| &mut it.goal) {
            goal.interrupt(machine);
        }
    }
}

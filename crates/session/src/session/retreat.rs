//! Running backwards: each way searches the past for a moment, and then goes there.

use bus::{Access, AddressSet, CONTINUE, Flow, Machine, Probe};
use debugger::{Cause, LineGoal, LineStep, Trap, Trigger};
use hitbox::ContactEvent;
use symbols::{Place, Span};

use super::Session;
use crate::timeline::EVERY_ADDRESS;

/// A way back in time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Retreat {
    /// By one instruction.
    Instruction,
    /// By one line of C, or where no C function is running, by one instruction.
    Line(LineStep),
    /// To the last time that a breakpoint or a watchpoint would have stopped the run.
    ToTrap,
    /// To just before the last instruction that wrote to this memory.
    ToWrite(Span),
    /// To the game's own test of a contact.
    ToTest(ContactEvent),
}

/// A moment of the past, and why it is of interest.
pub(super) type Found = (u64, Cause);

impl Session {
    /// Goes back, and forgets what came after. It turns debugging on, and the debugger then has a
    /// [cause](debugger::Debugger::cause). On an error, which says why, the game has not moved.
    ///
    /// The result holds a caution if the place is only the likeliest.
    pub fn retreat(&mut self, retreat: Retreat) -> Result<Option<&'static str>, String> {
        const NO_EARLIER: &str = "The recorded past goes no further back";
        let mut caution = None;
        let (moment, cause) = match retreat {
            Retreat::Instruction => self.last_step(None).ok_or(NO_EARLIER)?,
            Retreat::Line(step) => {
                let goal = LineGoal::new(step, &self.context());
                self.last_step(goal.map(LineGoal::backwards))
                    .ok_or(NO_EARLIER)?
            }
            Retreat::ToTrap => self
                .last_trap()
                .ok_or("No breakpoint was met in the recorded past")?,
            Retreat::ToWrite(span) => self
                .last_write(span)
                .ok_or("Nothing wrote there in the recorded past")?,
            Retreat::ToTest(contact) => (self.test_of(&contact, &mut caution)?, Cause::Step),
        };
        self.set_debugging(true);
        if !self.go_back_to(moment) {
            return Err(NO_EARLIER.to_owned());
        }
        self.debugger.note_stop(cause, &self.console.machine);
        Ok(caution)
    }

    pub(super) fn last_step(&self, goal: Option<LineGoal>) -> Option<Found> {
        let end = self.machine().dots();
        self.search_back(end, |replay| {
            let (goal, found) = (goal.clone(), None);
            let mut search = LastStep { goal, end, found };
            replay.finish(&mut search);
            Some((search.found?, Cause::Step))
        })
    }

    fn last_write(&self, span: Span) -> Option<Found> {
        let trap = Trap::over(Trigger::Write, span);
        self.search_back(self.machine().dots(), |replay| {
            let mut search = LastWrite {
                trap: &trap,
                running: None,
                found: None,
            };
            replay.finish(&mut search);
            search.found
        })
    }

    fn last_trap(&self) -> Option<Found> {
        let end = self.machine().dots();
        let mut searcher = self.debugger.for_search()?;
        self.search_back(end, |mut replay| {
            searcher.forget_run();
            let mut found = None;
            loop {
                let has_broken = replay.run_to_break(&mut searcher).is_break();
                let machine = replay.machine();
                // An access is only reported at the next instruction, which may be past the stretch.
                let has_stopped = has_broken || searcher.instruction(machine).is_break();
                if has_stopped
                    && !searcher.dismiss_stop(machine, replay.tracker())
                    && machine.dots() < end
                {
                    let is_sure =
                        |cause: &&Cause| has_broken || matches!(cause, Cause::Access { .. });
                    let cause = searcher.cause(machine).filter(is_sure).cloned();
                    found = cause.map(|cause| (machine.dots(), cause)).or(found);
                }
                if !has_broken {
                    return found;
                }
            }
        })
    }
}

/// Finds the last instruction before `end` that meets the goal, if there is one to meet.
struct LastStep {
    goal: Option<LineGoal>,
    end: u64,
    found: Option<u64>,
}

impl Probe for LastStep {
    fn watched(&self) -> Option<&AddressSet> {
        Some(&EVERY_ADDRESS)
    }

    fn instruction(&mut self, machine: &Machine) -> Flow {
        if machine.dots() < self.end && self.goal.as_mut().is_none_or(|it| it.is_met(machine)) {
            self.found = Some(machine.dots());
        }
        CONTINUE
    }

    fn interrupt(&mut self, machine: &Machine) {
        if let Some(goal) = &mut self.goal {
            goal.interrupt(machine);
        }
    }
}

struct LastWrite<'a> {
    trap: &'a Trap,
    /// The instruction that is running, if the memory in question is mapped, and when it began.
    running: Option<(Place, u64)>,
    found: Option<Found>,
}

impl Probe for LastWrite<'_> {
    fn watched(&self) -> Option<&AddressSet> {
        Some(&EVERY_ADDRESS)
    }

    fn instruction(&mut self, machine: &Machine) -> Flow {
        let is_mapped = |span: Span| span.first.is_mapped(machine.cartridge());
        let running = (Place::of_pc(machine), machine.dots());
        self.running = self.trap.span().is_some_and(is_mapped).then_some(running);
        CONTINUE
    }

    fn access(&mut self, access: Access) {
        if let Some((by, moment)) = self.running.filter(|_| self.trap.watches(access)) {
            let entity = None;
            self.found = Some((moment, Cause::Access { access, by, entity }));
        }
    }
}

//! The shortcut for a loop that does write, but gets nowhere, as one that calls a routine to read
//! the joypad does. If a turn brings the CPU, RAM and P1 back to what they were and touches nothing
//! else, the next turns are the same for as long as all that it read holds.
//!
//! Looking for one takes plain steps, so it is done now and then, and less often after a failure.

use sm83::{Mode, Outcome};

use crate::interrupts::IE;
use crate::joypad::P1;
use crate::memory::{HIGH_RAM, WORK_RAM};
use crate::{Access, AddressSet, DOTS_PER_FRAME, Machine};

/// The dots of the longest turn that is looked for.
const LONGEST_TURN: u64 = 8192;
/// The waits between searches, in dots.
const SHORTEST_WAIT: u64 = 512;
const LONGEST_WAIT: u64 = 64 * DOTS_PER_FRAME;

/// When to look for an idle loop.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct IdleSearch {
    pub due_at: u64,
    wait: u64,
}

impl Machine {
    /// Runs at least one step, and if that begins an idle loop, as many turns as there is time for.
    #[inline(never)]
    pub(crate) fn skip_idle_loop(&mut self, watched: Option<&AddressSet>) -> Outcome {
        let (start, wait) = (self.bus.now, self.idle_search.wait.max(SHORTEST_WAIT));
        let (outcome, came_round) = self.run_turn(start + wait.min(LONGEST_TURN), watched);
        let (bus, mut skipped) = (&mut self.bus, 0);
        let turn = bus.now - start;
        if came_round {
            let until = bus.schedule.limit.min(bus.schedule.reads_hold_until);
            skipped = until.saturating_sub(bus.now) / turn * turn;
            bus.now += skipped;
            self.counts.busy_wait_dots += skipped;
        }
        // After an interrupt, a loop takes a turn to put its own values back on the stack.
        let wait = if skipped > SHORTEST_WAIT {
            2 * turn
        } else {
            (2 * wait).min(LONGEST_WAIT)
        };
        let due_at = bus.now + wait;
        self.idle_search = IdleSearch { due_at, wait };
        outcome
    }

    /// Steps until all is as it was, or it is clear that this is no idle loop, and says which.
    fn run_turn(&mut self, give_up_at: u64, watched: Option<&AddressSet>) -> (Outcome, bool) {
        let (cpu, select) = (self.cpu, self.bus.joypad.select);
        let (&work_ram, &high_ram) = self.bus.memory.rams();
        self.bus.schedule.reads_hold_until = u64::MAX;
        loop {
            let (outcome, accesses) = self.step();
            let bus = &self.bus;
            let may_go_on = matches!(
                outcome,
                Outcome::Plain | Outcome::JumpedBack | Outcome::Unsettled
            ) && self.cpu.mode == Mode::Running
                && accesses.into_iter().flatten().all(is_confined)
                && bus.now
                    < give_up_at
                        .min(bus.schedule.limit)
                        .min(bus.schedule.reads_hold_until)
                && !watched.is_some_and(|set| set.contains(self.cpu.registers.pc));
            if !may_go_on {
                return (outcome, false);
            }
            if self.cpu == cpu
                && bus.joypad.select == select
                && bus.memory.rams() == (&work_ram, &high_ram)
            {
                return (outcome, true);
            }
        }
    }
}

/// Whether an access changes nothing but what [`Machine::run_turn`] compares.
fn is_confined(access: Access) -> bool {
    let is_compared = matches!(access.address, WORK_RAM..0xFE00 | P1 | HIGH_RAM..);
    !access.is_write || is_compared && access.address != IE
}

//! The shortcut for plain steps: instructions run back to back, with one check of the time between
//! them, and a busy-wait is skipped for as long as it would go on.

mod buses;
mod chain;
mod wait;

use sm83::{Outcome, Registers};

use crate::map::Bus;
use crate::{AddressSet, Machine};
use chain::Chain;
pub(crate) use wait::WaitSearch;

impl Machine {
    /// Runs a settled CPU up to the schedule's limit, a watched address, or an outcome of note.
    #[inline(never)]
    pub(crate) fn run_burst(&mut self, watched: Option<&AddressSet>) -> Outcome {
        let (bus, mut chain) = (&mut *self.bus, Chain::new(self.cpu, watched));
        bus.memory.follow(watched.map(AddressSet::edition));
        let mut last_turn = Turn::default();
        let outcome = loop {
            match chain.run(bus) {
                Outcome::Plain => chain.stops_at_loops = true,
                Outcome::JumpedBack => {
                    self.counts.busy_wait_dots += match self.wait_search.skip(&mut chain, bus) {
                        0 => last_turn.skip(&mut chain, bus),
                        dots => {
                            last_turn = Turn::default();
                            dots
                        }
                    };
                }
                outcome => break outcome,
            }
            if bus.now >= bus.schedule.limit || chain.is_watched(chain.pc()) {
                break Outcome::Plain;
            }
        };
        self.cpu = chain.cpu();
        outcome
    }
}

/// The CPU as a backward jump last left it, and when.
#[derive(Default)]
struct Turn {
    registers: Registers,
    at: Option<u64>,
    /// It was no repeat of the turn before.
    was_new: bool,
}

impl Turn {
    /// A turn of a loop that wrote nothing and left the CPU as it was will repeat for as long as
    /// all that it read holds. Skips those turns, and gives their dots.
    #[inline(always)]
    fn skip(&mut self, chain: &mut Chain, bus: &mut Bus) -> u64 {
        let holds_until = std::mem::replace(&mut bus.schedule.reads_hold_until, u64::MAX);
        let has_written = std::mem::take(&mut chain.has_written);
        let registers = chain.cpu().registers;
        let is_repeat = !has_written && registers == self.registers;
        let mut dots = 0;
        if let Some(at) = self.at.filter(|_| is_repeat && holds_until > bus.now) {
            let spare = holds_until.min(bus.schedule.limit).saturating_sub(bus.now);
            dots = spare - spare % (bus.now - at);
            bus.now += dots;
        }
        // Two new turns in a row are a loop at work, which is left alone for a while.
        chain.stops_at_loops = is_repeat || !self.was_new;
        *self = Self {
            registers,
            at: Some(bus.now),
            was_new: !is_repeat,
        };
        dots
    }
}

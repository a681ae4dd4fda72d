//! The call stack, kept by watching calls, returns and interrupts.

use bus::{Machine, Registers};
use sm83::Transfer;
use symbols::Place;

use crate::listing::decode;

/// Bounds the stack of a program whose handlers never return.
const MAX_DEPTH: usize = 256;
/// How much of the stack is searched for calls that came before the watching began.
const BYTES_TO_SEARCH: usize = 256;
const CALL: u8 = 0xCD;
const CALL_SIZE: i16 = 3;
const WORK_RAM_END: u16 = 0xE000;

/// How a routine was entered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Entry {
    /// By `CALL` or `RST`.
    Called,
    /// By an interrupt.
    Interrupted,
    /// Before the watching began. The stack holds what looks like its return address.
    Guessed,
}

/// A routine that has not returned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Call {
    /// Its first instruction.
    pub routine: Place,
    /// The call, or the instruction that the interrupt put off.
    pub site: Place,
    /// How it was entered.
    pub entry: Entry,
    /// Where its return address is.
    pub(crate) slot: u16,
    /// The registers at its first instruction, if that was seen.
    pub(crate) passed: Option<Registers>,
}

/// A call or return that is about to run. The next sight of the CPU shows whether it was taken.
#[derive(Clone, Copy, Debug)]
struct Pending {
    transfer: Transfer,
    site: Place,
    sp: u16,
    dots: u64,
}

#[derive(Clone, Debug, Default)]
pub struct CallStack {
    /// The outermost first.
    calls: Vec<Call>,
    pending: Option<Pending>,
    /// Whether the last instruction returned from a routine that is not in `calls`.
    left_unknown: bool,
}

impl CallStack {
    /// Starts from the words on the stack that point just past a `CALL`.
    pub fn guess(machine: &Machine) -> Self {
        let sp = machine.registers().sp;
        let end = if sp <= WORK_RAM_END {
            WORK_RAM_END
        } else {
            u16::MAX
        };
        let call_at = |slot| {
            let site = Place::mapped(machine, Place::from(slot).peek_word(machine));
            let site = site.offset(-CALL_SIZE);
            (site.peek(machine) == CALL).then(|| Call {
                routine: Place::mapped(machine, site.offset(1).peek_word(machine)),
                site,
                entry: Entry::Guessed,
                slot,
                passed: None,
            })
        };
        // SDCC pushes single bytes, so a return address may be at any alignment.
        let slots = (sp..end - 1).take(BYTES_TO_SEARCH).rev();
        Self {
            calls: slots.filter_map(call_at).collect(),
            ..Self::default()
        }
    }

    pub fn calls(&self) -> &[Call] {
        &self.calls
    }

    /// Whether the routine that was running at `depth` has returned.
    pub fn has_left(&self, depth: usize) -> bool {
        self.calls.len() < depth || self.calls.len() == depth && self.left_unknown
    }

    /// Takes in the last instruction, and notes the one that is about to run.
    pub fn advance(&mut self, machine: &Machine) {
        let (site, sp, dots) = (
            Place::of_pc(machine),
            machine.registers().sp,
            machine.dots(),
        );
        self.left_unknown = false;
        if self.pending.is_some_and(|pending| pending.dots != dots) {
            self.settle(site, sp, machine.registers());
        }
        let transfer = decode(machine, site.address.into()).transfer();
        self.pending = transfer.map(|transfer| Pending {
            transfer,
            site,
            sp,
            dots,
        });
    }

    /// Takes in an interrupt, with PC on its vector.
    pub fn interrupt(&mut self, machine: &Machine) {
        let slot = machine.registers().sp;
        let site = Place::mapped(machine, Place::from(slot).peek_word(machine));
        self.settle(site, slot.wrapping_add(2), machine.registers());
        self.push(Call {
            routine: Place::of_pc(machine),
            site,
            entry: Entry::Interrupted,
            slot,
            passed: None,
        });
    }

    /// Applies the pending transfer, given where it left PC and SP.
    fn settle(&mut self, pc: Place, sp: u16, registers: Registers) {
        let Some(pending) = self.pending.take() else {
            return;
        };
        match pending.transfer {
            Transfer::Call if sp == pending.sp.wrapping_sub(2) => {
                // A program that resets SP abandons its calls, and overwrites their slots.
                while self.calls.pop_if(|call| call.slot <= sp).is_some() {}
                self.push(Call {
                    routine: pc,
                    site: pending.site,
                    entry: Entry::Called,
                    slot: sp,
                    passed: Some(registers),
                });
            }
            Transfer::Return if sp == pending.sp.wrapping_add(2) => {
                self.left_unknown = !self.unwind(sp);
            }
            // SDCC returns by popping the return address and the arguments, then `JP HL`.
            Transfer::Indirect => _ = self.unwind(sp),
            Transfer::Call | Transfer::Return => {}
        }
    }

    /// Drops the calls whose return addresses have left the stack, and says if there were any.
    fn unwind(&mut self, sp: u16) -> bool {
        let depth = self.calls.len();
        while let Some(call) = self.calls.pop_if(|call| call.slot < sp) {
            // What a handler interrupted goes on, even if it had popped its return address.
            if call.entry == Entry::Interrupted {
                break;
            }
        }
        self.calls.len() < depth
    }

    fn push(&mut self, call: Call) {
        if self.calls.len() == MAX_DEPTH {
            self.calls.remove(0);
        }
        self.calls.push(call);
    }
}

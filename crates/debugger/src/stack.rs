//! The call stack as a C programmer sees it, read from the code and the stack's memory.
//!
//! This needs no watching, so it is as good after a state is loaded. The calls that were watched
//! add what memory has lost: exact banks, and the arguments that came in registers.

use bus::{Machine, Registers};
use sm83::Control;
use symbols::{Line, Place};

use crate::code::{Cell, Code, Content};
use crate::listing::decode;
use crate::{Call, Entry};

const MAX_FRAMES: usize = 256;
const ROM_BANK_SIZE: usize = 0x4000;

/// A routine that is running, or waiting for another to return.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct StackFrame {
    /// The instruction that it is at: the next to run, or a call that is under way.
    pub place: Place,
    /// The name of its function, or else the nearest symbol, or else the address.
    pub name: String,
    /// Its line of C, if it has one.
    pub line: Option<Line>,
    /// Whether an interrupt put it off.
    pub is_interrupted: bool,
    /// Where SP stood as its C function began.
    pub(crate) base: Option<u16>,
    /// The registers then, if that was seen.
    pub(crate) passed: Option<Registers>,
}

impl StackFrame {
    /// A frame at `place` that is not running, in which variables have types but no values.
    pub(crate) fn at(place: Place, code: &Code, machine: &Machine) -> Self {
        let function = code
            .function_at(place, machine)
            .map(|(function, _)| function);
        Self {
            place,
            name: function.map_or_else(|| place.brief(code.symbols()), |it| it.name.clone()),
            line: code.line_at(place, machine),
            is_interrupted: false,
            base: None,
            passed: None,
        }
    }
}

/// Where a routine is, with what is needed to find its caller.
#[derive(Clone, Copy)]
struct Position {
    place: Place,
    /// As it was before that instruction.
    sp: u16,
    /// The ROM bank that it expects.
    bank: u16,
    is_interrupted: bool,
}

/// Finds frames.
pub(crate) struct Unwinder<'a> {
    pub machine: &'a Machine,
    pub code: &'a Code,
    /// The calls that were watched, the outermost first.
    pub calls: &'a [Call],
}

impl Unwinder<'_> {
    /// The innermost first, up to `main` or as far as they can be found.
    pub fn frames(&self) -> Vec<StackFrame> {
        let Self { machine, code, .. } = *self;
        let mut frames = Vec::new();
        let mut next = Some(Position {
            place: Place::of_pc(machine),
            sp: machine.registers().sp,
            bank: machine.cartridge().bank_at(ROM_BANK_SIZE as u16) as u16,
            is_interrupted: false,
        });
        while let Some(position) = next.filter(|_| frames.len() < MAX_FRAMES) {
            let mut frame = StackFrame::at(position.place, code, machine);
            frame.is_interrupted = position.is_interrupted;
            next = match code.function_at(position.place, machine) {
                Some((function, body)) => {
                    let depth = body.depth_at(position.place.address);
                    frame.base = depth.map(|depth| position.sp.wrapping_add_signed(depth));
                    let call = frame.base.and_then(|base| self.watched_call(base));
                    let own_call = call.filter(|call| function.start.matches(call.routine));
                    frame.passed = own_call.and_then(|call| call.passed);
                    // SDCC pops the return address before the arguments.
                    let slot = frame.base.filter(|_| depth >= Some(0) || call.is_some());
                    let caller =
                        slot.and_then(|it| self.caller(it, position.bank, body.is_handler()));
                    caller.filter(|_| function.name != "main")
                }
                None => self.caller_of_assembly(position),
            };
            frames.push(frame);
        }
        frames
    }

    fn caller_of_assembly(&self, position: Position) -> Option<Position> {
        let read_on = || {
            let exit = self.code.exit_from(position.place, self.machine)?;
            let on_stack = |offset| position.sp.wrapping_add_signed(offset);
            // A trampoline keeps its caller's bank on the stack, to map it again.
            let bank = match exit.after.bank {
                Some(Content::Initial(Cell::Stack(at))) => self.machine.peek(on_stack(at)).into(),
                _ => position.bank,
            };
            let slot = (exit.slot >= 0).then(|| on_stack(exit.slot))?;
            self.caller(slot, bank, exit.is_from_interrupt)
        };
        read_on().or_else(|| {
            let call = self.calls.iter().rfind(|call| call.slot >= position.sp)?;
            Some(Self::site_of(call, position.bank))
        })
    }

    fn watched_call(&self, slot: u16) -> Option<&Call> {
        let mut calls = self.calls.iter();
        calls.rfind(|call| call.slot == slot && call.entry != Entry::Guessed)
    }

    fn site_of(call: &Call, bank: u16) -> Position {
        Position {
            place: call.site,
            sp: call.slot.saturating_add(2),
            bank: call.site.bank.unwrap_or(bank),
            is_interrupted: call.entry == Entry::Interrupted,
        }
    }

    /// The routine whose return address lies at `slot`.
    fn caller(&self, slot: u16, bank: u16, is_interrupted: bool) -> Option<Position> {
        if let Some(call) = self.watched_call(slot) {
            return Some(Self::site_of(call, bank));
        }
        let address = Place::from(slot).peek_word(self.machine);
        let call_in = |bank| self.call_before(Place::new(Some(bank), address));
        // A routine can also switch banks by hand, and then only one bank is likely to have a call there.
        let in_another_bank = || {
            let banks = 1..self.machine.cartridge().rom().len() / ROM_BANK_SIZE;
            let mut calls = banks.filter_map(|bank| call_in(bank as u16));
            calls.next().filter(|_| calls.next().is_none())
        };
        let place = match is_interrupted {
            true => Place::new(Some(bank), address),
            false => call_in(bank).or_else(in_another_bank)?,
        };
        Some(Position {
            place,
            sp: slot.checked_add(2)?,
            bank: place.bank.unwrap_or(bank),
            is_interrupted,
        })
    }

    /// The `CALL` or `RST` that ends at `place`.
    fn call_before(&self, place: Place) -> Option<Place> {
        [3, 1].into_iter().find_map(|size| {
            let site = place.offset(-size);
            let instruction = decode(self.machine, site);
            let is_call = matches!(instruction.control(), Control::Call(..));
            (is_call && instruction.size().cast_signed() == size).then_some(site)
        })
    }
}

//! Watches the game's collision routines: the arguments as one starts, the result as it returns.

use arrayvec::ArrayVec;
use bus::{Machine, Registers};
use serde::{Deserialize, Serialize};

use super::binding::{Binding, is_about_to_run};
use crate::Point;
use crate::profile::address::Seat;
use crate::profile::notation::Name;
use crate::profile::probe::{
    Convention, Filter, MAX_ARGUMENTS, Outcome, Party, ProbeTable, RETURN_ADDRESS_BYTES,
    STACK_BYTES, Storage,
};

/// How deep watched routines may call each other.
const MAX_DEPTH: usize = 16;

/// A finished test.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Call {
    pub probe: usize,
    pub sides: [Clue; 2],
    pub hit: bool,
}

impl Call {
    pub fn is_valid(&self, binding: &Binding) -> bool {
        self.probe < binding.routines.len()
    }
}

/// What the arguments say about who was tested.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Clue {
    Pointer(u16),
    Index(u16),
    /// On screen. An axis that is not given tells nothing.
    Position(Option<i32>, Option<i32>),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Entry {
    pub probe: usize,
    pub registers: Registers,
    pub stack: ArrayVec<u8, STACK_BYTES>,
}

/// The routines that have started and not yet returned, outermost first.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct OpenCalls(pub Vec<Entry>);

impl OpenCalls {
    pub fn is_valid(&self, binding: &Binding) -> bool {
        self.0
            .iter()
            .all(|entry| entry.probe < binding.routines.len() && entry.stack.is_full())
    }

    pub fn return_addresses(&self) -> impl Iterator<Item = u16> {
        self.0.iter().map(Entry::return_address)
    }

    /// Looks at the instruction that is about to run, and passes on the calls that it ends.
    pub fn observe(
        &mut self,
        binding: &Binding,
        machine: &Machine,
        mut finished: impl FnMut(Call),
    ) {
        let registers = machine.registers();
        // SDCC may return by `jp hl` after popping the arguments, so a return is known by where
        // it lands. Entries that the stack has left behind elsewhere were abandoned.
        while let Some(entry) = self.0.pop_if(|entry| entry.registers.sp < registers.sp) {
            if entry.return_address() == registers.pc
                && let Some(call) = entry.finish(binding, machine)
            {
                finished(call);
            }
        }
        for (probe, routine) in binding.routines.iter().enumerate() {
            let starts = routine.is_some_and(|routine| is_about_to_run(routine, machine));
            // A loop may jump back to the routine's first instruction.
            let is_open =
                |entry: &Entry| entry.probe == probe && entry.registers.sp == registers.sp;
            if starts && self.0.len() < MAX_DEPTH && !self.0.iter().any(is_open) {
                let stack = (0..STACK_BYTES as u16).map(|at| registers.sp.wrapping_add(at));
                let stack = stack.map(|address| machine.peek(address)).collect();
                self.0.push(Entry {
                    probe,
                    registers,
                    stack,
                });
            }
        }
    }
}

impl Entry {
    fn read(&self, place: Storage) -> u16 {
        place.read(self.registers, |offset| self.stack[offset])
    }

    fn return_address(&self) -> u16 {
        self.read(Storage::Stack(0))
    }

    /// None for a call that the profile leaves out.
    fn finish(&self, binding: &Binding, machine: &Machine) -> Option<Call> {
        let probe = &binding.document().probes[self.probe];
        let uses_registers = match probe.convention {
            // Only `sdcccall(1)` has the routine pop its own arguments.
            Some(Convention::Sdcc) => {
                machine.registers().sp - self.registers.sp > RETURN_ADDRESS_BYTES.into()
            }
            convention => convention == Some(Convention::Sdcccall1),
        };
        let places = probe
            .places(uses_registers)
            .into_iter()
            .zip(probe.arguments.iter());
        let numbers = places.map(|(place, argument)| argument.number_type.decode(self.read(place)));
        let arguments = Arguments {
            probe,
            numbers: numbers.collect(),
        };

        let matches = |filters: &[Filter]| filters.iter().any(|filter| arguments.matches(filter));
        if matches(&probe.ignore) || !(probe.only.is_empty() || matches(&probe.only)) {
            return None;
        }
        Some(Call {
            probe: self.probe,
            sides: [&probe.a, &probe.b].map(|side| arguments.clue(side)),
            hit: result(probe, uses_registers, machine)?,
        })
    }
}

fn result(probe: &ProbeTable, uses_registers: bool, machine: &Machine) -> Option<bool> {
    let registers = machine.registers();
    Some(match &probe.result {
        None if uses_registers => registers.a != 0,
        None => registers.e != 0,
        Some(Outcome::Register(place)) => place.read(registers, |_| 0) != 0,
        Some(Outcome::Flag { mask, set }) => (registers.f & mask != 0) == *set,
        Some(Outcome::Memory(test)) => test.accepts(test.peek(machine, Seat::default())?),
    })
}

struct Arguments<'a> {
    probe: &'a ProbeTable,
    numbers: ArrayVec<i32, MAX_ARGUMENTS>,
}

impl Arguments<'_> {
    fn get(&self, name: &str) -> Option<i32> {
        self.probe
            .argument_index(name)
            .map(|index| self.numbers[index])
    }

    fn matches(&self, filter: &Filter) -> bool {
        filter
            .iter()
            .all(|(name, wanted)| self.get(name).is_some_and(|n| wanted.contains(n)))
    }

    fn clue(&self, side: &Party) -> Clue {
        let get = |name: Option<Name>| self.get(&name?.0);
        let offset = Point::from(side.offset);
        match (get(side.pointer), get(side.index)) {
            (Some(pointer), _) => Clue::Pointer(pointer as u16),
            (_, Some(index)) => Clue::Index(index as u16),
            _ => Clue::Position(
                get(side.x).map(|x| x + offset.x),
                get(side.y).map(|y| y + offset.y),
            ),
        }
    }
}

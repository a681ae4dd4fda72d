//! Watches the game's collision routines: the arguments as one starts, the result as it returns.

use arrayvec::ArrayVec;
use bus::{Machine, Registers};
use serde::{Deserialize, Serialize};
use sm83::RegisterSet;

use super::binding::{Binding, is_about_to_run};
use super::caller;
use super::usage::Usage;
use crate::Point;
use crate::profile::address::Seat;
use crate::profile::notation::Name;
use crate::profile::probe::{
    BANKED_BYTES, Convention, Filter, MAX_ARGUMENTS, Outcome, Party, ProbeTable,
    RETURN_ADDRESS_BYTES, STACK_BYTES, Storage,
};
use crate::profile::unused::Silence;

/// How deep watched routines may call each other.
const MAX_DEPTH: usize = 16;

/// A finished test.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Call {
    pub probe: usize,
    pub sides: [Clue; 2],
    pub hit: bool,
    /// The moment at which it began. A state does not keep it.
    #[serde(skip)]
    pub began: Option<u64>,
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
    /// For a call through a trampoline, how far above SP the caller's address is.
    pub behind_trampoline: Option<u8>,
    #[serde(skip)]
    pub began: Option<u64>,
}

/// The routines that have started and not yet returned, outermost first.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct OpenCalls(pub Vec<Entry>);

impl OpenCalls {
    pub fn is_valid(&self, binding: &Binding) -> bool {
        self.0.iter().all(|entry| {
            entry.probe < binding.routines.len()
                && entry.stack.is_full()
                && entry.return_offset() <= BANKED_BYTES
        })
    }

    pub fn return_addresses(&self) -> impl Iterator<Item = u16> {
        self.0.iter().map(Entry::return_address)
    }

    /// Looks at the instruction that is about to run, and passes on the calls that it ends.
    pub fn observe(
        &mut self,
        binding: &Binding,
        machine: &Machine,
        usage: &mut Usage,
        mut finished: impl FnMut(Call),
    ) {
        let registers = machine.registers();
        // SDCC may return by `jp hl` after popping the arguments, so a return is known by where
        // it lands. Entries that the stack has left behind elsewhere were abandoned.
        while let Some(entry) = self.0.pop_if(|entry| entry.last_sp() < registers.sp) {
            if entry.return_address() == registers.pc {
                usage.probe_got_to(entry.probe, Some(Silence::LeftOut));
                entry
                    .finish(binding, machine)
                    .into_iter()
                    .for_each(&mut finished);
            }
        }
        for (probe, routine) in binding.routines.iter().enumerate() {
            let starts = routine.is_some_and(|routine| is_about_to_run(routine, machine));
            // A loop may jump back to the routine's first instruction.
            let is_open =
                |entry: &Entry| entry.probe == probe && entry.registers.sp == registers.sp;
            if starts && self.0.len() < MAX_DEPTH && !self.0.iter().any(is_open) {
                let table = &binding.document().probes[probe];
                let mut stack = ArrayVec::from([0; STACK_BYTES]);
                for (offset, byte) in (0..).zip(&mut stack[..table.stack_bytes]) {
                    *byte = machine.peek(registers.sp.wrapping_add(offset));
                }
                let may_be_banked = table.convention.is_some() && table.banked != Some(false);
                let behind_trampoline = may_be_banked
                    .then(|| caller::behind_trampoline(machine))
                    .flatten();
                self.0.push(Entry {
                    probe,
                    registers,
                    stack,
                    behind_trampoline,
                    began: Some(machine.dots()),
                });
                usage.probe_got_to(probe, Some(Silence::NeverReturned));
            }
        }
    }
}

impl Entry {
    fn read(&self, place: Storage) -> u16 {
        place.read(self.registers, |offset| self.stack[offset])
    }

    fn return_offset(&self) -> u8 {
        self.behind_trampoline.unwrap_or(0)
    }

    /// Once SP is above this, the call is over.
    fn last_sp(&self) -> u16 {
        self.registers
            .sp
            .saturating_add(self.return_offset().into())
    }

    fn return_address(&self) -> u16 {
        self.read(Storage::Stack(self.return_offset()))
    }

    fn is_banked(&self, probe: &ProbeTable, machine: &Machine) -> bool {
        // A profile may step over the trampoline's bytes by itself, with arguments that the
        // caller never pushed.
        let sizes = probe
            .arguments
            .iter()
            .map(|it| usize::from(it.number_type.bytes()));
        let unpadded = sizes.sum::<usize>().saturating_sub(BANKED_BYTES.into());
        let is_padded = || caller::drops(machine, unpadded);
        probe
            .banked
            .unwrap_or_else(|| self.behind_trampoline.is_some() && !is_padded())
    }

    /// None for a call that the profile leaves out.
    fn finish(&self, binding: &Binding, machine: &Machine) -> Option<Call> {
        let probe = &binding.document().probes[self.probe];
        let is_banked = self.is_banked(probe, machine);
        let convention = match probe.convention {
            // Only `sdcccall(1)` has the routine pop its own arguments, and not when it is banked.
            Some(Convention::Sdcc) if !is_banked && self.behind_trampoline.is_none() => {
                let has_popped =
                    machine.registers().sp - self.registers.sp > RETURN_ADDRESS_BYTES.into();
                Some(if has_popped {
                    Convention::Sdcccall1
                } else {
                    Convention::Sdcccall0
                })
            }
            given => given,
        };
        let uses_registers = convention == Some(Convention::Sdcccall1) && !is_banked;
        let on_stack = RETURN_ADDRESS_BYTES + if is_banked { BANKED_BYTES } else { 0 };
        let places = probe
            .places(uses_registers, on_stack)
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
            began: self.began,
            probe: self.probe,
            sides: [&probe.a, &probe.b].map(|side| arguments.clue(side)),
            hit: result(probe, convention, machine)?,
        })
    }
}

/// Where a C routine that has just returned left its result. Unless the profile gives its type,
/// that is the registers that the caller goes on to use.
fn result_storage(
    probe: &ProbeTable,
    convention: Option<Convention>,
    machine: &Machine,
) -> Storage {
    const BC: RegisterSet = RegisterSet::B.union(RegisterSet::C);
    const DE: RegisterSet = RegisterSet::D.union(RegisterSet::E);
    let (candidates, decisive) = match convention {
        Some(Convention::Sdcccall1) => (RegisterSet::A | BC, RegisterSet::A),
        Some(Convention::Sdcc) => (RegisterSet::A | BC | DE, RegisterSet::A),
        _ => (DE, RegisterSet::empty()),
    };
    let used = || caller::used_registers(machine, candidates, decisive);
    match (convention, probe.returns.map(|it| it.bytes())) {
        (Some(Convention::Sdcccall1), Some(bytes)) => {
            [Storage::A, Storage::Bc][usize::from(bytes - 1)]
        }
        (Some(Convention::Sdcccall0), Some(bytes)) => {
            [Storage::E, Storage::De][usize::from(bytes - 1)]
        }
        _ => match used() {
            used if used.contains(RegisterSet::A) => Storage::A,
            used if used.contains(RegisterSet::C) => Storage::Bc,
            used if used.contains(DE) => Storage::De,
            used if used.contains(RegisterSet::E) || candidates == DE => Storage::E,
            _ => Storage::A,
        },
    }
}

fn result(probe: &ProbeTable, convention: Option<Convention>, machine: &Machine) -> Option<bool> {
    let registers = machine.registers();
    Some(match &probe.result {
        None => result_storage(probe, convention, machine).read(registers, |_| 0) != 0,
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

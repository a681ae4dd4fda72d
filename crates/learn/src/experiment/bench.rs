//! One run of a test, set up to be run again with its two bodies anywhere.
//!
//! A changed position goes into every copy that the game holds, and is put back as soon as the
//! test is over. So walls and third parties never see it, and all that can differ afterwards is
//! the test's verdict.

use std::collections::{BTreeMap, BTreeSet};

use bus::Registers;
use sm83::Register;

use super::path::Path;
use super::sandbox::{Access, Sandbox};
use crate::flow::{Formula, Holder, Scratch};

/// How many instructions after a test are looked at to tell where it ends, and which way it went.
pub(super) const TAIL: usize = 48;
/// How many more than the traced run a test may take.
const LONGER_TEST: usize = 1200;
/// How far a verdict is followed, if the tick does not end first.
const AFTERMATH: usize = 8000;
/// How many instructions all the sweeps of one bench may take.
const MAX_STEPS: usize = 5_000_000;

/// New values of variables.
pub(super) type Changes = Vec<(u16, u8)>;

/// What a run left behind.
pub(super) struct Aftermath {
    /// The lasting bytes that it changed.
    pub changes: BTreeMap<u16, u8>,
    /// Those, and the ones that it set to what they already were.
    pub written: BTreeSet<u16>,
    /// The bytes that the test consulted.
    pub inputs: Vec<u16>,
}

pub(super) struct Bench {
    sandbox: Sandbox,
    copies: Vec<(Holder, Formula)>,
    /// The PC and SP of the instructions that followed the traced test. Reaching one ends a test.
    exits: Vec<(u16, u16)>,
    max_steps: usize,
    /// How many instructions all its sweeps may take.
    allowance: usize,
}

/// What has been changed for a run, and what it was before.
struct Poked {
    bytes: usize,
    registers: Vec<(Register, u8, u8)>,
}

impl Bench {
    pub fn new(sandbox: Sandbox, copies: Vec<(Holder, Formula)>) -> Self {
        Self {
            sandbox,
            copies,
            exits: Vec::new(),
            max_steps: 0,
            allowance: MAX_STEPS,
        }
    }

    pub fn limit_to(&mut self, steps: usize) {
        self.allowance = steps.min(MAX_STEPS);
    }

    /// How many instructions it has run.
    pub fn steps(&self) -> usize {
        self.sandbox.steps
    }

    /// Takes the traced test to be so many instructions, and so many after it to be no part of it.
    pub fn set_extent(&mut self, length: usize, after: usize) {
        self.sandbox.reset();
        let mut places = Vec::new();
        for _ in 0..length + after {
            places.push(self.place());
            self.sandbox.step();
        }
        let (test, after) = places.split_at(length);
        // A loop's next turn runs the test's own instructions again.
        let is_new = |place: &&(u16, u16)| !test.contains(place);
        let after = after
            .iter()
            .skip_while(|place| !is_new(place))
            .take_while(is_new);
        self.exits = after.copied().collect();
        self.max_steps = 2 * length + LONGER_TEST;
    }

    /// A byte as the test found it.
    pub fn peek(&self, address: u16) -> u8 {
        let first_write = self
            .sandbox
            .writes()
            .iter()
            .find(|write| write.0 == address);
        first_write.map_or(self.sandbox.peek(address), |write| write.1)
    }

    /// A variable as the test's first branch saw it, which may be a copy from before its last move.
    pub fn tested_value(&self, address: u16) -> u8 {
        let flags = self
            .copies
            .iter()
            .filter(|(holder, _)| matches!(holder, Holder::Zero | Holder::Carry));
        let reading = flags
            .flat_map(|(_, formula)| formula.readings())
            .find(|reading| reading.0 == address);
        reading.map_or_else(|| self.peek(address), |(_, value)| value)
    }

    /// None once the bench has used up its share of the work.
    pub fn path(&mut self, changes: &Changes) -> Option<Path> {
        if self.steps() >= self.allowance {
            return None;
        }
        let mut path = Path::default();
        // The sums that decide the first branch were done before the bench starts.
        for (_, formula) in self.copies.iter().filter(|copy| copy.0 == Holder::Carry) {
            let wraps = formula.wraps(|address| new_value(changes, address));
            wraps.for_each(|has_wrapped| path.note_sum(has_wrapped));
        }
        let mut note = |sandbox: &mut Sandbox| path.extend(sandbox);
        if let Some(exit) = self.run_test(changes, &mut note) {
            self.run_on(TAIL - exit, note);
        }
        Some(path)
    }

    pub fn aftermath(&mut self, changes: &Changes, scratch: &Scratch) -> Aftermath {
        let mut deepest = u16::MAX;
        let mut note = |sandbox: &mut Sandbox| deepest = deepest.min(sandbox.registers().sp);
        self.sandbox.start_log();
        let exit = self.run_test(changes, &mut note);
        let (inputs, temporaries) = sort_accesses(&self.sandbox.end_log());
        if let Some(exit) = exit {
            self.run_on(AFTERMATH - exit, note);
        }
        let dead_stack = deepest..self.sandbox.registers().sp;
        let mut originals = BTreeMap::new();
        for &(address, old) in self.sandbox.writes() {
            originals.entry(address).or_insert(old);
        }
        originals.retain(|address, _| {
            !(scratch.contains(*address)
                || dead_stack.contains(address)
                || exit.is_some() && temporaries.contains(address))
        });
        let is_poked = |address: &u16| {
            let mut holders = self.copies.iter().map(|copy| copy.0);
            holders.any(|holder| holder == Holder::Memory(*address))
                || changes.iter().any(|change| change.0 == *address)
        };
        let written = originals
            .keys()
            .copied()
            .filter(|at| !is_poked(at))
            .collect();
        let changes = originals.into_iter().filter_map(|(address, old)| {
            let new = self.sandbox.peek(address);
            (new != old).then_some((address, new))
        });
        Aftermath {
            changes: changes.collect(),
            written,
            inputs,
        }
    }

    fn place(&mut self) -> (u16, u16) {
        let Registers { pc, sp, .. } = *self.sandbox.registers();
        (pc, sp)
    }

    /// Returns which exit it reached, if the game went on.
    fn run_test(&mut self, changes: &Changes, mut note: impl FnMut(&mut Sandbox)) -> Option<usize> {
        let mut poked = self.poke(changes);
        for _ in 0..self.max_steps {
            note(&mut self.sandbox);
            if !self.sandbox.step() {
                return None;
            }
            let registers = *self.sandbox.registers();
            poked
                .registers
                .retain(|&(register, _, new)| registers.get(register) == new);
            let place = self.place();
            if let Some(exit) = self.exits.iter().position(|&exit| exit == place) {
                self.put_back(poked);
                return Some(exit);
            }
        }
        None
    }

    fn run_on(&mut self, steps: usize, mut note: impl FnMut(&mut Sandbox)) {
        for _ in 0..steps {
            note(&mut self.sandbox);
            if !self.sandbox.step() {
                break;
            }
        }
    }

    fn poke(&mut self, changes: &Changes) -> Poked {
        self.sandbox.reset();
        let mut registers = Vec::new();
        for (holder, formula) in &self.copies {
            let value = formula.evaluate(|address| new_value(changes, address));
            let cpu = self.sandbox.registers();
            match *holder {
                Holder::Memory(address) => self.sandbox.poke(address, value),
                Holder::Zero => cpu.f = cpu.f & !0x80 | value << 7,
                Holder::Carry => cpu.f = cpu.f & !0x10 | value << 4,
                // A may hold the verdict by the time that the test ends, so it is not put back.
                Holder::Register(Register::A) => cpu.a = value,
                Holder::Register(register) => {
                    registers.push((register, cpu.get(register), value));
                    cpu.set(register, value);
                }
            }
        }
        for &(address, value) in changes {
            self.sandbox.poke(address, value);
        }
        Poked {
            bytes: self.sandbox.writes().len(),
            registers,
        }
    }

    /// Restores whatever the game has not overwritten since.
    fn put_back(&mut self, poked: Poked) {
        let (pokes, writes) = self.sandbox.writes().split_at(poked.bytes);
        let is_untouched = |poke: &&(u16, u8)| writes.iter().all(|write| write.0 != poke.0);
        let untouched: Vec<_> = pokes.iter().rev().filter(is_untouched).copied().collect();
        for (address, old) in untouched {
            self.sandbox.poke(address, old);
        }
        for (register, old, _) in poked.registers {
            self.sandbox.registers().set(register, old);
        }
    }
}

fn new_value(changes: &Changes, address: u16) -> Option<u8> {
    let change = changes.iter().find(|change| change.0 == address);
    change.map(|change| change.1)
}

/// The addresses that were read before any write, and those that were written and then read.
fn sort_accesses(log: &[Access]) -> (Vec<u16>, Vec<u16>) {
    let mut was_read_first = BTreeMap::new();
    let mut temporaries = Vec::new();
    for &access in log {
        match access {
            Access::Write(address) => _ = was_read_first.entry(address).or_insert(false),
            Access::Read(address) if *was_read_first.entry(address).or_insert(true) => {}
            Access::Read(address) => temporaries.push(address),
        }
    }
    was_read_first.retain(|_, is_input| *is_input);
    (was_read_first.into_keys().collect(), temporaries)
}

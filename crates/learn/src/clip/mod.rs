//! A few frames of play, recorded an instruction at a time, and ways to go back into them.

mod moments;

use std::sync::LazyLock;

use bus::{AddressSet, BREAK, CONTINUE, Flow, Machine, Probe, Registers, Stop};
use sm83::{Control, Operand, Operation};
use symbols::Place;

use crate::flow::{is_ram, next_instruction};
pub(crate) use moments::Moments;

const INTERRUPT_ENABLE: u16 = 0xFFFF;
/// Arguments and local variables lie this close above SP.
const STACK_REACH: u16 = 0x80;

pub(crate) static EVERYWHERE: LazyLock<AddressSet> = LazyLock::new(AddressSet::all);

/// One instruction, as it is about to run.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Step {
    pub at: Place,
    pub sp: u16,
    pub control: Control,
    /// The single byte that it reads, with the bank that is mapped.
    pub read: Option<Place>,
    /// That byte's value.
    pub value: u8,
    /// The single byte that it writes.
    pub written: Option<u16>,
    dots: u64,
}

impl Step {
    pub fn of(machine: &Machine) -> Self {
        let registers = machine.registers();
        let instruction = next_instruction(machine);
        let byte = instruction.memory_use(&registers).filter(|u| u.size == 1);
        let read = byte.filter(|byte| byte.is_read).map(|byte| byte.address);
        Self {
            at: Place::of_pc(machine),
            sp: registers.sp,
            control: instruction.control(),
            read: read.map(|address| Place::mapped(machine, address)),
            value: read.map_or(0, |address| machine.peek(address)),
            written: byte.filter(|byte| byte.is_written).map(|b| b.address),
            dots: machine.dots(),
        }
    }

    /// The address that it reads, unless that is on the stack.
    pub fn data_read(&self) -> Option<u16> {
        let address = self.read?.address;
        (address.wrapping_sub(self.sp) >= STACK_REACH).then_some(address)
    }

    /// The same, if it is in RAM.
    pub fn variable_read(&self) -> Option<u16> {
        self.data_read().filter(|&address| is_ram(address))
    }
}

pub(crate) fn peek_word(machine: &Machine, address: u16) -> u16 {
    Place::from(address).peek_word(machine)
}

pub(crate) fn poke_word(machine: &mut Machine, address: u16, word: u16) {
    let [low, high] = word.to_le_bytes();
    machine.poke(address, low);
    machine.poke(address.wrapping_add(1), high);
}

/// What the main program did in a few frames. Interrupt handlers are left out.
pub(crate) struct Clip {
    pub start: Machine,
    pub steps: Vec<Step>,
    /// For each step, the first step of the routine that it is in, if the clip saw that start.
    routines: Vec<Option<usize>>,
}

impl Clip {
    /// Records `frames` from `start`, whose buttons stay held.
    pub fn record(start: &Machine, frames: usize) -> Self {
        let mut recorder = Recorder::default();
        let mut machine = start.clone();
        for _ in 0..frames {
            machine.run_frame(&mut recorder);
        }
        Self {
            start: start.clone(),
            routines: routines_of(&recorder.steps),
            steps: recorder.steps,
        }
    }

    pub fn routine_of(&self, step: usize) -> Option<usize> {
        self.routines[step]
    }

    /// The console just before a step.
    pub fn machine_at(&self, step: usize) -> Machine {
        self.advance(self.start.clone(), step)
    }

    /// Takes an unchanged console from earlier in the clip to just before a step.
    pub fn advance(&self, mut machine: Machine, step: usize) -> Machine {
        let Step { at, dots, .. } = self.steps[step];
        let mut watched = AddressSet::default();
        watched.insert(at.address);
        let mut probe = Follower(&watched, |machine: &Machine| {
            stop_if(machine.dots() >= dots)
        });
        while machine.dots() < dots {
            machine.run_frame(&mut probe);
        }
        machine
    }
}

fn routines_of(steps: &[Step]) -> Vec<Option<usize>> {
    let mut open: Vec<usize> = Vec::new();
    let routine_of = |(index, step): (usize, &Step)| {
        while open.last().is_some_and(|&entry| step.sp > steps[entry].sp) {
            open.pop();
        }
        let is_entry = steps[..index]
            .last()
            .is_some_and(|last| match last.control {
                Control::Call(..) => step.sp < last.sp,
                control => control == Control::JumpToHl,
            });
        open.extend(is_entry.then_some(index));
        open.last().copied()
    };
    steps.iter().enumerate().map(routine_of).collect()
}

#[derive(Default)]
struct Recorder {
    steps: Vec<Step>,
    /// SP as the handler that is running began.
    handler: Option<u16>,
}

impl Probe for Recorder {
    fn watched(&self) -> Option<&AddressSet> {
        Some(&EVERYWHERE)
    }

    fn instruction(&mut self, machine: &Machine) -> Flow {
        self.handler.take_if(|&mut sp| machine.registers().sp > sp);
        if self.handler.is_none() {
            self.steps.push(Step::of(machine));
        }
        CONTINUE
    }

    fn interrupt(&mut self, machine: &Machine) {
        let sp = machine.registers().sp;
        // One handler may follow another with no instruction between.
        self.handler = Some(self.handler.map_or(sp, |outer| outer.max(sp)));
    }
}

/// A probe that calls a closure before each watched instruction.
pub(crate) struct Follower<'a, F>(pub &'a AddressSet, pub F);

impl<F: FnMut(&Machine) -> Flow> Probe for Follower<'_, F> {
    fn watched(&self) -> Option<&AddressSet> {
        Some(self.0)
    }

    fn instruction(&mut self, machine: &Machine) -> Flow {
        self.1(machine)
    }
}

pub(crate) fn stop_if(is_done: bool) -> Flow {
    if is_done { BREAK } else { CONTINUE }
}

/// Runs with no interrupts until `is_last` says so of a step, or for `limit` steps, or until the
/// game sleeps. Returns the steps that ran.
pub(crate) fn run_until(
    machine: &mut Machine,
    limit: usize,
    mut is_last: impl FnMut(&Step) -> bool,
) -> Vec<Step> {
    machine.poke(INTERRUPT_ENABLE, 0);
    // A console that a probe has stopped does not report its first instruction again.
    let mut steps = vec![Step::of(machine)];
    let mut probe = Follower(&EVERYWHERE, |machine: &Machine| {
        let last = steps[steps.len() - 1];
        if machine.dots() > last.dots {
            stop_if(is_last(&last) || steps.len() == limit)?;
            steps.push(Step::of(machine));
        }
        CONTINUE
    });
    let _ = (0..2).any(|_| machine.run_frame(&mut probe) == Stop::Probe);
    steps
}

/// Runs the next instruction as if the byte that it reads were `value`. ROM cannot be poked.
pub(crate) fn read_instead(machine: &mut Machine, value: u8) {
    const BELOW_STACK: u16 = 16;
    let before = machine.registers();
    let loaded = match next_instruction(machine).operation() {
        Operation::Ld(Operand::Register(register), _) => Some(register),
        _ => None,
    };
    // Every other way to read a byte goes through HL.
    if loaded.is_none() {
        let stand_in = before.sp.wrapping_sub(BELOW_STACK);
        let [h, l] = stand_in.to_be_bytes();
        machine.poke(stand_in, value);
        machine.set_registers(Registers { h, l, ..before });
    }
    let now = machine.dots();
    machine.run_frame(&mut Follower(&EVERYWHERE, |m: &Machine| {
        stop_if(m.dots() > now)
    }));
    let mut after = machine.registers();
    match loaded {
        Some(register) => after.set(register, value),
        None => (after.h, after.l) = (before.h, before.l),
    }
    machine.set_registers(after);
}

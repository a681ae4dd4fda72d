//! Data flow: which variables each register, flag and byte of RAM was computed from, and how.

mod formula;
mod graph;
mod instructions;
mod labels;
mod memory;

use bus::Machine;
use foldhash::HashMap;
use sm83::{Condition, Instruction, Register};

pub(crate) use formula::{Formula, Output};
pub(crate) use graph::{Graph, NodeId};
pub(crate) use labels::{Label, Labels};
pub(crate) use memory::{Memory, Scratch, Variables, is_ram};

/// Somewhere that the game may hold a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Holder {
    Register(Register),
    Zero,
    Carry,
    Memory(u16),
}

impl Holder {
    pub fn output(self) -> Output {
        match self {
            Self::Zero => Output::Zero,
            Self::Carry => Output::Carry,
            Self::Register(_) | Self::Memory(_) => Output::Byte,
        }
    }
}

/// The shadow of a console. It must be shown every instruction, just before that runs.
pub(crate) struct Flow {
    pub graph: Graph,
    pub memory: Memory,
    registers: [NodeId; 7],
    zero: NodeId,
    carry: NodeId,
    /// How often a carry went from one variable into another, as from a low byte to its high one.
    pub carries: HashMap<[u16; 2], u32>,
    /// How often a variable was updated from a set of variables.
    pub updates: HashMap<(u16, Label), u32>,
}

impl Flow {
    pub fn new(machine: &Machine, variables: &Variables) -> Self {
        Self {
            graph: Graph::default(),
            memory: Memory::new(machine.dots(), variables),
            registers: Default::default(),
            zero: NodeId::CONSTANT,
            carry: NodeId::CONSTANT,
            carries: HashMap::default(),
            updates: HashMap::default(),
        }
    }

    /// The variables that decide a condition.
    #[inline]
    pub fn deciders(&self, condition: Condition) -> Label {
        match condition {
            Condition::Always => Label::NONE,
            Condition::Zero | Condition::NotZero => self.graph.label_of_flag(self.zero),
            Condition::Carry | Condition::NoCarry => self.graph.label_of_flag(self.carry),
        }
    }

    /// Makes a variable of any byte that is subtracted in working out a coordinate. A camera that
    /// is computed from the player would otherwise pass for a cache of the player, except where it
    /// has stopped at the level's edge.
    pub fn pin_cameras(&mut self, coordinate: &Formula) {
        for address in Vec::from_iter(coordinate.subtracted(|node| self.home(node))) {
            self.memory.pin(address);
        }
    }

    /// Makes a variable of the first byte that is kept on the way to a coordinate. A position that
    /// is worked out afresh in each tick, as by a division, is then one all the same.
    pub fn pin_first_result(&mut self, coordinate: &Formula) {
        let kept = coordinate
            .steps()
            .filter_map(|node| Some((node, self.home(node)?)));
        if let Some((_, first)) = kept.min() {
            self.memory.pin(first);
        }
    }

    fn home(&self, node: NodeId) -> Option<u16> {
        self.graph.get(node)?.home
    }

    /// Everywhere that holds something computed from one of `variables`.
    pub fn holders_of(&self, variables: &[u16]) -> Vec<(Holder, NodeId)> {
        use Register::*;
        let registers = [A, B, C, D, E, H, L].map(|register| {
            (
                Holder::Register(register),
                self.registers[register as usize],
            )
        });
        let flags = [(Holder::Zero, self.zero), (Holder::Carry, self.carry)];
        let memory = self.memory.nodes();
        let memory = memory.map(|(address, node)| (Holder::Memory(address), node));
        let is_affected = |&(holder, node): &(Holder, NodeId)| {
            let label = match holder.output() {
                Output::Byte => self.graph.label_of_byte(node),
                _ => self.graph.label_of_flag(node),
            };
            let mut sources = self.graph.labels.variables(label);
            sources.any(|source| variables.contains(&source))
        };
        let all = registers.into_iter().chain(flags).chain(memory);
        all.filter(is_affected).collect()
    }
}

/// The instruction that a console is about to run.
#[inline]
pub(crate) fn next_instruction(machine: &Machine) -> Instruction {
    let pc = machine.registers().pc;
    let bytes = [0, 1, 2].map(|offset| machine.peek(pc.wrapping_add(offset)));
    Instruction::decode(pc, bytes)
}

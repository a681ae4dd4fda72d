//! Every path through a routine, with what is known at each instruction.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use bus::Machine;
use sm83::{Condition, Control, Instruction, Operation, Pair, Register, RegisterSet};
use symbols::{Function, Place};

use super::state::{Cell, Content, REGISTERS, State, Usage};
use crate::listing::decode;

/// More than fit in a bank of compiled code.
const MAX_INSTRUCTIONS: usize = 12_000;
const RETURN_ADDRESS_SIZE: i16 = 2;

/// What a call of a routine does to its caller.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Summary {
    /// How many bytes of arguments it takes off the stack.
    pub pops: i16,
    pub reads: RegisterSet,
    pub preserves: RegisterSet,
}

/// An instruction of a [`Graph`].
#[derive(Clone, Debug)]
pub(super) struct Node {
    pub instruction: Instruction,
    pub before: State,
    pub usage: Usage,
    /// The instructions that can come just before it.
    pub previous: BTreeSet<u16>,
}

/// A way out of a routine.
#[derive(Clone, Debug)]
pub(crate) struct Exit {
    /// Where its return address lay, from SP at the start.
    pub slot: i16,
    pub after: State,
    pub is_from_interrupt: bool,
}

/// The instructions that can follow a start, up to the returns. Calls are stepped over.
#[derive(Clone, Debug, Default)]
pub(super) struct Graph {
    pub nodes: BTreeMap<u16, Node>,
    pub exits: BTreeMap<u16, Exit>,
    /// Some path could not be followed to its end.
    has_gaps: bool,
    /// Two paths meet with the stack at different depths, so nothing can be said about it.
    pub is_unbalanced: bool,
}

/// Builds a [`Graph`].
pub(super) struct Walk<'a> {
    pub machine: &'a Machine,
    pub start: Place,
    /// The C function that starts there and its addresses, to which the walk then keeps.
    pub within: Option<(&'a Function, Range<u16>)>,
    pub summary_of: &'a dyn Fn(Place) -> Option<Summary>,
}

impl Walk<'_> {
    pub fn graph(&self) -> Graph {
        let mut graph = Graph::default();
        let mut pending = BTreeSet::new();
        self.reach(
            &mut graph,
            self.start.address,
            &State::default(),
            &mut pending,
        );
        while let Some(address) = pending.pop_first() {
            let mut state = graph.nodes[&address].before.clone();
            let (usage, next) = self.step(&mut graph, address, &mut state);
            graph
                .nodes
                .entry(address)
                .and_modify(|node| node.usage = usage);
            for to in next {
                self.reach(&mut graph, to, &state, &mut pending);
                graph
                    .nodes
                    .entry(to)
                    .and_modify(|node| _ = node.previous.insert(address));
            }
        }
        graph
    }

    /// Takes a path to `address`.
    fn reach(&self, graph: &mut Graph, address: u16, state: &State, pending: &mut BTreeSet<u16>) {
        let is_outside = (self.within.as_ref()).is_some_and(|(_, range)| !range.contains(&address));
        if let Some(node) = graph.nodes.get_mut(&address) {
            graph.is_unbalanced |= node.before.sp != state.sp;
            if node.before.merge(state) {
                pending.insert(address);
            }
        } else if is_outside || graph.nodes.len() == MAX_INSTRUCTIONS {
            graph.has_gaps = true;
        } else {
            let node = Node {
                instruction: self.decode(address),
                before: state.clone(),
                usage: Usage::default(),
                previous: BTreeSet::new(),
            };
            graph.nodes.insert(address, node);
            pending.insert(address);
        }
    }

    fn decode(&self, address: u16) -> Instruction {
        decode(self.machine, self.start.beside(address))
    }

    /// Runs one instruction on `state`, and gives where the CPU may be next.
    fn step(&self, graph: &mut Graph, address: u16, state: &mut State) -> (Usage, Vec<u16>) {
        let instruction = graph.nodes[&address].instruction;
        let after = address.wrapping_add(instruction.size());
        let unless = |condition| (condition != Condition::Always).then_some(after);
        let mut leave = |state: &State, slot: Option<i16>, popped| {
            let mut after = state.clone();
            after.sp = after.sp.wrapping_add(popped);
            let exit = slot.map(|slot| Exit {
                slot,
                after,
                is_from_interrupt: instruction.operation() == Operation::Reti,
            });
            graph.exits.remove(&address);
            graph.has_gaps |= exit.is_none();
            graph.exits.extend(exit.map(|exit| (address, exit)));
        };
        let next = match instruction.control() {
            Control::Next => match state.apply(instruction) {
                Some(usage) => return (usage, vec![after]),
                None => {
                    leave(state, None, 0);
                    Vec::new()
                }
            },
            Control::Call(_, target) => {
                return (self.call(graph, address, target, state), vec![after]);
            }
            Control::Jump(condition, target) => {
                unless(condition).into_iter().chain([target]).collect()
            }
            Control::Return(condition) => {
                leave(state, state.origin_of(state.top()), RETURN_ADDRESS_SIZE);
                unless(condition).into_iter().collect()
            }
            Control::JumpToHl => {
                let slot = state.origin_of([Register::L, Register::H].map(Cell::Register));
                leave(state, slot, 0);
                slot.map_or_else(|| self.cases(after), |_| Vec::new())
            }
            Control::Hang => Vec::new(),
        };
        (Usage::default(), next)
    }

    fn call(&self, graph: &Graph, address: u16, target: u16, state: &mut State) -> Usage {
        let summary = (self.summary_of)(self.start.beside(target)).unwrap_or_else(|| Summary {
            pops: self.infer_pops(graph, address, state.sp).unwrap_or(0),
            ..Summary::default()
        });
        let cells = |set: RegisterSet| {
            let registers = REGISTERS.into_iter().filter(|&it| set.contains(it.into()));
            registers.map(Cell::Register).collect::<Vec<_>>()
        };
        let (reads, writes) = (cells(summary.reads), cells(!summary.preserves));
        for &cell in &writes {
            state.set(cell, Content::Unknown);
        }
        state.sp = state.sp.wrapping_add(summary.pops);
        Usage { reads, writes }
    }

    /// What a call through a pointer must take off the stack, for a statement of C to leave it as
    /// deep as it found it.
    fn infer_pops(&self, graph: &Graph, call: u16, sp: i16) -> Option<i16> {
        let (function, _) = self.within.as_ref()?;
        let starts = function.lines.iter().map(|line| line.place.address);
        let statement = starts.clone().rfind(|&start| start <= call)?;
        let next_statement = starts.clone().find(|&start| start > call)?;
        let mut rest = State::default();
        let mut address = call.wrapping_add(self.decode(call).size());
        while (call..next_statement).contains(&address) {
            let instruction = self.decode(address);
            let is_push = matches!(instruction.operation(), Operation::Push(_));
            if is_push || instruction.control() != Control::Next {
                break;
            }
            rest.apply(instruction)?;
            address = address.wrapping_add(instruction.size());
        }
        let depth = graph.nodes.get(&statement)?.before.sp;
        Some(depth.wrapping_sub(sp).wrapping_sub(rest.sp).max(0))
    }

    /// The cases of a `switch`, whose table follows its `JP HL`: as jumps, or as addresses.
    fn cases(&self, table: u16) -> Vec<u16> {
        let Some((_, range)) = &self.within else {
            return Vec::new();
        };
        let is_jump = |&at: &u16| self.decode(at).operation() == Operation::Jp(Condition::Always);
        let jumps: Vec<_> = (table..range.end).step_by(3).take_while(is_jump).collect();
        if !jumps.is_empty() {
            return jumps;
        }
        let words = (table..range.end).step_by(2);
        let words = words.map(|at| self.start.beside(at).peek_word(self.machine));
        words.take_while(|word| range.contains(word)).collect()
    }
}

impl Graph {
    /// The way out, if all agree on where the return address is and on what is popped.
    pub fn exit(&self) -> Option<Exit> {
        let mut exits = self.exits.values();
        let mut exit = exits.next().filter(|_| !self.is_unbalanced)?.clone();
        for other in exits {
            if (other.slot, other.after.sp) != (exit.slot, exit.after.sp) {
                return None;
            }
            exit.after.merge(&other.after);
        }
        Some(exit)
    }

    /// For a graph that starts at a routine's first instruction.
    pub fn summary(&self) -> Option<Summary> {
        let exit = self.exit().filter(|exit| exit.slot == 0)?;
        let mut summary = Summary {
            pops: exit.after.sp.wrapping_sub(RETURN_ADDRESS_SIZE),
            ..Summary::default()
        };
        for register in REGISTERS {
            let cell = Cell::Register(register);
            let is_intact = |state: &State| state.get(cell) == Content::Initial(cell);
            let is_preserved = is_intact(&exit.after) && !self.has_gaps;
            // To push a register only to give it back, or AF to make room, is no use of it.
            let is_read_by = |node: &Node| {
                let is_idle = matches!(node.instruction.operation(),
                    Operation::Push(pair) if is_preserved || pair == Pair::Af);
                !is_idle && is_intact(&node.before) && node.usage.reads.contains(&cell)
            };
            summary.preserves.set(register.into(), is_preserved);
            (summary.reads).set(register.into(), self.nodes.values().any(is_read_by));
        }
        Some(summary)
    }
}

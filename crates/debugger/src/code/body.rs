//! The compiled code of one C function: where its statements start, and how values flow in it.

use std::collections::{BTreeMap, BTreeSet};

use sm83::{Operation, Pair, Register};
use symbols::Function;

use super::graph::Graph;
use super::state::{Cell, halves};
use super::statements::{self, Statement};

/// One stay of a value in a cell: the writes that may have put it there, and where it is needed.
#[derive(Clone, Debug, Default)]
pub(super) struct Stay {
    /// The instructions before which the cell holds a value that will be read.
    pub live: BTreeSet<u16>,
    /// None stands for what the cell held as the function began.
    pub writes: BTreeSet<Option<u16>>,
}

#[derive(Debug)]
pub(crate) struct Body {
    pub(super) graph: Graph,
    start: u16,
    /// In order of address.
    pub statements: Vec<Statement>,
    /// Where a register's value waits on the stack, by instruction, while the register is lent out.
    saved: BTreeMap<u16, Vec<(Register, i16)>>,
}

impl Body {
    pub(super) fn new(function: &Function, graph: Graph) -> Self {
        let mut body = Self {
            statements: statements::find(function, &graph),
            graph,
            start: function.start.address,
            saved: BTreeMap::new(),
        };
        body.find_saves();
        body
    }

    /// Pairs each `POP` with a `PUSH` of the same registers earlier in its statement.
    fn find_saves(&mut self) {
        let mut pushes = Vec::<(u16, Pair, i16)>::new();
        for (&address, node) in &self.graph.nodes {
            let sp = node.before.sp;
            // What SP has passed was an argument.
            pushes.retain(|&(.., slot)| slot >= sp && !self.starts_statement(address));
            match node.instruction.operation() {
                Operation::Push(pair) => pushes.push((address, pair, sp.wrapping_sub(2))),
                Operation::Pop(pair) => {
                    let Some((push, ..)) = pushes.pop_if(|it| (it.1, it.2) == (pair, sp)) else {
                        continue;
                    };
                    let slots = halves(pair).into_iter().zip([sp, sp.wrapping_add(1)]);
                    let slots = slots.filter_map(|(half, slot)| Some((half?, slot)));
                    for (&between, _) in self.graph.nodes.range(push..=address) {
                        self.saved.entry(between).or_default().extend(slots.clone());
                    }
                }
                _ => {}
            }
        }
    }

    pub fn contains(&self, address: u16) -> bool {
        self.graph.nodes.contains_key(&address)
    }

    /// How many bytes the function has on the stack before the instruction at `address`.
    pub fn depth_at(&self, address: u16) -> Option<i16> {
        let node = self.graph.nodes.get(&address)?;
        (!self.graph.is_unbalanced).then_some(node.before.sp.wrapping_neg())
    }

    /// Whether it returns with `RETI`.
    pub fn is_handler(&self) -> bool {
        self.graph.exits.values().any(|exit| exit.is_from_interrupt)
    }

    /// The statement that the instruction at `address` is part of.
    pub fn statement_at(&self, address: u16) -> Option<&Statement> {
        let after = (self.statements).partition_point(|it| it.line.place.address <= address);
        self.statements.get(after.saturating_sub(1))
    }

    pub(super) fn starts_statement(&self, address: u16) -> bool {
        self.statement_at(address)
            .is_some_and(|it| it.line.place.address == address)
    }

    /// Where the value that belongs in `cell` is at `address`, which is elsewhere while it is saved.
    pub(super) fn whereabouts(&self, cell: Cell, address: u16) -> Cell {
        let sp = self.graph.nodes[&address].before.sp;
        let mut saves = self.saved.get(&address).into_iter().flatten().rev();
        let save = saves.find(|&&(register, _)| Cell::Register(register) == cell);
        save.filter(|&&(_, slot)| slot >= sp)
            .map_or(cell, |&(_, slot)| Cell::Stack(slot))
    }

    /// A cell that still holds what `register` held as the function began. What was pushed for a
    /// call does not count, since the callee may change its arguments.
    pub(super) fn copy_of(&self, register: Register, address: u16) -> Option<Cell> {
        let start = self.statement_at(address)?.line.place.address.min(address);
        let frame_end = self.graph.nodes[&start].before.sp;
        let saves = self.saved.get(&address).map_or(&[][..], Vec::as_slice);
        let mut copies = self.graph.nodes[&address]
            .before
            .copies_of(Cell::Register(register));
        copies.find(|&cell| match cell {
            Cell::Stack(slot) => slot >= frame_end || saves.iter().any(|save| save.1 == slot),
            Cell::Register(_) => true,
        })
    }

    fn is_saved(&self, cell: Cell, address: u16) -> bool {
        let mut saves = self.saved.get(&address).into_iter().flatten();
        saves.any(|&(register, _)| Cell::Register(register) == cell)
    }

    fn writes(&self, cell: Cell, address: u16) -> bool {
        self.graph.nodes[&address].usage.writes.contains(&cell) && !self.is_saved(cell, address)
    }

    /// Goes back from `address` to the writes whose value `cell` may hold there.
    pub(super) fn trace_back(&self, cell: Cell, address: u16) -> Stay {
        let mut stay = Stay::default();
        let mut pending = vec![address];
        while let Some(address) = pending.pop() {
            if !stay.live.insert(address) {
                continue;
            }
            stay.writes.extend((address == self.start).then_some(None));
            for &before in &self.graph.nodes[&address].previous {
                match self.writes(cell, before) {
                    true => _ = stay.writes.insert(Some(before)),
                    false => pending.push(before),
                }
            }
        }
        stay
    }

    /// Every stay in `cell` of a value that is read.
    pub(super) fn stays(&self, cell: Cell) -> Vec<Stay> {
        let mut stays = Vec::<Stay>::new();
        for (&address, node) in &self.graph.nodes {
            // A register is saved because it is needed, but its reads meanwhile may be of another value.
            let is_lent = self.whereabouts(cell, address) != cell;
            let is_push = matches!(node.instruction.operation(), Operation::Push(_));
            let is_idle = is_push && self.is_saved(cell, address) && !is_lent;
            let is_read = node.usage.reads.contains(&cell) && !is_idle;
            let is_intact = || !is_lent || !self.is_changed_since_save(cell, address);
            if !is_read || !is_intact() || stays.iter().any(|stay| stay.live.contains(&address)) {
                continue;
            }
            let mut stay = self.trace_back(cell, address);
            let writes = stay.writes.clone();
            for mut joined in stays.extract_if(.., |other| !other.writes.is_disjoint(&writes)) {
                stay.live.append(&mut joined.live);
                stay.writes.append(&mut joined.writes);
            }
            stays.push(stay);
        }
        stays
    }

    fn is_changed_since_save(&self, cell: Cell, address: u16) -> bool {
        let earlier = self.graph.nodes.range(..address).rev();
        let mut since = earlier.take_while(|&(&at, _)| self.is_saved(cell, at));
        since.any(|(_, node)| node.usage.writes.contains(&cell))
    }
}

//! Where each line of a function truly starts.
//!
//! When SDCC's optimiser merges instructions of two lines, it files them all under the later one.
//! A breakpoint there would stop too early, or when the line is not going to run at all.

use sm83::{Arithmetic, Condition, Control, Operand, Operation, Pointer, Register, Registers};
use symbols::{Function, Line, Place};

use super::graph::Graph;

/// Where the CPU is about to begin a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Statement {
    pub line: Line,
    /// In `if (x) return;` one conditional jump can be all of the second line's code. That line
    /// is only begun if the jump is taken.
    pub condition: Condition,
}

impl Statement {
    /// Whether the CPU, if it is at `pc`, is about to begin this.
    pub fn begins(&self, pc: Place, registers: &Registers) -> bool {
        self.line.place.matches(pc) && registers.meet(self.condition)
    }
}

/// The lines that the code can reach, in order of address.
pub(super) fn find(function: &Function, graph: &Graph) -> Vec<Statement> {
    let lines = &function.lines;
    let statement = |&line: &Line| {
        let start = true_start(&line, lines, graph)?;
        let instruction = graph.nodes.get(&start)?.instruction;
        let next = start.wrapping_add(instruction.size());
        let is_alone = lines.iter().any(|other| other.place.address == next);
        let condition = match instruction.control() {
            Control::Jump(when, _) | Control::Call(when, _) | Control::Return(when) if is_alone => {
                when
            }
            _ => Condition::Always,
        };
        let mut line = line;
        line.place = line.place.beside(start);
        Some(Statement { line, condition })
    };
    let mut statements: Vec<_> = lines.iter().filter_map(statement).collect();
    statements.sort_by_key(|statement| statement.line.place);
    statements
}

/// None if the line has no code of its own there.
fn true_start(line: &Line, lines: &[Line], graph: &Graph) -> Option<u16> {
    let start = line.place.address;
    let node = graph.nodes.get(&start)?;
    let is_loop_head = node.previous.iter().any(|&from| from > start);
    let is_shared = |other: &Line| other.place == line.place && other.number < line.number;
    let follows_another = lines.iter().any(is_shared);
    // Work that was lifted out of a loop or a branch comes ahead of the lines that guard it.
    let mut later = lines
        .iter()
        .filter(|it| it.place > line.place && it.file == line.file);
    let is_ahead = later
        .clone()
        .next()
        .is_some_and(|next| next.number <= line.number);
    if is_ahead && start != lines[0].place.address && later.any(|it| it.number == line.number) {
        return None;
    }
    let is_last_here = !lines
        .iter()
        .any(|it| it.place == line.place && it.number > line.number);
    let after_test = after_merged_test(start, graph)
        .filter(|_| is_last_here && (is_loop_head || follows_another));
    Some(after_test.unwrap_or(start + u16::from(is_merged_store(start, graph))))
}

/// A line's last store and the next line's first step of HL become `LD (HL+),A`. Until that has
/// run, the variable has its old value.
fn is_merged_store(start: u16, graph: &Graph) -> bool {
    let node = &graph.nodes[&start];
    let is_store = matches!(
        node.instruction.operation(),
        Operation::Ld(Operand::Memory(Pointer::HlUp | Pointer::HlDown), _)
    );
    let falls_here = |&before: &u16| graph.nodes[&before].instruction.control() == Control::Next;
    is_store && node.previous.len() == 1 && node.previous.iter().all(falls_here)
}

/// A test by `SUB` becomes one by `CP` when the line that it guards needs the same value in A.
fn after_merged_test(start: u16, graph: &Graph) -> Option<u16> {
    let mut following = graph
        .nodes
        .range(start..)
        .map(|(&at, node)| (at, node.instruction.operation()));
    let [load, test, jump, after] = [(); 4].map(|()| following.next());
    let is_merged = matches!(
        (load?.1, test?.1, jump?.1),
        (
            Operation::Ld(Operand::Register(Register::A), _),
            Operation::Alu(Arithmetic::Cp, _),
            Operation::Jr(when) | Operation::Jp(when),
        ) if when != Condition::Always
    );
    is_merged.then_some(after?.0)
}

//! Where an argument or a local is at an instruction, if that can be known.
//!
//! A `.cdb` gives each a home, but the compiler keeps other values there before and after, and may
//! keep a later value of the variable elsewhere. So a home is believed only where every write that
//! reaches it was of this variable, and no assignment can have passed it by.

use sm83::{Operation, Register};
use symbols::{Function, Program, Role, Storage, Variable};

use super::assignments::Assignments;
use super::body::{Body, Stay};
use super::graph::Node;
use super::state::{Cell, Content};

/// Where the bytes of a variable are.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Home {
    /// In these cells, low byte first.
    Cells(Vec<Cell>),
    /// On the stack from this offset on.
    Stack(i16),
    /// It still equals what these registers held as the function began.
    AsPassed {
        registers: Vec<Register>,
        /// Where that is now, if anywhere.
        copies: Option<Vec<Cell>>,
    },
}

/// The search for one variable.
pub(super) struct Search<'a> {
    body: &'a Body,
    function: &'a Function,
    variable: &'a Variable,
    /// None without the source.
    assignments: Option<Assignments>,
}

impl<'a> Search<'a> {
    pub fn new(
        body: &'a Body,
        function: &'a Function,
        variable: &'a Variable,
        program: &Program,
    ) -> Self {
        Self {
            body,
            function,
            variable,
            assignments: Assignments::of(&variable.name, function, program),
        }
    }

    /// Before the instruction at `address`.
    pub fn home_at(&self, address: u16) -> Option<Home> {
        let sp = self.body.depth_at(address)?.wrapping_neg();
        if let Role::RegisterArgument(passed) = &self.variable.role
            && !passed.is_empty()
            && self.is_as_passed(passed, address)
        {
            let copies = passed.iter().map(|&it| self.body.copy_of(it, address));
            return Some(Home::AsPassed {
                registers: passed.clone(),
                copies: copies.collect(),
            });
        }
        match self.variable.storage {
            Storage::Stack(offset) if offset < sp => None,
            Storage::Stack(offset) if self.stays_in_memory(offset) => Some(Home::Stack(offset)),
            Storage::Stack(offset) => self.is_at_home(address).then_some(Home::Stack(offset)),
            _ if self.is_at_home(address) => {
                let cells = cells_of(self.variable).into_iter();
                Some(Home::Cells(
                    cells.map(|it| self.body.whereabouts(it, address)).collect(),
                ))
            }
            _ => None,
        }
    }

    /// Whether an argument still has the value that it came with.
    fn is_as_passed(&self, passed: &[Register], address: u16) -> bool {
        let statements = self.body.statements.iter().map(|it| it.line.place.address);
        let first = statements
            .clone()
            .find(|&start| start > self.function.start.address);
        let state = &self.body.graph.nodes[&address].before;
        let is_unmoved = |&register: &Register| {
            let cell = Cell::Register(register);
            let stays = self.body.stays(cell);
            let mut stays = stays.iter().filter(|stay| stay.live.contains(&address));
            state.get(cell) == Content::Initial(cell) && stays.next().is_some()
        };
        // A loop can come back to the first statement.
        let is_copied = |&it: &Register| self.body.copy_of(it, address).is_some();
        let is_in_prologue = address == self.function.start.address
            || first.is_some_and(|first| address <= first && statements.count() > 2);
        is_in_prologue && passed.iter().all(is_copied) && !self.is_past_assignment(address)
            || match &self.assignments {
                Some(assignments) => assignments.count == 0,
                None => passed.iter().all(is_unmoved),
            }
    }

    /// Whether the source assigns to it above the line of `address`.
    fn is_past_assignment(&self, address: u16) -> bool {
        address != self.function.start.address && self.last_assignment_above(address).is_some()
    }

    fn last_assignment_above(&self, address: u16) -> Option<u32> {
        let line = self.body.statement_at(address)?.line.number;
        self.assignments
            .as_ref()?
            .lines
            .range(..line)
            .next_back()
            .copied()
    }

    /// Whether the last assignment above put nothing in its home, as one whose result is unused does.
    fn was_passed_by(&self, cell: Cell, address: u16) -> bool {
        self.last_assignment_above(address)
            .is_some_and(|assignment| {
                let line_of = |at| self.body.statement_at(at).map(|it| it.line.number);
                let mut nodes = self.body.graph.nodes.iter();
                let writes_since = |(&at, node): (&u16, &Node)| {
                    node.usage.writes.contains(&cell)
                        && (Some(assignment)..line_of(address)).contains(&line_of(at))
                };
                !nodes.any(writes_since)
            })
    }

    /// Whether it is an array, a struct, or has had its address taken, and so is never moved.
    fn stays_in_memory(&self, offset: i16) -> bool {
        let is_slot = |other: &Variable| {
            other.role == Role::Temporary && other.storage == Storage::Stack(offset)
        };
        match self.variable.role {
            _ if self.variable.of_type.is_aggregate() => true,
            Role::Local => !self.function.variables.iter().any(is_slot),
            Role::StackArgument => self
                .assignments
                .as_ref()
                .is_none_or(|it| it.count == 0 || it.is_lent),
            _ => false,
        }
    }

    fn is_at_home(&self, address: u16) -> bool {
        let cells = cells_of(self.variable);
        let is_held = |(index, &cell): (usize, &Cell)| {
            let stays = self.own_stays(cell, index);
            let is_needed = stays.iter().any(|stay| stay.live.contains(&address));
            let is_own = |write: &Option<u16>| {
                stays.iter().any(|stay| stay.writes.contains(write))
                    || write.is_some() && self.has_to_itself(cell)
            };
            let writes = || self.body.trace_back(cell, address).writes;
            is_needed || self.keeps_its_last_value(cell, &stays) && writes().iter().all(is_own)
        };
        cells
            .first()
            .is_some_and(|&low| !self.was_passed_by(low, address))
            && !self.may_count_backwards()
            && cells.iter().enumerate().all(is_held)
    }

    /// Once the code has no more use for a value, a later one may be put elsewhere, or nowhere.
    fn keeps_its_last_value(&self, cell: Cell, stays: &[Stay]) -> bool {
        let writes = stays.iter().flat_map(|stay| &stay.writes).flatten();
        let lines: Vec<_> = writes
            .filter_map(|&at| Some(self.body.statement_at(at)?.line.number))
            .collect();
        let all_arrive = |it: &Assignments| {
            lines.len() >= it.count && it.lines.iter().all(|line| lines.contains(line))
        };
        let allowed = usize::from(!self.variable.is_argument());
        match &self.assignments {
            Some(assignments) => assignments.count <= allowed || all_arrive(assignments),
            None => matches!(cell, Cell::Stack(_)),
        }
    }

    /// The compiler turns a `for` round if its body does not use the counter.
    fn may_count_backwards(&self) -> bool {
        let Some(&low) = cells_of(self.variable).first() else {
            return false;
        };
        let mut writes = self
            .own_stays(low, 0)
            .into_iter()
            .flat_map(|stay| stay.writes)
            .flatten();
        let counts_down = writes.any(|write| {
            let operation = self.body.graph.nodes[&write].instruction.operation();
            matches!(operation, Operation::Dec(_) | Operation::DecPair(_))
        });
        let is_only_a_counter = self
            .assignments
            .as_ref()
            .is_none_or(|it| !it.is_used_elsewhere);
        counts_down && is_only_a_counter && !self.variable.is_argument()
    }

    /// The stays in one cell of its home that are of this variable, and not of another value.
    fn own_stays(&self, cell: Cell, index: usize) -> Vec<Stay> {
        let mut stays = self.body.stays(cell);
        stays.retain(|stay| !stay.writes.contains(&None) || self.is_passed_in(cell, stay, index));
        if self.has_to_itself(cell) {
            return stays;
        }
        // A value that does not outlast its statement is a temporary.
        stays.retain(|stay| stay.live.iter().any(|&at| self.body.starts_statement(at)));
        let (mut own, mut others): (Vec<_>, Vec<_>) =
            (stays.into_iter()).partition(|stay| self.is_passed_in(cell, stay, index));
        others.retain(|stay| {
            stay.writes
                .iter()
                .flatten()
                .all(|&write| self.may_be_assigned_by(write))
        });
        let has_rival = self.rivals(cell).next().is_some();
        let is_only_candidate = others.len() == 1 && !has_rival && !self.variable.is_argument();
        if self.assignments.is_some() || is_only_candidate {
            own.append(&mut others);
        }
        own
    }

    /// Whether a stay begins with this byte of the argument as it was passed.
    fn is_passed_in(&self, cell: Cell, stay: &Stay, index: usize) -> bool {
        let original = match &self.variable.role {
            Role::StackArgument => cell,
            Role::RegisterArgument(passed) if index < passed.len() => Cell::Register(passed[index]),
            _ => return false,
        };
        let holds_it =
            |at: &u16| self.body.graph.nodes[at].before.get(cell) == Content::Initial(original);
        cell == original && stay.writes.contains(&None) || stay.live.iter().any(holds_it)
    }

    fn may_be_assigned_by(&self, write: u16) -> bool {
        self.body.statement_at(write).is_some_and(|statement| {
            let line = &statement.line;
            let is_assigned = |it: &Assignments| it.lines.contains(&line.number);
            self.function.is_in_scope(self.variable, line)
                && self.assignments.as_ref().is_none_or(is_assigned)
        })
    }

    /// The other variables whose home `cell` is, and whose scope meets this one's.
    fn rivals(&self, cell: Cell) -> impl Iterator<Item = &Variable> {
        let function = self.function;
        function.variables.iter().filter(move |other| {
            let is_in_both = |line| {
                function.is_in_scope(other, line) && function.is_in_scope(self.variable, line)
            };
            other.role != Role::Temporary
                && !std::ptr::eq(*other, self.variable)
                && cells_of(other).contains(&cell)
                && function.lines.iter().any(is_in_both)
        })
    }

    /// Whether nothing else is ever kept in `cell`.
    fn has_to_itself(&self, cell: Cell) -> bool {
        let users = self
            .function
            .variables
            .iter()
            .filter(|it| cells_of(it).contains(&cell));
        // A local on the stack is listed twice, the second time as a temporary.
        let own_entries = 1 + usize::from(self.variable.role == Role::Local);
        matches!(cell, Cell::Stack(_)) && users.count() <= own_entries
    }
}

fn cells_of(variable: &Variable) -> Vec<Cell> {
    match &variable.storage {
        Storage::Registers(registers) => registers.iter().copied().map(Cell::Register).collect(),
        &Storage::Stack(offset) => {
            let steps = 0..variable.of_type.size().cast_signed();
            steps
                .map(|step| Cell::Stack(offset.wrapping_add(step)))
                .collect()
        }
        _ => Vec::new(),
    }
}

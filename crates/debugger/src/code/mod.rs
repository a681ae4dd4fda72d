//! What the ROM's code shows that its symbols do not: how deep the stack is at each instruction,
//! where each line truly starts, and where each local is. The SM83 has no frame pointer to ask.

mod assignments;
mod body;
mod graph;
mod homes;
mod state;
mod statements;

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use bus::Machine;
use symbols::{Function, Line, Place, Symbols};

pub(crate) use body::Body;
pub(crate) use graph::Exit;
use graph::{Graph, Summary, Walk};
pub(crate) use homes::Home;
pub(crate) use state::{Cell, Content};
pub(crate) use statements::Statement;

/// How many calls deep a routine is followed to learn what it does to the stack.
const MAX_CALL_DEPTH: usize = 32;
const BANK_SIZE: u16 = 0x4000;
const ROM_END: u16 = 0x8000;

/// A program's symbols together with its code, which is read as it is needed. Clones share it.
#[derive(Clone, Debug, Default)]
pub struct Code(Arc<Shared>);

#[derive(Debug, Default)]
struct Shared {
    symbols: Symbols,
    rom_crc: u32,
    /// For each function of the program.
    bodies: Vec<OnceLock<Body>>,
    summaries: Mutex<HashMap<Place, Option<Summary>>>,
    homes: Mutex<HashMap<(Place, usize), Option<Home>>>,
}

impl Code {
    /// For the ROM that is in `machine`.
    pub fn new(symbols: &Symbols, machine: &Machine) -> Self {
        let functions = symbols.program().map_or(0, |it| it.functions().len());
        Self(Arc::new(Shared {
            symbols: symbols.clone(),
            rom_crc: machine.cartridge().rom_crc(),
            bodies: std::iter::repeat_with(OnceLock::new)
                .take(functions)
                .collect(),
            ..Shared::default()
        }))
    }

    /// Whether it was made for these.
    pub fn is_of(&self, symbols: &Symbols, machine: &Machine) -> bool {
        self.0.symbols.is_same(symbols) && self.0.rom_crc == machine.cartridge().rom_crc()
    }

    /// The symbols.
    pub fn symbols(&self) -> &Symbols {
        &self.0.symbols
    }

    /// The C functions, of which there are none without a `.cdb`.
    pub fn functions(&self) -> &[Function] {
        self.symbols().program().map_or(&[], |it| it.functions())
    }

    /// The line of C that the instruction at `place` is part of.
    pub fn line_at(&self, place: Place, machine: &Machine) -> Option<Line> {
        let (_, body) = self.function_at(place, machine)?;
        Some(body.statement_at(place.address)?.line)
    }

    /// The function that the instruction at `place` is part of.
    pub(crate) fn function_at(
        &self,
        place: Place,
        machine: &Machine,
    ) -> Option<(&Function, &Body)> {
        let index = self.index_before(place)?;
        let body = self.body(index, machine);
        body.contains(place.address)
            .then(|| (&self.functions()[index], body))
    }

    /// The statements of a file's first line from `number` on that has any.
    pub(crate) fn statements_from(
        &self,
        file: usize,
        number: u32,
        machine: &Machine,
    ) -> Vec<Statement> {
        let is_candidate = |line: &Line| line.file == file && line.number >= number;
        let lines = self.functions().iter().flat_map(|function| &function.lines);
        let mut numbers: Vec<_> = lines
            .filter(|it| is_candidate(it))
            .map(|it| it.number)
            .collect();
        numbers.sort_unstable();
        let statements_of = |number| {
            let is_wanted = |line: &Line| (line.file, line.number) == (file, number);
            let functions = self.functions().iter().enumerate();
            let owners = functions.filter(|(_, function)| function.lines.iter().any(is_wanted));
            let statements = owners.flat_map(|(index, _)| &self.body(index, machine).statements);
            statements
                .filter(|it| is_wanted(&it.line))
                .copied()
                .collect::<Vec<_>>()
        };
        let mut found = numbers.into_iter().map(statements_of);
        found.find(|it| !it.is_empty()).unwrap_or_default()
    }

    /// Where the variable with this index is before the instruction at `place`, which is in its function.
    pub(crate) fn home(&self, variable: usize, place: Place, machine: &Machine) -> Option<Home> {
        let (function, body) = self.function_at(place, machine)?;
        let program = self.symbols().program()?;
        let search = || homes::Search::new(body, function, &function.variables[variable], program);
        let mut homes = self.0.homes.lock().unwrap_or_else(PoisonError::into_inner);
        let home = homes.entry((place, variable));
        home.or_insert_with(|| search().home_at(place.address))
            .clone()
    }

    /// How the routine that is at `place` will return, found by reading on from there.
    pub(crate) fn exit_from(&self, place: Place, machine: &Machine) -> Option<Exit> {
        self.follow(place, &[], machine).exit()
    }

    fn index_before(&self, place: Place) -> Option<usize> {
        let functions = self.functions();
        let search = |bank| {
            let after = functions.partition_point(|it| it.start <= Place { bank, ..place });
            after
                .checked_sub(1)
                .filter(|&index| functions[index].start.bank == bank)
        };
        // The functions of a ROM with no mapper have no bank.
        search(place.bank).or_else(|| search(None))
    }

    fn body(&self, index: usize, machine: &Machine) -> &Body {
        self.0.bodies[index].get_or_init(|| {
            let function = &self.functions()[index];
            let start = function.start;
            let next = self.functions().get(index + 1).map(|next| next.start);
            let last_line = function.lines.last().map_or(start, |line| line.place);
            let labels = self.symbols().places().map(|(_, place)| place);
            let later = labels
                .filter(|&place| place > last_line)
                .take(1)
                .chain(next);
            let ends = later
                .filter(|place| place.bank == start.bank)
                .map(|place| place.address);
            let walk = Walk {
                machine,
                start,
                within: Some((function, start.address..ends.fold(ROM_END, u16::min))),
                summary_of: &|routine| self.summary(routine, &[], machine),
            };
            Body::new(function, walk.graph())
        })
    }

    fn follow(&self, start: Place, callers: &[Place], machine: &Machine) -> Graph {
        let walk = Walk {
            machine,
            start,
            within: None,
            summary_of: &|routine| self.summary(routine, callers, machine),
        };
        walk.graph()
    }

    fn summary(&self, routine: Place, callers: &[Place], machine: &Machine) -> Option<Summary> {
        let routine = self.fixed_place(routine, machine)?;
        let summaries = || {
            self.0
                .summaries
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
        };
        if let Some(&known) = summaries().get(&routine) {
            return known;
        }
        if callers.contains(&routine) || callers.len() == MAX_CALL_DEPTH {
            return None;
        }
        let callers = [callers, &[routine]].concat();
        let summary = self.follow(routine, &callers, machine).summary();
        summaries().insert(routine, summary);
        summary
    }

    /// Where a call goes, unless that depends on the moment: on RAM, or on the bank that is mapped.
    fn fixed_place(&self, routine: Place, machine: &Machine) -> Option<Place> {
        let has_banks = machine.cartridge().rom().len() > ROM_END.into();
        match routine.address {
            ROM_END.. => None,
            BANK_SIZE.. if routine.bank.is_none() && has_banks => {
                let starts = self.functions().iter().map(|function| function.start);
                let mut candidates = starts.filter(|start| start.address == routine.address);
                candidates.next().filter(|_| candidates.next().is_none())
            }
            _ => Some(routine),
        }
    }
}

//! Functions, their lines and their variables.

use sm83::Register;

use super::source::SourceFile;
use super::types::{Record, Type};
use crate::Place;

/// How far above its first code the name of a function may stand.
const LINES_OF_HEADING: u32 = 3;

/// The lines, functions, variables and types of a program that was built with `--debug`.
#[derive(Clone, Debug, Default)]
pub struct Program {
    pub(super) files: Vec<SourceFile>,
    /// In order of place.
    pub(super) functions: Vec<Function>,
    pub(super) globals: Vec<Variable>,
    pub(super) records: Vec<Record>,
}

/// A C function.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Function {
    /// Its name in C.
    pub name: String,
    /// The name of its `.c` file, without the ending.
    pub module: String,
    /// Whether it is private to that file.
    pub is_static: bool,
    /// Its first instruction.
    pub start: Place,
    /// Where the code of each line starts, in order of address and then of line.
    pub lines: Vec<Line>,
    /// Its arguments in order, then its locals and statics, and the compiler's own temporaries.
    pub variables: Vec<Variable>,
}

/// The start of some code of a source line. A line can have several, as that of a `for` does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Line {
    /// Where the code is.
    pub place: Place,
    /// An index into [`Program::files`].
    pub file: usize,
    /// Counted from 1.
    pub number: u32,
    /// The innermost block that it is in.
    pub block: Block,
}

/// A scope within a function.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Block {
    /// Blocks are numbered in the order in which they open.
    pub(super) number: u32,
    /// The depth in braces, then in declarations that follow statements.
    pub(super) depth: (u32, u32),
}

impl Block {
    /// The depth of a function's arguments and first locals.
    pub(super) const OUTERMOST: (u32, u32) = (1, 0);
}

/// A variable.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Variable {
    /// Its name in C.
    pub name: String,
    /// Its type.
    pub of_type: Type,
    /// What kind of variable it is.
    pub role: Role,
    /// Where the compiler says that it is.
    pub storage: Storage,
    /// Where it is declared, if in a function.
    pub block: Block,
}

/// What kind of variable one is.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Role {
    /// Seen by the whole program.
    Global,
    /// The same, but only declared in C: a library's, or a register of the hardware.
    External,
    /// Private to this module.
    FileStatic(String),
    /// An argument that the caller passes on the stack.
    StackArgument,
    /// An argument that arrives in these registers, low byte first. There are none if the `.cdb`
    /// does not show which.
    RegisterArgument(Vec<Register>),
    /// Declared in a function.
    Local,
    /// A slot of the stack that the compiler keeps values in, a local's or its own.
    Temporary,
}

/// Where the compiler says that a variable is.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Storage {
    /// Always here.
    Fixed(Place),
    /// At this offset from where SP stood as its function began.
    Stack(i16),
    /// In these registers, low byte first, but only for some part of its function.
    Registers(Vec<Register>),
    /// It was optimised away.
    Nowhere,
}

impl Variable {
    /// Whether it is an argument of its function.
    pub fn is_argument(&self) -> bool {
        matches!(self.role, Role::StackArgument | Role::RegisterArgument(_))
    }

    /// Where it is, if that never changes.
    pub fn place(&self) -> Option<Place> {
        match self.storage {
            Storage::Fixed(place) => Some(place),
            _ => None,
        }
    }
}

impl Function {
    /// Whether `variable` can be named on `line`.
    pub fn is_in_scope(&self, variable: &Variable, line: &Line) -> bool {
        let outer = variable.block;
        if variable.is_argument() || outer.depth <= Block::OUTERMOST {
            return true;
        }
        // A block ends where the next opens that is no deeper.
        let blocks = self.lines.iter().map(|line| line.block);
        let blocks = blocks.chain(self.variables.iter().map(|variable| variable.block));
        let end = blocks
            .filter(|block| block.number > outer.number && block.depth <= outer.depth)
            .filter(|block| block.depth >= Block::OUTERMOST)
            .map(|block| block.number)
            .min();
        let numbers = outer.number..end.unwrap_or(u32::MAX);
        // The compiler files some lines of a block under the one around it.
        let inside = || {
            let lines = self.lines.iter().filter(|it| it.file == line.file);
            lines.filter(|it| numbers.contains(&it.block.number))
        };
        inside().any(|it| it.number <= line.number) && inside().any(|it| it.number >= line.number)
    }
}

impl Program {
    /// The files that have code.
    pub fn files(&self) -> &[SourceFile] {
        &self.files
    }

    /// The functions, in order of bank and address.
    pub fn functions(&self) -> &[Function] {
        &self.functions
    }

    /// The variables that are declared outside functions.
    pub fn globals(&self) -> &[Variable] {
        &self.globals
    }

    /// The members of a [`Type::Record`].
    pub fn record(&self, index: usize) -> Option<&Record> {
        self.records.get(index)
    }

    /// The name and place of each function and global, statics last.
    pub(crate) fn labels(&self) -> impl Iterator<Item = (&str, Place)> {
        self.exported().chain(self.placed(true))
    }

    /// Those that the linker also lists.
    pub(crate) fn exported(&self) -> impl Iterator<Item = (&str, Place)> {
        self.placed(false)
    }

    fn placed(&self, is_static: bool) -> impl Iterator<Item = (&str, Place)> {
        let functions = self.functions.iter();
        let functions = functions.filter(move |function| function.is_static == is_static);
        let globals = self.globals.iter();
        let globals =
            globals.filter(move |global| matches!(global.role, Role::FileStatic(_)) == is_static);
        functions
            .map(|function| (function.name.as_str(), function.start))
            .chain(globals.filter_map(|global| Some((global.name.as_str(), global.place()?))))
    }

    pub(crate) fn read_sources(&mut self, mut read: impl FnMut(&SourceFile) -> Option<String>) {
        for (index, file) in self.files.iter_mut().enumerate() {
            let Some(candidate) = read(file).map(|text| file.with_text(&text)) else {
                continue;
            };
            let verdicts = self.functions.iter().filter_map(|function| {
                let first = function.lines.first().filter(|line| line.file == index)?;
                let mut heading = (first.number.saturating_sub(LINES_OF_HEADING)..=first.number)
                    .filter_map(|it| candidate.line(it));
                Some(heading.any(|text| text.contains(&function.name)))
            });
            // A macro may name a few. If most are elsewhere, this is another file of that name, or an edited one.
            if verdicts
                .map(|is_there| if is_there { 1 } else { -1 })
                .sum::<i32>()
                >= 0
            {
                *file = candidate;
            }
        }
    }
}

//! One moment of a game, as variables and expressions see it.

use std::cell::OnceCell;

use bus::Machine;
use hitbox::Tracker;
use symbols::{Function, Line, Place, Program, Role, SourceFile, Storage, Variable};

use crate::code::{Cell, Code, Home};
use crate::stack::Unwinder;
use crate::value::{Datum, Number};
use crate::{Call, StackFrame, Value};

/// A machine with what is known of its program, and the frame of the stack that names are seen from.
#[derive(Clone)]
pub struct Context<'a> {
    pub(crate) machine: &'a Machine,
    pub(crate) code: &'a Code,
    pub(crate) tracker: Option<&'a Tracker>,
    pub(crate) frame_number: u64,
    /// None to put globals before the locals of whichever function happens to be running.
    pub(crate) selected: Option<usize>,
    calls: &'a [Call],
    stack: OnceCell<Vec<StackFrame>>,
}

impl<'a> Context<'a> {
    /// Seen from the innermost frame, with no entities.
    pub fn new(machine: &'a Machine, code: &'a Code) -> Self {
        Self {
            machine,
            code,
            tracker: None,
            frame_number: machine.frame_number(),
            selected: Some(0),
            calls: &[],
            stack: OnceCell::new(),
        }
    }

    pub(crate) fn with_calls(self, calls: &'a [Call]) -> Self {
        Self { calls, ..self }
    }

    /// With the entities and contacts of the picture on show.
    #[must_use]
    pub fn with_tracker(self, tracker: &'a Tracker) -> Self {
        let tracker = Some(tracker);
        Self { tracker, ..self }
    }

    /// With another value for `frame`.
    #[must_use]
    pub fn with_frame_number(self, frame_number: u64) -> Self {
        Self {
            frame_number,
            ..self
        }
    }

    /// Seen from the frame with this index in [`stack`](Self::stack).
    #[must_use]
    pub fn in_frame(self, index: usize) -> Self {
        let selected = Some(index);
        Self { selected, ..self }
    }

    /// For a moment at which the CPU could be anywhere, so that no local may hide a global.
    #[must_use]
    pub fn globals_first(self) -> Self {
        Self {
            selected: None,
            ..self
        }
    }

    /// As if the CPU were at `place`, to check an expression ahead of time. Locals have no values.
    #[must_use]
    pub fn supposing(&self, place: Place) -> Self {
        let stack = vec![StackFrame::at(place, self.code, self.machine)].into();
        Self {
            stack,
            ..self.clone()
        }
        .in_frame(0)
    }

    /// The machine.
    pub fn machine(&self) -> &'a Machine {
        self.machine
    }

    /// The program's symbols and code.
    pub fn code(&self) -> &'a Code {
        self.code
    }

    /// The C program, if there is a `.cdb`.
    pub fn program(&self) -> Option<&'a Program> {
        self.code.symbols().program()
    }

    /// The file that a line is in.
    pub fn file_of(&self, line: &Line) -> Option<&'a SourceFile> {
        self.program()?.files().get(line.file)
    }

    /// A line as `game.c:12`.
    pub fn name_of(&self, line: &Line) -> String {
        format!(
            "{}:{}",
            self.file_of(line).map_or("", SourceFile::name),
            line.number
        )
    }

    /// The routines that have not returned, the innermost first.
    pub fn stack(&self) -> &[StackFrame] {
        let Self {
            machine,
            code,
            calls,
            ..
        } = *self;
        self.stack.get_or_init(|| {
            Unwinder {
                machine,
                code,
                calls,
            }
            .frames()
        })
    }

    /// The index of the innermost frame that has a line of C.
    pub fn first_frame_in_c(&self) -> Option<usize> {
        self.program()?;
        self.stack().iter().position(|frame| frame.line.is_some())
    }

    /// The arguments and locals that are in scope in a frame, in order of declaration.
    pub fn locals(&self, frame: usize) -> Vec<(&'a Variable, Value)> {
        let variables = self.in_scope(frame);
        let is_hidden = |&(index, variable): &(usize, &Variable)| {
            self.innermost(frame, &variable.name)
                .is_some_and(|(other, _)| other != index)
        };
        let shown = variables.into_iter().filter(|it| !is_hidden(it));
        shown
            .map(|(index, variable)| (variable, self.read(frame, index, variable)))
            .collect()
    }

    /// The variables that the program defines outside functions.
    pub fn globals(&self) -> Vec<(&'a Variable, Value)> {
        let globals = self.program().into_iter().flat_map(Program::globals);
        globals
            .filter(|it| it.role != Role::External)
            .filter_map(|it| Some((it, Self::fixed(it)?)))
            .collect()
    }

    /// The value of a global or a static. With no type, all that is known is its address.
    pub(crate) fn fixed(variable: &Variable) -> Option<Value> {
        let (place, of_type) = (variable.place()?, variable.of_type.clone());
        Some(match of_type {
            symbols::Type::Void => Value::address(place, of_type),
            _ => Value::at(place, of_type),
        })
    }

    /// The function of a frame.
    pub(crate) fn function(&self, frame: usize) -> Option<&'a Function> {
        let place = self.stack().get(frame)?.place;
        Some(self.code.function_at(place, self.machine)?.0)
    }

    /// The argument or local that `name` means in a frame.
    pub(crate) fn local(&self, frame: usize, name: &str) -> Option<Value> {
        let (index, variable) = self.innermost(frame, name)?;
        Some(self.read(frame, index, variable))
    }

    fn innermost(&self, frame: usize, name: &str) -> Option<(usize, &'a Variable)> {
        let (function, line) = (self.function(frame)?, self.stack()[frame].line?);
        let named = function
            .variables
            .iter()
            .enumerate()
            .filter(|(_, it)| it.name == name);
        let seen =
            named.filter(|(_, it)| it.role != Role::Temporary && function.is_in_scope(it, &line));
        seen.max_by_key(|(_, variable)| variable.block)
    }

    fn in_scope(&self, frame: usize) -> Vec<(usize, &'a Variable)> {
        let Some((function, line)) = self
            .function(frame)
            .and_then(|it| Some((it, self.stack()[frame].line?)))
        else {
            return Vec::new();
        };
        let variables = function.variables.iter().enumerate();
        let is_seen = |it: &Variable| it.role != Role::Temporary && function.is_in_scope(it, &line);
        variables.filter(|(_, it)| is_seen(it)).collect()
    }

    fn read(&self, frame: usize, index: usize, variable: &Variable) -> Value {
        let of_type = variable.of_type.clone();
        let datum = || {
            let StackFrame {
                place,
                base,
                passed,
                ..
            } = self.stack()[frame];
            let base = base?;
            let on_stack = |offset| base.wrapping_add_signed(offset);
            // The registers of an outer frame are its callee's by now.
            let registers = (frame == 0).then(|| self.machine.registers());
            let byte_of = |cell: &Cell| match *cell {
                Cell::Register(register) => Some(registers?.get(register)),
                Cell::Stack(offset) => Some(self.machine.peek(on_stack(offset))),
            };
            let as_passed = |registers: &[sm83::Register]| {
                registers
                    .iter()
                    .map(|&it| Some(passed?.get(it)))
                    .collect::<Option<Vec<u8>>>()
            };
            let bytes = match self.code.home(index, place, self.machine)? {
                Home::Stack(offset) => return Some(Datum::Memory(on_stack(offset).into())),
                Home::Cells(cells) => cells.iter().map(byte_of).collect::<Option<_>>()?,
                Home::AsPassed { registers, copies } => {
                    let copied = copies.and_then(|cells| cells.iter().map(byte_of).collect());
                    copied.or_else(|| as_passed(&registers))?
                }
            };
            let bits = bytes
                .iter()
                .rfold(0, |bits, &byte| bits << 8 | u64::from(byte));
            Number::decode(bits, &variable.of_type).map(Datum::Number)
        };
        Self::fixed(variable).unwrap_or_else(|| match datum() {
            Some(datum) => Value { of_type, datum },
            None if variable.storage == Storage::Nowhere => {
                Value::unavailable(of_type, format!("`{}` was optimised away", variable.name))
            }
            None => {
                let reason = format!("the compiled code does not hold `{}` here", variable.name);
                Value::unavailable(of_type, reason)
            }
        })
    }
}

//! Stepping by lines of C, forwards or backwards.

use bus::Machine;
use symbols::{Line, Place};

use crate::Context;
use crate::code::Code;

/// How a step by lines treats calls.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LineStep {
    /// To the next line that is begun, even in a function that is called.
    Into,
    /// To the next line of this function, or of its caller.
    Over,
    /// Back into the caller.
    Out,
}

/// Where a step by lines may end. It is shown each instruction and each interrupt on the way.
#[derive(Clone, Debug)]
pub struct LineGoal {
    step: LineStep,
    code: Code,
    /// The line, the function and the frame that it starts from.
    line: Line,
    function: Place,
    base: u16,
    is_backwards: bool,
    /// Interrupts are stepped over, unless it starts in one.
    is_from_handler: bool,
    /// Where the return address lies of an interrupt that is being handled.
    handler: Option<u16>,
}

impl LineGoal {
    /// From the innermost frame that has a line. None if no C function is running.
    pub fn new(step: LineStep, context: &Context) -> Option<Self> {
        let index = context.first_frame_in_c()?;
        let (frame, outer) = context.stack()[index..].split_first()?;
        Some(Self {
            step,
            code: context.code.clone(),
            line: frame.line?,
            function: context.function(index)?.start,
            base: frame.base?,
            is_backwards: false,
            is_from_handler: outer.iter().any(|frame| frame.is_interrupted),
            handler: None,
        })
    }

    /// For a search of the past, in which the last instruction that meets it is the one.
    #[must_use]
    pub fn backwards(self) -> Self {
        Self {
            is_backwards: true,
            ..self
        }
    }

    /// Takes in an interrupt, with PC on its vector.
    pub fn interrupt(&mut self, machine: &Machine) {
        self.handler.get_or_insert(machine.registers().sp);
    }

    /// Whether the step may end before the instruction that is about to run.
    pub fn is_met(&mut self, machine: &Machine) -> bool {
        let (pc, registers) = (Place::of_pc(machine), machine.registers());
        self.handler.take_if(|slot| registers.sp > *slot);
        let Some((function, body)) = self.code.function_at(pc, machine) else {
            return false;
        };
        let Some((depth, statement)) = body.depth_at(pc.address).zip(body.statement_at(pc.address))
        else {
            return false;
        };
        let base = registers.sp.wrapping_add_signed(depth);
        // A tail call gives another function the same base.
        let is_same_call = base == self.base && function.start == self.function;
        let Line {
            file,
            number,
            place,
            ..
        } = statement.line;
        let is_later_part_of_line =
            (file, number) == (self.line.file, self.line.number) && place > self.line.place;
        let is_new = statement.begins(pc, &registers)
            && (self.is_backwards || !is_same_call || !is_later_part_of_line);
        (self.handler.is_none() || self.is_from_handler)
            && match self.step {
                LineStep::Into => is_new,
                LineStep::Over => is_new && (is_same_call || base > self.base),
                LineStep::Out => base > self.base,
            }
    }
}

//! One decoded instruction: its operation, its number, and where it sends the CPU.

use crate::operation::{Condition, HIGH_PAGE, Operand, Operation, Pointer};
use crate::{Registers, opcodes};

/// Where an instruction may send the CPU, as far as a call stack cares.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Transfer {
    /// `CALL` or `RST`.
    Call,
    /// `RET` or `RETI`.
    Return,
    /// `JP HL`, which compilers also use to return.
    Indirect,
}

/// Where the CPU goes after an instruction. If a condition fails, it goes on to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Control {
    /// To the next instruction.
    Next,
    /// To this address.
    Jump(Condition, u16),
    /// To the address in HL.
    JumpToHl,
    /// To this address, having pushed that of the next instruction.
    Call(Condition, u16),
    /// To the address that it pops.
    Return(Condition),
    /// Nowhere: the opcode is illegal.
    Hang,
}

/// One decoded instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Instruction {
    operation: Operation,
    number: u16,
    size: u16,
}

impl Instruction {
    /// The most bytes that an instruction takes.
    pub const MAX_SIZE: usize = 3;

    /// Decodes the instruction at `address`, given the bytes from there on.
    #[inline]
    pub fn decode(address: u16, [opcode, low, high]: [u8; Self::MAX_SIZE]) -> Self {
        use Operation::*;
        const N: Operand = Operand::Immediate;
        const AT_HIGH_N: Operand = Operand::Memory(Pointer::HighImmediate);
        const AT_NN: Operand = Operand::Memory(Pointer::Immediate);
        let mut operation = opcodes::plain(opcode);
        let (size, number) = match operation {
            Prefix => {
                operation = opcodes::prefixed(low);
                (2, 0)
            }
            Stop => (2, 0),
            Ld(AT_HIGH_N, _) | Ld(_, AT_HIGH_N | N) | Alu(_, N) | AddSp | LdHlSp => (2, low.into()),
            Ld(AT_NN, _) | Ld(_, AT_NN) | LdPair(_) | StoreSp | Jp(_) | Call(_) => {
                (3, u16::from_le_bytes([low, high]))
            }
            Jr(_) => {
                let next = address.wrapping_add(2);
                (2, next.wrapping_add_signed(low.cast_signed().into()))
            }
            Illegal => (1, opcode.into()),
            _ => (1, 0),
        };
        Self {
            operation,
            number,
            size,
        }
    }

    /// What it does, and to what.
    #[inline]
    pub fn operation(&self) -> Operation {
        self.operation
    }

    /// The byte or word after its opcode, or 0. For `JR`, the address that it jumps to.
    #[inline]
    pub fn number(&self) -> u16 {
        self.number
    }

    /// The signed byte of `ADD SP,e` or `LD HL,SP+e`.
    #[inline]
    pub fn offset(&self) -> i8 {
        (self.number as u8).cast_signed()
    }

    /// How many bytes it takes.
    #[inline]
    pub fn size(&self) -> u16 {
        self.size
    }

    /// The address that one of its operands means, given the registers before it runs.
    #[inline]
    pub fn address(&self, pointer: Pointer, registers: &Registers) -> u16 {
        match pointer {
            Pointer::Bc => registers.bc(),
            Pointer::De => registers.de(),
            Pointer::Hl | Pointer::HlUp | Pointer::HlDown => registers.hl(),
            Pointer::HighC => HIGH_PAGE | u16::from(registers.c),
            Pointer::HighImmediate => HIGH_PAGE | self.number,
            Pointer::Immediate => self.number,
        }
    }

    /// Where the CPU goes next.
    #[inline]
    pub fn control(&self) -> Control {
        match self.operation {
            Operation::Jr(when) | Operation::Jp(when) => Control::Jump(when, self.number),
            Operation::JpHl => Control::JumpToHl,
            Operation::Call(when) => Control::Call(when, self.number),
            Operation::Rst(vector) => Control::Call(Condition::Always, vector.into()),
            Operation::Ret(when) => Control::Return(when),
            Operation::Reti => Control::Return(Condition::Always),
            Operation::Illegal => Control::Hang,
            _ => Control::Next,
        }
    }

    /// What it does to the call stack, if its condition holds.
    #[inline]
    pub fn transfer(&self) -> Option<Transfer> {
        match self.control() {
            Control::Call(..) => Some(Transfer::Call),
            Control::Return(_) => Some(Transfer::Return),
            Control::JumpToHl => Some(Transfer::Indirect),
            Control::Next | Control::Jump(..) | Control::Hang => None,
        }
    }
}

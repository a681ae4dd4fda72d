//! What an instruction reads and writes, for following values through code.

use crate::operation::{Arithmetic, Condition, Operand, Operation, Pair, Pointer, Register, Shift};
use crate::{Control, Instruction, Registers};

bitflags::bitflags! {
    /// A set of registers and flags.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct RegisterSet: u16 {
        /// Register A.
        const A = 1 << 0;
        /// Register B.
        const B = 1 << 1;
        /// Register C.
        const C = 1 << 2;
        /// Register D.
        const D = 1 << 3;
        /// Register E.
        const E = 1 << 4;
        /// Register H.
        const H = 1 << 5;
        /// Register L.
        const L = 1 << 6;
        /// The stack pointer.
        const SP = 1 << 7;
        /// The zero flag.
        const ZERO = 1 << 8;
        /// The subtract flag.
        const SUBTRACT = 1 << 9;
        /// The half carry flag.
        const HALF_CARRY = 1 << 10;
        /// The carry flag.
        const CARRY = 1 << 11;
        /// All four flags.
        const FLAGS = 0xF << 8;
    }
}

impl From<Register> for RegisterSet {
    fn from(register: Register) -> Self {
        Self::from_bits_retain(1 << register as u16)
    }
}

impl From<Pair> for RegisterSet {
    fn from(pair: Pair) -> Self {
        match pair {
            Pair::Bc => Self::B | Self::C,
            Pair::De => Self::D | Self::E,
            Pair::Hl => Self::H | Self::L,
            Pair::Sp => Self::SP,
            Pair::Af => Self::A | Self::FLAGS,
        }
    }
}

impl From<Condition> for RegisterSet {
    fn from(condition: Condition) -> Self {
        match condition {
            Condition::Always => Self::empty(),
            Condition::NotZero | Condition::Zero => Self::ZERO,
            Condition::NoCarry | Condition::Carry => Self::CARRY,
        }
    }
}

/// The registers and flags that an instruction may read and write, apart from PC.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Effects {
    /// Those that its result, or an address that it uses, may depend on.
    pub reads: RegisterSet,
    /// Those that it may change.
    pub writes: RegisterSet,
}

impl Effects {
    fn reading(mut self, set: impl Into<RegisterSet>) -> Self {
        self.reads |= set.into();
        self
    }

    fn writing(mut self, set: impl Into<RegisterSet>) -> Self {
        self.writes |= set.into();
        self
    }

    fn changing(self, set: impl Into<RegisterSet> + Copy) -> Self {
        self.reading(set).writing(set)
    }

    fn loading(self, operand: Operand) -> Self {
        match operand {
            Operand::Register(register) => self.reading(register),
            _ => self.addressing(operand),
        }
    }

    fn storing(self, operand: Operand) -> Self {
        match operand {
            Operand::Register(register) => self.writing(register),
            _ => self.addressing(operand),
        }
    }

    fn addressing(self, operand: Operand) -> Self {
        match operand {
            Operand::Memory(Pointer::Bc) => self.reading(Pair::Bc),
            Operand::Memory(Pointer::De) => self.reading(Pair::De),
            Operand::Memory(Pointer::Hl) => self.reading(Pair::Hl),
            Operand::Memory(Pointer::HlUp | Pointer::HlDown) => self.changing(Pair::Hl),
            Operand::Memory(Pointer::HighC) => self.reading(Register::C),
            _ => self,
        }
    }

    fn shifting(self, shift: Shift, operand: Operand) -> Self {
        let effects = self
            .loading(operand)
            .storing(operand)
            .writing(RegisterSet::FLAGS);
        match shift {
            Shift::Rl | Shift::Rr => effects.reading(RegisterSet::CARRY),
            _ => effects,
        }
    }

    fn calculating(self, arithmetic: Arithmetic, operand: Operand) -> Self {
        let effects = self
            .loading(operand)
            .reading(RegisterSet::A)
            .writing(RegisterSet::FLAGS);
        match arithmetic {
            Arithmetic::Cp => effects,
            Arithmetic::Adc | Arithmetic::Sbc => {
                effects.reading(RegisterSet::CARRY).writing(RegisterSet::A)
            }
            _ => effects.writing(RegisterSet::A),
        }
    }
}

/// The one or two bytes of data that an instruction uses in memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct MemoryUse {
    /// The lowest.
    pub address: u16,
    /// How many.
    pub size: u16,
    /// Whether it reads them.
    pub is_read: bool,
    /// Whether it writes them.
    pub is_written: bool,
}

impl Instruction {
    /// The registers and flags that it may read and write.
    pub fn effects(&self) -> Effects {
        use Operation::*;
        let it = Effects::default();
        let (but_carry, but_zero) = (
            RegisterSet::FLAGS - RegisterSet::CARRY,
            RegisterSet::FLAGS - RegisterSet::ZERO,
        );
        match self.operation() {
            Nop | Stop | Halt | Di | Ei | Prefix | Illegal => it,
            Ld(to, from) => it.loading(from).storing(to),
            LdPair(pair) => it.writing(pair),
            StoreSp => it.reading(RegisterSet::SP),
            LdSpHl => it.reading(Pair::Hl).writing(RegisterSet::SP),
            LdHlSp => it
                .reading(RegisterSet::SP)
                .writing(Pair::Hl)
                .writing(RegisterSet::FLAGS),
            Push(pair) => it.reading(pair).changing(RegisterSet::SP),
            Pop(pair) => it.writing(pair).changing(RegisterSet::SP),
            Alu(arithmetic, operand) => it.calculating(arithmetic, operand),
            Inc(operand) | Dec(operand) => it.loading(operand).storing(operand).writing(but_carry),
            IncPair(pair) | DecPair(pair) => it.changing(pair),
            AddHl(pair) => it.reading(pair).changing(Pair::Hl).writing(but_zero),
            AddSp => it.changing(RegisterSet::SP).writing(RegisterSet::FLAGS),
            RotateA(shift) => it.shifting(shift, Operand::Register(Register::A)),
            Shift(shift, operand) => it.shifting(shift, operand),
            Daa => (it.changing(RegisterSet::A).reading(but_zero))
                .writing(RegisterSet::FLAGS - RegisterSet::SUBTRACT),
            Cpl => it
                .changing(RegisterSet::A)
                .writing(RegisterSet::SUBTRACT | RegisterSet::HALF_CARRY),
            Scf => it.writing(but_zero),
            Ccf => it.reading(RegisterSet::CARRY).writing(but_zero),
            Bit(_, operand) => it.loading(operand).writing(but_carry),
            Res(_, operand) | Set(_, operand) => it.loading(operand).storing(operand),
            Jr(condition) | Jp(condition) => it.reading(condition),
            JpHl => it.reading(Pair::Hl),
            Call(condition) | Ret(condition) => it.reading(condition).changing(RegisterSet::SP),
            Rst(_) | Reti => it.changing(RegisterSet::SP),
        }
    }

    /// The data that it will use in memory, the stack included, given the registers before it runs.
    pub fn memory_use(&self, registers: &Registers) -> Option<MemoryUse> {
        use Operand::Memory;
        use Operation::*;
        let at = |pointer| self.address(pointer, registers);
        let (top, above) = (registers.sp, registers.sp.wrapping_sub(2));
        let (address, size, is_read, is_written) = match (self.operation(), self.control()) {
            (Ld(Memory(to), _), _) => (at(to), 1, false, true),
            (Ld(_, Memory(from)) | Alu(_, Memory(from)) | Bit(_, Memory(from)), _) => {
                (at(from), 1, true, false)
            }
            (Inc(Memory(it)) | Dec(Memory(it)), _)
            | (Shift(_, Memory(it)) | Res(_, Memory(it)) | Set(_, Memory(it)), _) => {
                (at(it), 1, true, true)
            }
            (StoreSp, _) => (self.number(), 2, false, true),
            (Push(_), _) => (above, 2, false, true),
            (Pop(_), _) => (top, 2, true, false),
            (_, Control::Call(when, _)) if registers.meet(when) => (above, 2, false, true),
            (_, Control::Return(when)) if registers.meet(when) => (top, 2, true, false),
            _ => return None,
        };
        Some(MemoryUse {
            address,
            size,
            is_read,
            is_written,
        })
    }
}

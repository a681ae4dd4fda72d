//! What is known of the registers and the stack at an instruction, without running the program.

use std::collections::BTreeMap;

use sm83::Register::{self, A, B, C, D, E, H, L};
use sm83::{Instruction, Operand, Operation, Pair, Pointer};

pub(super) const REGISTERS: [Register; 7] = [A, B, C, D, E, H, L];
/// A write here chooses the ROM bank.
const BANK_SELECT: std::ops::Range<u16> = 0x2000..0x3000;

/// A byte that a function can keep a value in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cell {
    Register(Register),
    /// At this offset from where SP stood at the start.
    Stack(i16),
}

/// What a cell holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Content {
    Unknown,
    /// What this cell held at the start.
    Initial(Cell),
    Constant(u8),
    /// The low byte of the address of the stack's cell at this offset.
    AddressLow(i16),
    AddressHigh(i16),
}

/// What a pair of registers holds.
#[derive(Clone, Copy)]
enum Word {
    Unknown,
    Constant(u16),
    Address(i16),
}

impl Word {
    fn plus(self, other: Self) -> Self {
        match (self, other) {
            (Self::Constant(one), Self::Constant(other)) => Self::Constant(one.wrapping_add(other)),
            (Self::Address(offset), Self::Constant(step))
            | (Self::Constant(step), Self::Address(offset)) => {
                Self::Address(offset.wrapping_add(step.cast_signed()))
            }
            _ => Self::Unknown,
        }
    }

    fn step(self, step: i16) -> Self {
        self.plus(Self::Constant(step.cast_unsigned()))
    }
}

/// The cells that one instruction reads and writes.
#[derive(Clone, Debug, Default)]
pub(super) struct Usage {
    pub reads: Vec<Cell>,
    pub writes: Vec<Cell>,
}

/// What holds on every path to an instruction.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct State {
    /// SP, as an offset from where it stood at the start.
    pub sp: i16,
    registers: [Content; REGISTERS.len()],
    /// The cells that have been written.
    stack: BTreeMap<i16, Content>,
    /// What was last written to the mapper as the ROM bank, if anything was.
    pub bank: Option<Content>,
}

impl Default for State {
    fn default() -> Self {
        Self {
            sp: 0,
            registers: REGISTERS.map(|register| Content::Initial(Cell::Register(register))),
            stack: BTreeMap::new(),
            bank: None,
        }
    }
}

/// The registers of a pair, low byte first. F and SP are not followed as cells.
pub(super) fn halves(pair: Pair) -> [Option<Register>; 2] {
    match pair {
        Pair::Bc => [Some(C), Some(B)],
        Pair::De => [Some(E), Some(D)],
        Pair::Hl => [Some(L), Some(H)],
        Pair::Af => [None, Some(A)],
        Pair::Sp => [None, None],
    }
}

impl State {
    pub fn get(&self, cell: Cell) -> Content {
        match cell {
            Cell::Register(register) => self.registers[register as usize],
            Cell::Stack(offset) => *self.stack.get(&offset).unwrap_or(&Content::Initial(cell)),
        }
    }

    pub(super) fn set(&mut self, cell: Cell, content: Content) {
        match cell {
            Cell::Register(register) => self.registers[register as usize] = content,
            Cell::Stack(offset) => _ = self.stack.insert(offset, content),
        }
    }

    /// The cells that hold what `original` held at the start, apart from those that SP has passed.
    pub(super) fn copies_of(&self, original: Cell) -> impl Iterator<Item = Cell> {
        let stack = self.stack.range(self.sp..).map(|(&at, _)| Cell::Stack(at));
        let cells = stack.chain(REGISTERS.map(Cell::Register));
        cells.filter(move |&cell| self.get(cell) == Content::Initial(original))
    }

    /// Where on the stack the word in these two cells lay at the start.
    pub(super) fn origin_of(&self, cells: [Cell; 2]) -> Option<i16> {
        match cells.map(|cell| self.get(cell)) {
            [
                Content::Initial(Cell::Stack(low)),
                Content::Initial(Cell::Stack(high)),
            ] => (high == low.wrapping_add(1)).then_some(low),
            _ => None,
        }
    }

    /// Keeps what also holds in `other`, and says whether that is less than before.
    pub(super) fn merge(&mut self, other: &Self) -> bool {
        let stack = self.stack.keys().chain(other.stack.keys());
        let cells = stack
            .map(|&at| Cell::Stack(at))
            .chain(REGISTERS.map(Cell::Register));
        let differs = |&cell: &Cell| ![Content::Unknown, other.get(cell)].contains(&self.get(cell));
        let lost: Vec<_> = cells.filter(differs).collect();
        for &cell in &lost {
            self.set(cell, Content::Unknown);
        }
        let is_bank_lost = ![other.bank, Some(Content::Unknown)].contains(&self.bank);
        if is_bank_lost {
            self.bank = Some(Content::Unknown);
        }
        is_bank_lost || !lost.is_empty()
    }

    /// Runs an instruction that is no call or return. None if it leaves SP unknown.
    pub(super) fn apply(&mut self, instruction: Instruction) -> Option<Usage> {
        use Operation::*;
        let effects = instruction.effects();
        let cells = |set: sm83::RegisterSet| {
            let used = REGISTERS
                .into_iter()
                .filter(move |&it| set.contains(it.into()));
            used.map(Cell::Register).collect::<Vec<_>>()
        };
        let mut usage = Usage {
            reads: cells(effects.reads),
            writes: cells(effects.writes),
        };
        let offset = instruction.offset().into();
        match instruction.operation() {
            Ld(to, from) => self.load(instruction, to, from, &mut usage),
            LdPair(pair) => self.set_word(pair, Word::Constant(instruction.number()))?,
            LdHlSp => self.set_word(Pair::Hl, Word::Address(self.sp).step(offset))?,
            LdSpHl => self.set_word(Pair::Sp, self.word(Pair::Hl))?,
            AddSp => self.sp = self.sp.wrapping_add(offset),
            AddHl(pair) => self.set_word(Pair::Hl, self.word(Pair::Hl).plus(self.word(pair)))?,
            IncPair(pair) => self.set_word(pair, self.word(pair).step(1))?,
            DecPair(pair) => self.set_word(pair, self.word(pair).step(-1))?,
            Push(pair) => {
                self.sp = self.sp.wrapping_sub(2);
                for (cell, half) in self.top().into_iter().zip(halves(pair)) {
                    self.set(
                        cell,
                        half.map_or(Content::Unknown, |it| self.get(Cell::Register(it))),
                    );
                    usage.writes.push(cell);
                }
            }
            Pop(pair) => {
                for (cell, half) in self.top().into_iter().zip(halves(pair)) {
                    if let Some(half) = half {
                        self.set(Cell::Register(half), self.get(cell));
                        usage.reads.push(cell);
                    }
                }
                self.sp = self.sp.wrapping_add(2);
            }
            operation => self.calculate(operation, &mut usage),
        }
        Some(usage)
    }

    /// The word that SP points at.
    pub(super) fn top(&self) -> [Cell; 2] {
        [self.sp, self.sp.wrapping_add(1)].map(Cell::Stack)
    }

    fn load(&mut self, instruction: Instruction, to: Operand, from: Operand, usage: &mut Usage) {
        let (source, target) = (self.cell_of(from), self.cell_of(to));
        let content = match from {
            Operand::Immediate => Content::Constant(instruction.number() as u8),
            _ => source.map_or(Content::Unknown, |cell| self.get(cell)),
        };
        usage.reads.extend(source);
        usage.writes.extend(target);
        let address = match (to, self.word(Pair::Hl)) {
            (Operand::Memory(Pointer::Immediate), _) => Some(instruction.number()),
            (Operand::Memory(Pointer::Hl), Word::Constant(address)) => Some(address),
            _ => None,
        };
        if address.is_some_and(|address| BANK_SELECT.contains(&address)) {
            self.bank = Some(content);
        }
        if let Some(cell) = target {
            self.set(cell, content);
        }
        for (pointer, step) in [(Pointer::HlUp, 1), (Pointer::HlDown, -1)] {
            if [to, from].contains(&Operand::Memory(pointer)) {
                self.set_word(Pair::Hl, self.word(Pair::Hl).step(step));
            }
        }
    }

    /// Any operation whose result is not followed.
    fn calculate(&mut self, operation: Operation, usage: &mut Usage) {
        use Operation::*;
        match operation {
            // `XOR A,A` and `SBC A,A` give what they give whatever A holds.
            Alu(sm83::Arithmetic::Xor | sm83::Arithmetic::Sbc, Operand::Register(A)) => {
                usage.reads.clear();
            }
            // `OR A,A` only sets the flags.
            Alu(sm83::Arithmetic::Or | sm83::Arithmetic::And, Operand::Register(A)) => {
                usage.writes.clear();
            }
            Alu(_, operand) | Bit(_, operand) => usage.reads.extend(self.cell_of(operand)),
            Inc(it) | Dec(it) | Shift(_, it) | Res(_, it) | Set(_, it) => {
                usage.reads.extend(self.cell_of(it));
                usage.writes.extend(self.cell_of(it));
            }
            _ => {}
        }
        for &cell in &usage.writes {
            self.set(cell, Content::Unknown);
        }
    }

    fn cell_of(&self, operand: Operand) -> Option<Cell> {
        let pair = match operand {
            Operand::Register(register) => return Some(Cell::Register(register)),
            Operand::Memory(Pointer::Bc) => Pair::Bc,
            Operand::Memory(Pointer::De) => Pair::De,
            Operand::Memory(Pointer::Hl | Pointer::HlUp | Pointer::HlDown) => Pair::Hl,
            _ => return None,
        };
        match self.word(pair) {
            Word::Address(offset) => Some(Cell::Stack(offset)),
            _ => None,
        }
    }

    fn word(&self, pair: Pair) -> Word {
        match halves(pair).map(|half| Some(self.get(Cell::Register(half?)))) {
            [None, None] => Word::Address(self.sp),
            [Some(Content::Constant(low)), Some(Content::Constant(high))] => {
                Word::Constant(u16::from_le_bytes([low, high]))
            }
            [
                Some(Content::AddressLow(low)),
                Some(Content::AddressHigh(high)),
            ] if low == high => Word::Address(low),
            _ => Word::Unknown,
        }
    }

    /// None if that leaves SP unknown.
    fn set_word(&mut self, pair: Pair, word: Word) -> Option<()> {
        let contents = match (pair, word) {
            (Pair::Sp, Word::Address(offset)) => {
                self.sp = offset;
                return Some(());
            }
            (Pair::Sp, _) => return None,
            (_, Word::Unknown) => [Content::Unknown; 2],
            (_, Word::Constant(word)) => word.to_le_bytes().map(Content::Constant),
            (_, Word::Address(at)) => [Content::AddressLow(at), Content::AddressHigh(at)],
        };
        for (half, content) in halves(pair).into_iter().flatten().zip(contents) {
            self.set(Cell::Register(half), content);
        }
        Some(())
    }
}

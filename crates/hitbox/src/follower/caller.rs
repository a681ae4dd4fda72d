//! What the code around a call of a C routine gives away: that it is banked, and what it returns.

use std::ops::RangeInclusive;

use bus::Machine;
use sm83::{
    Arithmetic, Condition, Control, Instruction, Operand, Operation, Pair, Pointer, Register,
    RegisterSet,
};

use crate::profile::probe::BANKED_BYTES;

/// Where a write picks the ROM bank.
const BANK_REGISTER: RangeInclusive<u16> = 0x2000..=0x3FFF;
/// How many instructions are looked at. Compilers use a result at once.
const FARTHEST: usize = 24;

/// Reads on from an address as the CPU would, if no condition held, up to the first call.
struct Reader<'a> {
    machine: &'a Machine,
    pc: u16,
    sp: u16,
    /// Where on the stack HL was popped from, while it still has that.
    hl_from: Option<u16>,
    /// Where on the stack the last return took its address from.
    returned_by: Option<u16>,
    is_lost: bool,
}

impl<'a> Reader<'a> {
    fn new(machine: &'a Machine, pc: u16, sp: u16) -> Self {
        Self {
            machine,
            pc,
            sp,
            hl_from: None,
            returned_by: None,
            is_lost: false,
        }
    }

    fn return_by(&mut self, address: u16) {
        (self.returned_by, self.pc) = (Some(address), word(self.machine, address));
    }

    fn next(&mut self) -> Option<Instruction> {
        if self.is_lost {
            return None;
        }
        let instruction = decode(self.machine, self.pc);
        self.pc = self.pc.wrapping_add(instruction.size());
        if instruction
            .effects()
            .writes
            .intersects(RegisterSet::H | RegisterSet::L)
        {
            self.hl_from = (instruction.operation() == Operation::Pop(Pair::Hl)).then_some(self.sp);
        }
        self.sp = self.sp.wrapping_add_signed(stack_change(instruction));
        match (instruction.control(), self.hl_from) {
            (Control::Jump(Condition::Always, target), _) => self.pc = target,
            (Control::Return(Condition::Always), _) => {
                self.return_by(self.sp);
                self.sp = self.sp.wrapping_add(2);
            }
            (Control::JumpToHl, Some(address)) => self.return_by(address),
            (Control::JumpToHl | Control::Call(..) | Control::Hang, _) => self.is_lost = true,
            _ => {}
        }
        Some(instruction)
    }
}

/// For a routine that is about to start: if it returns into a trampoline that puts the caller's
/// bank back, how far above SP the caller's own address is.
pub(super) fn behind_trampoline(machine: &Machine) -> Option<u8> {
    let (routine, sp) = (machine.registers().pc, machine.registers().sp);
    let back = word(machine, sp);
    if decode(machine, back.wrapping_sub(3)).control() == Control::Call(Condition::Always, routine)
    {
        return None;
    }
    let mut reader = Reader::new(machine, back, sp.wrapping_add(2));
    let mut switches_bank = false;
    for _ in 0..FARTHEST {
        let instruction = reader.next()?;
        switches_bank |= matches!(
            instruction.operation(),
            Operation::Ld(Operand::Memory(Pointer::Immediate), _)
        ) && BANK_REGISTER.contains(&instruction.number());
        if let Some(address) = reader.returned_by {
            let is_trampoline =
                switches_bank && reader.sp == sp.wrapping_add(2 + u16::from(BANKED_BYTES));
            let offset = u8::try_from(address.wrapping_sub(sp)).ok();
            return offset.filter(|&offset| is_trampoline && offset <= BANKED_BYTES);
        }
    }
    None
}

/// For a routine that has just returned: whether the caller drops this many bytes of arguments.
pub(super) fn drops(machine: &Machine, bytes: usize) -> bool {
    let mut reader = Reader::new(machine, machine.registers().pc, 0);
    // It may go on to pop registers that it had saved.
    while usize::from(reader.sp) < bytes && reader.next().is_some_and(|it| stack_change(it) > 0) {}
    bytes > 0 && usize::from(reader.sp) == bytes
}

/// For a routine that has just returned: those of `registers` that the caller reads before it
/// writes them. It stops looking once it has found one of `enough`.
pub(super) fn used_registers(
    machine: &Machine,
    mut registers: RegisterSet,
    enough: RegisterSet,
) -> RegisterSet {
    const A: Operand = Operand::Register(Register::A);
    let mut reader = Reader::new(machine, machine.registers().pc, machine.registers().sp);
    let mut used = RegisterSet::empty();
    for instruction in (0..FARTHEST).map_while(|_| reader.next()) {
        let effects = instruction.effects();
        if !matches!(
            instruction.operation(),
            Operation::Alu(Arithmetic::Xor | Arithmetic::Sub, A)
        ) {
            used |= effects.reads & registers;
        }
        registers -= effects.writes;
        if registers.is_empty() || used.intersects(enough) {
            break;
        }
    }
    used
}

fn stack_change(instruction: Instruction) -> i16 {
    match instruction.operation() {
        Operation::Pop(_) => 2,
        Operation::Push(_) => -2,
        Operation::IncPair(Pair::Sp) => 1,
        Operation::DecPair(Pair::Sp) => -1,
        Operation::AddSp => instruction.offset().into(),
        _ => 0,
    }
}

fn decode(machine: &Machine, address: u16) -> Instruction {
    Instruction::decode(
        address,
        [0, 1, 2].map(|at| machine.peek(address.wrapping_add(at))),
    )
}

fn word(machine: &Machine, address: u16) -> u16 {
    symbols::Place::from(address).peek_word(machine)
}

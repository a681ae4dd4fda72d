//! From bytes to instructions, written as RGBDS reads them.

use std::fmt;

use Operand::{Bit, Byte, Fixed, Memory, Offset, StackOffset, Target, Word};

const REGISTERS: [&str; 8] = ["b", "c", "d", "e", "h", "l", "[hl]", "a"];
const PAIRS: [&str; 4] = ["bc", "de", "hl", "sp"];
const STACKED_PAIRS: [&str; 4] = ["bc", "de", "hl", "af"];
const POINTERS: [&str; 4] = ["[bc]", "[de]", "[hl+]", "[hl-]"];
const CONDITIONS: [&str; 4] = ["nz", "z", "nc", "c"];
const ARITHMETIC: [&str; 8] = ["add", "adc", "sub", "sbc", "and", "xor", "or", "cp"];
const ON_ACCUMULATOR: [&str; 8] = ["rlca", "rrca", "rla", "rra", "daa", "cpl", "scf", "ccf"];
const SHIFTS: [&str; 8] = ["rlc", "rrc", "rl", "rr", "sla", "sra", "swap", "srl"];
const A: Operand = Fixed("a");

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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Operand {
    /// A register or condition that the opcode implies.
    Fixed(&'static str),
    Bit(u8),
    Byte(u8),
    Offset(i8),
    StackOffset(i8),
    Word(u16),
    /// Where a jump or call goes.
    Target(u16),
    Memory(u16),
}

/// One decoded instruction. An illegal opcode decodes as `db`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Instruction {
    mnemonic: &'static str,
    operands: [Option<Operand>; 2],
    size: u16,
}

fn instruction(size: u16, mnemonic: &'static str, operands: &[Operand]) -> Instruction {
    Instruction {
        mnemonic,
        operands: [0, 1].map(|index| operands.get(index).copied()),
        size,
    }
}

impl Instruction {
    /// The most bytes that an instruction takes.
    pub const MAX_SIZE: usize = 3;

    /// Decodes the instruction at `address`, given the bytes from there on.
    pub fn decode(address: u16, [opcode, low, high]: [u8; Self::MAX_SIZE]) -> Self {
        let (y, z) = (usize::from(opcode >> 3 & 7), usize::from(opcode & 7));
        let (target, source) = (Fixed(REGISTERS[y]), Fixed(REGISTERS[z]));
        let (pair, pointer) = (Fixed(PAIRS[y / 2]), Fixed(POINTERS[y / 2]));
        let condition = Fixed(CONDITIONS[y % 4]);
        let (word, offset) = (u16::from_le_bytes([low, high]), low.cast_signed());
        let relative = Target(address.wrapping_add(2).wrapping_add_signed(offset.into()));
        let high_page = Memory(u16::from_le_bytes([low, 0xFF]));
        let is_even = y % 2 == 0;
        match (opcode >> 6, y, z) {
            (0, 0, 0) => instruction(1, "nop", &[]),
            (0, 1, 0) => instruction(3, "ld", &[Memory(word), Fixed("sp")]),
            (0, 2, 0) => instruction(2, "stop", &[]),
            (0, 3, 0) => instruction(2, "jr", &[relative]),
            (0, _, 0) => instruction(2, "jr", &[condition, relative]),
            (0, _, 1) if is_even => instruction(3, "ld", &[pair, Word(word)]),
            (0, _, 1) => instruction(1, "add", &[Fixed("hl"), pair]),
            (0, _, 2) if is_even => instruction(1, "ld", &[pointer, A]),
            (0, _, 2) => instruction(1, "ld", &[A, pointer]),
            (0, _, 3) => instruction(1, if is_even { "inc" } else { "dec" }, &[pair]),
            (0, _, 4) => instruction(1, "inc", &[target]),
            (0, _, 5) => instruction(1, "dec", &[target]),
            (0, _, 6) => instruction(2, "ld", &[target, Byte(low)]),
            (0, _, _) => instruction(1, ON_ACCUMULATOR[y], &[]),
            (1, 6, 6) => instruction(1, "halt", &[]),
            (1, _, _) => instruction(1, "ld", &[target, source]),
            (2, _, _) => instruction(1, ARITHMETIC[y], &[A, source]),
            (_, 0..4, 0) => instruction(1, "ret", &[condition]),
            (_, 4, 0) => instruction(2, "ldh", &[high_page, A]),
            (_, 5, 0) => instruction(2, "add", &[Fixed("sp"), Offset(offset)]),
            (_, 6, 0) => instruction(2, "ldh", &[A, high_page]),
            (_, 7, 0) => instruction(2, "ld", &[Fixed("hl"), StackOffset(offset)]),
            (_, _, 1) if is_even => instruction(1, "pop", &[Fixed(STACKED_PAIRS[y / 2])]),
            (_, 1, 1) => instruction(1, "ret", &[]),
            (_, 3, 1) => instruction(1, "reti", &[]),
            (_, 5, 1) => instruction(1, "jp", &[Fixed("hl")]),
            (_, 7, 1) => instruction(1, "ld", &[Fixed("sp"), Fixed("hl")]),
            (_, 0..4, 2) => instruction(3, "jp", &[condition, Target(word)]),
            (_, 4, 2) => instruction(1, "ldh", &[Fixed("[c]"), A]),
            (_, 5, 2) => instruction(3, "ld", &[Memory(word), A]),
            (_, 6, 2) => instruction(1, "ldh", &[A, Fixed("[c]")]),
            (_, 7, 2) => instruction(3, "ld", &[A, Memory(word)]),
            (_, 0, 3) => instruction(3, "jp", &[Target(word)]),
            (_, 1, 3) => Self::decode_prefixed(low),
            (_, 6, 3) => instruction(1, "di", &[]),
            (_, 7, 3) => instruction(1, "ei", &[]),
            (_, 0..4, 4) => instruction(3, "call", &[condition, Target(word)]),
            (_, _, 5) if is_even => instruction(1, "push", &[Fixed(STACKED_PAIRS[y / 2])]),
            (_, 1, 5) => instruction(3, "call", &[Target(word)]),
            (_, _, 6) => instruction(2, ARITHMETIC[y], &[A, Byte(low)]),
            (_, _, 7) => instruction(1, "rst", &[Byte(opcode & 0o70)]),
            _ => instruction(1, "db", &[Byte(opcode)]),
        }
    }

    fn decode_prefixed(opcode: u8) -> Self {
        let (y, register) = (opcode >> 3 & 7, Fixed(REGISTERS[usize::from(opcode & 7)]));
        match opcode >> 6 {
            0 => instruction(2, SHIFTS[usize::from(y)], &[register]),
            1 => instruction(2, "bit", &[Bit(y), register]),
            2 => instruction(2, "res", &[Bit(y), register]),
            _ => instruction(2, "set", &[Bit(y), register]),
        }
    }

    /// How many bytes it takes.
    pub fn size(&self) -> u16 {
        self.size
    }

    /// What it does to the call stack, if its condition holds.
    pub fn transfer(&self) -> Option<Transfer> {
        match (self.mnemonic, self.operands[0]) {
            ("call" | "rst", _) => Some(Transfer::Call),
            ("ret" | "reti", _) => Some(Transfer::Return),
            ("jp", Some(Fixed("hl"))) => Some(Transfer::Indirect),
            _ => None,
        }
    }

    /// Its text, with each address that `name_of` has a name for replaced by that name.
    pub fn with_names(&self, name_of: impl Fn(u16) -> Option<String>) -> String {
        let address = |word| name_of(word).unwrap_or_else(|| format!("${word:04X}"));
        let text = |operand| match operand {
            Fixed(text) => text.to_owned(),
            Bit(bit) => bit.to_string(),
            Byte(byte) => format!("${byte:02X}"),
            Offset(offset) => offset.to_string(),
            StackOffset(offset) => format!("sp{offset:+}"),
            // Small numbers are far more often counts than pointers to the vectors.
            Word(word @ ..0x100) => format!("${word:04X}"),
            Word(word) | Target(word) => address(word),
            Memory(word) => format!("[{}]", address(word)),
        };
        match self.operands.map(|operand| operand.map(text)) {
            [Some(first), Some(second)] => format!("{} {first}, {second}", self.mnemonic),
            [Some(only), None] => format!("{} {only}", self.mnemonic),
            _ => self.mnemonic.to_owned(),
        }
    }
}

impl fmt::Display for Instruction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.with_names(|_| None))
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::{Bus, Cpu, Mode, Registers};

    const PREFIX: u8 = 0xCB;

    #[test]
    fn each_form_reads_as_rgbds_writes_it() {
        for (bytes, text) in [
            ([0x08, 0x34, 0x12], "ld [$1234], sp"),
            ([0x18, 0xFE, 0], "jr $0200"),
            ([0x38, 0x05, 0], "jr c, $0207"),
            ([0x21, 0x00, 0xC0], "ld hl, $C000"),
            ([0x3A, 0, 0], "ld a, [hl-]"),
            ([0x36, 0x7F, 0], "ld [hl], $7F"),
            ([0x4A, 0, 0], "ld c, d"),
            ([0x9E, 0, 0], "sbc a, [hl]"),
            ([0xCB, 0x37, 0], "swap a"),
            ([0xCB, 0xBE, 0], "res 7, [hl]"),
            ([0xD4, 0x00, 0x40], "call nc, $4000"),
            ([0xE0, 0x40, 0], "ldh [$FF40], a"),
            ([0xE8, 0xFD, 0], "add sp, -3"),
            ([0xF1, 0, 0], "pop af"),
            ([0xF2, 0, 0], "ldh a, [c]"),
            ([0xF8, 0x02, 0], "ld hl, sp+2"),
            ([0xEF, 0, 0], "rst $28"),
            ([0xDD, 0, 0], "db $DD"),
        ] {
            assert_eq!(Instruction::decode(0x200, bytes).to_string(), text);
        }
    }

    #[test]
    fn no_two_opcodes_read_alike() {
        let plain = (0..=0xFF).filter(|&opcode| opcode != PREFIX);
        let plain = plain.map(|opcode| [opcode, 0, 0]);
        let all = plain.chain((0..=0xFF).map(|opcode| [PREFIX, opcode, 0]));
        let text = |bytes| Instruction::decode(0, bytes).to_string();
        assert_eq!(all.map(text).collect::<HashSet<_>>().len(), 511);
    }

    /// Gives an opcode and then zeros, and counts the fetches.
    struct Counter {
        opcode: u8,
        fetches: u16,
    }

    impl Bus for Counter {
        fn fetch(&mut self, _: u16) -> u8 {
            self.fetches += 1;
            std::mem::take(&mut self.opcode)
        }
        fn read(&mut self, _: u16) -> u8 {
            0
        }
        fn write(&mut self, _: u16, _: u8) {}
        fn idle(&mut self) {}
        fn pending_interrupts(&mut self) -> u8 {
            0
        }
    }

    #[test]
    fn sizes_and_illegal_opcodes_agree_with_the_cpu() {
        for opcode in 0..=0xFF {
            let (mut cpu, mut bus) = (
                Cpu::new(Registers::default()),
                Counter { opcode, fetches: 0 },
            );
            cpu.step(&mut bus);
            let decoded = Instruction::decode(0, [opcode, 0, 0]);
            // STOP skips its second byte without a fetch.
            let skipped = u16::from(cpu.mode == Mode::Stopped);
            assert_eq!(decoded.size(), bus.fetches + skipped, "{decoded}");
            assert_eq!(decoded.mnemonic == "db", cpu.mode == Mode::Locked);
        }
    }
}

//! Instructions as text, written as RGBDS reads them.

use std::fmt;

use crate::Instruction;
use crate::operation::{Condition, HIGH_PAGE, Operand, Operation, Pointer};

impl Instruction {
    /// Its text, with each address that `name_of` has a name for replaced by that name.
    /// An illegal opcode reads as `db`.
    pub fn with_names(&self, name_of: impl Fn(u16) -> Option<String>) -> String {
        use Operation::*;
        let number = self.number();
        let address = |word| name_of(word).unwrap_or_else(|| format!("${word:04X}"));
        let text = |operand| match operand {
            Operand::Register(register) => lower(register),
            Operand::Immediate => format!("${number:02X}"),
            Operand::Memory(Pointer::HlUp) => "[hl+]".to_owned(),
            Operand::Memory(Pointer::HlDown) => "[hl-]".to_owned(),
            Operand::Memory(Pointer::HighC) => "[c]".to_owned(),
            Operand::Memory(Pointer::HighImmediate) => format!("[{}]", address(HIGH_PAGE | number)),
            Operand::Memory(Pointer::Immediate) => format!("[{}]", address(number)),
            Operand::Memory(pair) => format!("[{}]", lower(pair)),
        };
        let branch = |mnemonic, condition| match flag_test(condition) {
            Some(test) => format!("{mnemonic} {test}, {}", address(number)),
            None => format!("{mnemonic} {}", address(number)),
        };
        match self.operation() {
            Ld(to, from) if is_high(to) || is_high(from) => {
                format!("ldh {}, {}", text(to), text(from))
            }
            Ld(to, from) => format!("ld {}, {}", text(to), text(from)),
            // Small numbers are far more often counts than pointers to the vectors.
            LdPair(pair) if number < 0x100 => format!("ld {}, ${number:04X}", lower(pair)),
            LdPair(pair) => format!("ld {}, {}", lower(pair), address(number)),
            StoreSp => format!("ld [{}], sp", address(number)),
            LdSpHl => "ld sp, hl".to_owned(),
            LdHlSp => format!("ld hl, sp{:+}", self.offset()),
            Push(pair) => format!("push {}", lower(pair)),
            Pop(pair) => format!("pop {}", lower(pair)),
            Alu(arithmetic, operand) => format!("{} a, {}", lower(arithmetic), text(operand)),
            Inc(operand) => format!("inc {}", text(operand)),
            Dec(operand) => format!("dec {}", text(operand)),
            IncPair(pair) => format!("inc {}", lower(pair)),
            DecPair(pair) => format!("dec {}", lower(pair)),
            AddHl(pair) => format!("add hl, {}", lower(pair)),
            AddSp => format!("add sp, {}", self.offset()),
            RotateA(shift) => format!("{}a", lower(shift)),
            Shift(shift, operand) => format!("{} {}", lower(shift), text(operand)),
            Bit(bit, operand) => format!("bit {bit}, {}", text(operand)),
            Res(bit, operand) => format!("res {bit}, {}", text(operand)),
            Set(bit, operand) => format!("set {bit}, {}", text(operand)),
            Jr(condition) => branch("jr", condition),
            Jp(condition) => branch("jp", condition),
            JpHl => "jp hl".to_owned(),
            Call(condition) => branch("call", condition),
            Rst(vector) => format!("rst ${vector:02X}"),
            Ret(condition) => flag_test(condition).map_or("ret".into(), |it| format!("ret {it}")),
            Prefix | Illegal => format!("db ${number:02X}"),
            bare @ (Nop | Stop | Halt | Di | Ei | Daa | Cpl | Scf | Ccf | Reti) => lower(bare),
        }
    }
}

impl fmt::Display for Instruction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.with_names(|_| None))
    }
}

/// The text of a variant that is named after its mnemonic or register.
fn lower(name: impl fmt::Debug) -> String {
    format!("{name:?}").to_lowercase()
}

fn is_high(operand: Operand) -> bool {
    matches!(
        operand,
        Operand::Memory(Pointer::HighC | Pointer::HighImmediate)
    )
}

fn flag_test(condition: Condition) -> Option<&'static str> {
    match condition {
        Condition::Always => None,
        Condition::NotZero => Some("nz"),
        Condition::Zero => Some("z"),
        Condition::NoCarry => Some("nc"),
        Condition::Carry => Some("c"),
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
            assert_eq!(
                decoded.operation() == Operation::Illegal,
                cpu.mode == Mode::Locked
            );
        }
    }
}

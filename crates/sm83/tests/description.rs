//! What an `Instruction` says of itself, against what the CPU does with it.

use sm83::{Bus, Control, Cpu, Instruction, Operation, RegisterSet, Registers};

/// Gives three bytes of code and a fixed byte of data, and notes the accesses to data.
#[derive(Debug, Default, PartialEq)]
struct Recorder {
    code: Vec<u8>,
    reads: Vec<u16>,
    writes: Vec<(u16, u8)>,
}

const DATA: u8 = 0x9A;

impl Bus for Recorder {
    fn fetch(&mut self, _: u16) -> u8 {
        self.code.remove(0)
    }
    fn read(&mut self, address: u16) -> u8 {
        self.reads.push(address);
        DATA
    }
    fn write(&mut self, address: u16, value: u8) {
        self.writes.push((address, value));
    }
    fn idle(&mut self) {}
    fn pending_interrupts(&mut self) -> u8 {
        0
    }
}

fn run(code: [u8; 3], registers: Registers) -> (Registers, Recorder) {
    let mut cpu = Cpu::new(registers);
    let mut bus = Recorder {
        code: code.to_vec(),
        ..Recorder::default()
    };
    cpu.step(&mut bus);
    (cpu.registers, bus)
}

/// `base`, with the registers and flags of `set` taken from `other`.
fn mixed(base: Registers, other: Registers, set: RegisterSet) -> Registers {
    let pick = |part| if set.contains(part) { other } else { base };
    Registers {
        a: pick(RegisterSet::A).a,
        b: pick(RegisterSet::B).b,
        c: pick(RegisterSet::C).c,
        d: pick(RegisterSet::D).d,
        e: pick(RegisterSet::E).e,
        h: pick(RegisterSet::H).h,
        l: pick(RegisterSet::L).l,
        f: pick(RegisterSet::ZERO).f & 0x80
            | pick(RegisterSet::SUBTRACT).f & 0x40
            | pick(RegisterSet::HALF_CARRY).f & 0x20
            | pick(RegisterSet::CARRY).f & 0x10,
        sp: pick(RegisterSet::SP).sp,
        pc: base.pc,
    }
}

/// Calls `check` with every opcode, and two sets of random registers at one address.
fn for_every_opcode(check: impl Fn(Instruction, [u8; 3], Registers, Registers)) {
    let mut rng = fastrand::Rng::with_seed(1);
    for (first, second) in (0..=0xFF).flat_map(|n| [(n, None), (0xCB, Some(n))]) {
        for _ in 0..40 {
            let code = [first, second.unwrap_or(rng.u8(..)), rng.u8(..)];
            let pc = rng.u16(..);
            let [one, other] = [(); 2].map(|()| {
                let [a, f, b, c, d, e, h, l] = rng.u64(..).to_le_bytes();
                let (f, sp) = (f & 0xF0, rng.u16(..));
                #[rustfmt::skip]
                let registers = Registers { a, f, b, c, d, e, h, l, sp, pc };
                registers
            });
            check(Instruction::decode(pc, code), code, one, other);
        }
    }
}

#[test]
fn only_what_is_said_to_be_written_changes() {
    for_every_opcode(|instruction, code, before, _| {
        let (after, _) = run(code, before);
        let unwritten = !instruction.effects().writes;
        assert_eq!(mixed(after, before, unwritten), after, "{instruction}");
    });
}

#[test]
fn only_what_is_said_to_be_read_matters() {
    for_every_opcode(|instruction, code, one, other| {
        let effects = instruction.effects();
        let (after, bus) = run(code, one);
        let (other_after, other_bus) = run(code, mixed(other, one, effects.reads));
        assert_eq!(
            (after.pc, bus),
            (other_after.pc, other_bus),
            "{instruction}"
        );
        assert_eq!(
            mixed(after, other_after, effects.writes),
            after,
            "{instruction}"
        );
    });
}

#[test]
fn memory_is_used_as_foretold() {
    for_every_opcode(|instruction, code, before, _| {
        let (_, bus) = run(code, before);
        let (mut reads, mut writes) = (Vec::new(), Vec::new());
        if let Some(used) = instruction.memory_use(&before) {
            let addresses = (0..used.size).map(|step| used.address.wrapping_add(step));
            reads.extend(addresses.clone().filter(|_| used.is_read));
            writes.extend(addresses.filter(|_| used.is_written));
        }
        let mut written: Vec<_> = bus.writes.iter().map(|write| write.0).collect();
        written.sort_unstable();
        writes.sort_unstable();
        assert_eq!((bus.reads, written), (reads, writes), "{instruction}");
    });
}

#[test]
fn control_goes_where_foretold() {
    for_every_opcode(|instruction, code, before, _| {
        let expected = match instruction.control() {
            Control::Jump(when, to) | Control::Call(when, to) if before.meet(when) => to,
            Control::Return(when) if before.meet(when) => u16::from_le_bytes([DATA; 2]),
            Control::JumpToHl => before.hl(),
            _ => before.pc.wrapping_add(instruction.size()),
        };
        assert_eq!(run(code, before).0.pc, expected, "{instruction}");
        assert_ne!(instruction.operation(), Operation::Prefix);
    });
}

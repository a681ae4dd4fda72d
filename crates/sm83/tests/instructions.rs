//! The instruction set over plain memory: results against wide arithmetic, and bus cycles.

use sm83::{Bus, Cpu, Mode, Registers};

const ZERO: u8 = 0x80;
const SUBTRACT: u8 = 0x40;
const HALF_CARRY: u8 = 0x20;
const CARRY: u8 = 0x10;

/// Memory that notes each M-cycle as `r`, `w`, `d` for a driven address, or `-`.
#[derive(Clone, PartialEq)]
struct Memory {
    bytes: Vec<u8>,
    cycles: String,
}

impl Bus for Memory {
    fn read(&mut self, address: u16) -> u8 {
        self.cycles.push('r');
        self.bytes[usize::from(address) % 256]
    }

    fn write(&mut self, address: u16, value: u8) {
        self.cycles.push('w');
        self.bytes[usize::from(address) % 256] = value;
    }

    fn idle(&mut self) {
        self.cycles.push('-');
    }

    fn drive(&mut self, _: u16) {
        self.cycles.push('d');
    }

    fn pending_interrupts(&mut self) -> u8 {
        0
    }
}

fn load(code: &[u8], registers: Registers) -> (Cpu, Memory) {
    let mut bytes = code.to_vec();
    bytes.resize(256, 0);
    (
        Cpu::new(registers),
        Memory {
            bytes,
            cycles: String::new(),
        },
    )
}

/// Runs straight code to its end.
fn run(code: &[u8], registers: Registers) -> Registers {
    let (mut cpu, mut memory) = load(code, registers);
    while usize::from(cpu.registers.pc) < code.len() {
        cpu.step(&mut memory);
    }
    cpu.registers
}

fn with(a: u8, f: u8) -> Registers {
    Registers {
        a,
        f,
        sp: 0xF0,
        ..Registers::default()
    }
}

fn flag(flag: u8, is_set: bool) -> u8 {
    if is_set { flag } else { 0 }
}

#[test]
fn adc_and_sbc_agree_with_wide_arithmetic_for_all_operands() {
    for [a, b] in (0..=u16::MAX).map(u16::to_le_bytes) {
        for (opcode, sign, carry) in [(0xCE, 1, 0), (0xCE, 1, 1), (0xDE, -1, 0), (0xDE, -1, 1)] {
            let sum = |mask: u8| i32::from(a & mask) + sign * (i32::from(b & mask) + carry);
            let flags = flag(ZERO, sum(0xFF) as u8 == 0)
                | flag(SUBTRACT, sign < 0)
                | flag(HALF_CARRY, !(0..16).contains(&sum(0x0F)))
                | flag(CARRY, !(0..256).contains(&sum(0xFF)));
            let after = run(&[opcode, b], with(a, flag(CARRY, carry == 1)));
            assert_eq!((after.a, after.f), (sum(0xFF) as u8, flags));
        }
    }
}

#[test]
fn daa_makes_sums_and_differences_decimal() {
    let decimal = |number: i32| (number.rem_euclid(100) / 10 * 16 + number.rem_euclid(10)) as u8;
    for (a, b) in (0..10_000).map(|pair| (pair / 100, pair % 100)) {
        for (opcode, result) in [(0xC6, a + b), (0xD6, a - b)] {
            let after = run(&[opcode, decimal(b), 0x27], with(decimal(a), 0));
            assert_eq!(after.a, decimal(result));
            assert_eq!(after.f & CARRY != 0, !(0..100).contains(&result));
        }
    }
}

#[test]
fn logic_shifts_and_bits_give_their_results_and_flags() {
    let cases: [(&[u8], u8, u8); 18] = [
        (&[0xE6, 0x0C], 0x00, ZERO | HALF_CARRY),         // AND $0C
        (&[0xEE, 0xFF], 0x7C, 0),                         // XOR $FF
        (&[0xF6, 0x10], 0x93, 0),                         // OR $10
        (&[0xFE, 0x83], 0x83, ZERO | SUBTRACT),           // CP $83
        (&[0x3C], 0x84, CARRY),                           // INC A
        (&[0x3D], 0x82, SUBTRACT | CARRY),                // DEC A
        (&[0x3F], 0x83, 0),                               // CCF
        (&[0xCB, 0x07], 0x07, CARRY),                     // RLC A
        (&[0xCB, 0x0F], 0xC1, CARRY),                     // RRC A
        (&[0xCB, 0x17], 0x07, CARRY),                     // RL A
        (&[0xCB, 0x1F], 0xC1, CARRY),                     // RR A
        (&[0xCB, 0x27], 0x06, CARRY),                     // SLA A
        (&[0xCB, 0x2F], 0xC1, CARRY),                     // SRA A
        (&[0xCB, 0x37], 0x38, 0),                         // SWAP A
        (&[0xCB, 0x3F], 0x41, CARRY),                     // SRL A
        (&[0xCB, 0x57], 0x83, ZERO | HALF_CARRY | CARRY), // BIT 2,A
        (&[0xCB, 0xBF], 0x03, CARRY),                     // RES 7,A
        (&[0xCB, 0xD7], 0x87, CARRY),                     // SET 2,A
    ];
    for (code, a, f) in cases {
        let after = run(code, with(0x83, CARRY));
        assert_eq!((after.a, after.f), (a, f), "{code:02X?}");
    }
}

#[test]
fn wide_sums_take_their_flags_from_the_right_bits() {
    // LD HL,$8800; ADD HL,HL
    let after = run(&[0x21, 0x00, 0x88, 0x29], with(0, ZERO));
    assert_eq!((after.hl(), after.f), (0x1000, ZERO | HALF_CARRY | CARRY));
    // LD HL,SP-1
    let after = run(&[0xF8, 0xFF], with(0, ZERO));
    assert_eq!((after.hl(), after.f), (0x00EF, CARRY));
}

#[test]
fn f_has_no_low_bits() {
    // LD BC,$12FF; PUSH BC; POP AF
    assert_eq!(
        run(&[0x01, 0xFF, 0x12, 0xC5, 0xF1], with(0, 0)).af(),
        0x12F0
    );
}

#[test]
fn each_kind_of_instruction_has_its_cycles_in_order() {
    let cases: [(&[u8], &str); 18] = [
        (&[0x41], "r"),          // LD B,C
        (&[0x36], "rrw"),        // LD (HL),n
        (&[0x34], "rrw"),        // INC (HL)
        (&[0x03], "rd"),         // INC BC
        (&[0x08], "rrrww"),      // LD (nn),SP
        (&[0xE8], "rr--"),       // ADD SP,e
        (&[0xC5], "rdww"),       // PUSH BC
        (&[0xC1], "rrr"),        // POP BC
        (&[0x20], "rrd"),        // JR NZ
        (&[0x28], "rr"),         // JR Z
        (&[0xC2], "rrr-"),       // JP NZ
        (&[0xC4], "rrrdww"),     // CALL NZ
        (&[0xCC], "rrr"),        // CALL Z
        (&[0xC0], "r-rr-"),      // RET NZ
        (&[0xC8], "r-"),         // RET Z
        (&[0xFF], "rdww"),       // RST $38
        (&[0xCB, 0x46], "rrr"),  // BIT 0,(HL)
        (&[0xCB, 0xC6], "rrrw"), // SET 0,(HL)
    ];
    for (code, cycles) in cases {
        let (mut cpu, mut memory) = load(code, with(0, 0));
        cpu.step(&mut memory);
        assert_eq!(memory.cycles, cycles, "{code:02X?}");
    }
}

#[test]
fn exactly_eleven_opcodes_lock_the_cpu() {
    let locks = |&opcode: &u8| {
        let (mut cpu, mut memory) = load(&[opcode], with(0, 0));
        cpu.step(&mut memory);
        cpu.mode == Mode::Locked
    };
    let illegal = [
        0xD3, 0xDB, 0xDD, 0xE3, 0xE4, 0xEB, 0xEC, 0xED, 0xF4, 0xFC, 0xFD,
    ];
    assert_eq!((0..=255).filter(locks).collect::<Vec<_>>(), illegal);
}

#[test]
fn the_settled_decoder_equals_the_plain_one_for_every_pair_of_bytes() {
    for [first, second] in (0..=u16::MAX).map(u16::to_le_bytes) {
        let registers = Registers {
            b: 0x12,
            c: 0x34,
            d: 0x56,
            e: 0x78,
            h: 0x9A,
            l: 0xBC,
            ..with(second ^ 0x5A, second << 4)
        };
        let mut plain = load(&[first, second], registers);
        let mut settled = plain.clone();
        assert_eq!(
            plain.0.step(&mut plain.1),
            settled.0.step_settled(&mut settled.1)
        );
        assert!(plain == settled, "{first:02X} {second:02X}");
    }
}

//! The opcode table. `n` is the byte after an opcode, `nn` the word, and `e` a signed byte.

use crate::operation::Arithmetic::*;
use crate::operation::Condition::*;
use crate::operation::Operation::{self, *};
use crate::operation::Pair::*;
use crate::operation::Shift::*;
use crate::operation::{Operand, Pointer, Register};

const A: Operand = Operand::Register(Register::A);
const B: Operand = Operand::Register(Register::B);
const C: Operand = Operand::Register(Register::C);
const D: Operand = Operand::Register(Register::D);
const E: Operand = Operand::Register(Register::E);
const H: Operand = Operand::Register(Register::H);
const L: Operand = Operand::Register(Register::L);
const N: Operand = Operand::Immediate;
const AT_BC: Operand = Operand::Memory(Pointer::Bc);
const AT_DE: Operand = Operand::Memory(Pointer::De);
const AT_HL: Operand = Operand::Memory(Pointer::Hl);
const AT_HL_UP: Operand = Operand::Memory(Pointer::HlUp);
const AT_HL_DOWN: Operand = Operand::Memory(Pointer::HlDown);
const AT_HIGH_C: Operand = Operand::Memory(Pointer::HighC);
const AT_HIGH_N: Operand = Operand::Memory(Pointer::HighImmediate);
const AT_NN: Operand = Operand::Memory(Pointer::Immediate);

/// What an opcode does.
#[rustfmt::skip]
#[inline]
pub(crate) const fn plain(opcode: u8) -> Operation {
    match opcode {
        0x00 => Nop,                // NOP
        0x01 => LdPair(Bc),         // LD BC,nn
        0x02 => Ld(AT_BC, A),       // LD (BC),A
        0x03 => IncPair(Bc),        // INC BC
        0x04 => Inc(B),             // INC B
        0x05 => Dec(B),             // DEC B
        0x06 => Ld(B, N),           // LD B,n
        0x07 => RotateA(Rlc),       // RLCA
        0x08 => StoreSp,            // LD (nn),SP
        0x09 => AddHl(Bc),          // ADD HL,BC
        0x0A => Ld(A, AT_BC),       // LD A,(BC)
        0x0B => DecPair(Bc),        // DEC BC
        0x0C => Inc(C),             // INC C
        0x0D => Dec(C),             // DEC C
        0x0E => Ld(C, N),           // LD C,n
        0x0F => RotateA(Rrc),       // RRCA
        0x10 => Stop,               // STOP
        0x11 => LdPair(De),         // LD DE,nn
        0x12 => Ld(AT_DE, A),       // LD (DE),A
        0x13 => IncPair(De),        // INC DE
        0x14 => Inc(D),             // INC D
        0x15 => Dec(D),             // DEC D
        0x16 => Ld(D, N),           // LD D,n
        0x17 => RotateA(Rl),        // RLA
        0x18 => Jr(Always),         // JR e
        0x19 => AddHl(De),          // ADD HL,DE
        0x1A => Ld(A, AT_DE),       // LD A,(DE)
        0x1B => DecPair(De),        // DEC DE
        0x1C => Inc(E),             // INC E
        0x1D => Dec(E),             // DEC E
        0x1E => Ld(E, N),           // LD E,n
        0x1F => RotateA(Rr),        // RRA
        0x20 => Jr(NotZero),        // JR NZ,e
        0x21 => LdPair(Hl),         // LD HL,nn
        0x22 => Ld(AT_HL_UP, A),    // LD (HL+),A
        0x23 => IncPair(Hl),        // INC HL
        0x24 => Inc(H),             // INC H
        0x25 => Dec(H),             // DEC H
        0x26 => Ld(H, N),           // LD H,n
        0x27 => Daa,                // DAA
        0x28 => Jr(Zero),           // JR Z,e
        0x29 => AddHl(Hl),          // ADD HL,HL
        0x2A => Ld(A, AT_HL_UP),    // LD A,(HL+)
        0x2B => DecPair(Hl),        // DEC HL
        0x2C => Inc(L),             // INC L
        0x2D => Dec(L),             // DEC L
        0x2E => Ld(L, N),           // LD L,n
        0x2F => Cpl,                // CPL
        0x30 => Jr(NoCarry),        // JR NC,e
        0x31 => LdPair(Sp),         // LD SP,nn
        0x32 => Ld(AT_HL_DOWN, A),  // LD (HL-),A
        0x33 => IncPair(Sp),        // INC SP
        0x34 => Inc(AT_HL),         // INC (HL)
        0x35 => Dec(AT_HL),         // DEC (HL)
        0x36 => Ld(AT_HL, N),       // LD (HL),n
        0x37 => Scf,                // SCF
        0x38 => Jr(Carry),          // JR C,e
        0x39 => AddHl(Sp),          // ADD HL,SP
        0x3A => Ld(A, AT_HL_DOWN),  // LD A,(HL-)
        0x3B => DecPair(Sp),        // DEC SP
        0x3C => Inc(A),             // INC A
        0x3D => Dec(A),             // DEC A
        0x3E => Ld(A, N),           // LD A,n
        0x3F => Ccf,                // CCF
        0x40 => Ld(B, B),           // LD B,B
        0x41 => Ld(B, C),           // LD B,C
        0x42 => Ld(B, D),           // LD B,D
        0x43 => Ld(B, E),           // LD B,E
        0x44 => Ld(B, H),           // LD B,H
        0x45 => Ld(B, L),           // LD B,L
        0x46 => Ld(B, AT_HL),       // LD B,(HL)
        0x47 => Ld(B, A),           // LD B,A
        0x48 => Ld(C, B),           // LD C,B
        0x49 => Ld(C, C),           // LD C,C
        0x4A => Ld(C, D),           // LD C,D
        0x4B => Ld(C, E),           // LD C,E
        0x4C => Ld(C, H),           // LD C,H
        0x4D => Ld(C, L),           // LD C,L
        0x4E => Ld(C, AT_HL),       // LD C,(HL)
        0x4F => Ld(C, A),           // LD C,A
        0x50 => Ld(D, B),           // LD D,B
        0x51 => Ld(D, C),           // LD D,C
        0x52 => Ld(D, D),           // LD D,D
        0x53 => Ld(D, E),           // LD D,E
        0x54 => Ld(D, H),           // LD D,H
        0x55 => Ld(D, L),           // LD D,L
        0x56 => Ld(D, AT_HL),       // LD D,(HL)
        0x57 => Ld(D, A),           // LD D,A
        0x58 => Ld(E, B),           // LD E,B
        0x59 => Ld(E, C),           // LD E,C
        0x5A => Ld(E, D),           // LD E,D
        0x5B => Ld(E, E),           // LD E,E
        0x5C => Ld(E, H),           // LD E,H
        0x5D => Ld(E, L),           // LD E,L
        0x5E => Ld(E, AT_HL),       // LD E,(HL)
        0x5F => Ld(E, A),           // LD E,A
        0x60 => Ld(H, B),           // LD H,B
        0x61 => Ld(H, C),           // LD H,C
        0x62 => Ld(H, D),           // LD H,D
        0x63 => Ld(H, E),           // LD H,E
        0x64 => Ld(H, H),           // LD H,H
        0x65 => Ld(H, L),           // LD H,L
        0x66 => Ld(H, AT_HL),       // LD H,(HL)
        0x67 => Ld(H, A),           // LD H,A
        0x68 => Ld(L, B),           // LD L,B
        0x69 => Ld(L, C),           // LD L,C
        0x6A => Ld(L, D),           // LD L,D
        0x6B => Ld(L, E),           // LD L,E
        0x6C => Ld(L, H),           // LD L,H
        0x6D => Ld(L, L),           // LD L,L
        0x6E => Ld(L, AT_HL),       // LD L,(HL)
        0x6F => Ld(L, A),           // LD L,A
        0x70 => Ld(AT_HL, B),       // LD (HL),B
        0x71 => Ld(AT_HL, C),       // LD (HL),C
        0x72 => Ld(AT_HL, D),       // LD (HL),D
        0x73 => Ld(AT_HL, E),       // LD (HL),E
        0x74 => Ld(AT_HL, H),       // LD (HL),H
        0x75 => Ld(AT_HL, L),       // LD (HL),L
        0x76 => Halt,               // HALT
        0x77 => Ld(AT_HL, A),       // LD (HL),A
        0x78 => Ld(A, B),           // LD A,B
        0x79 => Ld(A, C),           // LD A,C
        0x7A => Ld(A, D),           // LD A,D
        0x7B => Ld(A, E),           // LD A,E
        0x7C => Ld(A, H),           // LD A,H
        0x7D => Ld(A, L),           // LD A,L
        0x7E => Ld(A, AT_HL),       // LD A,(HL)
        0x7F => Ld(A, A),           // LD A,A
        0x80 => Alu(Add, B),        // ADD A,B
        0x81 => Alu(Add, C),        // ADD A,C
        0x82 => Alu(Add, D),        // ADD A,D
        0x83 => Alu(Add, E),        // ADD A,E
        0x84 => Alu(Add, H),        // ADD A,H
        0x85 => Alu(Add, L),        // ADD A,L
        0x86 => Alu(Add, AT_HL),    // ADD A,(HL)
        0x87 => Alu(Add, A),        // ADD A,A
        0x88 => Alu(Adc, B),        // ADC A,B
        0x89 => Alu(Adc, C),        // ADC A,C
        0x8A => Alu(Adc, D),        // ADC A,D
        0x8B => Alu(Adc, E),        // ADC A,E
        0x8C => Alu(Adc, H),        // ADC A,H
        0x8D => Alu(Adc, L),        // ADC A,L
        0x8E => Alu(Adc, AT_HL),    // ADC A,(HL)
        0x8F => Alu(Adc, A),        // ADC A,A
        0x90 => Alu(Sub, B),        // SUB A,B
        0x91 => Alu(Sub, C),        // SUB A,C
        0x92 => Alu(Sub, D),        // SUB A,D
        0x93 => Alu(Sub, E),        // SUB A,E
        0x94 => Alu(Sub, H),        // SUB A,H
        0x95 => Alu(Sub, L),        // SUB A,L
        0x96 => Alu(Sub, AT_HL),    // SUB A,(HL)
        0x97 => Alu(Sub, A),        // SUB A,A
        0x98 => Alu(Sbc, B),        // SBC A,B
        0x99 => Alu(Sbc, C),        // SBC A,C
        0x9A => Alu(Sbc, D),        // SBC A,D
        0x9B => Alu(Sbc, E),        // SBC A,E
        0x9C => Alu(Sbc, H),        // SBC A,H
        0x9D => Alu(Sbc, L),        // SBC A,L
        0x9E => Alu(Sbc, AT_HL),    // SBC A,(HL)
        0x9F => Alu(Sbc, A),        // SBC A,A
        0xA0 => Alu(And, B),        // AND A,B
        0xA1 => Alu(And, C),        // AND A,C
        0xA2 => Alu(And, D),        // AND A,D
        0xA3 => Alu(And, E),        // AND A,E
        0xA4 => Alu(And, H),        // AND A,H
        0xA5 => Alu(And, L),        // AND A,L
        0xA6 => Alu(And, AT_HL),    // AND A,(HL)
        0xA7 => Alu(And, A),        // AND A,A
        0xA8 => Alu(Xor, B),        // XOR A,B
        0xA9 => Alu(Xor, C),        // XOR A,C
        0xAA => Alu(Xor, D),        // XOR A,D
        0xAB => Alu(Xor, E),        // XOR A,E
        0xAC => Alu(Xor, H),        // XOR A,H
        0xAD => Alu(Xor, L),        // XOR A,L
        0xAE => Alu(Xor, AT_HL),    // XOR A,(HL)
        0xAF => Alu(Xor, A),        // XOR A,A
        0xB0 => Alu(Or, B),         // OR A,B
        0xB1 => Alu(Or, C),         // OR A,C
        0xB2 => Alu(Or, D),         // OR A,D
        0xB3 => Alu(Or, E),         // OR A,E
        0xB4 => Alu(Or, H),         // OR A,H
        0xB5 => Alu(Or, L),         // OR A,L
        0xB6 => Alu(Or, AT_HL),     // OR A,(HL)
        0xB7 => Alu(Or, A),         // OR A,A
        0xB8 => Alu(Cp, B),         // CP A,B
        0xB9 => Alu(Cp, C),         // CP A,C
        0xBA => Alu(Cp, D),         // CP A,D
        0xBB => Alu(Cp, E),         // CP A,E
        0xBC => Alu(Cp, H),         // CP A,H
        0xBD => Alu(Cp, L),         // CP A,L
        0xBE => Alu(Cp, AT_HL),     // CP A,(HL)
        0xBF => Alu(Cp, A),         // CP A,A
        0xC0 => Ret(NotZero),       // RET NZ
        0xC1 => Pop(Bc),            // POP BC
        0xC2 => Jp(NotZero),        // JP NZ,nn
        0xC3 => Jp(Always),         // JP nn
        0xC4 => Call(NotZero),      // CALL NZ,nn
        0xC5 => Push(Bc),           // PUSH BC
        0xC6 => Alu(Add, N),        // ADD A,n
        0xC7 => Rst(0x00),          // RST $00
        0xC8 => Ret(Zero),          // RET Z
        0xC9 => Ret(Always),        // RET
        0xCA => Jp(Zero),           // JP Z,nn
        0xCB => Prefix,             // see `prefixed`
        0xCC => Call(Zero),         // CALL Z,nn
        0xCD => Call(Always),       // CALL nn
        0xCE => Alu(Adc, N),        // ADC A,n
        0xCF => Rst(0x08),          // RST $08
        0xD0 => Ret(NoCarry),       // RET NC
        0xD1 => Pop(De),            // POP DE
        0xD2 => Jp(NoCarry),        // JP NC,nn
        0xD3 => Illegal,
        0xD4 => Call(NoCarry),      // CALL NC,nn
        0xD5 => Push(De),           // PUSH DE
        0xD6 => Alu(Sub, N),        // SUB A,n
        0xD7 => Rst(0x10),          // RST $10
        0xD8 => Ret(Carry),         // RET C
        0xD9 => Reti,               // RETI
        0xDA => Jp(Carry),          // JP C,nn
        0xDB => Illegal,
        0xDC => Call(Carry),        // CALL C,nn
        0xDD => Illegal,
        0xDE => Alu(Sbc, N),        // SBC A,n
        0xDF => Rst(0x18),          // RST $18
        0xE0 => Ld(AT_HIGH_N, A),   // LDH (n),A
        0xE1 => Pop(Hl),            // POP HL
        0xE2 => Ld(AT_HIGH_C, A),   // LDH (C),A
        0xE3 => Illegal,
        0xE4 => Illegal,
        0xE5 => Push(Hl),           // PUSH HL
        0xE6 => Alu(And, N),        // AND A,n
        0xE7 => Rst(0x20),          // RST $20
        0xE8 => AddSp,              // ADD SP,e
        0xE9 => JpHl,               // JP HL
        0xEA => Ld(AT_NN, A),       // LD (nn),A
        0xEB => Illegal,
        0xEC => Illegal,
        0xED => Illegal,
        0xEE => Alu(Xor, N),        // XOR A,n
        0xEF => Rst(0x28),          // RST $28
        0xF0 => Ld(A, AT_HIGH_N),   // LDH A,(n)
        0xF1 => Pop(Af),            // POP AF
        0xF2 => Ld(A, AT_HIGH_C),   // LDH A,(C)
        0xF3 => Di,                 // DI
        0xF4 => Illegal,
        0xF5 => Push(Af),           // PUSH AF
        0xF6 => Alu(Or, N),         // OR A,n
        0xF7 => Rst(0x30),          // RST $30
        0xF8 => LdHlSp,             // LD HL,SP+e
        0xF9 => LdSpHl,             // LD SP,HL
        0xFA => Ld(A, AT_NN),       // LD A,(nn)
        0xFB => Ei,                 // EI
        0xFC => Illegal,
        0xFD => Illegal,
        0xFE => Alu(Cp, N),         // CP A,n
        0xFF => Rst(0x38),          // RST $38
    }
}

/// What the opcode after $CB does. Its low three bits are the operand, and the next three the
/// shift or the bit's number.
#[inline]
pub(crate) const fn prefixed(opcode: u8) -> Operation {
    let operand = [B, C, D, E, H, L, AT_HL, A][opcode as usize & 7];
    let bit = opcode >> 3 & 7;
    match opcode {
        0x00..=0x07 => Shift(Rlc, operand),  // RLC r
        0x08..=0x0F => Shift(Rrc, operand),  // RRC r
        0x10..=0x17 => Shift(Rl, operand),   // RL r
        0x18..=0x1F => Shift(Rr, operand),   // RR r
        0x20..=0x27 => Shift(Sla, operand),  // SLA r
        0x28..=0x2F => Shift(Sra, operand),  // SRA r
        0x30..=0x37 => Shift(Swap, operand), // SWAP r
        0x38..=0x3F => Shift(Srl, operand),  // SRL r
        0x40..=0x7F => Bit(bit, operand),    // BIT b,r
        0x80..=0xBF => Res(bit, operand),    // RES b,r
        0xC0..=0xFF => Set(bit, operand),    // SET b,r
    }
}

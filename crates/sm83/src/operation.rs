//! What an opcode means. The CPU runs this description, and the tools read the same one.
#![allow(missing_docs, reason = "most variants are the data sheet's own names")]

/// Where `LDH` reaches.
pub(crate) const HIGH_PAGE: u16 = 0xFF00;

/// An 8-bit register, apart from the flags.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Register {
    A,
    B,
    C,
    D,
    E,
    H,
    L,
}

/// A 16-bit register.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Pair {
    Bc,
    De,
    Hl,
    Sp,
    Af,
}

/// Where the address of a byte in memory comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Pointer {
    Bc,
    De,
    Hl,
    /// HL, which then goes up by one.
    HlUp,
    /// HL, which then goes down by one.
    HlDown,
    /// $FF00 plus C.
    HighC,
    /// $FF00 plus the byte after the opcode.
    HighImmediate,
    /// The word after the opcode.
    Immediate,
}

/// A byte that an instruction reads or writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operand {
    Register(Register),
    Memory(Pointer),
    /// The byte after the opcode.
    Immediate,
}

/// When a jump, call or return is taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Condition {
    Always,
    NotZero,
    Zero,
    NoCarry,
    Carry,
}

/// What is done to A with another byte. `Cp` subtracts, and keeps only the flags.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Arithmetic {
    Add,
    Adc,
    Sub,
    Sbc,
    And,
    Xor,
    Or,
    Cp,
}

/// How the bits of a byte are moved.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Shift {
    Rlc,
    Rrc,
    Rl,
    Rr,
    Sla,
    Sra,
    Swap,
    Srl,
}

/// An instruction, apart from the number that follows its opcode.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operation {
    Nop,
    Stop,
    Halt,
    Di,
    Ei,
    /// `LD` or `LDH` of one byte: to the first, from the second.
    Ld(Operand, Operand),
    /// `LD rr,nn`.
    LdPair(Pair),
    /// `LD (nn),SP`.
    StoreSp,
    /// `LD SP,HL`.
    LdSpHl,
    /// `LD HL,SP+e`.
    LdHlSp,
    Push(Pair),
    Pop(Pair),
    Alu(Arithmetic, Operand),
    Inc(Operand),
    Dec(Operand),
    IncPair(Pair),
    DecPair(Pair),
    /// `ADD HL,rr`.
    AddHl(Pair),
    /// `ADD SP,e`.
    AddSp,
    /// `RLCA`, `RRCA`, `RLA` or `RRA`.
    RotateA(Shift),
    Daa,
    Cpl,
    Scf,
    Ccf,
    Shift(Shift, Operand),
    Bit(u8, Operand),
    Res(u8, Operand),
    Set(u8, Operand),
    Jr(Condition),
    Jp(Condition),
    JpHl,
    Call(Condition),
    /// A call of this address.
    Rst(u8),
    Ret(Condition),
    Reti,
    /// $CB: the next byte is the opcode. A decoded [`Instruction`](crate::Instruction) is never this.
    Prefix,
    /// One of the eleven opcodes that hang the CPU.
    Illegal,
}

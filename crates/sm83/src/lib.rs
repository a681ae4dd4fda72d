//! The Game Boy's SM83 CPU and its disassembler.
//!
//! One table, in `opcodes.rs`, gives each opcode its [`Operation`]. The [`Cpu`] runs that, with one
//! call on a [`Bus`] for each M-cycle, and keeps no time of its own. An [`Instruction`] describes
//! the same operation to tools: its text, where it goes, and what it reads and writes.

#![forbid(unsafe_code)]

mod alu;
mod bus;
mod cpu;
mod cycles;
mod disassembler;
mod effects;
mod execute;
mod instruction;
mod opcodes;
mod operation;
mod registers;
pub mod version1;

pub use bus::Bus;
pub use cpu::{Cpu, Mode, Outcome};
pub use effects::{Effects, MemoryUse, RegisterSet};
pub use instruction::{Control, Instruction, Transfer};
pub use operation::{Arithmetic, Condition, Operand, Operation, Pair, Pointer, Register, Shift};
pub use registers::Registers;

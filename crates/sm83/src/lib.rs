//! The Game Boy's SM83 CPU and its disassembler.
//!
//! An instruction is a straight-line function that makes one call on a [`Bus`] for each M-cycle.
//! The CPU keeps no time of its own.

#![forbid(unsafe_code)]

mod alu;
mod bus;
mod cpu;
mod decode;
mod disassembler;
mod instructions;
mod registers;

pub use bus::Bus;
pub use cpu::{Cpu, Mode, Outcome};
pub use disassembler::{Instruction, Transfer};
pub use registers::Registers;

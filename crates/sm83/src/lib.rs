//! The Game Boy's SM83 CPU and its disassembler.

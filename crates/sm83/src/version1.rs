//! The CPU as version 1 of save states holds it. Players' files depend on this: never edit it.

layout::layouts! {
    /// The stored CPU.
    pub struct Cpu for crate::Cpu {
        registers: Registers, mode: Mode, ime: bool, enabling_ime: bool, halt_bug: bool,
    }
    struct Registers for crate::Registers {
        a: u8, f: u8, b: u8, c: u8, d: u8, e: u8, h: u8, l: u8, sp: u16, pc: u16,
    }
    enum Mode for crate::Mode { Running, Halted, Stopped, Locked }
}

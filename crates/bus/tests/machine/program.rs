//! Just enough of an assembler for the tests.

use bus::{BREAK, Cartridge, Flow, Machine, Marker, Probe, Stop};

pub const P1: u8 = 0x00;
pub const SB: u8 = 0x01;
pub const SC: u8 = 0x02;
pub const DIV: u8 = 0x04;
pub const TIMA: u8 = 0x05;
pub const TMA: u8 = 0x06;
pub const TAC: u8 = 0x07;
pub const IF: u8 = 0x0F;
pub const NR10: u8 = 0x10;
pub const LCDC: u8 = 0x40;
pub const STAT: u8 = 0x41;
pub const SCY: u8 = 0x42;
pub const SCX: u8 = 0x43;
pub const LY: u8 = 0x44;
pub const LYC: u8 = 0x45;
pub const DMA: u8 = 0x46;
pub const BGP: u8 = 0x47;
pub const WY: u8 = 0x4A;
pub const WX: u8 = 0x4B;
pub const IE: u8 = 0xFF;

pub const NOP: u8 = 0x00;
pub const STOP: u8 = 0x10;
pub const JR_NZ: u8 = 0x20;
pub const LD_SP: u8 = 0x31;
pub const INC_A: u8 = 0x3C;
pub const LD_A: u8 = 0x3E;
pub const LD_B_B: u8 = 0x40;
pub const HALT: u8 = 0x76;
pub const JP: u8 = 0xC3;
pub const RET: u8 = 0xC9;
pub const CALL: u8 = 0xCD;
pub const RETI: u8 = 0xD9;
pub const DI: u8 = 0xF3;
pub const EI: u8 = 0xFB;

pub const START: u16 = 0x0150;

/// Code that runs from [`START`].
#[derive(Clone)]
pub struct Program {
    rom: Vec<u8>,
    code: Vec<u8>,
}

impl Program {
    pub fn new() -> Self {
        let [low, high] = START.to_le_bytes();
        let blank = Self {
            rom: vec![0; 0x8000],
            code: Vec::new(),
        };
        blank.data(0x0100, &[JP, low, high])
    }

    pub fn data(mut self, address: u16, bytes: &[u8]) -> Self {
        self.rom[address.into()..][..bytes.len()].copy_from_slice(bytes);
        self
    }

    pub fn code(mut self, bytes: &[u8]) -> Self {
        self.code.extend(bytes);
        self
    }

    /// An instruction whose operand is an address.
    pub fn with_address(self, opcode: u8, address: u16) -> Self {
        self.code(&[opcode]).code(&address.to_le_bytes())
    }

    pub fn nops(self, count: usize) -> Self {
        self.code(&vec![NOP; count])
    }

    /// Five M-cycles, the last of which writes.
    pub fn set(self, register: u8, value: u8) -> Self {
        self.code(&[LD_A, value, 0xE0, register])
    }

    /// Three M-cycles, the last of which reads into A.
    pub fn get(self, register: u8) -> Self {
        self.code(&[0xF0, register])
    }

    /// Six M-cycles, the last of which writes.
    pub fn store(self, address: u16, value: u8) -> Self {
        self.code(&[LD_A, value]).with_address(0xEA, address)
    }

    /// Four M-cycles, the last of which reads into A.
    pub fn load(self, address: u16) -> Self {
        self.with_address(0xFA, address)
    }

    /// Spins until the register's bits under `mask` equal `value`.
    pub fn wait_for(self, register: u8, mask: u8, value: u8) -> Self {
        self.get(register)
            .code(&[0xE6, mask, 0xFE, value, JR_NZ, -8i8 as u8])
    }

    pub fn here(&self) -> u16 {
        START + self.code.len() as u16
    }

    /// The code alone, to be put anywhere.
    pub fn bytes(self) -> Vec<u8> {
        self.code
    }

    /// Its ROM, in which it ends in `LD B,B` and an empty loop.
    pub fn rom(self) -> Vec<u8> {
        let code = self.clone().code(&[LD_B_B, 0x18, 0xFE]).code;
        self.data(START, &code).rom
    }

    /// The console about to run it.
    pub fn machine(self) -> Machine {
        Machine::new(Cartridge::new(self.rom()).unwrap())
    }

    /// The console about to run it from RAM at `address`, out of DMA's way.
    pub fn machine_at(self, address: u16) -> Machine {
        let length = self.code.len() as u16 + 3;
        let mut machine = self.machine();
        for offset in 0..length {
            machine.poke(address + offset, machine.peek(START + offset));
        }
        machine.set_registers(bus::Registers {
            pc: address,
            ..machine.registers()
        });
        machine
    }

    pub fn run(self) -> Machine {
        finish(self.machine())
    }

    /// What it leaves in A.
    pub fn result(self) -> u8 {
        self.run().registers().a
    }
}

/// Runs to the first `LD B,B`.
pub fn finish(mut machine: Machine) -> Machine {
    struct UntilMarker;
    impl Probe for UntilMarker {
        fn marker(&mut self, _: Marker, _: &Machine) -> Flow {
            BREAK
        }
    }
    let stopped = (0..10).any(|_| machine.run_frame(&mut UntilMarker) == Stop::Probe);
    assert!(stopped, "no LD B,B was reached");
    machine
}

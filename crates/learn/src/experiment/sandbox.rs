//! A clone of the console's CPU and memory that can be run and put back in a moment.
//!
//! It has no clock and no interrupts. So two runs differ only by what was changed for them, and
//! a run comes to rest by itself where the game waits for its next tick.

use bus::{Cartridge, Machine, Registers};
use sm83::{Cpu, Mode, Outcome};

const FIRST_RAM: u16 = 0x8000;
const STAT: u16 = 0xFF41;

#[derive(Clone, Copy, Debug)]
pub(super) enum Access {
    Read(u16),
    Write(u16),
}

pub(super) struct Sandbox {
    cpu: Cpu,
    memory: Memory,
    start: (Registers, Cartridge),
    /// The registers and the number of writes, when a jump last went backwards.
    last_turn: Option<(Registers, usize)>,
    /// How many instructions it has run in all.
    pub steps: usize,
}

struct Memory {
    cartridge: Cartridge,
    has_switched_banks: bool,
    /// From $8000 up.
    bytes: Box<[u8; 0x8000]>,
    /// Each address written, and what it held before.
    undo: Vec<(u16, u8)>,
    stat_reads: u8,
    log: Option<Vec<Access>>,
}

impl Sandbox {
    pub fn new(machine: &Machine) -> Self {
        let bytes = std::array::from_fn(|index| machine.peek(FIRST_RAM + index as u16));
        Self {
            cpu: Cpu::new(machine.registers()),
            memory: Memory {
                cartridge: machine.cartridge().clone(),
                has_switched_banks: false,
                bytes: Box::new(bytes),
                undo: Vec::new(),
                stat_reads: 0,
                log: None,
            },
            start: (machine.registers(), machine.cartridge().clone()),
            last_turn: None,
            steps: 0,
        }
    }

    /// Puts everything back as it was at first.
    pub fn reset(&mut self) {
        let memory = &mut self.memory;
        while let Some((address, old)) = memory.undo.pop() {
            memory.bytes[index(address)] = old;
        }
        if std::mem::take(&mut memory.has_switched_banks) {
            memory.cartridge.clone_from(&self.start.1);
        }
        memory.stat_reads = 0;
        (self.cpu, self.last_turn) = (Cpu::new(self.start.0), None);
    }

    /// Runs an instruction, and says whether there is more to do in this tick.
    #[inline(never)]
    pub fn step(&mut self) -> bool {
        self.steps += 1;
        if self.cpu.step_settled(&mut self.memory) == Outcome::JumpedBack {
            let turn = Some((self.cpu.registers, self.memory.undo.len()));
            return std::mem::replace(&mut self.last_turn, turn) != turn;
        }
        self.cpu.mode == Mode::Running
    }

    #[inline]
    pub fn registers(&mut self) -> &mut Registers {
        &mut self.cpu.registers
    }

    #[inline]
    pub fn peek(&self, address: u16) -> u8 {
        self.memory.peek(address)
    }

    pub fn poke(&mut self, address: u16, value: u8) {
        self.memory.poke(address, value);
    }

    /// Each address written since the reset and what it held before, oldest first.
    pub fn writes(&self) -> &[(u16, u8)] {
        &self.memory.undo
    }

    pub fn start_log(&mut self) {
        self.memory.log = Some(Vec::new());
    }

    pub fn end_log(&mut self) -> Vec<Access> {
        self.memory.log.take().unwrap_or_default()
    }
}

#[inline]
fn index(address: u16) -> usize {
    usize::from(address % FIRST_RAM)
}

impl Memory {
    #[inline]
    fn peek(&self, address: u16) -> u8 {
        match address {
            ..FIRST_RAM => self.cartridge.read_rom(address),
            FIRST_RAM.. => self.bytes[index(address)],
        }
    }

    #[inline]
    fn poke(&mut self, address: u16, value: u8) {
        let old = std::mem::replace(&mut self.bytes[index(address)], value);
        self.undo.push((address, old));
    }
}

impl sm83::Bus for Memory {
    #[inline]
    fn fetch(&mut self, address: u16) -> u8 {
        self.peek(address)
    }

    #[inline(never)]
    fn read(&mut self, address: u16) -> u8 {
        if let Some(log) = &mut self.log {
            log.push(Access::Read(address));
        }
        if address == STAT {
            // The modes go by, so that a wait for VRAM ends.
            self.stat_reads = self.stat_reads.wrapping_add(1);
            self.poke(STAT, self.peek(STAT) & !3 | self.stat_reads & 3);
        }
        self.peek(address)
    }

    #[inline(never)]
    fn write(&mut self, address: u16, value: u8) {
        if let Some(log) = &mut self.log {
            log.push(Access::Write(address));
        }
        if address < FIRST_RAM {
            self.has_switched_banks = true;
            self.cartridge.write_control(0, address, value);
        } else {
            self.poke(address, value);
        }
    }

    fn idle(&mut self) {}

    fn pending_interrupts(&mut self) -> u8 {
        0
    }
}

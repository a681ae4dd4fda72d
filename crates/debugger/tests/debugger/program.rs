//! A small program with symbols, and a debugger on it.

use bus::{Cartridge, Machine, Stop};
use debugger::{Cause, Debugger, Place, Step, Trap, Trigger};
use hitbox::Symbols;

/// A name, an offset in the ROM, and the code there.
pub type Routine<'a> = (&'a str, usize, &'a [u8]);

#[rustfmt::skip]
const PROGRAM: &[Routine] = &[
    ("vblank", 0x40, &[0xCD, 0x10, 0x03, 0xD9]), // call leaf; reti
    ("start", 0x100, &[0xC3, 0x00, 0x02]),       // jp main
    ("main", 0x200, &[
        0xCD, 0x00, 0x03, // call outer
        0xF5, 0x33,       // push af; inc sp
        0xCD, 0x20, 0x03, // call pops_argument
        0xCD, 0x00, 0x40, // call in_bank_1
        0x3E, 0x02,       // ld a, 2
        0xEA, 0x00, 0x20, // ld [$2000], a
        0xCD, 0x00, 0x40, // call in_bank_2
        0x3E, 0x03,       // ld a, 3
        0xCD, 0x30, 0x03, // call recurse
        0x40,             // ld b, b
        0xAF,             // xor a
        0xE0, 0x0F,       // ldh [IF], a
        0x3C,             // inc a
        0xE0, 0xFF,       // ldh [IE], a
        0xFB,             // ei
    ]),
    ("idle", 0x220, &[0x76, 0x18, 0xFD]), // halt; jr idle
    ("outer", 0x300, &[
        0xAF,             // xor a
        0xC4, 0x10, 0x03, // call nz, leaf
        0xC0,             // ret nz
        0xCD, 0x10, 0x03, // call leaf
        0xC9,             // ret
    ]),
    ("leaf", 0x310, &[
        0xFA, 0x00, 0xC0, // ld a, [speed]
        0x3E, 0x2A,       // ld a, 42
        0xEA, 0x01, 0xE0, // ld [ball_x], a, by its echo
        0xC9,             // ret
    ]),
    ("pops_argument", 0x320, &[0xE1, 0x33, 0xE9]), // pop hl; inc sp; jp hl
    ("recurse", 0x330, &[0x3D, 0xC4, 0x30, 0x03, 0xC9]), // dec a; call nz, recurse; ret
    ("in_bank_1", 0x4000, &[0x00, 0xC9]), // nop; ret
    ("in_bank_2", 0x8000, &[0x37, 0xC9]), // scf; ret
];

const FRAMES_TO_STOP: usize = 5;

pub struct Bench {
    pub machine: Machine,
    pub debugger: Debugger,
    pub symbols: Symbols,
}

impl Bench {
    pub fn new() -> Self {
        Self::of(PROGRAM)
    }

    pub fn of(program: &[Routine]) -> Self {
        let mut rom = vec![0; 0x10000];
        // MBC1, 64 KiB
        rom[0x147..][..2].fill(1);
        let mut symbols = "00:C000 speed\n00:C001 ball_x\n".to_owned();
        for &(name, offset, code) in program {
            rom[offset..][..code.len()].copy_from_slice(code);
            let bank = offset / 0x4000;
            let address = offset % 0x4000 + bank.min(1) * 0x4000;
            symbols += &format!("{bank:02X}:{address:04X} {name}\n");
        }
        Self {
            machine: Machine::new(Cartridge::new(rom).unwrap()),
            debugger: Debugger::default(),
            symbols: Symbols::parse(symbols.as_bytes()).unwrap(),
        }
    }

    pub fn place(&self, text: &str) -> Place {
        Place::parse(text, &self.symbols).unwrap()
    }

    pub fn trap(&mut self, trigger: Trigger, text: &str) {
        let trap = Trap::new(trigger, text, &self.symbols).unwrap();
        self.debugger.traps.push(trap);
    }

    /// Runs to the next stop, if there is one soon.
    pub fn resume(&mut self) -> Option<Cause> {
        (0..FRAMES_TO_STOP).find(|_| self.machine.run_frame(&mut self.debugger) == Stop::Probe)?;
        self.debugger.cause(&self.machine).cloned()
    }

    /// Takes a step, and names where it ends.
    pub fn step(&mut self, step: Step) -> String {
        self.debugger.step(step, &self.machine);
        assert!(self.resume().is_some(), "{step:?} did not end");
        self.pc()
    }

    pub fn run_to(&mut self, text: &str) {
        self.step(Step::To(self.place(text)));
    }

    pub fn pc(&self) -> String {
        Place::of_pc(&self.machine).name(&self.symbols).unwrap()
    }

    /// Each call as `routine < site`, the outermost first.
    pub fn calls(&mut self) -> Vec<String> {
        let name = |place: Place| place.name(&self.symbols).unwrap();
        let calls = self.debugger.calls(&self.machine).iter();
        calls
            .map(|call| format!("{} < {}", name(call.routine), name(call.site)))
            .collect()
    }
}

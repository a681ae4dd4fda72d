//! The ways in which a test ROM gives its verdict.

use std::path::PathBuf;

use bus::{CONTINUE, Flow, Machine, Marker, Probe, Registers};

use crate::Verdict;
use crate::picture::Picture;

/// What a ROM has signalled so far.
#[derive(Default)]
pub struct Signals {
    at_breakpoint: Option<Registers>,
}

impl Probe for Signals {
    fn marker(&mut self, marker: Marker, machine: &Machine) -> Flow {
        if marker == Marker::Breakpoint {
            self.at_breakpoint.get_or_insert(machine.registers());
        }
        CONTINUE
    }
}

/// Reads a ROM's verdict.
pub trait Judge {
    /// Looks after each frame, until there is a verdict. `serial` is all that has been sent.
    fn look(&mut self, machine: &Machine, signals: &Signals, serial: &[u8]) -> Option<Verdict>;

    /// What is wrong when time has run out.
    fn timed_out(&self, machine: &Machine) -> String {
        format!("no verdict; PC is ${:04X}", machine.registers().pc)
    }
}

/// The screen settles on one of the expected pictures.
pub struct Screen {
    expected: Vec<Picture>,
    /// Applied to both sides before they are compared.
    filter: fn(Picture) -> Picture,
    /// Where a mismatch is drawn.
    folder: PathBuf,
    frames_equal: u32,
}

impl Screen {
    /// One equal frame proves little: `stop_instr` expects the white that every ROM starts with.
    const FRAMES_TO_SETTLE: u32 = 20;

    pub fn new(expected: Vec<Picture>, filter: fn(Picture) -> Picture, folder: PathBuf) -> Self {
        Self {
            expected: expected.into_iter().map(filter).collect(),
            filter,
            folder,
            frames_equal: 0,
        }
    }

    fn actual(&self, machine: &Machine) -> Picture {
        (self.filter)(Picture::of_frame(machine.picture()))
    }
}

impl Judge for Screen {
    fn look(&mut self, machine: &Machine, _: &Signals, _: &[u8]) -> Option<Verdict> {
        let is_equal = self.expected.contains(&self.actual(machine));
        self.frames_equal = if is_equal { self.frames_equal + 1 } else { 0 };
        (self.frames_equal == Self::FRAMES_TO_SETTLE).then_some(Ok(()))
    }

    fn timed_out(&self, machine: &Machine) -> String {
        let actual = self.actual(machine);
        let count = |expected: &&Picture| actual.differences(expected).count();
        let nearest = self.expected.iter().min_by_key(count);
        let nearest = nearest.expect("the manifest gives such a case a picture");
        let Some((x, y)) = actual.differences(nearest).next() else {
            return "the picture is right, but has not stayed so".to_owned();
        };
        let drawn = match actual.write_comparison(nearest, &self.folder) {
            Ok(()) => format!("see {}", self.folder.display()),
            Err(error) => format!("cannot write to {}: {error}", self.folder.display()),
        };
        let count = count(&nearest);
        format!("{count} pixels differ, the first at ({x}, {y}); {drawn}")
    }
}

/// blargg's ROMs print to the serial port, or to cartridge RAM behind a status and a signature.
pub struct Blargg;

impl Blargg {
    const STATUS: u16 = 0xA000;
    const TEXT: u16 = 0xA004;
    const RAM_END: u16 = 0xC000;
    const SIGNATURE: [u8; 3] = [0xDE, 0xB0, 0x61];
    const RUNNING: u8 = 0x80;
}

impl Judge for Blargg {
    fn look(&mut self, machine: &Machine, _: &Signals, serial: &[u8]) -> Option<Verdict> {
        let serial = String::from_utf8_lossy(serial);
        if serial.contains("Passed") {
            return Some(Ok(()));
        }
        if serial.contains("Failed") {
            return Some(Err(format!("it printed {serial:?}")));
        }
        let ram = |address| machine.cartridge().peek_ram(address);
        let [status, signature @ ..] = [0, 1, 2, 3].map(|offset| ram(Self::STATUS + offset));
        let text = (Self::TEXT..Self::RAM_END).map(ram);
        let text: String = text.take_while(|&byte| byte != 0).map(char::from).collect();
        // The signature is written before the status first says "running", and text after it.
        if signature != Self::SIGNATURE || status == Self::RUNNING || text.is_empty() {
            return None;
        }
        Some(match status {
            0 => Ok(()),
            _ => Err(format!("status {status}; it printed {text:?}")),
        })
    }
}

/// mooneye's and SameSuite's ROMs end at `LD B,B`, with Fibonacci numbers for a pass.
pub struct Fibonacci;

impl Judge for Fibonacci {
    fn look(&mut self, _: &Machine, signals: &Signals, _: &[u8]) -> Option<Verdict> {
        let r = signals.at_breakpoint?;
        Some(match [r.b, r.c, r.d, r.e, r.h, r.l] {
            [3, 5, 8, 13, 21, 34] => Ok(()),
            other => Err(format!("B C D E H L are {other:02X?} at LD B,B")),
        })
    }
}

/// GBMicrotest's ROMs store what they saw, what they expected, and a result.
pub struct Microtest;

impl Microtest {
    const ACTUAL: u16 = 0xFF80;
    const EXPECTED: u16 = 0xFF81;
    const RESULT: u16 = 0xFF82;
    const PASS: u8 = 1;
}

impl Judge for Microtest {
    fn look(&mut self, machine: &Machine, _: &Signals, _: &[u8]) -> Option<Verdict> {
        (machine.peek(Self::RESULT) == Self::PASS).then_some(Ok(()))
    }

    fn timed_out(&self, machine: &Machine) -> String {
        let [actual, expected, result] =
            [Self::ACTUAL, Self::EXPECTED, Self::RESULT].map(|address| machine.peek(address));
        format!(
            "$FF80 (actual) = ${actual:02X}, $FF81 (expected) = ${expected:02X}, $FF82 = ${result:02X}"
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const ENTRY: usize = 0x100;
    const SPIN: [u8; 2] = [0x18, 0xFE];

    fn verdict(code: &[u8], judge: &mut dyn Judge) -> Verdict {
        let program = [code, &SPIN].concat();
        let mut rom = vec![0; 0x8000];
        rom[ENTRY..][..program.len()].copy_from_slice(&program);
        crate::rom::run(rom, 3, judge, true).unwrap()
    }

    #[test]
    fn a_rom_that_says_nothing_does_not_pass() {
        assert!(verdict(&[], &mut Blargg).is_err());
        assert!(verdict(&[], &mut Fibonacci).is_err());
        assert!(verdict(&[], &mut Microtest).is_err());
    }

    #[test]
    fn only_the_fibonacci_numbers_pass() {
        // LD BC,nn; LD DE,nn; LD HL,nn; LD B,B
        let code = |l| [0x01, 5, 3, 0x11, 13, 8, 0x21, l, 21, 0x40];
        assert_eq!(verdict(&code(34), &mut Fibonacci), Ok(()));
        assert!(verdict(&code(35), &mut Fibonacci).is_err());
    }
}

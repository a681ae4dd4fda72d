//! Runs SingleStepTests' vectors: one instruction each, on flat RAM.

use anyhow::Result;
use serde::Deserialize;
use sm83::{Bus, Cpu, Mode, Registers};

use crate::Verdict;

const STOP: u8 = 0x10;

#[derive(Deserialize)]
struct Vector<'a> {
    name: &'a str,
    initial: State,
    r#final: State,
    /// Address, data, and the read, write and request pins.
    cycles: Vec<(u16, u8, Pins)>,
}

#[derive(Deserialize)]
struct State {
    a: u8,
    f: u8,
    b: u8,
    c: u8,
    d: u8,
    e: u8,
    h: u8,
    l: u8,
    sp: u16,
    pc: u16,
    ime: u8,
    #[serde(default)]
    ei: u8,
    ram: Vec<(u16, u8)>,
}

#[derive(Clone, Copy, Deserialize)]
enum Pins {
    #[serde(rename = "r-m")]
    Read,
    #[serde(rename = "-wm")]
    Write,
    #[serde(rename = "---")]
    Idle,
}

/// In an idle cycle the vectors only repeat the last address and data, so those are left out.
#[derive(Debug, PartialEq, Eq)]
enum Cycle {
    Read(u16, u8),
    Write(u16, u8),
    Idle,
}

impl State {
    fn cpu(&self) -> Cpu {
        let &Self {
            a,
            f,
            b,
            c,
            d,
            e,
            h,
            l,
            sp,
            pc,
            ..
        } = self;
        let mut cpu = Cpu::new(Registers {
            a,
            f,
            b,
            c,
            d,
            e,
            h,
            l,
            sp,
            pc,
        });
        (cpu.ime, cpu.enabling_ime) = (self.ime != 0, self.ei != 0);
        cpu
    }
}

/// 64 KiB of RAM that logs each cycle.
struct FlatBus {
    ram: Vec<u8>,
    cycles: Vec<Cycle>,
}

impl Bus for FlatBus {
    fn read(&mut self, address: u16) -> u8 {
        let value = self.ram[usize::from(address)];
        self.cycles.push(Cycle::Read(address, value));
        value
    }

    fn write(&mut self, address: u16, value: u8) {
        self.ram[usize::from(address)] = value;
        self.cycles.push(Cycle::Write(address, value));
    }

    fn idle(&mut self) {
        self.cycles.push(Cycle::Idle);
    }

    /// The vectors' `STOP` is one byte long, as the console's is only with an interrupt pending.
    fn pending_interrupts(&mut self) -> u8 {
        u8::from(matches!(self.cycles[..], [Cycle::Read(_, STOP)]))
    }
}

/// Runs every vector of a file through both of the CPU's ways to step.
pub fn run(json: &[u8]) -> Result<Verdict> {
    let vectors: Vec<Vector> = serde_json::from_slice(json)?;
    let mut bus = FlatBus {
        ram: vec![0; 0x10000],
        cycles: Vec::new(),
    };
    Ok(vectors.iter().try_for_each(|vector| {
        [Cpu::step, Cpu::step_settled]
            .into_iter()
            .try_for_each(|step| vector.check(&mut bus, step))
            .map_err(|fault| format!("{}: {fault}", vector.name))
    }))
}

impl Vector<'_> {
    fn check(
        &self,
        bus: &mut FlatBus,
        step: fn(&mut Cpu, &mut FlatBus) -> sm83::Outcome,
    ) -> Verdict {
        bus.cycles.clear();
        for &(address, value) in &self.initial.ram {
            bus.ram[usize::from(address)] = value;
        }
        let mut cpu = self.initial.cpu();
        step(&mut cpu, bus);
        // The vectors of HALT and STOP include some cycles of sleep.
        while cpu.mode != Mode::Running && bus.cycles.len() < self.cycles.len() {
            cpu.step(bus);
        }

        let cycles = self
            .cycles
            .iter()
            .map(|&(address, value, pins)| match pins {
                Pins::Read => Cycle::Read(address, value),
                Pins::Write => Cycle::Write(address, value),
                Pins::Idle => Cycle::Idle,
            });
        compare("cycles", &bus.cycles, &cycles.collect())?;
        // While IME is set, it cannot show whether an `EI` is still to take effect.
        let visible = |cpu: Cpu| (cpu.registers, cpu.ime, cpu.ime || cpu.enabling_ime);
        compare("CPU", &visible(cpu), &visible(self.r#final.cpu()))?;
        self.r#final.ram.iter().try_for_each(|expected| {
            let address = expected.0;
            compare("RAM", &(address, bus.ram[usize::from(address)]), expected)
        })
    }
}

fn compare<T: PartialEq + std::fmt::Debug>(what: &str, actual: &T, expected: &T) -> Verdict {
    if actual == expected {
        Ok(())
    } else {
        Err(format!("{what} {actual:02X?}, expected {expected:02X?}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const STORE: &str = r#"[{"name": "LD (HL),A",
        "initial": {"a":7,"f":0,"b":0,"c":0,"d":0,"e":0,"h":0,"l":9,"sp":0,"pc":0,"ime":0,"ram":[[0,119]]},
        "final": {"a":7,"f":0,"b":0,"c":0,"d":0,"e":0,"h":0,"l":9,"sp":0,"pc":1,"ime":0,"ram":[[9,7]]},
        "cycles": [[0,119,"r-m"],[9,7,"-wm"]]}]"#;

    #[test]
    fn cycles_registers_and_ram_are_each_checked() {
        assert_eq!(run(STORE.as_bytes()).unwrap(), Ok(()));
        for (right, wrong, fault) in [
            ("-wm", "r-m", "cycles"),
            (r#""pc":1"#, r#""pc":2"#, "CPU"),
            ("[[9,7]]", "[[9,8]]", "RAM"),
        ] {
            let verdict = run(STORE.replace(right, wrong).as_bytes()).unwrap();
            assert!(verdict.unwrap_err().contains(fault));
        }
    }
}

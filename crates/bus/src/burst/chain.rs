//! Each opcode as a function of its own, which ends by jumping to the next instruction's.
//!
//! The host predicts each function's jump apart from the others', which one shared `match` does not
//! allow. A function first tries its instruction on the open pages, which takes no call and so no
//! stack. If that is blocked, it hands the instruction over to its twin on the whole bus.

use std::hint::cold_path;

use sm83::{Bus as _, Cpu, Outcome, Registers};

use super::buses::{OpenPages, WholeBus};
use crate::map::Bus;
use crate::memory::{Code, PAGE_SIZE};
use crate::{AddressSet, M_CYCLE};

/// The length of a chain. Only the optimiser turns its calls into jumps; without it, each
/// instruction takes kilobytes of stack.
const MOST_DOTS: u64 = match env!("OPT_LEVEL").as_bytes() {
    b"0" => 16,
    _ => 1024,
};
const PREFIX: u8 = 0xCB;
const LONGEST_OPERAND: u16 = 2;
const BANK_SIZE: u16 = 0x4000;

/// An array of a generic function's instances, one for each opcode.
macro_rules! for_each_opcode {
    ($function:ident) => {
        for_each_opcode!($function, 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15)
    };
    ($function:ident, $($row:literal)*) => {
        [$(
            $function::<{ $row * 16 }>, $function::<{ $row * 16 + 1 }>,
            $function::<{ $row * 16 + 2 }>, $function::<{ $row * 16 + 3 }>,
            $function::<{ $row * 16 + 4 }>, $function::<{ $row * 16 + 5 }>,
            $function::<{ $row * 16 + 6 }>, $function::<{ $row * 16 + 7 }>,
            $function::<{ $row * 16 + 8 }>, $function::<{ $row * 16 + 9 }>,
            $function::<{ $row * 16 + 10 }>, $function::<{ $row * 16 + 11 }>,
            $function::<{ $row * 16 + 12 }>, $function::<{ $row * 16 + 13 }>,
            $function::<{ $row * 16 + 14 }>, $function::<{ $row * 16 + 15 }>,
        )*]
    };
}

/// Runs the instruction at `pc`, and then the next ones while there are `dots` left.
type Link = fn(chain: &mut Chain, bus: &mut Bus, pc: u16, dots: i64) -> Outcome;

static PLAIN: [Link; 256] = for_each_opcode!(plain);
static PREFIXED: [Link; 256] = for_each_opcode!(prefixed);
static ON_WHOLE_BUS: [Link; 256] = for_each_opcode!(on_whole_bus);

fn plain<const OPCODE: u8>(chain: &mut Chain, bus: &mut Bus, pc: u16, dots: i64) -> Outcome {
    if OPCODE == PREFIX {
        let opcode = bus.memory.fetch(pc.wrapping_add(1));
        return PREFIXED[usize::from(opcode)](chain, bus, pc, dots);
    }
    let (mut cpu, mut pages) = (
        chain.cpu_at(pc.wrapping_add(1)),
        OpenPages::new(&bus.memory),
    );
    let outcome = cpu.execute_known::<OPCODE>(&mut pages);
    if pages.is_blocked {
        return on_whole_bus::<OPCODE>(chain, bus, pc, dots);
    }
    let dots = dots - (1 + pages.cycles) * M_CYCLE as i64;
    chain.store(pages.writes, bus);
    chain.go_on(cpu, outcome, bus, dots)
}

fn prefixed<const OPCODE: u8>(chain: &mut Chain, bus: &mut Bus, pc: u16, dots: i64) -> Outcome {
    let (mut cpu, mut pages) = (
        chain.cpu_at(pc.wrapping_add(2)),
        OpenPages::new(&bus.memory),
    );
    cpu.execute_prefixed::<OPCODE>(&mut pages);
    if pages.is_blocked {
        return on_whole_bus::<PREFIX>(chain, bus, pc, dots);
    }
    let dots = dots - (2 + pages.cycles) * M_CYCLE as i64;
    chain.store(pages.writes, bus);
    chain.go_on(cpu, Outcome::Plain, bus, dots)
}

#[inline(never)]
fn on_whole_bus<const OPCODE: u8>(chain: &mut Chain, bus: &mut Bus, pc: u16, dots: i64) -> Outcome {
    let mut cpu = chain.cpu_at(pc.wrapping_add(1));
    bus.now = chain.time_with(dots) + M_CYCLE;
    let outcome = cpu.execute_known::<OPCODE>(&mut WholeBus(bus));
    chain.until = chain.until.min(bus.schedule.limit);
    // A loop that reads a device may well be waiting for it.
    chain.stops_at_loops = true;
    chain.go_on(cpu, outcome, bus, chain.dots_from(bus.now))
}

/// Starts an instruction whose page is not known to be clear.
#[inline(never)]
fn checked(chain: &mut Chain, bus: &mut Bus, pc: u16, dots: i64) -> Outcome {
    if bus.memory.code_at(pc) == Code::Unknown {
        return surveyed(chain, bus, pc, dots);
    }
    if chain.is_watched(pc) {
        return chain.end(Outcome::Plain, bus, pc, dots);
    }
    let last_byte = bus.memory.try_read(pc.wrapping_add(LONGEST_OPERAND));
    match last_byte.and(bus.memory.try_read(pc)) {
        Some(opcode) => PLAIN[usize::from(opcode)](chain, bus, pc, dots),
        None => from_closed_page(chain, bus, pc, dots),
    }
}

/// The same, after finding out about its page. An instruction may reach into the next one, which
/// counts only if the two are closed together.
#[inline(never)]
fn surveyed(chain: &mut Chain, bus: &mut Bus, pc: u16, dots: i64) -> Outcome {
    let next_page = pc.wrapping_add(PAGE_SIZE as u16);
    let is_clear = bus.open_page(pc)
        && next_page / BANK_SIZE == pc / BANK_SIZE
        && bus.open_page(next_page)
        && !chain.watched.is_some_and(|set| set.meets_page_of(pc));
    let code = if is_clear { Code::Clear } else { Code::Checked };
    bus.memory.set_code_at(pc, code);
    chain.start(bus, pc, dots)
}

#[inline(never)]
fn from_closed_page(chain: &mut Chain, bus: &mut Bus, pc: u16, dots: i64) -> Outcome {
    bus.now = chain.time_with(dots);
    let opcode = WholeBus(bus).read(pc);
    ON_WHOLE_BUS[usize::from(opcode)](chain, bus, pc, dots)
}

/// The CPU during a burst.
pub(super) struct Chain<'a> {
    /// Less the next two fields.
    cpu: Cpu,
    pc: u16,
    /// C, E and L. Beside their high halves, the host would read a pair in one piece just after
    /// writing it in two, which stalls it.
    low_halves: [u8; 3],
    watched: Option<&'a AddressSet>,
    /// The time at which no dots are left.
    until: u64,
    /// Whether a backward jump ends the chain.
    pub stops_at_loops: bool,
    /// Set by any write to an open page.
    pub has_written: bool,
}

impl<'a> Chain<'a> {
    pub fn new(cpu: Cpu, watched: Option<&'a AddressSet>) -> Self {
        let Registers { c, e, l, pc, .. } = cpu.registers;
        Self {
            cpu,
            pc,
            low_halves: [c, e, l],
            watched,
            until: 0,
            stops_at_loops: true,
            has_written: false,
        }
    }

    #[inline(always)]
    pub fn cpu(&self) -> Cpu {
        self.cpu_at(self.pc)
    }

    #[inline(always)]
    pub fn pc(&self) -> u16 {
        self.pc
    }

    pub fn set_registers(&mut self, registers: Registers) {
        let mut cpu = self.cpu;
        cpu.registers = registers;
        self.pc = self.keep_all_but_pc(cpu);
    }

    #[inline(always)]
    pub fn is_watched(&self, pc: u16) -> bool {
        self.watched.is_some_and(|set| set.contains(pc))
    }

    /// Runs one instruction or more, and gives the last one's outcome.
    #[inline(always)]
    pub fn run(&mut self, bus: &mut Bus) -> Outcome {
        self.until = bus.schedule.limit.min(bus.now + MOST_DOTS);
        self.start(bus, self.pc, self.dots_from(bus.now))
    }

    #[inline(always)]
    fn start(&mut self, bus: &mut Bus, pc: u16, dots: i64) -> Outcome {
        if bus.memory.code_at(pc) != Code::Clear {
            cold_path();
            return checked(self, bus, pc, dots);
        }
        PLAIN[usize::from(bus.memory.fetch(pc))](self, bus, pc, dots)
    }

    /// Takes over the CPU as an instruction left it, and starts the next or ends the chain.
    #[inline(always)]
    fn go_on(&mut self, cpu: Cpu, outcome: Outcome, bus: &mut Bus, dots: i64) -> Outcome {
        let pc = self.keep_all_but_pc(cpu);
        let is_plain =
            outcome == Outcome::Plain || outcome == Outcome::JumpedBack && !self.stops_at_loops;
        if is_plain && dots > 0 {
            return self.start(bus, pc, dots);
        }
        cold_path();
        self.end(outcome, bus, pc, dots)
    }

    #[inline(always)]
    fn end(&mut self, outcome: Outcome, bus: &mut Bus, pc: u16, dots: i64) -> Outcome {
        (self.pc, bus.now) = (pc, self.time_with(dots));
        outcome
    }

    #[inline(always)]
    fn store(&mut self, writes: [Option<(u16, u8)>; 2], bus: &mut Bus) {
        for &(address, value) in writes.iter().flatten() {
            bus.memory.store(address, value);
            self.has_written = true;
        }
    }

    #[inline(always)]
    fn cpu_at(&self, pc: u16) -> Cpu {
        let (mut cpu, [c, e, l]) = (self.cpu, self.low_halves);
        cpu.registers = Registers {
            c,
            e,
            l,
            pc,
            ..cpu.registers
        };
        cpu
    }

    /// Gives back PC. What the instruction left alone is stored over itself, and compiles away.
    #[inline(always)]
    fn keep_all_but_pc(&mut self, mut cpu: Cpu) -> u16 {
        let (new, Registers { c, e, l, pc, .. }) = (cpu.registers, self.cpu.registers);
        cpu.registers = Registers { c, e, l, pc, ..new };
        (self.cpu, self.low_halves) = (cpu, [new.c, new.e, new.l]);
        new.pc
    }

    #[inline(always)]
    fn dots_from(&self, now: u64) -> i64 {
        self.until.wrapping_sub(now).cast_signed()
    }

    /// The time at which `dots` are left.
    #[inline(always)]
    fn time_with(&self, dots: i64) -> u64 {
        self.until.wrapping_sub_signed(dots)
    }
}

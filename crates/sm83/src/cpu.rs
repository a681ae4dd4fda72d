//! What happens between instructions: interrupts, sleep and their delays.

use serde::{Deserialize, Serialize};

use crate::{Bus, Registers};

const FIRST_VECTOR: u16 = 0x40;
const VECTOR_SIZE: u16 = 8;

/// Whether the CPU runs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Mode {
    /// It executes instructions.
    #[default]
    Running,
    /// `HALT`: it waits for an interrupt.
    Halted,
    /// `STOP`: the clock waits for a button.
    Stopped,
    /// The illegal opcode just before PC hung it for good.
    Locked,
}

/// What a step did, as far as the CPU's owner may care.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// Nothing of note.
    Plain,
    /// A jump went backwards, so this may be a busy-wait.
    JumpedBack,
    /// The mode or the interrupt enable changed, so only [`Cpu::step`] may come next.
    Unsettled,
    /// `LD B,B` ran.
    Breakpoint,
    /// `LD D,D` ran.
    Message,
    /// An interrupt was dispatched.
    Interrupted,
}

/// The SM83.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cpu {
    /// The registers.
    pub registers: Registers,
    /// Whether it runs.
    pub mode: Mode,
    /// IME, the master enable of interrupts.
    pub ime: bool,
    /// `EI` just ran: IME is set once the next instruction has begun.
    pub enabling_ime: bool,
    /// `HALT` met a pending interrupt: the next fetch fails to step PC (blargg `halt_bug`).
    pub(crate) halt_bug: bool,
}

impl Cpu {
    /// A running CPU with interrupts disabled.
    pub fn new(registers: Registers) -> Self {
        Self {
            registers,
            ..Self::default()
        }
    }

    /// Runs one instruction, dispatches one interrupt, or sleeps for one M-cycle.
    pub fn step(&mut self, bus: &mut impl Bus) -> Outcome {
        match self.mode {
            Mode::Running if self.ime && bus.pending_interrupts() != 0 => {
                self.dispatch_interrupt(bus);
                return Outcome::Interrupted;
            }
            Mode::Running => {
                self.ime |= std::mem::take(&mut self.enabling_ime);
                let opcode = self.fetch_despite_halt_bug(bus);
                return self.execute(bus, opcode);
            }
            Mode::Halted if bus.sleep() => self.mode = Mode::Running,
            Mode::Halted => {}
            Mode::Stopped if bus.button_held() => {
                self.mode = Mode::Running;
                bus.start_clock();
                // The divider runs for an M-cycle before the CPU (DocBoy `stop_read_tima`).
                bus.idle();
            }
            Mode::Stopped => _ = bus.sleep(),
            Mode::Locked => bus.idle(),
        }
        Outcome::Plain
    }

    /// Whether the next step is an instruction, given the interrupts that are pending.
    #[inline]
    pub fn will_execute(&self, pending_interrupts: u8) -> bool {
        self.mode == Mode::Running && !(self.ime && pending_interrupts != 0)
    }

    /// Whether [`step_settled`](Self::step_settled) may stand in for [`step`](Self::step).
    #[inline]
    pub fn is_settled(&self, pending_interrupts: u8) -> bool {
        self.will_execute(pending_interrupts) && !self.enabling_ime && !self.halt_bug
    }

    /// Runs one instruction with none of the checks that come between instructions.
    #[inline(always)]
    pub fn step_settled(&mut self, bus: &mut impl Bus) -> Outcome {
        let opcode = self.fetch(bus);
        self.execute(bus, opcode)
    }

    fn fetch_despite_halt_bug(&mut self, bus: &mut impl Bus) -> u8 {
        let opcode = self.fetch(bus);
        if std::mem::take(&mut self.halt_bug) {
            self.registers.pc = self.registers.pc.wrapping_sub(1);
        }
        opcode
    }

    /// The opcode is fetched as usual and PC is stepped back, so after the HALT bug the handler
    /// returns to the `HALT` itself.
    fn dispatch_interrupt(&mut self, bus: &mut impl Bus) {
        (self.ime, self.enabling_ime) = (false, false);
        self.fetch_despite_halt_bug(bus);
        bus.drive(self.registers.pc);
        let [high, low] = self.registers.pc.wrapping_sub(1).to_be_bytes();
        bus.drive(self.registers.sp);
        bus.write(self.grow_stack(), high);
        // A high byte that lands on IE can cancel the interrupt (mooneye `ie_push`).
        self.registers.pc = match bus.push_and_acknowledge(self.grow_stack(), low) {
            Some(number) => FIRST_VECTOR + VECTOR_SIZE * u16::from(number),
            None => 0,
        };
    }

    #[inline(always)]
    pub(crate) fn halt(&mut self, bus: &mut impl Bus) {
        if bus.pending_interrupts() == 0 {
            // Nothing wakes the CPU in the M-cycle in which its clock stops.
            bus.idle();
            self.mode = Mode::Halted;
        } else {
            self.halt_bug = true;
        }
    }

    /// A held button turns `STOP` into `HALT`, or into nothing; a pending interrupt makes it one
    /// byte long.
    #[inline(always)]
    pub(crate) fn stop(&mut self, bus: &mut impl Bus) {
        let no_interrupt = bus.pending_interrupts() == 0;
        if no_interrupt {
            self.registers.pc = self.registers.pc.wrapping_add(1);
        }
        if !bus.button_held() {
            self.mode = Mode::Stopped;
            bus.stop_clock();
        } else if no_interrupt {
            self.mode = Mode::Halted;
        }
    }
}

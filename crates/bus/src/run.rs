//! The main loop: plain steps, the shortcuts that stand in for many of them, and the probe's hooks.

use ppu::DOTS_PER_FRAME;
use sm83::{Mode, Outcome};

use crate::cycles::Cycles;
use crate::interrupts::Notices;
use crate::{Access, AddressSet, CONTINUE, Flow, M_CYCLE, Machine, Marker, Probe};

/// Why a run returned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    /// The frame is over.
    FrameEnd,
    /// A probe broke off. The frame may be over too.
    Probe,
}

/// What a stretch of running ended on.
enum Pause {
    FrameEnd,
    /// The next step is at a watched address.
    Watched,
    /// There may be something to tell the probe.
    After(Outcome),
}

impl Machine {
    /// Runs to the end of the present frame, which is the next multiple of [`DOTS_PER_FRAME`],
    /// or until the probe breaks off. `&mut ()` is no probe.
    pub fn run_frame(&mut self, probe: &mut impl Probe) -> Stop {
        let end = (self.frame_number() + 1) * DOTS_PER_FRAME;
        loop {
            let flow = match self.run_unwatched(end, probe.watched()) {
                Pause::FrameEnd => return Stop::FrameEnd,
                Pause::Watched => self.run_watched(probe),
                Pause::After(outcome) => self.report(outcome, probe),
            };
            if flow.is_break() {
                return Stop::Probe;
            }
        }
    }

    fn run_watched(&mut self, probe: &mut impl Probe) -> Flow {
        let is_instruction = self.cpu.will_execute(self.bus.pending().bits());
        if is_instruction && self.reported_at.replace(self.bus.now) != Some(self.bus.now) {
            probe.instruction(self)?;
        }
        let (outcome, accesses) = self.step();
        self.sync();
        for access in accesses.into_iter().flatten() {
            probe.access(access);
        }
        self.report(outcome, probe)
    }

    fn report(&mut self, outcome: Outcome, probe: &mut impl Probe) -> Flow {
        let notices = std::mem::take(&mut self.bus.schedule.notices);
        let flow = match outcome {
            Outcome::Breakpoint => probe.marker(Marker::Breakpoint, self),
            Outcome::Message => probe.marker(Marker::Message, self),
            _ => CONTINUE,
        };
        if outcome == Outcome::Interrupted {
            probe.interrupt(self);
        }
        if notices.contains(Notices::DMA_STARTED) {
            probe.oam_dma_started(self);
        }
        if notices.contains(Notices::PICTURE_STARTED) {
            probe.picture_started(self);
        }
        if notices.contains(Notices::PICTURE_FINISHED) {
            probe.picture_finished(self)?;
        }
        flow
    }

    /// Runs until the probe has to be called, and leaves every device up to date. This is not
    /// generic, so the inner loops are compiled once, here.
    fn run_unwatched(&mut self, end: u64, watched: Option<&AddressSet>) -> Pause {
        let pause = loop {
            self.bus.update_requests(self.bus.now);
            if !self.bus.schedule.notices.is_empty() {
                break Pause::After(Outcome::Plain);
            }
            if self.bus.now >= end {
                break Pause::FrameEnd;
            }
            let running = self.cpu.mode == Mode::Running;
            if running && watched.is_some_and(|set| set.contains(self.cpu.registers.pc)) {
                break Pause::Watched;
            }
            self.bus.schedule.limit = self.bus.schedule.deadline.min(end);
            let outcome = if !running {
                self.skip_sleep();
                self.step().0
            } else if self.bus.schedule.reference || !self.cpu.is_settled(self.bus.pending().bits())
            {
                self.step().0
            } else if self.bus.now >= self.idle_search.due_at {
                self.skip_idle_loop(watched)
            } else {
                let schedule = &mut self.bus.schedule;
                schedule.limit = schedule.limit.min(self.idle_search.due_at);
                self.run_burst(watched)
            };
            if matches!(
                outcome,
                Outcome::Breakpoint | Outcome::Message | Outcome::Interrupted
            ) {
                break Pause::After(outcome);
            }
        };
        self.sync();
        pause
    }

    /// One plain step: the specification that the shortcuts must equal.
    #[inline(never)]
    pub(crate) fn step(&mut self) -> (Outcome, [Option<Access>; 2]) {
        let mut bus = Cycles::new(&mut self.bus);
        (self.cpu.step(&mut bus), bus.accesses)
    }

    /// Skips the M-cycles of a sleep that nothing can end, all but the last.
    fn skip_sleep(&mut self) {
        let bus = &mut self.bus;
        let may_wake = match self.cpu.mode {
            Mode::Halted => !bus.pending().is_empty(),
            Mode::Stopped => bus.joypad.active_lines() != 0,
            Mode::Running | Mode::Locked => false,
        };
        if !may_wake && bus.now < bus.schedule.limit {
            let dots = (bus.schedule.limit - 1 - bus.now) / M_CYCLE * M_CYCLE;
            if self.cpu.mode != Mode::Locked {
                bus.sync_dma(bus.now);
                bus.dma.postpone(dots);
            }
            bus.now += dots;
            self.counts.sleeping_dots += dots;
        }
    }
}

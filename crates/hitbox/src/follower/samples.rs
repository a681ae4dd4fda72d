//! Carries the game's variables along with its sprites, so that they reach the screen together.
//!
//! A game works out a tick, copies its sprites to OAM, and is busy with the next tick while the
//! LCD draws them. By the time that a picture is finished, RAM is already ahead of it.

use std::ops::Range;

use bus::Machine;
use ppu::{LineScroll, Object};
use serde::{Deserialize, Serialize};

use super::binding::{Binding, Occasion, Plan, is_about_to_run};
use super::calls::Call;
use super::drawing::{Mark, Rounds};
use crate::profile::address::Seat;
use crate::profile::roster::Roster;
use crate::profile::schema::Moment;
use crate::profile::value::{Byte, Sample};

const HARDWARE_REGISTERS: Range<u16> = 0xFF00..0xFF80;
/// A game that lags may skip its DMA. After this many pictures it has stopped using it.
const DMA_PATIENCE: u8 = 8;
const MAX_CALLS: usize = 1024;

/// Where the last OAM DMA copied from.
pub(crate) fn dma_source(machine: &Machine) -> u16 {
    const DMA: u16 = 0xFF46;
    u16::from(machine.peek(DMA)) << 8
}

/// Whether a DMA that is starting has missed VBlank, but will still be what the picture shows. One
/// from another source than the last is for one part of a split screen.
fn is_late_dma(last_source: Option<u16>, machine: &Machine) -> bool {
    const LCDC: u16 = 0xFF40;
    const LY: u16 = 0xFF44;
    const LATEST_LINE: u8 = 32;
    let is_drawing = machine.peek(LCDC) & 0x80 != 0 && machine.peek(LY) < LATEST_LINE;
    is_drawing && last_source == Some(dma_source(machine))
}

/// A sample at one stage of its way to the screen.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Stage {
    pub bytes: Vec<Option<Byte>>,
    /// How many of the waiting calls came before it.
    pub calls: usize,
    /// The members that were seen being drawn.
    pub marks: Vec<Mark>,
}

/// For the next DMA, if the profile samples ahead of it.
const EARLY: usize = 0;
/// For what the last DMA put into OAM.
const IN_OAM: usize = 1;
/// For the picture that the LCD is drawing.
const DRAWING: usize = 2;
const SHOWN: usize = 3;

/// Samples on their way from the game to the picture on show.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Samples {
    /// That of the plan that they follow.
    fingerprint: u32,
    pub stages: [Stage; 4],
    /// For each roster, its members by number as they were last found.
    seats: Vec<Vec<Option<Seat>>>,
    /// The last DMA's source, and the pictures begun since.
    pub dma: Option<(u16, u8)>,
    /// Calls of collision routines that no picture has shown yet, oldest first.
    pub calls: Vec<Call>,
    rounds: Rounds,
}

impl Samples {
    pub fn new(plan: &Plan, machine: &Machine) -> Self {
        let mut samples = Self::default();
        samples.start_over(plan, machine);
        samples
    }

    /// Fills every stage with what memory has now.
    fn start_over(&mut self, plan: &Plan, machine: &Machine) {
        self.fingerprint = plan.fingerprint;
        self.rounds = Rounds::default();
        self.seats = plan
            .rosters
            .iter()
            .map(|roster| vec![None; roster.len()])
            .collect();
        for (roster, seats) in plan.rosters.iter().zip(&mut self.seats) {
            roster.call(machine, seats);
        }
        for stage in EARLY..=SHOWN {
            let calls = self.stages[stage].calls;
            self.stages[stage].bytes = vec![None; plan.cells];
            self.take_all(stage, plan, machine);
            self.stages[stage].calls = calls;
        }
    }

    /// Starts over if they were taken for a profile that reads other values.
    pub fn fit_to(&mut self, plan: &Plan, machine: &Machine) {
        let fits = self.fingerprint == plan.fingerprint
            && self
                .stages
                .iter()
                .all(|stage| stage.bytes.len() == plan.cells)
            && self
                .seats
                .iter()
                .map(Vec::len)
                .eq(plan.rosters.iter().map(Roster::len))
            && self.rounds.are_valid(plan);
        if !fits {
            self.start_over(plan, machine);
        }
    }

    pub fn are_for(&self, plan: &Plan) -> bool {
        self.fingerprint == plan.fingerprint
    }

    pub fn is_valid(&self, binding: &Binding) -> bool {
        self.stages
            .iter()
            .all(|stage| stage.calls <= self.calls.len() && stage.marks.iter().all(Mark::is_valid))
            && self.calls.len() <= MAX_CALLS
            && self.calls.iter().all(|call| call.is_valid(binding))
    }

    /// The bytes that belong to the picture on show.
    pub fn shown(&self) -> &Sample {
        &self.stages[SHOWN].bytes
    }

    pub fn marks_shown(&self) -> &[Mark] {
        &self.stages[SHOWN].marks
    }

    /// Where the game keeps its copy of OAM.
    pub fn oam_copy(&self) -> Option<u16> {
        self.dma.map(|(source, _)| source)
    }

    /// Reads what belongs to one of the plan's occasions. Calls go with the first.
    fn take(&mut self, stage: usize, plan: &Plan, occasion: usize, machine: &Machine) {
        if plan.occasions[occasion].moment == Moment::Drawn {
            let [page, _] = dma_source(machine).to_be_bytes();
            return self
                .rounds
                .show(page, plan, occasion, &mut self.stages[stage]);
        }
        let (
            Occasion {
                readings, rosters, ..
            },
            stage,
        ) = (&plan.occasions[occasion], &mut self.stages[stage]);
        for &roster in rosters {
            plan.rosters[roster].call(machine, &mut self.seats[roster]);
        }
        for reading in readings {
            for (number, &seat) in self.seats[reading.roster].iter().enumerate() {
                reading.take(machine, number, seat, &mut stage.bytes);
            }
        }
        if occasion == 0 {
            stage.calls = self.calls.len();
        }
    }

    fn take_all(&mut self, stage: usize, plan: &Plan, machine: &Machine) {
        (0..plan.occasions.len()).for_each(|occasion| self.take(stage, plan, occasion, machine));
    }

    fn pass_on(&mut self, stages: [usize; 2], plan: &Plan, occasion: usize) {
        let [from, to] = self
            .stages
            .get_disjoint_mut(stages)
            .expect("they are two stages");
        for reading in &plan.occasions[occasion].readings {
            to.bytes[reading.cells.clone()].copy_from_slice(&from.bytes[reading.cells.clone()]);
        }
        if occasion == 0 {
            to.calls = from.calls;
        }
        if plan.occasions[occasion].moment == Moment::Drawn {
            to.marks.clone_from(&from.marks);
        }
    }

    /// Looks at the instruction that is about to run.
    pub fn instruction(&mut self, binding: &Binding, machine: &Machine) {
        let plan = &binding.plan;
        self.rounds.instruction(binding, &mut self.seats, machine);
        for (index, occasion) in plan.occasions.iter().enumerate() {
            if occasion
                .routine
                .is_some_and(|routine| is_about_to_run(routine, machine))
            {
                self.take(EARLY, plan, index, machine);
            }
        }
    }

    pub fn dma_started(&mut self, plan: &Plan, machine: &Machine) {
        let is_late = is_late_dma(self.oam_copy(), machine);
        self.dma = Some((dma_source(machine), 0));
        for (index, occasion) in plan.occasions.iter().enumerate() {
            match occasion.moment {
                Moment::Picture => {}
                Moment::Dma | Moment::Drawn => self.take(IN_OAM, plan, index, machine),
                Moment::Routine => self.pass_on([EARLY, IN_OAM], plan, index),
                Moment::PreviousDma => {
                    self.pass_on([EARLY, IN_OAM], plan, index);
                    self.take(EARLY, plan, index, machine);
                }
            }
            if is_late && occasion.moment != Moment::Picture {
                self.pass_on([IN_OAM, DRAWING], plan, index);
            }
        }
    }

    pub fn picture_started(&mut self, plan: &Plan, machine: &Machine) {
        let is_unchanged =
            |slot| Object::in_slot(machine.oam(), slot) == machine.picture().oam_entry(slot);
        let oam_is_from_dma = self.dma.is_some_and(|(_, age)| {
            age == 0 || (age < DMA_PATIENCE && (0..Object::SLOTS).all(is_unchanged))
        });
        self.dma = self
            .dma
            .filter(|_| oam_is_from_dma)
            .map(|(source, age)| (source, age + 1));
        for (index, occasion) in plan.occasions.iter().enumerate() {
            match (occasion.moment, oam_is_from_dma) {
                (Moment::Routine, false) => self.pass_on([EARLY, DRAWING], plan, index),
                (Moment::Picture, _) | (_, false) => self.take(DRAWING, plan, index, machine),
                (_, true) => self.pass_on([IN_OAM, DRAWING], plan, index),
            }
        }
        // Games set the scroll registers later in VBlank than they start the DMA.
        for byte in self.stages[DRAWING].bytes.iter_mut().flatten() {
            if HARDWARE_REGISTERS.contains(&byte.address) {
                byte.bits = machine.peek(byte.address);
            }
        }
    }

    pub fn picture_finished(&mut self, plan: &Plan, machine: &Machine) {
        if !machine.picture().lcd_on() {
            self.take_all(DRAWING, plan, machine);
        }
        let [.., drawing, shown] = &mut self.stages;
        shown.bytes.copy_from_slice(&drawing.bytes);
        shown.calls = drawing.calls;
        shown.marks.clone_from(&drawing.marks);
    }

    /// Has the sample on show take SCX and SCY as one line of its picture did.
    pub fn scroll_as(&mut self, line: LineScroll) {
        const SCY: u16 = 0xFF42;
        const SCX: u16 = 0xFF43;
        for byte in self.stages[SHOWN].bytes.iter_mut().flatten() {
            match byte.address {
                SCY => byte.bits = line.y,
                SCX => byte.bits = line.x,
                _ => {}
            }
        }
    }

    pub fn add_call(&mut self, call: Call) {
        if self.calls.len() < MAX_CALLS {
            self.calls.push(call);
        }
    }

    /// The waiting calls that came before the sample on show, and those that came after.
    pub fn calls(&self) -> (&[Call], &[Call]) {
        self.calls.split_at(self.stages[SHOWN].calls)
    }

    /// Forgets the first of the two.
    pub fn drop_shown_calls(&mut self) {
        let count = self.stages[SHOWN].calls;
        self.calls.drain(..count);
        for stage in &mut self.stages {
            stage.calls = stage.calls.saturating_sub(count);
        }
    }
}

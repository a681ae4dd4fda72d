//! Members that are known by watching the game draw them.
//!
//! An engine may move, scroll and draw one member at a time, into whichever of two copies of OAM is
//! not on show. So each member is read as it is drawn, with the camera of that instant and the
//! slots that it then fills, and a whole round of them waits for the DMA of its copy.

use bus::Machine;
use ppu::Object;
use serde::{Deserialize, Serialize};
use sm83::Instruction;
use symbols::Place;

use super::binding::{Binding, Plan, Slots, is_about_to_run};
use super::samples::Stage;
use super::ticks::is_within_reach;
use crate::Point;
use crate::profile::address::{Address, Seat};
use crate::profile::roster::Roster;
use crate::profile::value::Byte;

/// That a member was drawn, and how.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Mark {
    pub roster: usize,
    pub number: usize,
    pub slots: Slots,
    pub camera: [Option<i32>; 2],
}

impl Mark {
    pub fn is_valid(&self) -> bool {
        let [x, y] = self.camera.map(Option::unwrap_or_default);
        is_within_reach(Point::new(x, y))
    }

    pub fn member(&self) -> (usize, usize) {
        (self.roster, self.number)
    }
}

/// One pass of the engine over its members.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Round {
    /// The high byte of the copy of OAM that it wrote to, once it has.
    page: Option<u8>,
    /// In the order of drawing.
    marks: Vec<Mark>,
    /// A sample, in which only the cells of those members count.
    bytes: Vec<Option<Byte>>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Rounds {
    current: Round,
    /// The latest first.
    finished: [Round; 2],
}

impl Rounds {
    pub fn are_valid(&self, plan: &Plan) -> bool {
        self.finished.iter().chain([&self.current]).all(|round| {
            let is_member = |mark: &Mark| {
                let roster = plan.rosters.get(mark.roster);
                roster.is_some_and(|roster| mark.number < roster.len()) && mark.is_valid()
            };
            round.marks.is_empty()
                || (round.bytes.len() == plan.cells && round.marks.iter().all(is_member))
        })
    }

    /// Looks at the instruction that is about to run.
    pub fn instruction(
        &mut self,
        binding: &Binding,
        seats: &mut [Vec<Option<Seat>>],
        machine: &Machine,
    ) {
        let Some(drawing) = &binding.document().drawing else {
            return;
        };
        let is_next = |code: &Address| code.fixed().is_some_and(|at| is_about_to_run(at, machine));
        if is_next(&drawing.done) {
            self.finished.swap(0, 1);
            std::mem::swap(&mut self.current, &mut self.finished[0]);
            self.current.page = None;
            self.current.marks.clear();
        }
        if drawing.objects.iter().any(is_next) {
            self.current.add_object(machine);
        }
        for (index, roster) in binding.plan.rosters.iter().enumerate() {
            if roster.drawn_by.iter().any(is_next) {
                self.current
                    .add_member(binding, index, &mut seats[index], machine);
            }
        }
    }

    /// Puts the members that are in a copy of OAM into `stage`.
    pub fn show(&self, page: u8, plan: &Plan, occasion: usize, stage: &mut Stage) {
        let [latest, older] = &self.finished;
        let has_latest = latest.page.is_none_or(|own| own == page);
        let rounds: &[&Round] = match (has_latest, self.current.page == Some(page)) {
            // With one copy, the DMA may catch a round halfway.
            (true, true) => &[latest, &self.current],
            (true, false) => &[latest],
            (false, true) => &[&self.current],
            (false, false) => &[older],
        };
        let readings = &plan.occasions[occasion].readings;
        for reading in readings {
            stage.bytes[reading.cells.clone()].fill(None);
        }
        stage.marks.clear();
        for round in rounds {
            // The member that a DMA interrupts is still where its last round put it.
            let is_pending = |last: &Mark| last.slots == 0 && std::ptr::eq(*round, &self.current);
            let pending = usize::from(round.marks.last().is_some_and(is_pending));
            for mark in &round.marks[..round.marks.len() - pending] {
                stage.marks.retain(|old| old.member() != mark.member());
                stage
                    .marks
                    .iter_mut()
                    .for_each(|old| old.slots &= !mark.slots);
                stage.marks.push(*mark);
                for reading in readings.iter().filter(|it| it.roster == mark.roster) {
                    let cells = reading.cells_of(mark.number);
                    stage.bytes[cells.clone()].copy_from_slice(&round.bytes[cells]);
                }
            }
        }
    }
}

impl Round {
    fn add_member(
        &mut self,
        binding: &Binding,
        roster: usize,
        seats: &mut [Option<Seat>],
        machine: &Machine,
    ) -> Option<()> {
        let (plan, address) = (&binding.plan, address_used(machine)?);
        let is_taken = |number| self.marks.iter().any(|it| it.member() == (roster, number));
        let number = number_of(address, &plan.rosters[roster], seats, is_taken)?;
        let index = number as u16;
        seats[number] = Some(Seat { index, address });

        self.bytes.resize(plan.cells, None);
        let readings = plan.occasions.iter().flat_map(|it| &it.readings);
        for reading in readings.filter(|it| it.roster == roster) {
            reading.take(machine, number, seats[number], &mut self.bytes);
        }
        let camera = &binding.document().camera;
        // Some read a member again for each of its objects.
        let again = self
            .marks
            .last()
            .filter(|it| it.member() == (roster, number));
        let mark = Mark {
            roster,
            number,
            slots: again.map_or(0, |it| it.slots),
            camera: [&camera.x, &camera.y].map(|it| it.as_ref()?.peek(machine, Seat::default())),
        };
        self.marks.retain(|old| old.member() != mark.member());
        self.marks.push(mark);
        Some(())
    }

    fn add_object(&mut self, machine: &Machine) -> Option<()> {
        let [page, offset] = address_used(machine)?.to_be_bytes();
        let slot = Some(offset / 4).filter(|&slot| usize::from(slot) < Object::SLOTS)?;
        self.marks.last_mut()?.slots |= 1 << slot;
        self.page = Some(page);
        Some(())
    }
}

/// The instructions that [`Rounds`] needs to see.
pub(super) fn watched(binding: &Binding) -> impl Iterator<Item = Place> {
    let drawing = binding.document().drawing.iter();
    let of_rounds = drawing.flat_map(|it| it.objects.iter().chain([&it.done]));
    let of_members = binding.plan.rosters.iter().flat_map(|it| &it.drawn_by);
    of_rounds.chain(of_members).filter_map(Address::fixed)
}

/// A member's place in its array, or failing an array the number that its address had before.
fn number_of(
    address: u16,
    roster: &Roster,
    seats: &[Option<Seat>],
    is_taken: impl Fn(usize) -> bool,
) -> Option<usize> {
    if let Some(base) = roster.base.as_ref().and_then(Address::fixed) {
        let index = address.wrapping_sub(base.address) / roster.stride.unwrap_or(1).max(1);
        return Some(index.into()).filter(|&number| number < seats.len());
    }
    let is_its_own = |seat: &Option<Seat>| seat.is_some_and(|seat| seat.address == address);
    (seats.iter().position(is_its_own))
        .or_else(|| seats.iter().position(Option::is_none))
        .or_else(|| (0..seats.len()).find(|&number| !is_taken(number)))
}

/// The memory that the next instruction reads or writes.
fn address_used(machine: &Machine) -> Option<u16> {
    let registers = machine.registers();
    let bytes = Place::from(registers.pc).peek_bytes(machine);
    let used = Instruction::decode(registers.pc, bytes).memory_use(&registers)?;
    Some(used.address)
}

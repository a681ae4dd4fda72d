//! Stage 1: follows the play one instruction at a time, and records which variables placed each
//! object and which decided each branch.

mod calls;
mod record;
mod terms;

use std::collections::BTreeSet;

use bus::{AddressSet, CONTINUE, DrawnObject, Machine, Object, Probe};
use foldhash::HashMap;
use hitbox::Rect;
use sm83::{Condition, Control, Operation};
use symbols::Place;

pub(crate) use record::{Branch, Checkpoint, Picture, Record, Shown, Site, Snapshot};
pub(crate) use terms::{PIXEL, Term, Terms};

use crate::Cancelled;
use crate::budget::Budget;
use crate::flow::{Flow, Label, NodeId, Variables, next_instruction};
use crate::job::Job;
use crate::tally::grouped;
use calls::Calls;

const OAM: u16 = 0xFE00;
const DMA: u16 = 0xFF46;
pub(crate) const CHECKPOINT_FRAMES: usize = 16;
/// Bounds the record of a game that does little but compare.
const MAX_BRANCHES_A_FRAME: usize = 1000;
/// What a move or a wait adds to [`Branch::step`].
const MOVE_GAP: u32 = 1 << 12;

/// A variable shows itself only by how it is used, and until then a bullet's x passes for that of
/// whoever fired it. So the play is traced twice, the second time knowing what the first found.
pub(crate) fn trace(job: &Job) -> Result<Record, Cancelled> {
    let first = trace_knowing(&job.step(0, 2), &Variables::default())?;
    let variables = Variables::of_all(first.checkpoints.iter().map(|it| &it.variables));
    drop(first);
    trace_knowing(&job.step(1, 2), &variables)
}

fn trace_knowing(job: &Job, variables: &Variables) -> Result<Record, Cancelled> {
    let stretches = Budget::of(job.effort).stretches(job.play.frames());
    let mut machine = job.play.start().clone();
    let mut tracer = Tracer::new(&machine, variables);
    let mut checkpoints = Vec::new();
    for stretch in stretches {
        job.advance(&mut machine, stretch.start)?;
        tracer.flow.memory.forget_values(machine.dots());
        for frame in stretch.clone() {
            job.report(frame, job.play.frames())?;
            if (frame - stretch.start) % CHECKPOINT_FRAMES == 0 {
                checkpoints.push(Checkpoint {
                    machine: machine.clone(),
                    variables: tracer.flow.memory.variables(),
                });
            }
            tracer.branch_limit = tracer.branches.len() + MAX_BRANCHES_A_FRAME;
            job.play.run_frame(&mut machine, &mut tracer);
        }
    }
    Ok(tracer.finish(checkpoints))
}

struct Tracer {
    flow: Flow,
    everywhere: AddressSet,
    calls: Calls,
    step: u32,
    /// For each interrupt in progress: where its return address is, and the step that it broke into.
    interrupts: Vec<(u16, u32)>,
    branches: Vec<Branch>,
    branch_limit: usize,
    sites: Vec<Site>,
    site_numbers: HashMap<Site, u32>,
    /// The variables that have placed an object.
    placers: AddressSet,
    /// For the x and y of each slot, the node that OAM has and its terms, which outlive it.
    oam: [[(NodeId, Terms); 2]; Object::SLOTS],
    /// The time and RAM of a DMA that no picture has shown yet.
    dma: Option<(u64, Snapshot)>,
    /// The same for the picture that is being drawn.
    commit: (u64, Snapshot),
    oam_copy_page: Option<u8>,
    /// Whether the last DMA was from another page than the one before, as for a split screen.
    has_changed_page: bool,
    pictures: Vec<Picture>,
}

impl Tracer {
    fn new(machine: &Machine, variables: &Variables) -> Self {
        Self {
            flow: Flow::new(machine, variables),
            everywhere: AddressSet::all(),
            calls: Calls::default(),
            step: 0,
            interrupts: Vec::new(),
            branches: Vec::new(),
            branch_limit: 0,
            sites: Vec::new(),
            site_numbers: HashMap::default(),
            placers: AddressSet::default(),
            oam: std::array::from_fn(|_| Default::default()),
            dma: None,
            commit: Default::default(),
            oam_copy_page: None,
            has_changed_page: false,
            pictures: Vec::new(),
        }
    }

    fn finish(self, checkpoints: Vec<Checkpoint>) -> Record {
        let mut carries = Vec::from_iter(self.flow.carries.clone());
        carries.sort_unstable();
        Record {
            pictures: self.pictures,
            speeds: speeds(&self.flow),
            branches: self.branches,
            sites: self.sites,
            labels: self.flow.graph.labels,
            carries,
            scratch: self.flow.memory.scratch(),
            oam_copy_page: self.oam_copy_page,
            checkpoints,
        }
    }

    #[inline]
    fn note_branch(&mut self, condition: Condition, machine: &Machine) {
        let label = self.flow.deciders(condition);
        if label == Label::NONE || self.branches.len() >= self.branch_limit {
            return;
        }
        let places = |variable| self.placers.contains(variable);
        if !label.is_mixed() && !self.flow.graph.labels.variables(label).any(places) {
            return;
        }
        let site = Site {
            place: Place::of_pc(machine),
            calls: self.calls.chain(machine.registers().sp),
        };
        let site = *self.site_numbers.entry(site).or_insert_with(|| {
            self.sites.push(site);
            self.sites.len() as u32 - 1
        });
        self.branches.push(Branch {
            at: machine.dots(),
            step: self.step,
            site,
            label,
            is_taken: machine.registers().meet(condition),
        });
    }

    /// Brings the terms of each slot up to date with OAM.
    fn analyse_oam(&mut self) {
        for (slot, axes) in self.oam.iter_mut().enumerate() {
            for (known, offset) in axes.iter_mut().zip(position_offsets(slot)) {
                let node = self.flow.memory.peek(OAM + offset);
                if known.0 != node {
                    *known = (node, terms::analyse(&mut self.flow, node));
                    for term in known.1.iter().filter(|term| term.weight != 0) {
                        self.placers.insert(term.address);
                    }
                }
            }
        }
    }

    /// A game that runs late, or shows a status bar first, does its DMA while the picture is being
    /// drawn. The objects that OAM has at the end are then that DMA's.
    fn take_in_late_dma(&mut self, machine: &Machine, objects: &mut [Shown]) {
        let Some((dma_at, ram)) = self.dma.clone() else {
            return;
        };
        self.analyse_oam();
        let mut late = 0;
        for shown in &mut *objects {
            let place = position_offsets(shown.slot.into()).map(|at| machine.peek(OAM + at));
            if place == [shown.object.x, shown.object.y] {
                shown.terms = self.terms_of(shown.slot);
                late += 1;
            }
        }
        if 2 * late > objects.len() {
            self.commit.0 = dma_at;
            if !self.has_changed_page {
                self.commit.1 = ram;
            }
        }
    }

    fn terms_of(&self, slot: u8) -> [Terms; 2] {
        self.oam[usize::from(slot)].clone().map(|(_, terms)| terms)
    }

    fn show(&self, drawn: &DrawnObject) -> Shown {
        let cell = Rect::of_object(drawn);
        let rows = (0..).zip(drawn.opaque).filter(|&(_, row)| row != 0);
        let ink = rows.map(|(y, row)| {
            let (left, right) = (row.leading_zeros(), 7 - row.trailing_zeros());
            Rect::new(left as i32, y, right as i32, y).moved(cell.corner())
        });
        Shown {
            slot: drawn.slot,
            object: drawn.object,
            cell,
            ink: Rect::around(ink),
            terms: self.terms_of(drawn.slot),
        }
    }
}

/// Each variable with each other that has a part in a good share of its updates.
fn speeds(flow: &Flow) -> BTreeSet<[u16; 2]> {
    let updates = flow.updates.iter();
    let updates = grouped(updates.map(|(&(variable, label), &times)| (variable, (label, times))));
    let mut speeds = BTreeSet::new();
    for (variable, updates) in updates {
        let total: u32 = updates.iter().map(|update| update.1).sum();
        for (label, _) in updates.into_iter().filter(|update| update.1 > total / 4) {
            let others = flow
                .graph
                .labels
                .variables(label)
                .filter(|&it| it != variable);
            speeds.extend(others.map(|other| [variable, other]));
        }
    }
    speeds
}

/// Where in OAM a slot's x and y are.
fn position_offsets(slot: usize) -> [u16; 2] {
    [slot as u16 * 4 + 1, slot as u16 * 4]
}

impl Probe for Tracer {
    fn watched(&self) -> Option<&AddressSet> {
        Some(&self.everywhere)
    }

    fn instruction(&mut self, machine: &Machine) -> bus::Flow {
        let (instruction, registers) = (next_instruction(machine), machine.registers());
        while let Some((_, step)) = self.interrupts.pop_if(|(sp, _)| *sp < registers.sp) {
            self.step = step;
        }
        match instruction.control() {
            Control::Jump(condition, _) | Control::Return(condition) => {
                self.note_branch(condition, machine);
            }
            Control::Call(condition, _) => {
                self.note_branch(condition, machine);
                if registers.meet(condition) {
                    self.calls.call(registers.pc, registers.sp);
                }
            }
            _ => {}
        }
        let updated = self.flow.follow(instruction, machine);
        let has_moved = updated.is_some_and(|variable| self.placers.contains(variable));
        let ends_a_test = has_moved || instruction.operation() == Operation::Halt;
        self.step = self
            .step
            .wrapping_add(if ends_a_test { MOVE_GAP } else { 1 });
        CONTINUE
    }

    fn interrupt(&mut self, machine: &Machine) {
        let sp = machine.registers().sp;
        self.calls.interrupt(sp);
        self.interrupts.retain(|&(other, _)| other > sp);
        self.interrupts.push((sp, self.step));
        self.step = self.step.wrapping_add(MOVE_GAP);
    }

    fn oam_dma_started(&mut self, machine: &Machine) {
        let page = Some(machine.peek(DMA));
        self.has_changed_page = std::mem::replace(&mut self.oam_copy_page, page) != page;
        let source = u16::from(machine.peek(DMA)) << 8;
        let memory = &mut self.flow.memory;
        for offset in 0..Object::SLOTS as u16 * 4 {
            memory.show(source + offset);
            memory.overwrite(OAM + offset, memory.peek(source + offset), machine.dots());
            memory.show(OAM + offset);
        }
        self.dma = Some((machine.dots(), Snapshot::take(machine)));
    }

    fn picture_started(&mut self, machine: &Machine) {
        let now = || (machine.dots(), Snapshot::take(machine));
        self.commit = self.dma.take().unwrap_or_else(now);
        self.analyse_oam();
    }

    fn picture_finished(&mut self, machine: &Machine) -> bus::Flow {
        let drawn = machine.picture().objects().iter();
        let mut objects: Vec<Shown> = drawn.map(|drawn| self.show(drawn)).collect();
        objects.retain(|shown| shown.cell.overlaps(Rect::SCREEN));
        self.take_in_late_dma(machine, &mut objects);
        objects.sort_by_key(|shown| (shown.slot, shown.cell.lines_from_middle()));
        objects.dedup_by_key(|shown| shown.slot);
        self.pictures.push(Picture {
            shown_at: machine.dots(),
            committed_at: self.commit.0,
            ram: std::mem::take(&mut self.commit.1),
            objects,
        });
        CONTINUE
    }
}

//! Runs frames while listening to the game's loads and stores, or answering a load.

use std::collections::{BTreeMap, BTreeSet};

use bus::{Access, AddressSet, CONTINUE, Flow, Machine, Probe, Stop};
use foldhash::HashMap;
use symbols::Place;

use super::meter::Meter;
use crate::clip::{EVERYWHERE, Step, read_instead, run_until, stop_if};
use crate::coordinate::Coordinate;

/// A load that runs more often in a frame copies or waits.
const MAX_READS: usize = 120;

/// A byte that is read through a pointer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Read {
    pub load: Place,
    pub cell: Place,
}

pub(super) fn watching(loads: &BTreeSet<Place>) -> AddressSet {
    let mut watched = AddressSet::default();
    loads.iter().for_each(|load| watched.insert(load.address));
    watched
}

/// Every address at which some bank may have a read through a pointer.
pub(super) fn all_loads(machine: &Machine) -> AddressSet {
    const BANK: usize = 0x4000;
    let mut watched = AddressSet::default();
    for (offset, code) in machine.cartridge().rom().array_windows().enumerate() {
        if reads_through_pointer(*code) {
            watched.insert((offset.min(BANK + offset % BANK)) as u16);
        }
    }
    watched
}

fn reads_through_pointer(code: [u8; 2]) -> bool {
    match code {
        [0x0A | 0x1A | 0x2A | 0x3A, _] => true,
        [0x76, _] => false,
        [0xCB, opcode @ 0x40..0x80] | [opcode @ 0x40..0xC0, _] => opcode & 7 == 6,
        _ => false,
    }
}

/// Hears what the watched loads read.
pub(super) struct Listener {
    watched: AddressSet,
    /// In this frame, by load.
    reads: HashMap<Place, Vec<Place>>,
    /// The earliest of all.
    pub first: Option<Read>,
}

impl Listener {
    pub fn new(watched: AddressSet) -> Self {
        Self {
            watched,
            reads: HashMap::default(),
            first: None,
        }
    }

    /// The frame's reads, sorted.
    pub fn run_frame(&mut self, machine: &mut Machine, meter: &Meter) -> Vec<Read> {
        meter.run_frame(machine, self);
        let mut reads = Vec::new();
        for (load, cells) in self.reads.drain() {
            match cells.len() {
                ..=MAX_READS => reads.extend(cells.into_iter().map(|cell| Read { load, cell })),
                _ => self.watched.remove(load.address),
            }
        }
        reads.sort_unstable();
        reads.dedup();
        reads
    }
}

impl Probe for Listener {
    fn watched(&self) -> Option<&AddressSet> {
        Some(&self.watched)
    }

    fn instruction(&mut self, machine: &Machine) -> Flow {
        let pc = machine.registers().pc;
        if reads_through_pointer([pc, pc.wrapping_add(1)].map(|at| machine.peek(at))) {
            let step = Step::of(machine);
            if let Some(cell) = step.data_read().and(step.read) {
                let load = step.at;
                self.first.get_or_insert(Read { load, cell });
                self.reads.entry(load).or_default().push(cell);
            }
        }
        CONTINUE
    }
}

/// Gives the watched loads another byte for some cells.
pub(super) struct Forger<'a> {
    pub watched: AddressSet,
    pub cells: &'a BTreeSet<Place>,
    pub byte: u8,
    pub meter: &'a Meter<'a>,
}

impl Forger<'_> {
    pub fn run_frame(&mut self, machine: &mut Machine) {
        let number = machine.frame_number();
        while machine.frame_number() == number {
            if self.run_to_read(machine) {
                read_instead(machine, self.byte);
            }
        }
    }

    /// Stops just before one of the cells is read, or else at the frame's end.
    pub fn run_to_read(&mut self, machine: &mut Machine) -> bool {
        self.meter.run_frame(machine, self) == Stop::Probe
    }
}

/// The instructions that follow the next one, if that reads `byte`.
pub(super) fn path_after_reading(machine: &Machine, byte: u8) -> Vec<Place> {
    const STEPS: usize = 150;
    let mut machine = machine.clone();
    read_instead(&mut machine, byte);
    let steps = run_until(&mut machine, STEPS, |_| false);
    steps.iter().map(|step| step.at).collect()
}

impl Probe for Forger<'_> {
    fn watched(&self) -> Option<&AddressSet> {
        Some(&self.watched)
    }

    fn instruction(&mut self, machine: &Machine) -> Flow {
        let cell = Step::of(machine).read;
        stop_if(cell.is_some_and(|cell| self.cells.contains(&cell)))
    }
}

/// Hears each value that a position is given, even one that does not last until the frame's end.
pub(super) struct Scribe {
    coordinate: Coordinate,
    bytes: BTreeMap<u16, u8>,
    /// In pixels.
    pub values: Vec<i32>,
}

impl Scribe {
    pub fn new(coordinate: Coordinate, machine: &Machine) -> Self {
        let bytes = coordinate.addresses().map(|at| (at, machine.peek(at)));
        Self {
            coordinate,
            bytes: bytes.collect(),
            values: Vec::new(),
        }
    }
}

impl Probe for Scribe {
    fn watched(&self) -> Option<&AddressSet> {
        Some(&EVERYWHERE)
    }

    fn access(&mut self, access: Access) {
        if access.is_write
            && let Some(byte) = self.bytes.get_mut(&access.address)
        {
            *byte = access.value;
            self.values
                .push(self.coordinate.pixels(|at| self.bytes[&at]));
        }
    }
}

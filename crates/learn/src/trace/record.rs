//! What is kept of the traced play.

use std::collections::BTreeSet;

use bus::{DOTS_PER_FRAME, Machine, Object};
use hitbox::Rect;
use symbols::Place;

use super::terms::Terms;
use crate::coordinate::Coordinate;
use crate::flow::{Label, Labels, Scratch, Variables};

pub(crate) struct Record {
    pub pictures: Vec<Picture>,
    pub branches: Vec<Branch>,
    pub sites: Vec<Site>,
    pub labels: Labels,
    /// A low byte and its high byte, and how often a carry went from one to the other.
    pub carries: Vec<([u16; 2], u32)>,
    /// A variable, and another that is often added to it.
    pub speeds: BTreeSet<[u16; 2]>,
    pub scratch: Scratch,
    /// Where the last DMA copied from.
    pub oam_copy_page: Option<u8>,
    pub checkpoints: Vec<Checkpoint>,
}

impl Record {
    /// Whether an address is in OAM, or in the game's copy of it.
    pub fn is_in_oam(&self, address: u16) -> bool {
        let [page, offset] = address.to_be_bytes();
        (page == 0xFE || Some(page) == self.oam_copy_page)
            && usize::from(offset) < 4 * Object::SLOTS
    }

    /// The variables that are ever weighed against another.
    pub fn compared(&self) -> BTreeSet<u16> {
        let labels = self.branches.iter().map(|branch| branch.label);
        let mixed = BTreeSet::from_iter(labels.filter(|label| label.is_mixed()));
        let variables = |label| self.labels.variables(label);
        mixed.into_iter().flat_map(variables).collect()
    }

    /// The picture that was finished in the frame that ends at `now`, if that was traced.
    pub fn picture_on_show(&self, now: u64) -> Option<usize> {
        let shown = self
            .pictures
            .partition_point(|picture| picture.shown_at <= now);
        shown
            .checked_sub(1)
            .filter(|&index| now - self.pictures[index].shown_at < DOTS_PER_FRAME)
    }
}

pub(crate) struct Picture {
    /// When the LCD finished it.
    pub shown_at: u64,
    /// When its objects went into OAM.
    pub committed_at: u64,
    /// RAM as a profile samples it: at that time, or on a split screen at its first DMA.
    pub ram: Snapshot,
    /// Its objects that are on screen, by slot.
    pub objects: Vec<Shown>,
}

/// An object on screen.
#[derive(Clone, Debug)]
pub(crate) struct Shown {
    pub slot: u8,
    pub object: Object,
    pub cell: Rect,
    /// The bounds of its opaque pixels.
    pub ink: Option<Rect>,
    /// The variables that its x and y were computed from.
    pub terms: [Terms; 2],
}

/// A conditional jump, call or return that variables decided.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Branch {
    pub at: u64,
    /// Counts instructions, without those of interrupts. Moving something leaves a wide gap.
    pub step: u32,
    /// An index into [`Record::sites`].
    pub site: u32,
    pub label: Label,
    pub is_taken: bool,
}

/// An instruction, as reached through one chain of calls.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Site {
    pub place: Place,
    pub calls: u32,
}

/// Somewhere to trace again from.
pub(crate) struct Checkpoint {
    pub machine: Machine,
    pub variables: Variables,
}

/// Work RAM, the registers and high RAM.
#[derive(Clone, Default)]
pub(crate) struct Snapshot(Vec<u8>);

impl Snapshot {
    pub fn addresses() -> impl Iterator<Item = u16> {
        (0xC000..0xE000).chain(0xFF00..0xFFFF)
    }

    pub fn take(machine: &Machine) -> Self {
        Self(Self::addresses().map(|at| machine.peek(at)).collect())
    }

    pub fn pixels(&self, coordinate: Coordinate) -> i32 {
        coordinate.pixels(|address| self.get(address).unwrap_or(0))
    }

    pub fn get(&self, address: u16) -> Option<u8> {
        let index = match address {
            0xC000..0xE000 => address - 0xC000,
            0xFF00.. => address - 0xFF00 + 0x2000,
            _ => return None,
        };
        self.0.get(usize::from(index)).copied()
    }
}

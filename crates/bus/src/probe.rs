//! Watching a run without changing it.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU64, Ordering};

use crate::Machine;
use crate::memory::PAGE_SIZE;

/// Whether a run goes on after a probe has looked.
pub type Flow = ControlFlow<()>;

/// Go on.
pub const CONTINUE: Flow = ControlFlow::Continue(());
/// Return from the run with [`Stop::Probe`](crate::Stop::Probe).
pub const BREAK: Flow = ControlFlow::Break(());

/// An instruction that does nothing, and so by convention speaks to a debugger.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Marker {
    /// `LD B,B`.
    Breakpoint,
    /// `LD D,D`.
    Message,
}

/// A data read or write by the CPU. Fetches of opcodes and operands are not reported.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Access {
    /// Where.
    pub address: u16,
    /// The byte read or written.
    pub value: u8,
    /// False for a read.
    pub is_write: bool,
}

/// A set of addresses. It has a byte for each, since it may be asked between any two instructions.
#[derive(Clone, Debug, Eq)]
pub struct AddressSet {
    members: Box<[bool; 0x10000]>,
    /// New with each change, so that a union can tell at a glance whether it is out of date.
    edition: u64,
}

fn new_edition() -> u64 {
    static EDITIONS: AtomicU64 = AtomicU64::new(0);
    EDITIONS.fetch_add(1, Ordering::Relaxed)
}

impl Default for AddressSet {
    fn default() -> Self {
        Self::filled(false)
    }
}

impl PartialEq for AddressSet {
    fn eq(&self, other: &Self) -> bool {
        self.members == other.members
    }
}

impl AddressSet {
    /// Every address.
    pub fn all() -> Self {
        Self::filled(true)
    }

    /// Adds an address.
    pub fn insert(&mut self, address: u16) {
        self.set(address, true);
    }

    /// Takes an address out.
    pub fn remove(&mut self, address: u16) {
        self.set(address, false);
    }

    /// Whether an address is in the set.
    #[inline]
    pub fn contains(&self, address: u16) -> bool {
        self.members[usize::from(address)]
    }

    /// Whether any address in the page of `address` is in the set.
    pub(crate) fn meets_page_of(&self, address: u16) -> bool {
        self.members.as_chunks().0[usize::from(address) / PAGE_SIZE] != [false; PAGE_SIZE]
    }

    pub(crate) fn edition(&self) -> u64 {
        self.edition
    }

    pub(crate) fn union(&self, other: &Self) -> Self {
        let mut members = self.members.clone();
        for (member, other) in members.iter_mut().zip(other.members.iter()) {
            *member |= other;
        }
        let edition = new_edition();
        Self { members, edition }
    }

    fn filled(is_member: bool) -> Self {
        Self {
            members: Box::new([is_member; 0x10000]),
            edition: new_edition(),
        }
    }

    fn set(&mut self, address: u16, is_member: bool) {
        if self.contains(address) != is_member {
            self.members[usize::from(address)] = is_member;
            self.edition = new_edition();
        }
    }
}

/// Hooks into [`Machine::run_frame`]. Those left at their defaults compile away; `()` has none.
///
/// Hooks that get the machine are called between instructions, with every device up to date.
#[allow(unused_variables)]
pub trait Probe {
    /// The addresses at which to call [`instruction`](Self::instruction), asked again after every
    /// hook. Code elsewhere runs at full speed.
    fn watched(&self) -> Option<&AddressSet> {
        None
    }

    /// Called once before each watched instruction. After a break the next run starts with that
    /// instruction and does not report it again.
    fn instruction(&mut self, machine: &Machine) -> Flow {
        CONTINUE
    }

    /// Called after a watched instruction, or an interrupt that took its place, for each access
    /// that it made. To stop, break at the next instruction.
    fn access(&mut self, access: Access) {}

    /// Called after a marker has run.
    fn marker(&mut self, marker: Marker, machine: &Machine) -> Flow {
        CONTINUE
    }

    /// Called after an interrupt is dispatched, with PC on its vector.
    fn interrupt(&mut self, machine: &Machine) {}

    /// Called after the instruction that starts an OAM DMA transfer.
    fn oam_dma_started(&mut self, machine: &Machine) {}

    /// Called when the LCD begins line 0.
    fn picture_started(&mut self, machine: &Machine) {}

    /// Called when [`Machine::picture`] is new: at VBlank, or once a frame while the LCD is off.
    fn picture_finished(&mut self, machine: &Machine) -> Flow {
        CONTINUE
    }
}

impl Probe for () {}

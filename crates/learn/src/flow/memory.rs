//! Tells the game's variables from the bytes that values only pass through.
//!
//! A variable keeps its value from tick to tick, or is updated from itself. Whatever is read from
//! one is labelled with its address. Any other byte hands on the label of what was stored there,
//! so arguments, locals and cached edges all lead back to the position that they came from.

use bus::DOTS_PER_FRAME;

use super::graph::{Graph, NodeId, Traced};
use super::labels::Label;

/// A value that is read this long after it was stored has been carried over from another tick.
const CARRIED: u64 = DOTS_PER_FRAME / 4;
/// One that is read after this long is no cache, since no tick takes as long to refresh one.
const AT_REST: u64 = DOTS_PER_FRAME * 8;
/// After this many unrelated values in a row, a variable's address has been put to other use.
const MAX_STRIKES: u8 = 3;
/// A variable may be moved and then clamped, but only scratch space has more values in a tick.
const MAX_BRIEF_VALUES: u8 = 2;

const FIRST_RAM: u16 = 0xA000;
const CELLS: usize = 0x10000 - FIRST_RAM as usize;

/// Whether an address is RAM that a game may keep things in.
pub(crate) fn is_ram(address: u16) -> bool {
    matches!(address, FIRST_RAM..0xFEA0 | 0xFF80..=0xFFFE)
}

/// The scroll registers can be read back, so some games keep their camera nowhere else.
fn is_followed(address: u16) -> bool {
    is_ram(address) || matches!(address, 0xFF42 | 0xFF43)
}

fn index(address: u16) -> usize {
    usize::from(address - FIRST_RAM)
}

/// Why an address counts as a variable, from the weakest reason up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Standing {
    #[default]
    None,
    /// It kept a value for long, as a cache also does while the game is paused.
    Rested,
    /// It was updated from itself, or is a camera. Only use as scratch space undoes that.
    Proven,
}

#[derive(Clone, Copy, Default)]
struct Cell {
    node: NodeId,
    stored_at: u64,
    standing: Standing,
    strikes: u8,
    /// How many values in a row have lasted until another tick.
    lasting_values: u8,
    /// How many in a row have not.
    brief_values: u8,
    /// Whether it has had many values in this tick or the last.
    is_busy: bool,
    /// Whether its present value has been read as a carried one.
    was_carried: bool,
    /// Whether the hardware has taken its present value, and whether the game has read it.
    was_shown: bool,
    was_read: bool,
    times_refreshed: u16,
    times_carried: u16,
}

/// Which addresses are variables at some moment.
#[derive(Clone, Default)]
pub(crate) struct Variables(Vec<(u16, Standing)>);

impl Variables {
    /// Those of any of several moments.
    pub fn of_all<'a>(moments: impl Iterator<Item = &'a Self>) -> Self {
        let mut best = vec![Standing::None; CELLS];
        for &(address, standing) in moments.flat_map(|moment| &moment.0) {
            best[index(address)] = best[index(address)].max(standing);
        }
        let all = (FIRST_RAM..=u16::MAX).zip(best);
        Self(
            all.filter(|&(_, standing)| standing != Standing::None)
                .collect(),
        )
    }
}

/// Which addresses are written again and again, and hold nothing for the next tick.
pub(crate) struct Scratch(Vec<bool>);

impl Scratch {
    pub fn contains(&self, address: u16) -> bool {
        is_ram(address) && self.0[index(address)]
    }
}

/// What is known of each byte of RAM.
pub(crate) struct Memory {
    cells: Box<[Cell]>,
}

impl Memory {
    pub fn new(now: u64, variables: &Variables) -> Self {
        let cell = Cell {
            stored_at: now.saturating_sub(CARRIED),
            ..Cell::default()
        };
        let mut cells: Box<[Cell]> = vec![cell; CELLS].into();
        for &(address, standing) in &variables.0 {
            cells[index(address)].standing = standing;
        }
        Self { cells }
    }

    /// Drops every value, after frames that were not traced.
    pub fn forget_values(&mut self, now: u64) {
        for cell in &mut self.cells {
            (cell.node, cell.stored_at) = (NodeId::CONSTANT, now.saturating_sub(CARRIED));
        }
    }

    fn each(&self) -> impl Iterator<Item = (u16, &Cell)> {
        (FIRST_RAM..=u16::MAX).zip(&self.cells)
    }

    pub fn variables(&self) -> Variables {
        let variables = self.each().filter(|(_, cell)| cell.is_variable());
        Variables(
            variables
                .map(|(address, cell)| (address, cell.standing))
                .collect(),
        )
    }

    /// Makes a variable of a byte, unless it has turned out to be scratch space or only an output.
    pub fn pin(&mut self, address: u16) {
        let cell = &mut self.cells[index(address)];
        if !cell.is_busy && !cell.is_output() {
            cell.promote(Standing::Proven);
        }
    }

    pub fn scratch(&self) -> Scratch {
        let is_scratch = |cell: &Cell| {
            cell.times_refreshed >= 8 && cell.times_carried <= cell.times_refreshed / 16
        };
        Scratch(self.cells.iter().map(is_scratch).collect())
    }

    /// Every address that holds something computed from a variable.
    pub fn nodes(&self) -> impl Iterator<Item = (u16, NodeId)> {
        let nodes = self.each().map(|(address, cell)| (address, cell.node));
        nodes.filter(|&(_, node)| node != NodeId::CONSTANT)
    }

    /// What an address holds, without counting that as a read.
    #[inline]
    pub fn peek(&self, address: u16) -> NodeId {
        match is_followed(address) {
            true => self.cells[index(address)].node,
            false => NodeId::CONSTANT,
        }
    }

    /// Sets what an address holds, as a push or DMA does: whatever it was, it is no variable now.
    #[inline]
    pub fn overwrite(&mut self, address: u16, node: NodeId, now: u64) {
        if is_followed(address) {
            let cell = &mut self.cells[index(address)];
            cell.refresh(now);
            (cell.node, cell.standing, cell.lasting_values) = (node, Standing::None, 0);
        }
    }

    /// Notes that the hardware has taken a byte, which therefore matters.
    pub fn show(&mut self, address: u16) {
        if is_followed(address) {
            let cell = &mut self.cells[index(address)];
            cell.times_carried = cell.times_carried.saturating_add(1);
            cell.was_shown = true;
        }
    }

    #[inline]
    pub fn load(&mut self, graph: &mut Graph, address: u16, value: u8, now: u64) -> NodeId {
        if !is_followed(address) {
            return NodeId::CONSTANT;
        }
        let cell = &mut self.cells[index(address)];
        let age = now - cell.stored_at;
        cell.was_read = true;
        let is_newly_carried = age >= CARRIED && cell.note_carried();
        if age >= AT_REST {
            cell.promote(Standing::Rested);
        }
        if graph.variable(cell.node) == Some(address) {
            return cell.node;
        }
        let is_constant = graph.label_of_byte(cell.node) == Label::NONE;
        if cell.is_variable() || is_constant && (age >= CARRIED || cell.lasting_values >= 2) {
            cell.node = graph.add_reading(address, value);
        } else if is_newly_carried {
            // A cache, unless it turns out to be updated from itself.
            let node = cell.node;
            cell.node = graph.add_passage(Traced { node, value }, address);
        }
        cell.node
    }

    /// Returns what the stored byte now is, for the register that still holds it.
    #[inline]
    pub fn store(&mut self, graph: &mut Graph, address: u16, byte: Traced, now: u64) -> NodeId {
        if !is_followed(address) {
            return byte.node;
        }
        let cell = &mut self.cells[index(address)];
        let was_output = cell.is_output();
        let has_lasted = cell.refresh(now);
        let label = graph.label_of_byte(byte.node);
        let is_update = graph.labels.contains(label, address);
        if is_update && has_lasted {
            cell.promote(Standing::Proven);
        } else if !is_update {
            cell.note_unrelated_value(label, was_output);
        }
        if !cell.is_busy {
            graph.note_home(byte.node, address);
        }
        let is_copy = graph.variable(byte.node).is_some();
        cell.node = if is_update && !is_copy {
            graph.assign(byte.node, address);
            byte.node
        } else if cell.is_variable() && !is_update {
            graph.add_reading(address, byte.value)
        } else {
            byte.node
        };
        if is_copy { byte.node } else { cell.node }
    }
}

impl Cell {
    fn is_variable(&self) -> bool {
        self.standing != Standing::None
    }

    fn is_output(&self) -> bool {
        self.was_shown && !self.was_read
    }

    fn promote(&mut self, standing: Standing) {
        (self.standing, self.strikes) = (self.standing.max(standing), 0);
    }

    #[inline]
    fn note_unrelated_value(&mut self, label: Label, was_output: bool) {
        let is_strike = match self.standing {
            Standing::None => false,
            _ if was_output && label != Label::NONE => true,
            Standing::Rested => label != Label::NONE || self.brief_values > 0,
            Standing::Proven => self.brief_values > MAX_BRIEF_VALUES,
        };
        self.strikes += u8::from(is_strike);
        if self.strikes == MAX_STRIKES {
            (self.standing, self.strikes) = (Standing::None, 0);
        }
    }

    /// Notes a store, and says whether the old value had lasted from another tick.
    #[inline]
    fn refresh(&mut self, now: u64) -> bool {
        let has_lasted = now - self.stored_at >= CARRIED;
        self.is_busy = self.brief_values > MAX_BRIEF_VALUES || self.is_busy && !has_lasted;
        if has_lasted {
            self.times_refreshed = self.times_refreshed.saturating_add(1);
            self.lasting_values = self.lasting_values.saturating_add(1);
            self.brief_values = 0;
        } else {
            self.lasting_values = 0;
            self.brief_values = self.brief_values.saturating_add(1);
        }
        self.stored_at = now;
        (self.was_carried, self.was_shown, self.was_read) = (false, false, false);
        has_lasted
    }

    /// Says whether this is the first time for its present value.
    #[inline]
    fn note_carried(&mut self) -> bool {
        let is_first = !std::mem::replace(&mut self.was_carried, true);
        self.times_carried = self.times_carried.saturating_add(is_first.into());
        is_first
    }
}

//! The engine's map of the level.
//!
//! A cell is read at `pointer + row * width + column`, in a bank, and all three are variables. So
//! a read that fits that sum for a cell beside a member is suspected, and then confirmed by changing
//! each variable.

use std::collections::{BTreeMap, BTreeSet};

use symbols::Place;

use super::drawing::Drawing;
use super::members::Y_OFFSET;
use crate::clip::{Clip, Step, peek_word, poke_word, read_instead, run_until};
use crate::tally::Tally;

/// The steps from reading the variables to reading the cell, which include a multiplication.
const LOOK_BACK: usize = 400;
/// The bank may be switched well before that.
const BANK_LOOK_BACK: usize = 1500;
/// The steps from reading a cell to looking it up in a table.
const LOOK_AHEAD: usize = 80;
/// A member's box ends within this many cells of its position.
const NEAR: u16 = 4;
pub(super) const CELL_BITS: u8 = 3;
/// No map is narrower than the screen.
const LEAST_WIDTH: u16 = 20;
/// A tile that the first table passes on to the second.
const SELDOM_SOLID: u8 = 126;
/// A solid cell in GB Studio, which has a bit for each side.
pub(super) const ALL_SIDES: u8 = 0x0F;
const TRIES: usize = 8;
const TABLE_TRIES: usize = 40;

/// The addresses of the variables.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Layout {
    pub pointer: u16,
    pub width: u16,
}

#[derive(Clone, Debug)]
pub(super) struct Map {
    pub layout: Layout,
    /// None in a cartridge that switches no banks.
    pub bank: Option<u16>,
    /// Tables in RAM that a cell's byte is looked up in, in order of address.
    pub tables: Vec<u16>,
    /// Whether the code branches on a cell's own bits. The background's map is only copied.
    pub has_flags: bool,
}

#[derive(Default)]
pub(super) struct Search {
    /// A vote for each clip.
    votes: Tally<Layout>,
    suspects: BTreeMap<Layout, Suspect>,
}

#[derive(Default)]
struct Suspect {
    tries: usize,
    /// Once it is confirmed, the bank's variable.
    bank: Option<Option<u16>>,
    /// The instructions that read a cell, each with how often what follows it was looked into.
    loads: BTreeMap<Place, usize>,
    tables: BTreeSet<u16>,
    has_flags: bool,
}

impl Search {
    pub fn look_at(&mut self, clip: &Clip, drawing: &Drawing) {
        let cell_of =
            |address| peek_word(&clip.start, address) >> (drawing.view.fraction_bits + CELL_BITS);
        let members = drawing.members_in(clip).into_iter();
        let cells: Vec<_> = members.map(|x| [x, x + Y_OFFSET].map(cell_of)).collect();
        let variables = variables_read(clip);
        let mut seen = BTreeSet::new();
        for (load, step) in clip.steps.iter().enumerate() {
            let Some(address) = step.data_read().filter(|&address| address < 0x8000) else {
                continue;
            };
            let [earliest, from, to] = [BANK_LOOK_BACK, LOOK_BACK, 0]
                .map(|back| variables.partition_point(|variable| variable.step + back < load));
            for (layout, row) in layouts_that_fit(address, &variables[from..to], &cells) {
                let suspect = self.suspects.entry(layout).or_default();
                if seen.insert(layout) && suspect.bank.is_none() && suspect.tries < TRIES {
                    suspect.tries += 1;
                    suspect.bank = confirm(clip, load, layout, row, &variables[earliest..to]);
                }
                if suspect.bank.is_some() {
                    suspect.follow(clip, load);
                }
            }
        }
        seen.into_iter().for_each(|layout| self.votes.add(layout));
    }

    /// Those that were confirmed, the most used first.
    pub fn maps(&self) -> impl Iterator<Item = Map> {
        self.votes.ranking().into_iter().filter_map(|(layout, _)| {
            let suspect = &self.suspects[&layout];
            Some(Map {
                layout,
                bank: suspect.bank?,
                tables: suspect.tables.iter().copied().collect(),
                has_flags: suspect.has_flags,
            })
        })
    }
}

impl Suspect {
    /// Sees what becomes of a cell's byte. A table is where the next reads go one further when it
    /// is one more.
    fn follow(&mut self, clip: &Clip, load: usize) {
        let tries = self.loads.entry(clip.steps[load].at).or_default();
        if *tries == TABLE_TRIES {
            return;
        }
        *tries += 1;
        let start = clip.machine_at(load);
        let byte = if tries.is_multiple_of(2) {
            SELDOM_SOLID
        } else {
            0
        };
        let [lower, higher, blocked] = [byte, byte + 1, ALL_SIDES].map(|cell| {
            let mut machine = start.clone();
            read_instead(&mut machine, cell);
            run_until(&mut machine, LOOK_AHEAD, |_| false)
        });
        self.has_flags |= byte == 0 && lower.iter().zip(blocked).any(|(a, b)| a.at != b.at);
        for (low, high) in lower.iter().zip(higher).take_while(|(a, b)| a.at == b.at) {
            let is_indexed = |entry: &u16| high.variable_read() == Some(entry + 1);
            let entry = low.variable_read().filter(is_indexed);
            self.tables
                .extend(entry.map(|entry| entry - u16::from(byte)));
        }
    }
}

/// A read of a variable, with the word that starts there.
struct Variable {
    step: usize,
    address: u16,
    word: u16,
}

/// The map's variables keep their values for a whole scene, so these are from the clip's start.
fn variables_read(clip: &Clip) -> Vec<Variable> {
    let reads = clip.steps.iter().enumerate().filter_map(|(index, step)| {
        let address = step.variable_read()?;
        let word = peek_word(&clip.start, address);
        (word as u8 == step.value).then_some(Variable {
            step: index,
            address,
            word,
        })
    });
    reads.collect()
}

/// The layouts by which `address` is near one of `cells`, each with the row that it would be in.
fn layouts_that_fit(
    address: u16,
    variables: &[Variable],
    cells: &[[u16; 2]],
) -> Vec<(Layout, u16)> {
    let mut layouts = Vec::new();
    for pointer in variables {
        let index = address.wrapping_sub(pointer.word);
        if index < LEAST_WIDTH || pointer.word > address || pointer.word < 0x150 {
            continue;
        }
        for width in variables {
            let fits = |columns: &u16| {
                let is_near = |&[x, y]: &[u16; 2]| {
                    x.abs_diff(index % columns) <= NEAR && y.abs_diff(index / columns) <= NEAR
                };
                (LEAST_WIDTH..=index / 2).contains(columns) && cells.iter().any(is_near)
            };
            if let Some(columns) = [width.word & 0xFF, width.word].into_iter().find(fits) {
                let layout = Layout {
                    pointer: pointer.address,
                    width: width.address,
                };
                layouts.push((layout, index / columns));
            }
        }
    }
    layouts
}

/// If the read follows the pointer and the width, the variable that its bank follows.
fn confirm(
    clip: &Clip,
    load: usize,
    layout: Layout,
    row: u16,
    variables: &[Variable],
) -> Option<Option<u16>> {
    let Step { at, read, .. } = clip.steps[load];
    let cell = read?;
    let read_with = |address: u16, change: i16| -> Option<Place> {
        let from = variables.iter().rfind(|v| v.address == address)?.step;
        let mut machine = clip.machine_at(from);
        let word = peek_word(&machine, address);
        poke_word(&mut machine, address, word.wrapping_add_signed(change));
        let mut loads = clip.steps[from..=load].iter().filter(|step| step.at == at);
        loads.next();
        let is_this_load = |step: &Step| step.at == at && loads.next().is_none();
        let steps = run_until(&mut machine, 2 * BANK_LOOK_BACK, is_this_load);
        steps.last().filter(|step| step.at == at)?.read
    };
    // A width of 255 in a byte has no room above it.
    let moves_back = |address, by: u16| read_with(address, -1) == Some(cell.offset(-(by as i16)));
    if !moves_back(layout.pointer, 1) || !moves_back(layout.width, row) {
        return None;
    }
    let has_banks = clip.start.cartridge().rom().len() > 0x8000;
    let Some(bank) = cell.bank.filter(|_| has_banks) else {
        return Some(None);
    };
    let is_other_bank = |read: Place| read.address == cell.address && read.bank != cell.bank;
    let recent = variables.partition_point(|variable| variable.step + LOOK_BACK < load);
    let (earlier, recent) = variables.split_at(recent);
    let in_order = recent.iter().chain(earlier.iter().rev());
    let mut banks = in_order.filter(|v| v.word & 0xFF == bank);
    let variable = banks.find(|v| read_with(v.address, 1).is_some_and(is_other_bank))?;
    Some(Some(variable.address))
}

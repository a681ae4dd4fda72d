//! GB Studio's triggers: an array of rectangles of cells, and a variable for how many there are.
//!
//! A small number that makes the engine read one more record when it is raised is suspected. It is
//! confirmed by laying rectangles around the player.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use bus::Machine;
use sm83::{Condition, Control};
use symbols::Place;

use super::drawing::Drawing;
use super::map::CELL_BITS;
use super::members::{WORK_RAM, Y_OFFSET};
use super::survey::walks;
use crate::clip::{Clip, Moments, Step, peek_word, run_until};

/// The room in the array.
pub(super) const MAX_TRIGGERS: u8 = 31;
const STRIDES: Range<u16> = 5..13;
/// Enough to go through two records.
const MAX_STEPS: usize = 600;
/// For each instruction. A player that is in a trigger hides the later ones.
const TRIES: u8 = 3;
/// How many instructions are tried at all.
const MAX_INSTRUCTIONS: usize = 1000;
/// The cells that the engine tests for the player are this near to its position.
const NEAR: u8 = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Format {
    /// x, y, width, height.
    Sizes,
    /// Left, right, top, bottom.
    Edges,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Triggers {
    /// The address of their number.
    pub length: u16,
    pub first: u16,
    pub stride: u16,
    pub format: Format,
}

/// Looks in walks first, since the engine may test triggers only as the player enters a cell.
pub(super) fn find(moments: &Moments, drawing: &Drawing) -> Option<Triggers> {
    const PLAYED: usize = 40;
    const FRAMES: usize = 8;
    let played = moments.spread(PLAYED).map(|it| Clip::record(it, FRAMES));
    let mut tries = BTreeMap::new();
    walks(moments).chain(played).find_map(|clip| {
        let player = *drawing.members_in(&clip).first()?;
        let mut machine = clip.start.clone();
        small_numbers(&clip, drawing).find_map(|(step, length)| {
            (tries.len() < MAX_INSTRUCTIONS).then_some(())?;
            let tries: &mut u8 = tries.entry(clip.steps[step].at).or_default();
            (*tries < TRIES).then(|| *tries += 1)?;
            machine = clip.advance(machine.clone(), step);
            let shift = drawing.view.fraction_bits + CELL_BITS;
            let cell = [player, player + Y_OFFSET].map(|at| peek_word(&machine, at) >> shift);
            try_length(&machine, length, cell.map(|along| along as u8))
        })
    })
}

/// The first step at which each instruction reads a possible length, with its address.
fn small_numbers(clip: &Clip, drawing: &Drawing) -> impl Iterator<Item = (usize, u16)> {
    let (everyone, mut seen) = (drawing.everyone(), BTreeSet::new());
    let steps = clip.steps.iter().enumerate();
    steps.filter_map(move |(index, step)| {
        let address = step.variable_read()?;
        let may_be_length = step.value <= MAX_TRIGGERS
            && WORK_RAM.contains(&address)
            && everyone.field_at(address).is_none();
        (may_be_length && seen.insert(step.at)).then_some((index, address))
    })
}

/// The steps until the routine that is about to read `length` returns, if it finds `count` there.
fn steps_with(start: &Machine, length: u16, count: u8) -> Vec<Step> {
    let mut machine = start.clone();
    machine.poke(length, count);
    let is_return = |step: &Step| {
        step.control == Control::Return(Condition::Always) && step.sp >= start.registers().sp
    };
    run_until(&mut machine, MAX_STEPS, is_return)
}

/// The first variable that is read with this count and not with one less.
fn added_read(start: &Machine, length: u16, count: u8) -> Option<u16> {
    let [fewer, more] = [count - 1, count].map(|count| steps_with(start, length, count));
    let known: BTreeSet<_> = fewer.iter().filter_map(Step::variable_read).collect();
    let mut reads = more.iter().filter_map(Step::variable_read);
    reads.find(|address| WORK_RAM.contains(address) && !known.contains(address))
}

fn with_record(start: &Machine, first: u16, bytes: [u8; 4]) -> Machine {
    let mut machine = start.clone();
    for (address, byte) in (first..).zip(bytes) {
        machine.poke(address, byte);
    }
    machine
}

fn try_length(start: &Machine, length: u16, cell: [u8; 2]) -> Option<Triggers> {
    /// A miss in either format. An unused record is all zeros, which would wrap to cover the level.
    const FAR_AWAY: [u8; 4] = [250, 250, 1, 1];
    let first = added_read(start, length, 1)?;
    let second = added_read(&with_record(start, first, FAR_AWAY), length, 2)?;
    let stride = Some(second.wrapping_sub(first)).filter(|it| STRIDES.contains(it))?;
    let suspects = [Format::Sizes, Format::Edges].map(|format| Triggers {
        length,
        first,
        stride,
        format,
    });
    suspects.into_iter().find(|it| it.holds(start, cell))
}

/// The first and last cell, for x and y.
type Cells = [[u8; 2]; 2];

impl Triggers {
    /// The instructions that run with this as the only trigger.
    fn path(&self, start: &Machine, [[left, right], [top, bottom]]: Cells) -> BTreeSet<Place> {
        let bytes = match self.format {
            Format::Sizes => [left, top, right - left + 1, bottom - top + 1],
            Format::Edges => [left, right, top, bottom],
        };
        let steps = steps_with(&with_record(start, self.first, bytes), self.length, 1);
        steps.iter().map(|step| step.at).collect()
    }

    /// Whether, on each axis, a strip of cells is entered just when one of its own lines is.
    fn holds(&self, start: &Machine, cell: [u8; 2]) -> bool {
        const ALL: [u8; 2] = [0, 254];
        let strip = |axis: usize, along: [u8; 2]| {
            let mut cells = [ALL; 2];
            cells[axis] = along;
            self.path(start, cells)
        };
        let mut proof = self.path(start, [ALL; 2]);
        for (axis, along) in cell.into_iter().enumerate() {
            let on_a_miss = strip(axis, [along.wrapping_add(128).min(254); 2]);
            proof.retain(|at| !on_a_miss.contains(at));
        }
        (0..2).all(|axis| {
            let enters = |along| !proof.is_empty() && proof.is_subset(&strip(axis, along));
            let near = cell[axis].saturating_sub(NEAR)..cell[axis].saturating_add(NEAR).min(252);
            let lines = Vec::from_iter(near.clone().filter(|&line| enters([line; 2])));
            let follows_lines = |first: u8| {
                let has_line = lines.iter().any(|line| (first..first + 2).contains(line));
                first + 1 == near.end || enters([first, first + 1]) == has_line
            };
            (1..near.len()).contains(&lines.len()) && near.clone().all(follows_lines)
        })
    }
}

//! Launches a projectile in GB Studio, for a play that had none.
//!
//! An unused one is brought to life, with one small number in its fields for its lifetime, its
//! bounds and its mask.

use std::collections::BTreeSet;
use std::ops::Range;

use bus::Machine;

use super::drawing::Drawing;
use super::members::{POSITION, WORK_RAM};
use crate::clip::{Clip, Step, peek_word, poke_word};
use crate::tally::grouped;

/// Enough ticks to be tested in, a point in the player's usual box, and a mask with the player in it.
const FILLING: u8 = 7;
/// The sizes that a projectile's record may have.
const STRIDES: Range<u16> = 20..64;

/// Consoles at the start of `clip`, some of which may have a projectile.
pub(super) fn launches(clip: &Clip, drawing: &Drawing) -> Vec<Machine> {
    let Some(&player) = drawing.members_in(clip).first() else {
        return Vec::new();
    };
    let everyone = drawing.everyone();
    let zeros = clip.steps.iter().filter(|step| step.value == 0);
    let zeros = zeros.filter(|step| {
        let address = step.variable_read();
        address.is_some_and(|it| WORK_RAM.contains(&it) && everyone.field_at(it).is_none())
    });
    match drawing.view.fraction_bits {
        0 => from_an_array(&clip.start, zeros),
        _ => from_a_list(&clip.start, zeros, player),
    }
}

/// Version 2 looks at the lifetime of each, which its group and mask follow.
fn from_an_array<'a>(start: &Machine, zeros: impl Iterator<Item = &'a Step>) -> Vec<Machine> {
    const LEAST_COUNT: usize = 3;
    let reads: BTreeSet<_> = zeros
        .filter_map(|step| Some((step.at, step.variable_read()?)))
        .collect();
    let launch = |lifetimes: Vec<u16>| {
        let stride = lifetimes.get(1)? - lifetimes[0];
        let is_array = lifetimes.len() >= LEAST_COUNT
            && STRIDES.contains(&stride)
            && lifetimes.array_windows().all(|[a, b]| b - a == stride);
        is_array.then(|| filled(start, lifetimes[0]..lifetimes[0] + 3))
    };
    grouped(reads).into_values().filter_map(launch).collect()
}

/// Later ones look at the head of the list in flight. The head of the unused ones is the next word.
fn from_a_list<'a>(
    start: &Machine,
    zeros: impl Iterator<Item = &'a Step>,
    player: u16,
) -> Vec<Machine> {
    /// A record's flags, position and speed come first.
    const FIELDS_FROM: u16 = 9;
    let launch = |head: u16| {
        let unused = peek_word(start, head + 2);
        if peek_word(start, head) != 0 || !WORK_RAM.contains(&unused) {
            return None;
        }
        // A record ends with its link to a neighbour.
        let link_of = |stride: u16| unused + stride - 2;
        let is_size = |&stride: &u16| peek_word(start, link_of(stride)).abs_diff(unused) == stride;
        let link = link_of(STRIDES.clone().find(is_size)?);
        // Its position is first, or follows a byte of flags.
        Some([0, 1].map(|lead| {
            let mut machine = filled(start, unused + FIELDS_FROM..link);
            poke_word(&mut machine, head, unused);
            poke_word(&mut machine, link, 0);
            for offset in POSITION.map(i16::cast_unsigned) {
                machine.poke(unused + lead + offset, start.peek(player + offset));
            }
            machine
        }))
    };
    let heads: BTreeSet<_> = zeros.filter_map(Step::variable_read).collect();
    heads.into_iter().filter_map(launch).flatten().collect()
}

fn filled(start: &Machine, fields: Range<u16>) -> Machine {
    let mut machine = start.clone();
    fields.for_each(|address| machine.poke(address, FILLING));
    machine
}

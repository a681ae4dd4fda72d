//! Brings a second member on stage, for tests that the play gave the game no reason to make.
//!
//! The extra is a copy of the first member drawn, added to the end of the engine's list.

use std::collections::BTreeSet;

use bus::Machine;

use super::array::Array;
use super::drawing::Drawing;
use crate::clip::{Clip, Step, peek_word, poke_word};

/// The frames in which the engine must notice the extra.
pub(super) const FRAMES: usize = 3;

/// A console with an extra member.
#[derive(Clone)]
pub(super) struct Stage {
    pub machine: Machine,
    pub extra: u16,
}

impl Stage {
    /// At the start of `clip`. With no array, the members are taken to be a linked list.
    pub fn set(clip: &Clip, drawing: &Drawing, array: Option<Array>) -> Option<Self> {
        let mut drawn: Vec<u16> = Vec::new();
        for member in clip
            .steps
            .iter()
            .filter_map(|step| drawing.member_drawn(step))
        {
            if drawing.pool_of(member) == Some(0) && !drawn.contains(&member) {
                drawn.push(member);
            }
        }
        let attempts = match array {
            Some(array) => in_index_list(clip, array, &drawn)?,
            None => in_linked_list(clip, &drawn)?,
        };
        attempts.into_iter().find(Self::is_noticed)
    }

    /// The console, with the extra as another type of sprite.
    pub fn recast(&self, kind_field: i16, kind: u8) -> Machine {
        let mut machine = self.machine.clone();
        machine.poke(self.extra.wrapping_add_signed(kind_field), kind);
        machine
    }

    /// Consoles in each of which the extra has one more bit set, in a flag that the engine reads.
    pub fn with_other_flags(&self) -> Vec<Machine> {
        const FIELDS: std::ops::Range<i16> = -1..32;
        let steps = Clip::record(&self.machine, FRAMES).steps;
        let read: BTreeSet<_> = steps.iter().filter_map(Step::variable_read).collect();
        let mut machines = Vec::new();
        for field in FIELDS {
            let address = self.extra.wrapping_add_signed(field);
            let byte = self.machine.peek(address);
            // Flags are bytes of their own, or else share the byte before the position.
            let bits = if field < 0 {
                0..8
            } else {
                0..u8::from(byte == 0)
            };
            for bit in bits.filter(|bit| read.contains(&address) && byte & 1 << bit == 0) {
                let mut machine = self.machine.clone();
                machine.poke(address, byte | 1 << bit);
                machines.push(machine);
            }
        }
        machines
    }

    fn is_noticed(&self) -> bool {
        let steps = Clip::record(&self.machine, FRAMES).steps;
        steps
            .iter()
            .any(|step| step.variable_read() == Some(self.extra))
    }

    fn with_copy(start: &Machine, original: u16, extra: u16, fields: std::ops::Range<i16>) -> Self {
        let mut machine = start.clone();
        for field in fields {
            let byte = start.peek(original.wrapping_add_signed(field));
            machine.poke(extra.wrapping_add_signed(field), byte);
        }
        Self { machine, extra }
    }
}

/// Around the read of a member's pointer, the engine reads its index and the list's length.
fn in_index_list(clip: &Clip, array: Array, drawn: &[u16]) -> Option<Vec<Stage>> {
    const AROUND: usize = 40;
    let original = *drawn.first()?;
    let extra = array
        .members()
        .filter(|member| !drawn.contains(member))
        .last()?;
    let is_pointer = |address: u16| (array.table..array.table + 2 * array.count).contains(&address);
    let lookups = clip.steps.windows(2 * AROUND);
    let lookups = lookups.filter(|steps| steps[AROUND].variable_read().is_some_and(is_pointer));
    let mut lists: Vec<[u16; 2]> = Vec::new();
    for steps in lookups {
        let holding = |value: u16| {
            let reads = steps
                .iter()
                .filter(move |step| u16::from(step.value) == value);
            reads.filter_map(Step::variable_read)
        };
        let index = (steps[AROUND].variable_read()? - array.table) / 2;
        for length in holding(drawn.len() as u16) {
            lists.extend(holding(index).map(|entry| [length, entry]));
        }
    }
    // Of the entries that go with one length, the lowest heads the list.
    lists.sort_unstable();
    lists.dedup();
    let stage = |[length, first_entry]: [u16; 2]| {
        let mut stage = Stage::with_copy(&clip.start, original, extra, array.fields());
        let index = (extra - array.first) / array.stride;
        stage
            .machine
            .poke(first_entry.wrapping_add(drawn.len() as u16), index as u8);
        stage.machine.poke(length, drawn.len() as u8 + 1);
        stage
    };
    let is_listed = |&[_, first_entry]: &[u16; 2]| {
        let entries = (first_entry..=u16::MAX)
            .take(drawn.len())
            .map(|at| u16::from(clip.start.peek(at)));
        entries
            .map(|index| array.first + index * array.stride)
            .all(|it| drawn.contains(&it))
    };
    Some(lists.into_iter().filter(is_listed).map(stage).collect())
}

/// A record ends with the link that the engine follows, and starts one byte before its x.
fn in_linked_list(clip: &Clip, drawn: &[u16]) -> Option<Vec<Stage>> {
    /// The array has room for this many after the player.
    const SPARE: u16 = 19;
    const LINKS: std::ops::Range<u16> = 32..80;
    let player = *drawn.iter().min()?;
    let is_read = |address| {
        clip.steps
            .iter()
            .any(|step| step.variable_read() == Some(address))
    };
    let stage = |link: u16| {
        let is_end = |&&x: &&u16| peek_word(&clip.start, x + link) == 0 && is_read(x + link);
        let last = drawn.iter().find(is_end)?;
        let (stride, fields) = (link + 3, -1..link as i16);
        let mut stage = Stage::with_copy(&clip.start, player, player + SPARE * stride, fields);
        poke_word(&mut stage.machine, stage.extra + link, 0);
        poke_word(&mut stage.machine, last + link, stage.extra - 1);
        Some(stage)
    };
    Some(LINKS.filter_map(stage).collect())
}

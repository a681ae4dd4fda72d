//! Finding a variable with no symbols, by how its value changes.

use std::ops::RangeInclusive;

use bus::Machine;
use symbols::{Place, Type};

use crate::Value;

const WORK_RAM: RangeInclusive<u16> = 0xC000..=0xDFFF;
const HIGH_RAM: RangeInclusive<u16> = 0xFF80..=0xFFFE;
const CARTRIDGE_RAM: u16 = 0xA000;
const RAM_BANK_SIZE: usize = 0x2000;

/// What a candidate must have done since the last filter to stay one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Filter {
    /// It now has this value.
    Equals(i64),
    /// It differs from before.
    Changed,
    /// It is as before.
    Unchanged,
    /// It is greater than before.
    Greater,
    /// It is less than before.
    Less,
    /// It has moved by this much, which may have wrapped it round.
    ChangedBy(i64),
}

/// A place that has passed every filter so far.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Candidate {
    /// Where it is.
    pub place: Place,
    /// Its value at the last filter.
    pub previous: i64,
}

/// A search of work RAM, high RAM and every bank of cartridge RAM.
#[derive(Clone, Debug)]
pub struct RamSearch {
    of_type: Type,
    candidates: Vec<Candidate>,
}

impl RamSearch {
    /// Starts with every place at which an integer of this type fits.
    pub fn new(of_type: Type, machine: &Machine) -> Self {
        let ram = machine.cartridge().ram().chunks(RAM_BANK_SIZE);
        let has_banks = ram.len() > 1;
        let banks = (0..).zip(ram).map(|(bank, bytes)| {
            let last = CARTRIDGE_RAM + (bytes.len() - 1) as u16;
            (has_banks.then_some(bank), CARTRIDGE_RAM..=last)
        });
        let regions = [(None, WORK_RAM), (None, HIGH_RAM)]
            .into_iter()
            .chain(banks);
        let overhang = of_type.size().saturating_sub(1);
        let places = regions.flat_map(|(bank, region)| {
            (*region.start()..=region.end() - overhang).map(move |address| Place { bank, address })
        });
        let candidate = |place| Candidate {
            place,
            previous: read(place, &of_type, machine),
        };
        let candidates = places.map(candidate).collect();
        Self {
            of_type,
            candidates,
        }
    }

    /// Keeps the candidates that pass, and notes their values for the next filter.
    pub fn filter(&mut self, filter: Filter, machine: &Machine) {
        let unused_bits = 64u32.saturating_sub(u32::from(self.of_type.size()) * 8);
        let is_same = |one: i64, other: i64| (one ^ other).unbounded_shl(unused_bits) == 0;
        self.candidates.retain_mut(|candidate| {
            let now = read(candidate.place, &self.of_type, machine);
            let before = std::mem::replace(&mut candidate.previous, now);
            match filter {
                // -1 and 255 are one byte, but 256 is not 0.
                Filter::Equals(value) => is_same(now, value) && fits(value, unused_bits),
                Filter::Changed => now != before,
                Filter::Unchanged => now == before,
                Filter::Greater => now > before,
                Filter::Less => now < before,
                Filter::ChangedBy(step) => is_same(now, before.wrapping_add(step)),
            }
        });
    }

    /// What is left, in the order of the memory that was searched.
    pub fn candidates(&self) -> &[Candidate] {
        &self.candidates
    }

    /// The value that a candidate has now.
    pub fn value(&self, candidate: &Candidate) -> Value {
        Value::at(candidate.place, self.of_type.clone())
    }
}

/// Whether `value` is in the range of the signed or the unsigned type.
fn fits(value: i64, unused_bits: u32) -> bool {
    value.leading_zeros() >= unused_bits || value.leading_ones() > unused_bits
}

fn read(place: Place, of_type: &Type, machine: &Machine) -> i64 {
    let number = Value::at(place, of_type.clone()).number(machine);
    number.map_or(0, |number| number.as_integer())
}

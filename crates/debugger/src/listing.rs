//! Disassembly with symbols and banks.

use bus::Machine;
use sm83::Instruction;
use symbols::Symbols;

use crate::{Place, io};

/// Instructions fall into step with the true ones within about this many bytes.
const BYTES_TO_SYNCHRONISE: usize = 12;

/// One instruction of a listing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Line {
    /// Where it is.
    pub place: Place,
    /// The symbol there.
    pub label: Option<String>,
    /// Its opcode and operands.
    pub bytes: Vec<u8>,
    /// What it does, with addresses named.
    pub text: String,
}

pub(crate) fn decode(machine: &Machine, place: Place) -> Instruction {
    Instruction::decode(place.address, place.peek_bytes(machine))
}

/// The ROM bank at $4000-$7FFF.
pub(crate) fn mapped_bank(machine: &Machine) -> u16 {
    machine.cartridge().bank_at(0x4000) as u16
}

/// The place of each instruction from `start` on, without end.
pub fn places(machine: &Machine, start: Place) -> impl Iterator<Item = Place> {
    let next = |place: &Place| {
        let size = decode(machine, *place).size();
        Some(place.offset(size.cast_signed()).resolved(machine))
    };
    std::iter::successors(Some(start.resolved(machine)), next)
}

/// The instructions from `start` on, without end.
pub fn lines(machine: &Machine, symbols: &Symbols, start: Place) -> impl Iterator<Item = Line> {
    places(machine, start).map(move |place| {
        let instruction = decode(machine, place);
        // Banked code means its own bank; the rest means the one that is mapped.
        let name_of = |address| {
            let operand = place.beside(address).resolved(machine);
            let register = || Some(io::register_at(address)?.name);
            operand.label(symbols).or_else(register).map(str::to_owned)
        };
        let bytes: [u8; Instruction::MAX_SIZE] = place.peek_bytes(machine);
        Line {
            place,
            label: place.label(symbols).map(str::to_owned),
            bytes: bytes[..instruction.size().into()].to_vec(),
            text: instruction.with_names(name_of),
        }
    })
}

/// The start of the instruction `count` before the one at `end`.
///
/// Code cannot be read backwards, so this takes the longest run of instructions that leads there.
pub fn before(machine: &Machine, end: Place, count: usize) -> Place {
    let reach = count * Instruction::MAX_SIZE + BYTES_TO_SYNCHRONISE;
    let run_from = |distance: usize| {
        let start = Place::new(end.bank, end.address.checked_sub(distance as u16)?);
        let is_not_past = |place: &Place| (start.address..=end.address).contains(&place.address);
        let run = places(machine, start).take(distance + 1);
        let run: Vec<_> = run.take_while(is_not_past).collect();
        let leads_there = run.last()?.address == end.address;
        leads_there.then(|| run[run.len().saturating_sub(count + 1)])
    };
    let found = (1..=reach).rev().find_map(run_from);
    found.unwrap_or_else(|| Place::new(end.bank, end.address.saturating_sub(count as u16)))
}

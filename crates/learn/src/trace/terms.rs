//! How an object's x or y depends on the game's variables.

use arrayvec::ArrayVec;

use crate::flow::{Flow, Formula, NodeId, Output};

/// The weight of a variable that counts whole pixels.
pub(crate) const PIXEL: i16 = 128;

pub(crate) type Terms = ArrayVec<Term, 8>;

/// One variable's part in a coordinate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Term {
    pub address: u16,
    /// What it was when the object was placed.
    pub value: u8,
    /// How far the object moves when it goes up by one, of [`PIXEL`]. 0 if not steadily.
    pub weight: i16,
}

/// The terms of a coordinate. What it shows of the game's variables is passed on to `flow`.
pub(super) fn analyse(flow: &mut Flow, coordinate: NodeId) -> Terms {
    let Some(formula) = Formula::new(&flow.graph, coordinate, Output::Byte) else {
        return Terms::new();
    };
    let terms = terms_of(&formula);
    flow.pin_cameras(&formula);
    if are_opaque(&terms) {
        flow.pin_first_result(&formula);
    }
    terms
}

fn terms_of(formula: &Formula) -> Terms {
    let mut terms = Terms::new();
    for (address, value) in formula.readings() {
        if !terms.is_full() && terms.iter().all(|term| term.address != address) {
            terms.push(Term {
                address,
                value,
                weight: weight(formula, address, value),
            });
        }
    }
    terms
}

/// Whether a coordinate comes from variables, but from none in even steps.
fn are_opaque(terms: &[Term]) -> bool {
    terms.iter().any(|term| term.weight == 0) && terms.iter().all(|term| term.weight <= 0)
}

/// The lowest bit shows a variable that counts pixels or more, and the highest one a fraction.
fn weight(formula: &Formula, address: u16, value: u8) -> i16 {
    let with = |value| formula.evaluate(|read| (read == address).then_some(value));
    let effect = |bit: u8| i16::from(with(value | bit).wrapping_sub(with(value & !bit)) as i8);
    let weight = match (effect(0x01), effect(0x80)) {
        (low @ (1 | -1), -128) | (low @ (-127..-1 | 2..), _) => low * PIXEL,
        (_, -128) => 0,
        (_, high) => high,
    };
    if weight.unsigned_abs().is_power_of_two() {
        weight
    } else {
        0
    }
}

//! Memory that is kept at a value.

use bus::Machine;
use symbols::{Place, Span};

use crate::Edit;

/// Bytes that are put back at the start of each frame in which they differ.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Frozen {
    span: Span,
    bytes: Vec<u8>,
}

impl Frozen {
    /// Keeps what `span` holds now.
    pub fn as_it_is(span: Span, machine: &Machine) -> Self {
        let bytes = places(span).map(|place| place.peek(machine)).collect();
        Self { span, bytes }
    }

    /// Where it is.
    pub fn span(&self) -> Span {
        self.span
    }

    /// The writes that put it back. There are none while its bank is not mapped.
    pub(crate) fn repairs(&self, machine: &Machine) -> impl Iterator<Item = Edit> {
        let bytes = places(self.span).zip(self.bytes.iter().copied());
        bytes
            .filter(|&(place, value)| {
                place.is_mapped(machine.cartridge()) && place.peek(machine) != value
            })
            .map(|(Place { address, .. }, value)| Edit::Poke { address, value })
    }
}

fn places(span: Span) -> impl Iterator<Item = Place> {
    (span.first.address..=span.last).map(move |address| span.first.beside(address))
}

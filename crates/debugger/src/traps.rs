//! Breakpoints and watchpoints.

use bus::{Access, Machine};
use symbols::Symbols;

use crate::{Place, PlaceError, Span};

/// What sets a trap off.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Trigger {
    /// An instruction there is about to run: a breakpoint.
    #[default]
    Execute,
    /// The CPU read data there.
    Read,
    /// The CPU wrote there.
    Write,
    /// Either of the last two.
    ReadOrWrite,
}

/// A breakpoint or a watchpoint.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Trap {
    /// What sets it off.
    pub trigger: Trigger,
    /// Whether it is armed.
    pub is_enabled: bool,
    /// Kept so that a symbol can be looked up again after a rebuild.
    text: String,
    span: Option<Span>,
}

impl Trap {
    /// A trap at what [`Span::parse`] makes of `text`.
    pub fn new(trigger: Trigger, text: &str, symbols: &Symbols) -> Result<Self, PlaceError> {
        Ok(Self {
            trigger,
            is_enabled: true,
            text: text.trim().to_owned(),
            span: Some(Span::parse(text, symbols)?),
        })
    }

    /// A trap at one place.
    pub fn at(trigger: Trigger, place: Place) -> Self {
        Self {
            trigger,
            is_enabled: true,
            text: format!("${place}"),
            span: Some(place.into()),
        }
    }

    /// Where it was asked for.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Where it is. None while its symbol is gone.
    pub fn span(&self) -> Option<Span> {
        self.span
    }

    /// Follows its symbol to where a new build has it.
    pub fn rebind(&mut self, symbols: &Symbols) {
        self.span = Span::parse(&self.text, symbols).ok();
    }

    /// Whether it stops the instruction at `place`.
    pub fn stops_at(&self, place: Place) -> bool {
        self.trigger == Trigger::Execute && self.covers(place)
    }

    /// Whether `access` sets it off, with `bank` mapped.
    pub(crate) fn catches(&self, access: Access, bank: u16) -> bool {
        let is_of_kind = match self.trigger {
            Trigger::Execute => false,
            Trigger::Read => !access.is_write,
            Trigger::Write => access.is_write,
            Trigger::ReadOrWrite => true,
        };
        let aliases = [access.address, without_echo(access.address)];
        is_of_kind
            && aliases
                .into_iter()
                .any(|address| self.covers(Place::new(Some(bank), address)))
    }

    fn covers(&self, place: Place) -> bool {
        self.is_enabled && self.span.is_some_and(|span| span.contains(place))
    }
}

/// Work RAM answers a second time at $E000-$FDFF.
pub(crate) fn without_echo(address: u16) -> u16 {
    match address {
        0xE000..0xFE00 => address - 0x2000,
        _ => address,
    }
}

/// The ROM bank at $4000-$7FFF.
pub(crate) fn mapped_bank(machine: &Machine) -> u16 {
    machine.cartridge().bank_at(0x4000) as u16
}

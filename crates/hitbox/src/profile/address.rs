//! Where a profile says that something is: at a number, a symbol, a member's field or a pointer.

use std::fmt;

use bus::Machine;
use serde::de::{Error, Unexpected};
use symbols::{Place, Symbols};

use super::notation::{Forms, deserialize_forms, number};

/// How many pointers an address may go through.
const MAX_POINTERS: usize = 4;

#[derive(Clone, Debug)]
pub(crate) struct Address {
    pub start: Start,
    pub offset: u16,
}

/// What an address is counted from.
#[derive(Clone, Debug)]
pub(crate) enum Start {
    Fixed(Place),
    /// Once a profile is bound to a game, only the missing symbols are still names.
    Symbol(String),
    /// The address of the member that is being read.
    Member,
    /// Wherever the pointer at this address points.
    Pointer(Box<Address>),
}

/// One member of an array or list: which it is, and where.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub(crate) struct Seat {
    /// Its place in arrays that are not reached through its address.
    pub index: u16,
    pub address: u16,
}

impl Address {
    /// Its place, if that is the same at all times.
    pub fn fixed(&self) -> Option<Place> {
        match self.start {
            Start::Fixed(place) => Some(place.offset(self.offset as i16)),
            _ => None,
        }
    }

    /// What it is counted from, behind all pointers.
    pub fn root(&mut self) -> &mut Self {
        match self.start {
            Start::Pointer(ref mut pointer) => pointer.root(),
            _ => self,
        }
    }

    pub fn is_direct(&self) -> bool {
        matches!(self.start, Start::Fixed(_) | Start::Symbol(_))
    }

    pub fn is_relative(&self) -> bool {
        match &self.start {
            Start::Pointer(pointer) => pointer.is_relative(),
            start => matches!(start, Start::Member),
        }
    }

    /// Where it is now, for the member in `seat` and with ROM read in `bank`. None behind a null
    /// pointer or a missing symbol.
    pub fn locate(&self, machine: &Machine, seat: Seat, bank: Option<u16>) -> Option<Place> {
        let start = match &self.start {
            Start::Fixed(place) => *place,
            Start::Symbol(_) => return None,
            Start::Member => seat.address.into(),
            Start::Pointer(pointer) => {
                let target = pointer.locate(machine, seat, bank)?.peek_word(machine);
                (target != 0).then_some(target)?.into()
            }
        };
        let place = start.offset(self.offset as i16);
        Some(bank.map_or(place, |bank| Place::new(Some(bank), place.address)))
    }

    fn parse(text: &str, pointers_left: usize) -> Option<Self> {
        let text = text.trim();
        if let Some(inner) = text.strip_prefix('[') {
            let (pointer, rest) = inner.rsplit_once(']')?;
            let pointer = Self::parse(pointer, pointers_left.checked_sub(1)?)?;
            let start = Start::Pointer(Box::new(pointer));
            return signed_offset(rest).map(|offset| Self { start, offset });
        }
        if text.starts_with(['+', '-']) {
            let start = Start::Member;
            return signed_offset(text).map(|offset| Self { start, offset });
        }
        let (base, rest) = text.split_at(text.find('+').unwrap_or(text.len()));
        let (base, offset) = (base.trim(), signed_offset(rest)?);
        let place = match number(base) {
            Some(address) => u16::try_from(address).ok().map(Place::from),
            None if base.contains(':') => Place::parse(base, &Symbols::default()).ok(),
            None => None,
        };
        let is_name = base.starts_with(|c: char| c.is_alphabetic() || "_.@".contains(c))
            && !base.contains(char::is_whitespace);
        let start = match place {
            Some(place) => place
                .address
                .checked_add(offset)
                .map(|_| Start::Fixed(place)),
            None => is_name.then(|| Start::Symbol(base.to_owned())),
        };
        start.map(|start| Self { start, offset })
    }
}

/// Reads nothing, `+N` or `-N`.
fn signed_offset(text: &str) -> Option<u16> {
    let size = |digits| u16::try_from(number(digits)?).ok();
    match text.trim().split_at_checked(1) {
        None if text.trim().is_empty() => Some(0),
        Some(("+", digits)) => size(digits),
        Some(("-", digits)) => size(digits).map(u16::wrapping_neg),
        _ => None,
    }
}

impl From<Place> for Address {
    fn from(place: Place) -> Self {
        let start = Start::Fixed(place);
        Self { start, offset: 0 }
    }
}

/// In a profile's notation.
impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.start {
            Start::Fixed(place) => return place.offset(self.offset as i16).fmt(f),
            Start::Symbol(name) => f.write_str(name)?,
            Start::Member => return write!(f, "{:+}", self.offset as i16),
            Start::Pointer(pointer) => write!(f, "[{pointer}]")?,
        }
        match self.offset {
            0 => Ok(()),
            offset => write!(f, "+{offset}"),
        }
    }
}

impl Forms for Address {
    const EXPECTED: &'static str = "an address from 0 to 0xFFFF, or a symbol";

    fn integer<E: Error>(number: i64) -> Result<Self, E> {
        let address = u16::try_from(number)
            .map_err(|_| E::invalid_value(Unexpected::Signed(number), &Self::EXPECTED))?;
        Ok(Place::from(address).into())
    }

    fn text<E: Error>(text: &str) -> Result<Self, E> {
        Self::parse(text, MAX_POINTERS)
            .ok_or_else(|| E::invalid_value(Unexpected::Str(text), &Self::EXPECTED))
    }
}

deserialize_forms!(Address);

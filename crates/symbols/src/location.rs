//! The first release's spelling of a [`Place`], and the methods that take it. New code uses `Place`.

use crate::{Place, Symbols};

/// A [`Place`] whose bank is a plain number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Location {
    /// 0 stands for any bank.
    pub bank: u16,
    /// As the CPU sees it.
    pub address: u16,
}

impl From<Place> for Location {
    fn from(place: Place) -> Self {
        Self {
            bank: place.bank.unwrap_or(0),
            address: place.address,
        }
    }
}

impl From<Location> for Place {
    fn from(location: Location) -> Self {
        match location.bank {
            0 => location.address.into(),
            bank => Self::in_bank(bank, location.address),
        }
    }
}

impl Location {
    /// As [`Place::is_mapped`].
    pub fn is_mapped(self, cartridge: &bus::Cartridge) -> bool {
        Place::from(self).is_mapped(cartridge)
    }
}

impl Symbols {
    /// As [`place`](Self::place).
    pub fn get(&self, name: &str) -> Option<Location> {
        self.place(name).map(Location::from)
    }

    /// As [`names_of`](Self::names_of).
    pub fn names_at(&self, location: Location) -> impl Iterator<Item = &str> {
        self.names_of(location.into())
    }

    /// The last name at or before `location` in the same part of memory, and how far before.
    pub fn nearest(&self, location: Location) -> Option<(&str, u16)> {
        let found = self.at_or_before(location.into())?;
        let name = self.names_of(found).next()?;
        Some((name, location.address - found.address))
    }

    /// As [`places`](Self::places).
    pub fn iter(&self) -> impl Iterator<Item = (&str, Location)> {
        self.places().map(|(name, place)| (name, place.into()))
    }
}

//! The names of a program's places.

use std::collections::HashMap;
use std::sync::Arc;

use crate::place::CARTRIDGE_RAM;
use crate::{Place, dialects};

/// The first address of each part of the memory map. A name never reaches into the next part.
const REGIONS: [u16; 9] = [
    0, 0x4000, 0x8000, 0xA000, 0xC000, 0xE000, 0xFE00, 0xFF00, 0xFF80,
];
/// As much of a name as SDCC's `makebin` writes to a `.sym`.
const MAKEBIN_NAME_BYTES: usize = 31;

/// Why a symbol file cannot be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SymbolError {
    /// It is over [`Symbols::MAX_BYTES`].
    #[error("a symbol file may have at most {} MiB", Symbols::MAX_BYTES >> 20)]
    TooLarge,
    /// It has content, but not one symbol.
    #[error("no symbols found: expected lines like `01:4A10 name` or `DEF name 0x14A10`")]
    NoSymbols,
}

/// The names of a program's places. Every name of a place is kept. Clones share their data.
#[derive(Clone, Debug, Default)]
pub struct Symbols(Arc<Table>);

#[derive(Debug, Default)]
struct Table {
    /// Sorted by place, and the names of one place in the file's order.
    entries: Vec<(Place, String)>,
    by_name: HashMap<String, Place>,
}

impl Symbols {
    /// The largest file that [`parse`](Self::parse) takes.
    pub const MAX_BYTES: usize = 16 << 20;

    /// Reads a file of any dialect. Lines that do not name an address are skipped.
    pub fn parse(bytes: &[u8]) -> Result<Self, SymbolError> {
        if bytes.len() > Self::MAX_BYTES {
            return Err(SymbolError::TooLarge);
        }
        let text = String::from_utf8_lossy(bytes);
        let labels = dialects::labels(&text).ok_or(SymbolError::NoSymbols)?;
        Ok(Self::new(&labels))
    }

    fn new(labels: &[(Place, &str)]) -> Self {
        // Linkers also write bank 0 for an address that was given no bank.
        let has_ram_banks = labels
            .iter()
            .any(|(place, _)| CARTRIDGE_RAM.contains(&place.address) && place.bank > Some(0));
        let mut table = Table::default();
        for &(mut place, name) in labels {
            place.bank = place.bank.filter(|&bank| bank != 0 || has_ram_banks);
            // Static functions in different files can share a name; the first one keeps it.
            table.by_name.entry(name.to_owned()).or_insert(place);
            table.entries.push((place, name.to_owned()));
        }
        table.entries.sort_by_key(|&(place, _)| place);
        Self(Arc::new(table))
    }

    /// Where `name` is. A C name is found with or without the compiler's leading underscore,
    /// and even if the file has cut it short.
    pub fn place(&self, name: &str) -> Option<Place> {
        let find = |name: &str| self.0.by_name.get(name).copied();
        find(name).or_else(|| {
            let in_c = format!("_{name}");
            let cut_short = || {
                [name, &in_c]
                    .into_iter()
                    .find_map(|n| find(n.get(..MAKEBIN_NAME_BYTES)?))
            };
            find(&in_c).or_else(cut_short)
        })
    }

    /// All names of one place.
    pub fn names_of(&self, place: Place) -> impl Iterator<Item = &str> {
        let entries = &self.0.entries;
        let found = self
            .at_or_before(place)
            .filter(|found| found.address == place.address);
        let first = found.map_or(entries.len(), |found| {
            entries.partition_point(|entry| entry.0 < found)
        });
        let names = entries[first..]
            .iter()
            .take_while(move |entry| Some(entry.0) == found);
        names.map(|(_, name)| name.as_str())
    }

    /// The last named place at or before `place`, in the same bank and part of memory.
    pub fn at_or_before(&self, place: Place) -> Option<Place> {
        let entries = &self.0.entries;
        let region = |address| REGIONS.partition_point(|&start| start <= address);
        let search = |bank| {
            let after = entries.partition_point(|entry| entry.0 <= Place { bank, ..place });
            let (found, _) = *entries[..after].last()?;
            (found.bank == bank && region(found.address) == region(place.address)).then_some(found)
        };
        // The symbols of a ROM with no mapper have no bank, and RAM with no banks is bank 0.
        search(place.bank.or(Some(0))).or_else(|| search(None))
    }

    /// Every name with its place, in order of bank and address.
    pub fn places(&self) -> impl Iterator<Item = (&str, Place)> {
        let entries = self.0.entries.iter();
        entries.map(|(place, name)| (name.as_str(), *place))
    }

    /// How many names there are.
    pub fn len(&self) -> usize {
        self.0.entries.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.0.entries.is_empty()
    }
}

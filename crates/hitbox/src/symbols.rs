//! Symbol files: the `.sym` of RGBDS, GBDK and WLA DX, and GBDK's `.noi`.

use std::collections::HashMap;
use std::ops::Range;

/// Where the switchable ROM bank appears.
const BANKED_ROM: Range<u16> = 0x4000..0x8000;
/// The first address of each part of the memory map. A name never reaches into the next part.
const REGIONS: [u16; 9] = [
    0, 0x4000, 0x8000, 0xA000, 0xC000, 0xE000, 0xFE00, 0xFF00, 0xFF80,
];
/// As much of a name as SDCC's `makebin` writes to a `.sym`.
const MAKEBIN_NAME_BYTES: usize = 31;

/// An address, with the ROM bank that must be mapped for it to mean anything.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Location {
    /// Only counts from $4000 to $7FFF, where 0 stands for any bank.
    pub bank: u16,
    /// As the CPU sees it.
    pub address: u16,
}

impl Location {
    /// Whether the CPU would find this place at its address now.
    pub fn is_mapped(self, cartridge: &bus::Cartridge) -> bool {
        let Self { bank, address } = self.normalised();
        bank == 0 || cartridge.bank_at(address) == usize::from(bank)
    }

    fn normalised(self) -> Self {
        let bank = if BANKED_ROM.contains(&self.address) {
            self.bank
        } else {
            0
        };
        Self { bank, ..self }
    }

    /// Reads `BB:AAAA`, in hex.
    pub(crate) fn parse_banked(text: &str) -> Option<Self> {
        let (bank, address) = text.split_once(':')?;
        Some(Self {
            bank: hex(bank)?.try_into().ok()?,
            address: hex(address)?.try_into().ok()?,
        })
    }
}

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

/// The names of a program's addresses. Every name of an address is kept.
#[derive(Clone, Debug, Default)]
pub struct Symbols {
    /// Sorted by location, and the names of one location in the file's order.
    entries: Vec<(Location, String)>,
    by_name: HashMap<String, Location>,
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
        let mut symbols = Self::default();
        let mut in_labels = true;
        let mut has_content = false;
        for line in text.trim_start_matches('\u{FEFF}').lines() {
            let line = line.split(';').next().unwrap_or_default().trim();
            if line.starts_with('[') && line.ends_with(']') {
                // WLA's other sections hold lines that look like labels.
                in_labels = matches!(line, "[labels]" | "[symbols]");
            } else if in_labels {
                has_content |= !line.is_empty();
                if let Some((location, name)) = parse_line(line) {
                    symbols.add(location.normalised(), name);
                }
            }
        }
        if has_content && symbols.is_empty() {
            return Err(SymbolError::NoSymbols);
        }
        symbols.entries.sort_by_key(|&(location, _)| location);
        Ok(symbols)
    }

    fn add(&mut self, location: Location, name: &str) {
        // Static functions in different files can share a name; the first one keeps it.
        self.by_name.entry(name.to_owned()).or_insert(location);
        self.entries.push((location, name.to_owned()));
    }

    /// Where `name` is. A C name is found with or without the compiler's leading underscore,
    /// and even if the file has cut it short.
    pub fn get(&self, name: &str) -> Option<Location> {
        let find = |name: &str| self.by_name.get(name).copied();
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
    pub fn names_at(&self, location: Location) -> impl Iterator<Item = &str> {
        let at = self
            .at_or_before(location)
            .filter(|at| at.address == location.address);
        let first = at.map_or(self.len(), |at| {
            self.entries.partition_point(|entry| entry.0 < at)
        });
        let names = self.entries[first..]
            .iter()
            .take_while(move |entry| Some(entry.0) == at);
        names.map(|(_, name)| name.as_str())
    }

    /// The last name at or before `location` in the same part of memory, and how far before.
    pub fn nearest(&self, location: Location) -> Option<(&str, u16)> {
        let found = self.at_or_before(location)?;
        Some((
            self.names_at(found).next()?,
            location.address - found.address,
        ))
    }

    fn at_or_before(&self, location: Location) -> Option<Location> {
        let region = |address| REGIONS.partition_point(|&start| start <= address);
        let search = |wanted: Location| {
            let after = self.entries.partition_point(|entry| entry.0 <= wanted);
            let (found, _) = *self.entries[..after].last()?;
            (found.bank == wanted.bank && region(found.address) == region(wanted.address))
                .then_some(found)
        };
        // The symbols of a ROM with no mapper call all of it bank 0.
        search(location.normalised()).or_else(|| {
            search(Location {
                bank: 0,
                ..location
            })
        })
    }

    /// Every name with its place, in order of bank and address.
    pub fn iter(&self) -> impl Iterator<Item = (&str, Location)> {
        self.entries
            .iter()
            .map(|(location, name)| (name.as_str(), *location))
    }

    /// How many names there are.
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }
}

fn parse_line(line: &str) -> Option<(Location, &str)> {
    let mut words = line.split_whitespace();
    let (location, name) = match (words.next()?, words.next()?) {
        ("DEF", name) => {
            let value = hex(words.next()?.strip_prefix("0x")?)?;
            let (bank, address) = ((value >> 16) as u16, value as u16);
            (Location { bank, address }, name)
        }
        // RGBDS writes a constant as a bare number, so a line with no bank is no address.
        (place, name) => (Location::parse_banked(place)?, name),
    };
    let is_area_size_or_start = name.starts_with("l__") || name.starts_with("s__");
    let is_label = !is_area_size_or_start && name != ".__.ABS." && !name.contains(char::is_control);
    is_label.then_some((location, name))
}

fn hex(digits: &str) -> Option<u32> {
    u32::from_str_radix(digits, 16)
        .ok()
        .filter(|_| !digits.starts_with('+'))
}

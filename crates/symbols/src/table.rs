//! The names of a program's places.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use crate::dialects::{self, MAKEBIN_NAME_BYTES, Symbol};
use crate::place::CARTRIDGE_RAM;
use crate::{Place, Program, SourceFile};

/// The first address of each part of the memory map. A name never reaches into the next part.
const REGIONS: [u16; 9] = [
    0, 0x4000, 0x8000, 0xA000, 0xC000, 0xE000, 0xFE00, 0xFF00, 0xFF80,
];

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

#[derive(Clone, Debug, Default)]
struct Table {
    /// Sorted by place, and the names of one place in the file's order.
    entries: Vec<(Place, String)>,
    by_name: HashMap<String, Place>,
    /// The names that may have been cut short, each with whether several places now share it.
    cut_names: HashMap<String, bool>,
    program: Option<Program>,
}

impl Table {
    /// Gives the place that has the name: static functions can share one, and the first keeps it.
    fn add(&mut self, symbol: &Symbol) -> Place {
        if symbol.is_label {
            self.entries.push((symbol.place, symbol.name.to_owned()));
        }
        *(self.by_name.entry(symbol.name.to_owned())).or_insert(symbol.place)
    }

    /// Linkers also write bank 0 for an address that was given no bank, so it only counts as a
    /// bank of cartridge RAM where there are others.
    fn settle_ram_banks(&mut self) {
        let is_in_later_bank =
            |place: Place| CARTRIDGE_RAM.contains(&place.address) && place.bank > Some(0);
        if !self.entries.iter().any(|entry| is_in_later_bank(entry.0)) {
            let labelled = self.entries.iter_mut().map(|entry| &mut entry.0);
            for place in labelled.chain(self.by_name.values_mut()) {
                place.bank = place.bank.filter(|&bank| bank != 0);
            }
        }
    }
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
        if Program::is_cdb(&text) {
            let symbols = Self::new(&[], Some(Program::parse(&text, |_| None)));
            return (!symbols.is_empty())
                .then_some(symbols)
                .ok_or(SymbolError::NoSymbols);
        }
        let symbols = dialects::parse(&text).ok_or(SymbolError::NoSymbols)?;
        Ok(Self::new(&symbols, None))
    }

    pub(crate) fn new(symbols: &[Symbol], program: Option<Program>) -> Self {
        let mut table = Table::default();
        let are_cut = symbols.iter().all(|it| it.name.len() <= MAKEBIN_NAME_BYTES);
        for symbol in symbols {
            let first = table.add(symbol);
            if are_cut && symbol.name.len() == MAKEBIN_NAME_BYTES {
                let is_shared = table.cut_names.entry(symbol.name.to_owned()).or_default();
                *is_shared |= first != symbol.place;
            }
        }
        // A `.cdb` adds the statics, and the whole of each name.
        let listed: HashSet<_> = symbols
            .iter()
            .map(|it| (it.name, it.place.address))
            .collect();
        for (name, place) in program.iter().flat_map(Program::labels) {
            let name = &format!("_{name}");
            if !listed.contains(&(name, place.address)) {
                table.add(&Symbol {
                    name,
                    place,
                    is_label: true,
                });
            }
        }
        table.settle_ram_banks();
        table.entries.sort_by_key(|&(place, _)| place);
        Self(Arc::new(Table { program, ..table }))
    }

    /// Where `name` is. A C name is found with or without the compiler's leading underscore, and
    /// even if the file has cut it short, unless that has made it one with another.
    pub fn place(&self, name: &str) -> Option<Place> {
        let table = &self.0;
        let is_shared = |name: &str| table.cut_names.get(name) == Some(&true);
        let find = |name: &str| table.by_name.get(name).filter(|_| !is_shared(name));
        let whole = find(name).or_else(|| find(&format!("_{name}")));
        whole.or_else(|| find(self.cut_name(name)?)).copied()
    }

    /// What the file has cut `name` down to, if it has.
    fn cut_name(&self, name: &str) -> Option<&str> {
        [name, &format!("_{name}")].into_iter().find_map(|name| {
            let cut = name.get(..MAKEBIN_NAME_BYTES)?;
            Some(self.0.cut_names.get_key_value(cut)?.0.as_str())
        })
    }

    /// Why [`place`](Self::place) cannot tell `name` from another, if that is why it finds none.
    pub fn ambiguity(&self, name: &str) -> Option<String> {
        let cut = self.cut_name(name).filter(|_| self.place(name).is_none());
        cut.map(Self::describe_collision)
    }

    /// The cut names that several places share, in order.
    pub(crate) fn collisions(&self) -> Vec<&str> {
        let shared = self.0.cut_names.iter().filter(|&(_, &is_shared)| is_shared);
        let mut names: Vec<_> = shared.map(|(name, _)| name.as_str()).collect();
        names.sort_unstable();
        names
    }

    pub(crate) fn describe_collision(cut: &str) -> String {
        format!(
            "several names start with `{cut}`, and a .sym keeps only {MAKEBIN_NAME_BYTES} \
             characters; put the linker's .noi (lcc -Wl-j) beside the ROM"
        )
    }

    /// The lines, functions and variables of its C source, if a `.cdb` was read.
    pub fn program(&self) -> Option<&Program> {
        self.0.program.as_ref()
    }

    /// The same, with the text of each source file that `read` can find. A text in which the
    /// functions are not where the build had them is left out.
    #[must_use]
    pub fn with_sources(mut self, read: impl FnMut(&SourceFile) -> Option<String>) -> Self {
        if let Some(program) = &mut Arc::make_mut(&mut self.0).program {
            program.read_sources(read);
        }
        self
    }

    /// Whether the two are clones of one another.
    pub fn is_same(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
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

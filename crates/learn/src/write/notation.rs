//! Numbers, boxes and addresses, as a profile spells them.

use std::cell::RefCell;
use std::collections::BTreeMap;

use hitbox::{Point, Rect, Symbols};
use symbols::Place;

use crate::coordinate::Coordinate;

/// A longer list gets a line for each item.
const LONGEST_LINE: usize = 80;
/// How far into a symbol an address may be and still be written from it.
const LARGEST_SYMBOL: u16 = 255;
const LARGEST_FUNCTION: u16 = 0x2000;
const RAM: u16 = 0xA000;

/// One item as it is, and several in brackets.
pub(super) fn one_or_list(items: impl IntoIterator<Item = String>) -> String {
    match &Vec::from_iter(items)[..] {
        [item] => item.clone(),
        items => format!("[{}]", items.join(", ")),
    }
}

/// As the value of a key at the start of a line.
pub(super) fn list(items: Vec<String>) -> String {
    let line = format!("[{}]", items.join(", "));
    match line.len() <= LONGEST_LINE {
        true => line,
        false => format!("[\n  {},\n]", items.join(",\n  ")),
    }
}

pub(super) fn quoted(name: &str) -> String {
    format!("\"{name}\"")
}

pub(crate) fn numbers(numbers: impl IntoIterator<Item = u8>) -> String {
    let numbers = Vec::from_iter(numbers);
    let runs = numbers.chunk_by(|one, next| one.checked_add(1) == Some(*next));
    one_or_list(runs.map(|run| match run {
        [first, .., last] => format!("\"{first}-{last}\""),
        _ => run[0].to_string(),
    }))
}

pub(super) fn two(point: Point) -> String {
    format!("[{}, {}]", point.x, point.y)
}

pub(super) fn rect(&Rect { x1, y1, x2, y2 }: &Rect) -> String {
    format!("{{ x = [{x1}, {x2}], y = [{y1}, {y2}] }}")
}

/// As the value of a key at the start of a line.
pub(super) fn rects(rects: &[Rect]) -> String {
    match rects {
        [one] => rect(one),
        _ => list(rects.iter().map(rect).collect()),
    }
}

pub(crate) fn place(place: &Place) -> String {
    match place.bank {
        Some(bank) => format!("\"{bank:02X}:{:04X}\"", place.address),
        None => format!("0x{:04X}", place.address),
    }
}

/// The symbol that an address of RAM is in, and how far in, if a profile can spell it.
pub(crate) fn symbol_of(symbols: &Symbols, address: u16) -> Option<(&str, u16)> {
    let (name, start) = symbol_before(symbols, address.into())?;
    let offset = address - start.address;
    (start.address >= RAM && offset <= LARGEST_SYMBOL).then_some((name, offset))
}

fn symbol_before(symbols: &Symbols, place: Place) -> Option<(&str, Place)> {
    let start = symbols.at_or_before(place)?;
    let is_plain = |name: &&str| {
        name.len() <= 64
            && !name.starts_with(|c: char| c.is_ascii_digit())
            && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
    };
    Some((symbols.names_of(start).find(is_plain)?, start))
}

/// Spells addresses by their symbols, so that the profile outlives a rebuild.
pub(super) struct Addresses<'a> {
    symbols: &'a Symbols,
    used: RefCell<BTreeMap<String, Place>>,
}

impl<'a> Addresses<'a> {
    pub fn new(symbols: &'a Symbols) -> Self {
        Self {
            symbols,
            used: RefCell::default(),
        }
    }

    pub fn address(&self, address: u16) -> String {
        let Some((name, offset)) = symbol_of(self.symbols, address) else {
            return format!("0x{address:04X}");
        };
        self.inside(name, (address - offset).into(), offset)
    }

    /// An instruction, from the start of its function.
    pub fn code(&self, instruction: &Place) -> String {
        let function = symbol_before(self.symbols, *instruction)
            .map(|(name, start)| (name, start, instruction.address - start.address));
        match function {
            Some((name, start, offset @ ..LARGEST_FUNCTION)) => self.inside(name, start, offset),
            _ => place(instruction),
        }
    }

    fn inside(&self, name: &str, start: Place, offset: u16) -> String {
        self.used.borrow_mut().insert(name.into(), start);
        match offset {
            0 => quoted(name),
            _ => format!("\"{name}+{offset}\""),
        }
    }

    pub fn coordinate(&self, coordinate: Coordinate) -> String {
        let Coordinate {
            low,
            high,
            fraction_bits,
            scale,
        } = coordinate;
        let mut keys = vec![format!("at = {}", self.address(low))];
        // What leaves by the left or the top has a negative position.
        let width = if coordinate.is_wide() { "i16" } else { "u16" };
        keys.extend(high.map(|_| format!("type = \"{width}\"")));
        let apart = high.filter(|high| high.wrapping_sub(low) != 1);
        keys.extend(apart.map(|high| format!("high = {}", self.address(high))));
        keys.extend((fraction_bits != 0).then(|| format!("fraction_bits = {fraction_bits}")));
        keys.extend((scale != 1).then(|| format!("scale = {scale}")));
        match keys.len() {
            1 => self.address(low),
            _ => format!("{{ {} }}", keys.join(", ")),
        }
    }

    /// The `x` and `y` keys for those axes that have a coordinate, a line each.
    pub fn axes(&self, axes: [Option<Coordinate>; 2]) -> String {
        let line = |(key, coordinate): (&str, Option<_>)| {
            Some(format!("{key} = {}\n", self.coordinate(coordinate?)))
        };
        ["x", "y"].into_iter().zip(axes).filter_map(line).collect()
    }

    /// The table that stands in for the symbols that were used, when their file is missing.
    pub fn table(&self) -> Option<String> {
        let used = self.used.borrow();
        let lines = used
            .iter()
            .map(|(name, start)| format!("{name} = {}\n", place(start)));
        let heading = "# For use without the symbol file.\n[symbols]\n";
        (!used.is_empty()).then(|| format!("{heading}{}", lines.collect::<String>()))
    }
}

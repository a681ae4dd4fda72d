//! Symbol files: the `.sym` of RGBDS, GBDK and WLA DX, and SDCC's `.noi`.

use std::collections::HashSet;

use crate::Place;

/// As much of a name as SDCC's `makebin` writes to a `.sym`.
pub(crate) const MAKEBIN_NAME_BYTES: usize = 31;
/// A few stray bytes, each of which may have been decoded as three.
const MAX_GARBAGE: usize = 24;
/// Where writes reach the mapper's registers.
const MAPPER_REGISTERS: [u16; 5] = [0, 0x2000, 0x3000, 0x4000, 0x6000];
const ROM_END: u16 = 0x8000;

/// A line of a symbol file.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Symbol<'a> {
    pub name: &'a str,
    pub place: Place,
    /// False for a mere number, which can be looked up by name but names no code or data.
    pub is_label: bool,
}

/// The lines of a text, whichever way they end.
pub(crate) fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.trim_start_matches('\u{FEFF}').split(['\r', '\n'])
}

/// The symbols of a file, in its order. None if it has content, but not one symbol.
pub(crate) fn parse(text: &str) -> Option<Vec<Symbol<'_>>> {
    let mut rows = Vec::new();
    let mut in_labels = true;
    let mut has_content = false;
    for line in lines(text) {
        let line = line.split(';').next().unwrap_or_default().trim();
        if line.starts_with('[') && line.ends_with(']') {
            // WLA's other sections hold lines that look like labels.
            in_labels = matches!(line, "[labels]" | "[symbols]");
        } else if in_labels {
            has_content |= !line.is_empty();
            rows.extend(Row::parse(line));
        }
    }
    let symbols = sift(&rows);
    (!has_content || !symbols.is_empty()).then_some(symbols)
}

struct Row<'a> {
    name: &'a str,
    place: Place,
    form: Form,
}

#[derive(Clone, Copy, PartialEq)]
enum Form {
    Banked,
    /// `C101 name`.
    Address,
    /// `2a name`, with too few digits to be surely an address.
    Number,
}

impl<'a> Row<'a> {
    fn parse(line: &'a str) -> Option<Self> {
        let mut words = line.split_whitespace();
        let (first, name, third) = (words.next()?, words.next()?, words.next());
        let (place, form) = if first == "DEF" {
            let value = number(third?.strip_prefix("0x")?)?;
            (linked(value), Form::Banked)
        } else if let Some((bank, address)) = first.split_once(':') {
            let [bank, address] = [bank, address].map(|it| u16::try_from(number(it)?).ok());
            (Place::in_bank(bank?, address?), Form::Banked)
        } else {
            let address = u16::try_from(number(first).filter(|_| third.is_none())?).ok()?;
            let form = [Form::Number, Form::Address][usize::from(first.len() >= 4)];
            (address.into(), form)
        };
        let name = without_garbage(name);
        (!name.contains(char::is_control)).then_some(Self { name, place, form })
    }
}

/// `makebin` does not end a name that it cuts, so whatever came next in its memory follows.
fn without_garbage(name: &str) -> &str {
    let is_garbage = |it: char| it.is_control() || !it.is_ascii();
    match name.split_at_checked(MAKEBIN_NAME_BYTES) {
        Some((cut, rest))
            if cut.is_ascii() && rest.len() <= MAX_GARBAGE && rest.contains(is_garbage) =>
        {
            cut
        }
        _ => name,
    }
}

/// Leaves out what the toolchain wrote for itself, and tells labels from numbers.
fn sift<'a>(rows: &[Row<'a>]) -> Vec<Symbol<'a>> {
    let has = |form| rows.iter().any(|row| row.form == form);
    // Among banked lines, a bare number is how rgblink writes a constant.
    let (has_banks, has_addresses) = (has(Form::Banked), has(Form::Address));
    let is_debug_build = rows.iter().any(|row| is_debug_record(row.name));
    let names: HashSet<_> = rows.iter().map(|row| row.name).collect();
    let symbol = |&Row { name, place, form }: &Row<'a>| {
        let is_left_out = is_linkers_own(name)
            || is_debug_record(name)
            || is_debug_build && is_cut_debug_record(name)
            || form == Form::Number && (has_banks || !has_addresses);
        let is_number = is_bank_number(name, place, &names)
            || is_mapper_register(name, place)
            || form == Form::Address && has_banks && place.address < ROM_END;
        (!is_left_out).then_some(Symbol {
            name,
            place,
            is_label: !is_number,
        })
    };
    rows.iter().filter_map(symbol).collect()
}

/// The size or start of an area.
fn is_linkers_own(name: &str) -> bool {
    name.starts_with("l__") || name.starts_with("s__") || name == ".__.ABS."
}

/// What `--debug` adds for each line, function and variable, such as `C$game.c$12$1_0$4`.
fn is_debug_record(name: &str) -> bool {
    name.split_once('$').is_some_and(|(scope, rest)| {
        matches!(scope, "A" | "C" | "G" | "XG")
            || is_file_scope(scope) && (rest.contains('$') || name.len() == MAKEBIN_NAME_BYTES)
    })
}

/// The record of a static, cut short before its first `$`.
fn is_cut_debug_record(name: &str) -> bool {
    name.len() == MAKEBIN_NAME_BYTES && is_file_scope(name)
}

fn is_file_scope(scope: &str) -> bool {
    scope.starts_with(['F', 'L']) || scope.starts_with("XF")
}

/// `b_move` is the bank of `_move`, and `___bank_level` that of a `BANKREF`.
fn is_bank_number(name: &str, place: Place, names: &HashSet<&str>) -> bool {
    let is_of_function =
        name.starts_with("b_") && (names.contains(&name[1..]) || name.len() == MAKEBIN_NAME_BYTES);
    place.address < 0x200 && (is_of_function || name.starts_with("___bank_"))
}

/// Such as GBDK's `_rROMB0`, which shares its address with whatever code lies there.
fn is_mapper_register(name: &str, place: Place) -> bool {
    let name = name.trim_start_matches(['_', '.']);
    let is_named_so = ["rRAM", "rROM", "rRTC", "rBMODE", "MBC"]
        .iter()
        .any(|start| name.starts_with(start));
    is_named_so && place.bank.is_none() && MAPPER_REGISTERS.contains(&place.address)
}

/// SDCC's linker keeps the bank above the address.
pub(crate) fn linked(value: u32) -> Place {
    Place::in_bank((value >> 16) as u16, value as u16)
}

pub(crate) fn number(digits: &str) -> Option<u32> {
    u32::from_str_radix(digits, 16)
        .ok()
        .filter(|_| !digits.starts_with('+'))
}

//! The best symbols that the files beside a ROM can give together.

use std::collections::{HashMap, HashSet};

use crate::dialects::{self, MAKEBIN_NAME_BYTES, Symbol};
use crate::{Place, Program, SymbolError, Symbols};

/// A file's name, and its symbols.
type Listed<'a> = (&'a str, Vec<Symbol<'a>>);

impl Symbols {
    /// Reads a ROM's `.sym`, `.noi` and `.cdb`, given as (name, text). What each is, is told from
    /// its text. A file that cannot be used is left out with a warning that names it.
    ///
    /// Where two are from different builds, a `.sym` is believed over a `.noi`, and both over a `.cdb`.
    pub fn from_files(files: &[(&str, &str)]) -> (Self, Vec<String>) {
        let (mut lists, mut programs, mut warnings) = (Vec::new(), Vec::new(), Vec::new());
        let mut unlinked = None;
        for &(name, text) in files {
            if text.len() > Self::MAX_BYTES {
                warnings.push(format!("{name}: {}", SymbolError::TooLarge));
            } else if is_assemblers_own(text) {
                unlinked = Some(name);
            } else if Program::is_cdb(text) {
                programs.push((name, text));
            } else if let Some(symbols) = dialects::parse(text) {
                lists.push((is_noi(text), (name, symbols)));
            } else {
                warnings.push(format!("{name}: {}", SymbolError::NoSymbols));
            }
        }
        lists.sort_by_key(|&(is_noi, _)| is_noi);
        let lists = lists.into_iter().map(|(_, list)| list);
        let merged = lists.reduce(|one, other| merge(one, other, &mut warnings));
        let (list_name, list) = merged.unwrap_or_default();
        let named = Self::new(&list, None);
        warnings.extend(
            named
                .collisions()
                .first()
                .map(|cut| format!("{list_name}: {}", Self::describe_collision(cut))),
        );

        let program = programs.first().and_then(|&(name, text)| {
            let program = Program::parse(text, |name| named.place(name));
            let checked = check(program, &named, list_name);
            checked
                .map_err(|why| warnings.push(format!("{name}: {why}")))
                .ok()
        });
        let symbols = match program {
            Some(program) => Self::new(&list, Some(program)),
            None => named,
        };
        warnings.extend(unlinked.filter(|_| symbols.is_empty()).map(|name| {
            format!(
                "{name}: this is the assembler's table, from before linking; \
                 the addresses are in the linker's .noi"
            )
        }));
        (symbols, warnings)
    }
}

/// Plain `sdcc game.c` leaves a `game.sym` whose addresses are offsets in areas not yet placed.
fn is_assemblers_own(text: &str) -> bool {
    let mut start = dialects::lines(text).take(4);
    start.any(|line| line.contains("ASxxxx Assembler"))
}

fn is_noi(text: &str) -> bool {
    dialects::lines(text).any(|line| line.starts_with("DEF "))
}

fn cut(name: &str) -> &str {
    name.get(..MAKEBIN_NAME_BYTES).unwrap_or(name)
}

/// The symbols of both, with the names that the first has cut short made whole by the second.
fn merge<'a>(first: Listed<'a>, second: Listed<'a>, warnings: &mut Vec<String>) -> Listed<'a> {
    let ((first_name, first), (second_name, mut second)) = (first, second);
    let mut addresses = HashMap::<_, HashSet<u16>>::new();
    for symbol in &second {
        let known = addresses.entry(cut(symbol.name)).or_default();
        known.insert(symbol.place.address);
    }
    let has_moved = |symbol: &&Symbol| {
        let known = addresses.get(cut(symbol.name));
        known.is_some_and(|known| !known.contains(&symbol.place.address))
    };
    if let Some(moved) = first.iter().find(has_moved) {
        let why = from_another_build(moved.name, first_name);
        warnings.push(format!("{second_name}: {why}"));
        return (first_name, first);
    }
    let is_new = |symbol: &Symbol| !addresses.contains_key(cut(symbol.name));
    second.extend(first.into_iter().filter(is_new));
    (second_name, second)
}

/// A `.cdb` outlives its build when the next one is made without `--debug`.
fn check(program: Program, symbols: &Symbols, list_name: &str) -> Result<Program, String> {
    if program.functions().is_empty() {
        return Err("it places no function; compile and link with --debug (lcc: -debug)".into());
    }
    let has_moved = |&(name, place): &(&str, Place)| {
        let listed = symbols.place(&format!("_{name}"));
        listed.is_some_and(|listed| listed.address != place.address)
    };
    let moved = program.exported().find(has_moved);
    match moved.map(|(name, _)| from_another_build(name, list_name)) {
        Some(why) => Err(why),
        None => Ok(program),
    }
}

fn from_another_build(symbol: &str, believed: &str) -> String {
    format!("not used, as it is from another build than {believed}, where `{symbol}` is elsewhere")
}

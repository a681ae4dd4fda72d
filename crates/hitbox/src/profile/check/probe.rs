//! Checks a `[[probe]]` table: its arguments, filters and sides.

use super::{Checked, at_most, known, require, select};
use crate::profile::error::{Key, suggest};
use crate::profile::notation::Name;
use crate::profile::probe::{Convention, MAX_ARGUMENTS, Party, ProbeTable};

const MAX_FILTERS: usize = 64;

pub(super) fn probe(key: &Key, probe: &mut ProbeTable, entities: &[Name]) -> Checked {
    const CONVENTIONS: &str = r#"add `convention = "sdcccall1"` or `"sdcccall0"`"#;
    /// `sdcccall(1)` has this many in registers, so only a further one shows who pops the stack.
    const REGISTER_ARGUMENTS: usize = 2;

    let has_convention = probe.convention.is_some();
    let hint = format!("add `result`, or {CONVENTIONS}");
    require(
        has_convention || probe.result.is_some(),
        key,
        "the result has no place",
        &hint,
    )?;
    require(
        probe.convention != Some(Convention::Sdcc) || probe.arguments.len() > REGISTER_ARGUMENTS,
        &key.field("convention"),
        "the conventions can be told apart only with three arguments or more",
        r#"write "sdcccall1" for SDCC 4.2 and later, or "sdcccall0""#,
    )?;

    require(
        has_convention || (probe.banked.is_none() && probe.returns.is_none()),
        key,
        "`banked` and `returns` are for routines in C",
        CONVENTIONS,
    )?;

    at_most(
        probe.arguments.len(),
        MAX_ARGUMENTS,
        "arguments",
        &key.field("arguments"),
    )?;
    let mut names = Vec::new();
    for (key, argument) in key.field("arguments").each(probe.arguments.0.iter_mut()) {
        require(
            !names.contains(&argument.name),
            &key,
            "this name is taken",
            "choose another",
        )?;
        names.push(argument.name);
        let Some(place) = argument.place else {
            let hint = format!("say where it is `in`, or {CONVENTIONS}");
            require(has_convention, &key, "this argument has no place", &hint)?;
            continue;
        };
        let fits = !place.is_byte() || argument.number_type.bytes() == 1;
        require(
            fits,
            &key.field("in"),
            "two bytes need a pair",
            r#"write it like "hl""#,
        )?;
        if place.is_pair() {
            argument.number_type = argument.number_type.widened();
        }
    }

    probe.stack_bytes = probe.most_stack_bytes();

    for (field, filters) in [("only", &probe.only), ("ignore", &probe.ignore)] {
        at_most(filters.len(), MAX_FILTERS, "tables", &key.field(field))?;
        let mut used = filters.iter().flat_map(|filter| filter.keys());
        if let Some(wrong) = used.find(|name| probe.argument_index(name).is_none()) {
            let hint = suggest(wrong, names.iter().map(|name| name.0.as_str()));
            return Err(key
                .field(field)
                .mistake(format!("no argument is called `{wrong}`"), hint));
        }
    }
    side(&key.field("a"), &mut probe.a, entities, &names)?;
    side(&key.field("b"), &mut probe.b, entities, &names)
}

fn side(key: &Key, side: &mut Party, entities: &[Name], arguments: &[Name]) -> Checked {
    select(key, &mut side.entity, entities)?;
    let clues = [
        ("pointer", side.pointer),
        ("index", side.index),
        ("x", side.x),
        ("y", side.y),
    ];
    for (field, name) in clues {
        known(&key.field(field), name, "argument", arguments)?;
    }
    let ways = [side.pointer, side.index, side.x.or(side.y)]
        .iter()
        .flatten()
        .count();
    let hint = "keep one of `pointer`, `index`, and `x` with `y`";
    require(
        ways <= 1,
        key,
        "there is more than one way to tell who it is",
        hint,
    )
}

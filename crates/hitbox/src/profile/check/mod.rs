//! What serde cannot check: limits, keys that depend on each other, and names that must exist.

mod entity;
mod probe;

use serde::Deserialize;

use self::entity::{BoxTable, anchor, poses};
use self::probe::probe;
use super::error::{Key, Mistake, suggest};
use super::notation::Name;
use super::schema::{Checksum, Document, Selection};
use super::value::Value;
use crate::Rect;

const VERSION: u32 = 1;
const MAX_ENTITIES: usize = 512;
const MAX_PAIRS: usize = 256;
const MAX_PROBES: usize = 64;
const MAX_CHECKSUMS: usize = 16;
const MAX_VALUES: usize = 32_768;
const MAX_TICK_FRAMES: i32 = 240;

type Checked<T = ()> = Result<T, Mistake>;

/// Refuses text in another version of the format, whose keys would be mistaken for typing slips.
pub(super) fn version_in(text: &str) -> Checked {
    #[derive(Deserialize)]
    struct Versioned {
        version: u32,
    }
    toml::from_str(text).map_or(Ok(()), |found: Versioned| version(found.version))
}

fn version(version: u32) -> Checked {
    require(
        version == VERSION,
        &Key::root("version"),
        &format!("this Pocketbox reads version {VERSION} of the format, not {version}"),
        &format!("update Pocketbox, or write `version = {VERSION}`"),
    )
}

/// Checks a document and fills in what its names refer to. Gives all its boxes.
pub(super) fn document(document: &mut Document) -> Checked<Vec<(Rect, Key)>> {
    version(document.version)?;
    conditions(document)?;
    let mut boxes = BoxTable::with_shapes(&document.shapes)?;

    let hint = "add an [[entity]] with a name, slots and boxes";
    require(
        !document.entities.is_empty(),
        &Key::root("entity"),
        "there are no entities",
        hint,
    )?;
    let mut members = 0;
    for (key, kind) in Key::root("entity").each(document.entities.0.iter_mut()) {
        anchor(&key, kind)?;
        members += kind.members();
        at_most(members, MAX_ENTITIES, "entities", &key.field("count"))?;
        poses(&key, kind, &mut boxes)?;
    }
    values(document)?;

    let names: Vec<Name> = document.entities.iter().map(|kind| kind.name).collect();
    timing(document, &names)?;
    at_most(
        document.pairs.len(),
        MAX_PAIRS,
        "pairs",
        &Key::root("pair").index(MAX_PAIRS),
    )?;
    for (key, pair) in Key::root("pair").each(document.pairs.0.iter_mut()) {
        select(&key.field("a"), &mut pair.a, &names)?;
        select(&key.field("b"), &mut pair.b, &names)?;
        let sides = [&pair.a.names[..], &pair.b.names[..]].concat();
        known(
            &key.field("previous"),
            pair.previous,
            "entity of this pair",
            &sides,
        )?;
    }
    at_most(
        document.probes.len(),
        MAX_PROBES,
        "probes",
        &Key::root("probe").index(MAX_PROBES),
    )?;
    for (key, table) in Key::root("probe").each(document.probes.0.iter_mut()) {
        probe(&key, table, &names)?;
    }
    Ok(boxes.all)
}

fn require(holds: bool, key: &Key, message: &str, hint: &str) -> Checked {
    if holds {
        Ok(())
    } else {
        Err(key.mistake(message, hint))
    }
}

fn at_most(count: usize, limit: usize, what: &str, key: &Key) -> Checked {
    require(
        count <= limit,
        key,
        &format!("too many {what}"),
        &format!("the limit is {limit}"),
    )
}

fn known(key: &Key, name: Option<Name>, what: &str, names: &[Name]) -> Checked {
    match name {
        Some(name) if !names.contains(&name) => Err(key.mistake(
            format!("no {what} is called `{}`", name.0),
            suggest(&name.0, names.iter().map(|name| name.0.as_str())),
        )),
        _ => Ok(()),
    }
}

fn conditions(document: &Document) -> Checked {
    let rom = 0..bus::cartridge::MAX_ROM_SIZE as u32;
    let when = &document.when;
    for (name, sums, memory) in [
        ("rom", &when.rom, rom),
        ("vram", &when.vram, Checksum::VRAM),
    ] {
        let key = Key::root("when").field(name);
        at_most(sums.len(), MAX_CHECKSUMS, "checksums", &key)?;
        let hint = format!(
            "go upwards, within {:#X} to {:#X}",
            memory.start,
            memory.end - 1
        );
        for (key, sum) in key.each(sums.iter()) {
            let inside = memory.start <= sum.from && sum.from <= sum.to && sum.to < memory.end;
            require(
                inside,
                &key,
                &format!("`from` and `to` are no range in {name}"),
                &hint,
            )?;
        }
    }
    document.symbols.iter().try_for_each(|(name, address)| {
        let key = Key::root("symbols").field(name);
        require(
            address.location().is_some(),
            &key,
            "this is no number",
            "write it like 0xC0A0",
        )
    })
}

fn timing(document: &Document, names: &[Name]) -> Checked {
    let (key, timing) = (Key::root("timing"), &document.timing);
    require(
        timing.sample.is_none() || timing.sample_at.is_none(),
        &key.field("sample_at"),
        "`sample` and `sample_at` both say when to read RAM",
        "keep one of them",
    )?;
    require(
        timing.tick_frames.first >= 1 && timing.tick_frames.last <= MAX_TICK_FRAMES,
        &key.field("tick_frames"),
        &format!("a tick takes from 1 to {MAX_TICK_FRAMES} frames"),
        "write it like `tick_frames = [2, 4]`",
    )?;
    known(&key.field("drawn_last"), timing.drawn_last, "entity", names)
}

fn values(document: &mut Document) -> Checked {
    let mut outcome = Ok(());
    let mut count = 0;
    document.visit_values(|key, table, array| {
        count += array.members;
        if outcome.is_ok() {
            outcome = value(key, table).and_then(|()| at_most(count, MAX_VALUES, "values", key));
        }
    });
    outcome
}

fn value(key: &Key, value: &Value) -> Checked {
    require(
        value.fraction_bits < 8 * value.number_type().bytes(),
        &key.field("fraction_bits"),
        "this leaves no whole part",
        r#"for a value of two bytes, add `type = "u16"`"#,
    )?;
    require(
        value.scale != Some(0),
        &key.field("scale"),
        "this is always 0",
        "scale by 1 or more",
    )
}

fn select(key: &Key, selection: &mut Selection, names: &[Name]) -> Checked {
    require(
        !selection.names.is_empty(),
        key,
        "this list is empty",
        "name an entity",
    )?;
    at_most(selection.names.len(), MAX_ENTITIES, "entities", key)?;
    for (at, &name) in selection.names.iter().enumerate() {
        known(key, Some(name), "entity", names)?;
        let is_new = !selection.names[..at].contains(&name);
        require(
            is_new,
            key,
            "an entity is listed twice",
            "list each one once",
        )?;
        selection
            .kinds
            .extend((0..names.len()).filter(|&kind| names[kind] == name));
    }
    Ok(())
}

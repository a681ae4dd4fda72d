//! What serde cannot check: limits, keys that depend on each other, and names that must exist.

mod boxes;
mod entity;
mod level;
mod pair;
mod probe;

use serde::Deserialize;

use self::boxes::BoxTable;
use super::address::Address;
use super::document::{Checksum, Document};
use super::error::{Key, Mistake, suggest};
use super::notation::{Name, Numbers};
use super::roster::{MAX_MEMBERS, Roster};
use super::schema::{Moment, Selection};
use super::value::Value;
use super::visit::{Item, Owner};
use crate::Rect;

const VERSION: u32 = 1;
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
    let mut boxes = BoxTable::with_shapes(&mut document.shapes)?;

    let hint = "add an [[entity]] with a name, slots and boxes";
    require(
        !document.entities.is_empty() || !document.zones.is_empty(),
        &Key::root("entity"),
        "there are no entities",
        hint,
    )?;
    entity::entities(&mut document.entities.0, &mut boxes)?;

    let names: Vec<Name> = document.entities.iter().map(|kind| kind.name).collect();
    timing(document, &names)?;
    drawing(document)?;
    at_most(
        document.pairs.len(),
        MAX_PAIRS,
        "pairs",
        &Key::root("pair").index(MAX_PAIRS),
    )?;
    for (key, table) in Key::root("pair").each(document.pairs.0.iter_mut()) {
        pair::pair(&key, table, &mut document.entities.0, &mut boxes)?;
    }
    level::level(document, &names)?;
    at_most(
        document.probes.len(),
        MAX_PROBES,
        "probes",
        &Key::root("probe").index(MAX_PROBES),
    )?;
    for (key, table) in Key::root("probe").each(document.probes.0.iter_mut()) {
        probe::probe(&key, table, &names)?;
    }
    values(document)?;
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

fn drawing(document: &Document) -> Checked {
    let tables = Key::root("entity").each(document.entities.iter());
    for (key, kind) in tables.filter(|(_, kind)| kind.roster().is_drawn()) {
        let key = key.field("drawn_by");
        require(
            document.drawing.is_some(),
            &key,
            "nothing says when the drawing is done",
            "add a [drawing] table with `objects` and `done`",
        )?;
        let has_list = kind.pointers.is_some() || kind.list.is_some() || kind.live.is_some();
        require(
            !has_list && kind.sample.is_none() && kind.sample_at.is_none(),
            &key,
            "the drawing already says which members there are, and when to read them",
            "remove `pointers`, `list`, `live`, `sample` and `sample_at`",
        )?;
    }
    Ok(())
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
            address.fixed().is_some(),
            &key,
            "this is no number",
            "write it like 0xC0A0",
        )
    })
}

fn timing(document: &Document, names: &[Name]) -> Checked {
    let (key, timing) = (Key::root("timing"), &document.timing);
    moment(&key, timing.sample, timing.sample_at.as_ref())?;
    let (camera_key, camera) = (Key::root("camera"), &document.camera);
    moment(&camera_key, camera.sample, camera.sample_at.as_ref())?;
    require(
        camera
            .line
            .is_none_or(|line| usize::from(line) < ppu::HEIGHT),
        &camera_key.field("line"),
        "no such line",
        "lines go from 0 to 143",
    )?;
    require(
        timing.tick_frames.first >= 1 && timing.tick_frames.last <= MAX_TICK_FRAMES,
        &key.field("tick_frames"),
        &format!("a tick takes from 1 to {MAX_TICK_FRAMES} frames"),
        "write it like `tick_frames = [2, 4]`",
    )?;
    known(&key.field("drawn_last"), timing.drawn_last, "entity", names)
}

fn moment(owner: &Key, sample: Option<Moment>, sample_at: Option<&Address>) -> Checked {
    require(
        sample.is_none() || sample_at.is_none(),
        &owner.field("sample_at"),
        "`sample` and `sample_at` both say when to read RAM",
        "keep one of them",
    )
}

fn tiles(owner: &Key, tiles: Option<&Numbers>) -> Checked {
    const TILES: usize = 256;
    let exist = tiles.is_none_or(|tiles| tiles.are_below(TILES));
    require(
        exist,
        &owner.field("tiles"),
        "no such tile",
        "tiles go from 0 to 255",
    )
}

fn roster(owner: &Key, roster: &Roster) -> Checked {
    let need = |holds, name, message, hint| require(holds, &owner.field(name), message, hint);
    let is_array = roster.count.is_some();
    need(
        roster.count != Some(0),
        "count",
        "an array cannot be empty",
        "count at least 1",
    )?;
    for (name, is_given) in [
        ("stride", roster.stride.is_some()),
        ("pointers", roster.pointers.is_some()),
        ("list", roster.list.is_some()),
        ("live", roster.live.is_some()),
    ] {
        need(
            is_array || !is_given,
            name,
            "only an array has this",
            "add `count`",
        )?;
    }
    need(
        roster.base.is_none() || !is_array || roster.stride.is_some_and(|stride| stride > 0),
        "base",
        "the size of a member is not known",
        "add `stride`",
    )?;
    need(
        roster.list.is_none() || (roster.pointers.is_none() && roster.live.is_none()),
        "list",
        "a list says by itself which members there are",
        "remove `pointers` and `live`",
    )?;
    need(
        roster.live.as_ref().is_none_or(|live| {
            live.indices.is_some() || (live.length.is_some() && live.end.is_none())
        }),
        "live",
        "this does not say which members there are",
        "give `indices`, `length` or both",
    )
}

fn values(document: &mut Document) -> Checked {
    let entities: Vec<Roster> = document.entities.iter().map(|kind| kind.roster()).collect();
    let zones: Vec<Roster> = document.zones.iter().map(|zone| zone.roster()).collect();
    let single = Roster::default();
    let roster_of = |owner| match owner {
        Owner::Game | Owner::Camera => &single,
        Owner::Entity(index) => &entities[index],
        Owner::Zone(index) => &zones[index],
    };
    let mut count = 0;
    let mut check = |key: &Key, item: Item<'_>| match item {
        Item::Value(table, owner) => {
            count += roster_of(owner).len();
            value(key, table).and_then(|()| at_most(count, MAX_VALUES, "values", key))
        }
        Item::Address(address, owner) => require(
            !address.is_relative() || roster_of(owner).gives_addresses(),
            key,
            "there is no member here to count this address from",
            "give the whole address, or give the entity `base`, `pointers` or `list`",
        ),
        Item::Code(address) => require(
            address.is_direct(),
            key,
            "code cannot be reached through a member or a pointer",
            "give its address or its symbol",
        ),
    };
    let mut outcome = Ok(());
    document.visit(&mut |key, item| {
        if outcome.is_ok() {
            outcome = check(key, item);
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
        "scale by 1 or more, or by -1 for a height",
    )?;
    require(
        value.scale.is_none_or(|scale| scale.unsigned_abs() < 256),
        &key.field("scale"),
        "this is too large",
        "scale by a number from -255 to 255",
    )
}

fn select(key: &Key, selection: &mut Selection, names: &[Name]) -> Checked {
    require(
        !selection.names.is_empty(),
        key,
        "this list is empty",
        "name an entity",
    )?;
    at_most(selection.names.len(), MAX_MEMBERS, "entities", key)?;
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

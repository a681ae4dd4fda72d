//! What serde cannot check: limits, keys that depend on each other, and names that must exist.

use std::collections::BTreeMap;
use std::ops::Range;

use ppu::Object;
use serde::Deserialize;

use super::error::{Key, Mistake, suggest};
use super::notation::{Boxes, Name, Numbers};
use super::probe::{Convention, MAX_ARGUMENTS, Probe, Side};
use super::schema::{Anchor, Checksum, Document, Kind, Origin, Selection};
use super::value::Value;
use crate::scene::{mirror, numbered};
use crate::{Point, Rect};

const VERSION: u32 = 1;
const MAX_ENTITIES: usize = 512;
const MAX_POSES: usize = 256;
const MAX_BOXES: usize = 32;
const MAX_EDGE: i32 = 1024;
const MAX_PAIRS: usize = 256;
const MAX_PROBES: usize = 64;
const MAX_FILTERS: usize = 64;
const MAX_CHECKSUMS: usize = 16;
const MAX_VALUES: usize = 32_768;
const MAX_TICK_FRAMES: i32 = 240;
const TILES: usize = 256;

type Checked<T = ()> = Result<T, Mistake>;

/// Refuses another version of the format before its keys can be mistaken for typing slips.
pub(super) fn version(text: &str) -> Checked {
    #[derive(Deserialize)]
    struct Versioned {
        version: u32,
    }
    match toml::from_str(text) {
        Ok(Versioned { version }) if version != VERSION => Err(Key::root("version").mistake(
            format!("this Pocketbox reads version {VERSION} of the format, not {version}"),
            format!("update Pocketbox, or write `version = {VERSION}`"),
        )),
        _ => Ok(()),
    }
}

/// Checks a document and fills in what its names refer to. Gives all its boxes.
pub(super) fn document(document: &mut Document) -> Checked<Vec<(Rect, Key)>> {
    debug_assert_eq!(document.version, VERSION);
    conditions(document)?;
    let mut boxes = BoxTable::default();
    for (name, shape) in &document.shapes {
        let key = Key::root("shapes").field(name);
        let is_listed = matches!(shape, Boxes::Listed(_));
        require(
            is_listed,
            &key,
            "a shape cannot name another",
            "list its boxes here",
        )?;
        let ids = boxes.add(&key, shape)?;
        boxes.shapes.insert(name.clone(), ids);
    }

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

fn anchor(key: &Key, kind: &Kind) -> Checked {
    let need = |holds, name, message, hint| require(holds, &key.field(name), message, hint);
    let anchor = kind.anchor();
    let is_placed = kind.x.is_some() || kind.y.is_some() || kind.offset.is_some();
    let hint = "give it `slots`, `tiles`, or `x` and `y`";
    require(
        anchor != Anchor::Memory || is_placed,
        key,
        "this entity has no position",
        hint,
    )?;
    tiles(key, kind.tiles.as_ref())?;
    need(
        kind.count != Some(0),
        "count",
        "an array cannot be empty",
        "count at least 1",
    )?;
    let is_strided = kind.stride.is_none() || kind.count.is_some();
    need(
        is_strided,
        "stride",
        "only an array has a stride",
        "add `count`",
    )?;
    let has_origin = kind.anchor.is_none() || anchor == Anchor::Slots;
    need(
        has_origin,
        "anchor",
        "this needs a position from `slots` alone",
        "remove `anchor`",
    )?;
    if let Some(parked) = kind.parked {
        need(
            anchor == Anchor::Slots && kind.anchor != Some(Origin::Corner),
            "parked",
            "this needs a position from the first of `slots`",
            "remove `parked`, or use `active`",
        )?;
        let Point { x, y } = parked.into();
        need(
            u8::try_from(x).and(u8::try_from(y)).is_ok(),
            "parked",
            "this is not a position in OAM",
            "give x and y from 0 to 255, as the game writes them",
        )?;
    }
    let is_countable = kind.count.is_none() || anchor != Anchor::Tiles;
    need(
        is_countable,
        "count",
        "entities found by tile are not counted",
        "use `objects`",
    )?;
    if let Some(objects) = kind.objects {
        need(
            anchor == Anchor::Tiles,
            "objects",
            "this needs a position from `tiles`",
            "use `count`",
        )?;
        let fits = (1..=Object::SLOTS).contains(&objects.into());
        need(
            fits,
            "objects",
            "OAM has 40 objects",
            "give a number from 1 to 40",
        )?;
    }
    if let Some(slots) = &kind.slots {
        need(
            slots.are_below(Object::SLOTS),
            "slots",
            "no such slot",
            "slots go from 0 to 39",
        )?;
        let mut all: Vec<i32> = slots.iter().collect();
        all.sort_unstable();
        let are_distinct = all.is_sorted_by(|one, next| one < next);
        need(
            are_distinct,
            "slots",
            "a slot is listed twice",
            "list each one once",
        )?;
        let is_even = all.len().is_multiple_of(kind.count.unwrap_or(1).into());
        let hint = "give each member as many as the others, or name the art by `tiles`";
        need(is_even, "slots", "these cannot be dealt out equally", hint)?;
    }
    Ok(())
}

fn tiles(owner: &Key, tiles: Option<&Numbers>) -> Checked {
    let exist = tiles.is_none_or(|tiles| tiles.are_below(TILES));
    require(
        exist,
        &owner.field("tiles"),
        "no such tile",
        "tiles go from 0 to 255",
    )
}

fn poses(key: &Key, kind: &mut Kind, boxes: &mut BoxTable) -> Checked {
    kind.box_ids = boxes.add(&key.field("boxes"), &kind.boxes)?;
    at_most(
        kind.poses.len(),
        MAX_POSES,
        "poses",
        &key.field("pose").index(MAX_POSES),
    )?;
    for (index, (key, pose)) in key.field("pose").each(kind.poses.0.iter_mut()).enumerate() {
        pose.label = pose.name.map_or_else(|| numbered("", index), |name| name.0);
        tiles(&key, pose.tiles.as_ref())?;
        pose.box_ids = boxes.add(&key.field("boxes"), &pose.boxes)?;
    }
    let ids = kind
        .poses
        .iter()
        .flat_map(|pose| pose.box_ids.clone())
        .chain(kind.box_ids.clone());
    let extent = Rect::around(ids.map(|id| boxes.all[id].0));
    kind.extent = extent.map(|rect| rect.union(mirror(rect, kind.mirror.sizes([true; 2]))));

    let mirror = &kind.mirror;
    require(
        (mirror.x_when.is_empty() || mirror.width.is_some())
            && (mirror.y_when.is_empty() || mirror.height.is_some()),
        &key.field("mirror"),
        "there is no size to mirror across",
        "`x_when` needs `width`, and `y_when` needs `height`",
    )
}

#[derive(Default)]
struct BoxTable {
    all: Vec<(Rect, Key)>,
    shapes: BTreeMap<String, Range<usize>>,
}

impl BoxTable {
    fn add(&mut self, key: &Key, boxes: &Boxes) -> Checked<Range<usize>> {
        let listed = match boxes {
            Boxes::Listed(listed) => listed,
            Boxes::Shape(name) => {
                return self.shapes.get(name).cloned().ok_or_else(|| {
                    let hint = suggest(name, self.shapes.keys().map(String::as_str));
                    key.mistake(format!("no shape is called `{name}`"), hint)
                });
            }
        };
        at_most(listed.len(), MAX_BOXES, "boxes", key)?;
        let allowed = Rect::default().grown(MAX_EDGE);
        let hint = format!("offsets from the entity's position go up to ±{MAX_EDGE}");
        let first = self.all.len();
        for (key, &offsets) in key.clone().each(listed.iter()) {
            let rect = Rect::from(offsets);
            require(
                allowed.union(rect) == allowed,
                &key,
                "this box is too far out",
                &hint,
            )?;
            self.all.push((rect, key));
        }
        Ok(first..self.all.len())
    }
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

fn probe(key: &Key, probe: &mut Probe, entities: &[Name]) -> Checked {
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

fn side(key: &Key, side: &mut Side, entities: &[Name], arguments: &[Name]) -> Checked {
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

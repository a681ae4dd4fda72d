//! Checks the `[[zone]]` and `[maps]` tables.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use super::boxes::offsets;
use super::{Checked, at_most, require, roster, select, tiles};
use crate::ZoneKind;
use crate::profile::document::Document;
use crate::profile::error::{Key, suggest};
use crate::profile::level::{Map, ZoneTable};
use crate::profile::notation::Name;

const MAX_ZONES: usize = 64;
const MAX_ZONE_BOXES: usize = 256;
const CELL_SIZES: RangeInclusive<i32> = 4..=256;

pub(super) fn level(document: &mut Document, entities: &[Name]) -> Checked {
    for (name, table) in &document.maps {
        map(&Key::root("maps").field(name), table)?;
    }
    let key = Key::root("zone");
    at_most(
        document.zones.len(),
        MAX_ZONES,
        "zones",
        &key.index(MAX_ZONES),
    )?;
    for (key, table) in key.each(document.zones.0.iter_mut()) {
        if let Some(subjects) = &mut table.subjects {
            select(&key.field("for"), subjects, entities)?;
        }
        zone(&key, table, &document.maps)?;
    }
    Ok(())
}

fn map(key: &Key, map: &Map) -> Checked {
    let need = |holds, name, message, hint| require(holds, &key.field(name), message, hint);
    let fits = CELL_SIZES.contains(&map.cell.0.x) && CELL_SIZES.contains(&map.cell.0.y);
    need(
        fits,
        "cell",
        "no cell has this size",
        "give 4 to 256 pixels",
    )?;
    let is_packed = matches!(map.bits, None | Some(1 | 2 | 4 | 8));
    need(
        is_packed,
        "bits",
        "these do not fill a byte",
        "give 1, 2, 4 or 8",
    )?;
    let is_point = matches!(map.origin.len(), 0 | 2);
    need(
        is_point,
        "origin",
        "this is no position",
        "write it like `origin = [0, 16]`",
    )?;
    need(
        matches!(map.scroll.len(), 0 | 2),
        "scroll",
        "this is no position",
        "write it like `scroll = [128, 128]`",
    )
}

fn zone(key: &Key, zone: &ZoneTable, maps: &BTreeMap<String, Map>) -> Checked {
    let need = |holds, name, message, hint| require(holds, &key.field(name), message, hint);
    let shapes = [
        zone.boxes.is_some(),
        zone.limit.is_some(),
        zone.tiles.is_some(),
        zone.map.is_some(),
    ];
    require(
        shapes.into_iter().filter(|&is_given| is_given).count() == 1,
        key,
        "this zone needs exactly one shape",
        "give it one of `boxes`, `limit`, `tiles` and `map`",
    )?;
    tiles(key, zone.tiles.as_ref())?;
    offsets(key.field("sensor"), &zone.sensor)?;
    let members = zone.roster();
    roster(key, &members)?;
    let boxes = zone.boxes.as_deref().unwrap_or_default().len() * members.len();
    at_most(boxes, MAX_ZONE_BOXES, "boxes", &key.field("boxes"))?;
    let is_array = members.count.is_some() || members.varies() || !zone.active.is_empty();
    require(
        !is_array || !zone.boxes.as_deref().unwrap_or_default().is_empty(),
        key,
        "only a zone with `boxes` has members",
        "remove `count`, `base`, `live` and `active`",
    )?;
    if let Some(name) = zone.map.as_ref().filter(|name| !maps.contains_key(*name)) {
        let hint = suggest(name, maps.keys().map(String::as_str));
        return Err(key
            .field("map")
            .mistake(format!("no map is called `{name}`"), hint));
    }
    need(
        zone.cells.is_none() || zone.map.is_some(),
        "cells",
        "only a map has cells",
        "add `map`",
    )?;
    need(
        zone.gap.is_none() || zone.limit.is_some(),
        "gap",
        "only a limit has a gap",
        "add `limit`",
    )?;
    need(
        zone.side.is_none() || zone.kind == ZoneKind::OneWay,
        "side",
        "this zone is alike from all sides",
        r#"write `kind = "one-way"`"#,
    )?;
    need(
        zone.limit
            .as_ref()
            .is_none_or(|limit| limit.sides().next().is_some()),
        "limit",
        "this limits nothing",
        "give `min_x`, `max_x`, `min_y` or `max_y`",
    )
}

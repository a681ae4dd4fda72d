//! Checks the `[[entity]]` tables: their members, anchors, poses and boxes.

use ppu::Object;

use super::boxes::{BoxTable, offsets};
use super::{Checked, MAX_VALUES, at_most, known, moment, require, roster, tiles};
use crate::profile::error::Key;
use crate::profile::notation::Name;
use crate::profile::roster::MAX_MEMBERS;
use crate::profile::schema::{Anchor, Kind, Origin};
use crate::scene::{mirror, numbered};
use crate::{Point, Rect};

const MAX_POSES: usize = 256;
/// A table that is `of` another gets a copy of its keys, so their number bounds the memory taken.
const MAX_SUBKINDS: usize = 64;

pub(super) fn entities(kinds: &mut [Kind], boxes: &mut BoxTable) -> Checked {
    let (mut members, mut subkinds, mut values) = (0, 0, 0);
    for index in 0..kinds.len() {
        let key = Key::root("entity").index(index);
        let (earlier, [kind, ..]) = kinds.split_at_mut(index) else {
            break;
        };
        subkinds += usize::from(kind.of.is_some());
        at_most(subkinds, MAX_SUBKINDS, "tables with `of`", &key.field("of"))?;
        descend(&key, kind, earlier)?;
        if let Some(own) = kind.pose.take() {
            kind.poses = own;
        }
        values += kind.count_values();
        at_most(values, MAX_VALUES, "values", &key)?;
        anchor(&key, kind)?;
        roster(&key, &kind.roster())?;
        moment(&key, kind.sample, kind.sample_at.as_ref())?;
        members += kind.members().count();
        at_most(members, MAX_MEMBERS, "entities", &key.field("count"))?;
        poses(&key, kind, boxes)?;
    }
    Ok(())
}

/// Joins a table to the one among `earlier` that it is `of`.
fn descend(key: &Key, kind: &mut Kind, earlier: &mut [Kind]) -> Checked {
    let Some(name) = kind.of else {
        let picks = kind.only.is_some() || kind.address.is_some();
        return require(
            !picks,
            key,
            "`only` and `address` pick from another table",
            "add `of`",
        );
    };
    let can_be_parent = |table: &Kind| table.of.is_none() && table.objects.is_none();
    let Some(index) = earlier
        .iter()
        .rposition(|it| it.name == name && can_be_parent(it))
    else {
        let names: Vec<Name> = earlier
            .iter()
            .filter(|it| can_be_parent(it))
            .map(|it| it.name)
            .collect();
        return known(
            &key.field("of"),
            kind.of,
            "earlier entity with members of its own",
            &names,
        );
    };
    let own = kind.roster();
    require(
        own.count.is_none() && own.stride.is_none() && !own.varies() && kind.objects.is_none(),
        &key.field("of"),
        "its members are those of the other table",
        "remove `count`, `stride`, `base`, `pointers`, `list`, `live`, `drawn_by` and `objects`",
    )?;
    let own_index = earlier.len();
    let parent = &mut earlier[index];
    require(
        kind.only
            .as_ref()
            .is_none_or(|only| only.are_below(parent.roster().len())),
        &key.field("only"),
        "no such member",
        "members are numbered from 0",
    )?;
    require(
        kind.address.is_none() || parent.roster().gives_addresses(),
        &key.field("address"),
        "the members have no addresses",
        "use `only`",
    )?;
    inherit(kind, parent);
    (kind.parent, kind.yields_to) = (Some(index), parent.yields_to.clone());
    parent.yields_to.push(own_index);
    Ok(())
}

fn inherit(kind: &mut Kind, parent: &Kind) {
    macro_rules! unless_given {
        ($($key:ident),+) => {$( kind.$key = kind.$key.take().or_else(|| parent.$key.clone()); )+};
    }
    unless_given!(
        count, stride, base, pointers, list, live, drawn_by, slots, tiles, anchor, parked, x, y
    );
    unless_given!(
        offset, camera, drawn, snap, art, source, estimated, mirror, bounce, max_step
    );
    if kind.sample.is_none() && kind.sample_at.is_none() {
        unless_given!(sample, sample_at);
    }
    if kind.boxes.is_none() {
        (kind.boxes, kind.poses) = (parent.boxes.clone(), parent.poses.clone());
    }
    kind.when.0.extend_from_slice(&parent.when);
    kind.active.0.extend_from_slice(&parent.active);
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
        kind.drawn != Some(true) || kind.x.is_some() || kind.y.is_some(),
        "drawn",
        "this needs a position from `x` and `y`",
        "remove `drawn`",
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

fn poses(key: &Key, kind: &mut Kind, boxes: &mut BoxTable) -> Checked {
    if let Some(own) = &mut kind.boxes {
        boxes.add(&key.field("boxes"), own)?;
    }
    offsets(key.field("art"), kind.art.as_deref().unwrap_or_default())?;
    at_most(
        kind.poses.len(),
        MAX_POSES,
        "poses",
        &key.field("pose").index(MAX_POSES),
    )?;
    for (index, (key, pose)) in key.field("pose").each(kind.poses.0.iter_mut()).enumerate() {
        pose.label = pose.name.map_or_else(|| numbered("", index), |name| name.0);
        tiles(&key, pose.tiles.as_ref())?;
        offsets(key.field("art"), pose.art.as_deref().unwrap_or_default())?;
        boxes.add(&key.field("boxes"), &mut pose.boxes)?;
    }
    let all = kind.poses.iter().map(|pose| &pose.boxes).chain(&kind.boxes);
    let extent = Rect::around(all.flat_map(|it| it.ids()).map(|id| boxes.all[id].0));
    kind.extent = extent.map(|rect| rect.union(mirror(rect, kind.mirror_sizes([true; 2]))));

    require(
        kind.mirror.as_ref().is_none_or(|mirror| {
            (mirror.x_when.is_empty() || mirror.width.is_some())
                && (mirror.y_when.is_empty() || mirror.height.is_some())
        }),
        &key.field("mirror"),
        "there is no size to mirror across",
        "`x_when` needs `width`, and `y_when` needs `height`",
    )
}

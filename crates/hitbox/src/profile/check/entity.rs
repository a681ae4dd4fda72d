//! Checks an `[[entity]]` table: its anchor, poses and boxes.

use std::collections::BTreeMap;
use std::ops::Range;

use ppu::Object;

use super::{Checked, at_most, require};
use crate::profile::error::{Key, suggest};
use crate::profile::notation::{Boxes, Numbers};
use crate::profile::schema::{Anchor, Kind, Origin};
use crate::scene::{mirror, numbered};
use crate::{Point, Rect};

const MAX_POSES: usize = 256;
const MAX_BOXES: usize = 32;
const MAX_EDGE: i32 = 1024;
const TILES: usize = 256;

pub(super) fn anchor(key: &Key, kind: &Kind) -> Checked {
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

pub(super) fn poses(key: &Key, kind: &mut Kind, boxes: &mut BoxTable) -> Checked {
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

/// Every box in a profile, and which of them each shape names.
#[derive(Default)]
pub(super) struct BoxTable {
    pub all: Vec<(Rect, Key)>,
    shapes: BTreeMap<String, Range<usize>>,
}

impl BoxTable {
    pub fn with_shapes(shapes: &BTreeMap<String, Boxes>) -> Checked<Self> {
        let mut boxes = Self::default();
        for (name, shape) in shapes {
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
        Ok(boxes)
    }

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

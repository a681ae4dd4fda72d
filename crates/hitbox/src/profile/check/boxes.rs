//! Checks boxes, and gives each fixed one a number.

use std::collections::BTreeMap;
use std::ops::Range;

use super::{Checked, at_most, require};
use crate::Rect;
use crate::profile::boxes::{Boxes, FixedArea, MAX_EDGE};
use crate::profile::error::{Key, suggest};

pub(super) const MAX_BOXES: usize = 32;

/// Every fixed box in a profile, and which of them each shape names.
#[derive(Default)]
pub(super) struct BoxTable {
    pub all: Vec<(Rect, Key)>,
    shapes: BTreeMap<String, Range<usize>>,
}

impl BoxTable {
    pub fn with_shapes(shapes: &mut BTreeMap<String, Boxes>) -> Checked<Self> {
        let mut boxes = Self::default();
        for (name, shape) in shapes {
            let key = Key::root("shapes").field(name);
            let is_listed = shape.shape.is_none();
            require(
                is_listed,
                &key,
                "a shape cannot name another",
                "list its boxes here",
            )?;
            require(
                shape.variable().next().is_none(),
                &key,
                "the ends of a shape's boxes must be numbers",
                "write this box in the entity that has it",
            )?;
            boxes.add(&key, shape)?;
            boxes.shapes.insert(name.clone(), shape.ids());
        }
        Ok(boxes)
    }

    pub fn add(&mut self, key: &Key, boxes: &mut Boxes) -> Checked {
        let is_inherited = boxes.ids.is_some();
        if is_inherited {
            return Ok(());
        }
        if let Some(name) = &boxes.shape {
            let ids = self.shapes.get(name).cloned().ok_or_else(|| {
                let hint = suggest(name, self.shapes.keys().map(String::as_str));
                key.mistake(format!("no shape is called `{name}`"), hint)
            })?;
            boxes.ids = Some(ids);
            return Ok(());
        }
        at_most(boxes.listed.len(), MAX_BOXES, "boxes", key)?;
        let first = self.all.len();
        for (key, area) in key.clone().each(boxes.listed.iter()) {
            if let Some(rect) = area.fixed() {
                near_its_entity(&key, rect)?;
                self.all.push((rect, key));
            }
        }
        boxes.ids = Some(first..self.all.len());
        Ok(())
    }
}

/// Checks boxes that are measured from an entity's position, and are not its own.
pub(super) fn offsets(key: Key, areas: &[FixedArea]) -> Checked {
    at_most(areas.len(), MAX_BOXES, "boxes", &key)?;
    key.each(areas.iter())
        .try_for_each(|(key, area)| near_its_entity(&key, area.0))
}

pub(super) fn near_its_entity(key: &Key, rect: Rect) -> Checked {
    let hint = format!("offsets from the entity's position go up to ±{MAX_EDGE}");
    require(
        rect.reach() <= MAX_EDGE,
        key,
        "this box is too far out",
        &hint,
    )
}

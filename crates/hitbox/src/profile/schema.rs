//! The tables of a profile, as serde reads them. Skipped fields are filled in by `check`.

use std::collections::BTreeMap;
use std::ops::Range;

use serde::Deserialize;

use super::error::Key;
use super::notation::{Address, Boxes, Interval, List, Name, Numbers, Two};
use super::probe::{Outcome, Probe};
use super::value::{Tests, Value};
use crate::{Label, Point, Rect};

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Document {
    pub version: u32,
    pub name: Name,
    #[serde(default)]
    pub when: When,
    #[serde(default)]
    pub timing: Timing,
    #[serde(default)]
    pub symbols: BTreeMap<String, Address>,
    #[serde(default)]
    pub shapes: BTreeMap<String, Boxes>,
    #[serde(default)]
    pub camera: Camera,
    #[serde(default, rename = "entity")]
    pub entities: List<Kind>,
    #[serde(default, rename = "pair")]
    pub pairs: List<Pair>,
    #[serde(default, rename = "probe")]
    pub probes: List<Probe>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a table")]
pub(crate) struct When {
    pub title: Option<String>,
    pub rom: List<Checksum>,
    pub vram: List<Checksum>,
    pub ram: Tests,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table")]
pub(crate) struct Checksum {
    pub from: u32,
    pub to: u32,
    crc32: u32,
}

impl Checksum {
    pub const VRAM: Range<u32> = 0x8000..0xA000;

    /// Whether it holds for `memory`, whose first byte is at `start`.
    pub fn matches(self, memory: &[u8], start: u32) -> bool {
        let bytes = memory.get((self.from - start) as usize..=(self.to - start) as usize);
        bytes.is_some_and(|bytes| crc32fast::hash(bytes) == self.crc32)
    }
}

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a table")]
pub(crate) struct Timing {
    pub sample: Option<Moment>,
    pub sample_at: Option<Address>,
    pub tick_frames: Interval,
    pub drawn_last: Option<Name>,
}

impl Default for Timing {
    fn default() -> Self {
        let tick_frames = Interval { first: 1, last: 1 };
        Self {
            sample: None,
            sample_at: None,
            tick_frames,
            drawn_last: None,
        }
    }
}

/// When memory is read for a picture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Moment {
    #[default]
    Dma,
    PreviousDma,
    Picture,
    /// As the routine in `sample_at` starts.
    #[serde(skip)]
    Routine,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table")]
pub(crate) struct Camera {
    pub x: Option<Value>,
    pub y: Option<Value>,
}

/// An `[[entity]]` table: one entity, or an array of them that are alike.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table")]
pub(crate) struct Kind {
    pub name: Name,
    #[serde(default)]
    pub when: Tests,
    pub slots: Option<Numbers>,
    pub tiles: Option<Numbers>,
    pub objects: Option<u8>,
    pub anchor: Option<Origin>,
    /// The OAM x and y at which the game hides it. Anywhere else it is in play, seen or not.
    pub parked: Option<Two>,
    pub x: Option<Value>,
    pub y: Option<Value>,
    pub offset: Option<Two>,
    pub camera: Option<bool>,
    pub count: Option<u16>,
    pub stride: Option<u16>,
    #[serde(default)]
    pub active: Tests,
    #[serde(default)]
    pub boxes: Boxes,
    #[serde(default, rename = "pose")]
    pub poses: List<Pose>,
    #[serde(default)]
    pub mirror: Mirror,
    #[serde(default)]
    pub bounce: Bounce,
    pub max_step: Option<u16>,
    /// The indexes of `boxes` among the profile's.
    #[serde(skip)]
    pub box_ids: Range<usize>,
    /// The bounds of all the boxes that it can have, mirrored or not.
    #[serde(skip)]
    pub extent: Option<Rect>,
}

/// What gives an entity its position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Anchor {
    Slots,
    Tiles,
    /// Values in memory, or failing those just its offset.
    Memory,
}

/// Which point of some objects is their position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Origin {
    First,
    Corner,
}

impl Kind {
    pub const DEFAULT_MAX_STEP: i32 = 64;

    pub fn anchor(&self) -> Anchor {
        match (&self.tiles, &self.slots) {
            _ if self.x.is_some() || self.y.is_some() => Anchor::Memory,
            (Some(_), _) => Anchor::Tiles,
            (None, Some(_)) => Anchor::Slots,
            (None, None) => Anchor::Memory,
        }
    }

    /// How many entities it stands for.
    pub fn members(&self) -> usize {
        match self.objects {
            Some(objects) => ppu::Object::SLOTS / usize::from(objects),
            None => self.count.unwrap_or(1).into(),
        }
    }

    pub fn offset(&self) -> Point {
        self.offset.unwrap_or_default().into()
    }

    pub fn max_step(&self) -> i32 {
        self.max_step.map_or(Self::DEFAULT_MAX_STEP, i32::from)
    }

    pub fn scrolls(&self) -> bool {
        self.camera != Some(false)
    }

    pub fn pose(&self, index: Option<u8>) -> Option<&Pose> {
        self.poses.get(usize::from(index?))
    }

    pub fn boxes_in(&self, pose: Option<u8>) -> Range<usize> {
        self.pose(pose)
            .map_or(&self.box_ids, |pose| &pose.box_ids)
            .clone()
    }
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table")]
pub(crate) struct Pose {
    pub name: Option<Name>,
    pub tiles: Option<Numbers>,
    pub flip_x: Option<bool>,
    pub flip_y: Option<bool>,
    #[serde(default)]
    pub when: Tests,
    pub boxes: Boxes,
    #[serde(skip)]
    pub box_ids: Range<usize>,
    /// Its name, or failing that its number.
    #[serde(skip)]
    pub label: Label,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a table")]
pub(crate) struct Mirror {
    pub width: Option<u8>,
    pub height: Option<u8>,
    pub x_when: Tests,
    pub y_when: Tests,
}

impl Mirror {
    /// The sizes to reflect across, for an entity that is flipped in x and y as given.
    pub fn sizes(&self, [x, y]: [bool; 2]) -> [Option<i32>; 2] {
        [self.width.filter(|_| x), self.height.filter(|_| y)].map(|size| size.map(i32::from))
    }
}

#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a table")]
pub(crate) struct Bounce {
    x: Option<Interval>,
    y: Option<Interval>,
    gravity: i16,
}

impl Bounce {
    /// Where the game puts something that got to `position` by `step`, before it tests it.
    pub fn apply(self, position: Point, step: Point) -> Point {
        let along = |walls: Option<Interval>, at: i32, step: i32| match walls {
            Some(walls) if at + step < walls.first => walls.first,
            Some(walls) if at + step > walls.last => walls.last,
            _ => at,
        };
        let fall = step.y + i32::from(self.gravity);
        Point::new(
            along(self.x, position.x, step.x),
            along(self.y, position.y, fall),
        )
    }
}

/// Entities picked by name.
#[derive(Clone, Debug, Deserialize)]
#[serde(transparent)]
pub(crate) struct Selection {
    pub names: List<Name>,
    /// Indexes into [`Document::entities`], in the order named.
    #[serde(skip)]
    pub kinds: Vec<usize>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table")]
pub(crate) struct Pair {
    pub a: Selection,
    pub b: Selection,
    #[serde(default)]
    pub when: Tests,
    pub edges_count: Option<bool>,
    pub previous: Option<Name>,
}

/// How many of a value there are, and how far apart unless it says otherwise.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Array {
    pub members: usize,
    pub stride: Option<u16>,
}

impl Document {
    /// Calls `visit` on every value.
    pub fn visit_values(&mut self, mut visit: impl FnMut(&Key, &mut Value, Array)) {
        const SINGLE: Array = Array {
            members: 1,
            stride: None,
        };
        let mut visit_all = |key: Key, values: &mut [Value], array| match values {
            [only] => visit(&key, only, array),
            _ => key
                .each(values.iter_mut())
                .for_each(|(key, value)| visit(&key, value, array)),
        };

        visit_all(Key::root("when").field("ram"), &mut self.when.ram.0, SINGLE);
        visit_all(
            Key::root("camera").field("x"),
            self.camera.x.as_mut_slice(),
            SINGLE,
        );
        visit_all(
            Key::root("camera").field("y"),
            self.camera.y.as_mut_slice(),
            SINGLE,
        );
        for (key, kind) in Key::root("entity").each(self.entities.0.iter_mut()) {
            let array = Array {
                members: kind.count.unwrap_or(1).into(),
                stride: kind.stride,
            };
            visit_all(key.field("when"), &mut kind.when.0, SINGLE);
            visit_all(key.field("x"), kind.x.as_mut_slice(), array);
            visit_all(key.field("y"), kind.y.as_mut_slice(), array);
            visit_all(key.field("active"), &mut kind.active.0, array);
            visit_all(
                key.field("mirror").field("x_when"),
                &mut kind.mirror.x_when.0,
                array,
            );
            visit_all(
                key.field("mirror").field("y_when"),
                &mut kind.mirror.y_when.0,
                array,
            );
            for (key, pose) in key.field("pose").each(kind.poses.0.iter_mut()) {
                visit_all(key.field("when"), &mut pose.when.0, array);
            }
        }
        for (key, pair) in Key::root("pair").each(self.pairs.0.iter_mut()) {
            visit_all(key.field("when"), &mut pair.when.0, SINGLE);
        }
        for (key, probe) in Key::root("probe").each(self.probes.0.iter_mut()) {
            visit_all(key.field("when"), &mut probe.when.0, SINGLE);
            if let Some(Outcome::Memory(test)) = &mut probe.result {
                visit_all(key.field("result"), std::slice::from_mut(test), SINGLE);
            }
        }
    }
}

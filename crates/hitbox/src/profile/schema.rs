//! The `[[entity]]` and `[[pair]]` tables, as serde reads them. Skipped fields are filled in by `check`.

use serde::Deserialize;

use super::address::Address;
use super::boxes::{Boxes, FixedArea};
use super::notation::{Interval, List, Name, Numbers, Two};
use super::roster::{Links, Live, Roster};
use super::value::{Tests, Value};
use crate::{Label, Point, Rect, Source};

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
    /// As each member is drawn by an instruction in `drawn_by`.
    #[serde(skip)]
    Drawn,
}

/// An `[[entity]]` table: one entity, or an array of them that are alike.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table")]
pub(crate) struct Kind {
    pub name: Name,
    /// The table whose members it takes some of.
    pub of: Option<Name>,
    pub only: Option<Numbers>,
    pub address: Option<Address>,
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
    pub base: Option<Address>,
    pub pointers: Option<Address>,
    pub list: Option<Links>,
    pub live: Option<Live>,
    pub drawn_by: Option<List<Address>>,
    #[serde(default)]
    pub active: Tests,
    /// Whether a member is there only while it has art.
    pub drawn: Option<bool>,
    /// Whether objects that just fill its `art` correct its position.
    pub snap: Option<bool>,
    pub art: Option<List<FixedArea>>,
    pub sample: Option<Moment>,
    pub sample_at: Option<Address>,
    pub source: Option<Source>,
    pub estimated: Option<bool>,
    pub boxes: Option<Boxes>,
    /// As written. `check` moves them to `poses`.
    pub pose: Option<List<Pose>>,
    #[serde(skip)]
    pub poses: List<Pose>,
    pub mirror: Option<Mirror>,
    pub bounce: Option<Bounce>,
    pub max_step: Option<u16>,
    /// If its members come and go, a value that tells whether each is there, and where.
    #[serde(skip)]
    pub first_byte: Option<Value>,
    /// The index of the table that it is `of`.
    #[serde(skip)]
    pub parent: Option<usize>,
    /// The tables that have the first pick of its members.
    #[serde(skip)]
    pub yields_to: Vec<usize>,
    /// The bounds of all the fixed boxes that it can have, mirrored or not.
    #[serde(skip)]
    pub extent: Option<Rect>,
    /// How far from its position a pair's own boxes or region can reach.
    #[serde(skip)]
    pub pair_reach: Option<i32>,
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

    /// The number of each entity that it stands for.
    pub fn members(&self) -> impl Iterator<Item = usize> {
        let count = match self.objects {
            Some(objects) => ppu::Object::SLOTS / usize::from(objects),
            None => self.count.unwrap_or(1).into(),
        };
        (0..count).filter(|&number| self.may_have(number))
    }

    pub fn may_have(&self, member: usize) -> bool {
        self.only
            .as_ref()
            .is_none_or(|only| only.contains(member as i32))
    }

    pub fn roster(&self) -> Roster {
        Roster {
            count: self.count,
            stride: self.stride,
            base: self.base.clone(),
            pointers: self.pointers.clone(),
            list: self.list.clone(),
            live: self.live.clone(),
            drawn_by: self.drawn_by.as_deref().unwrap_or_default().to_vec(),
        }
    }

    /// The sizes to reflect across, for a member that is flipped in x and y as given.
    pub fn mirror_sizes(&self, [x, y]: [bool; 2]) -> [Option<i32>; 2] {
        let Some(mirror) = &self.mirror else {
            return [None; 2];
        };
        [mirror.width.filter(|_| x), mirror.height.filter(|_| y)].map(|size| size.map(i32::from))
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

    pub fn boxes_in(&self, pose: Option<u8>) -> Option<&Boxes> {
        self.pose(pose)
            .map(|pose| &pose.boxes)
            .or(self.boxes.as_ref())
    }

    /// Where its objects lie, if the profile says.
    pub fn art_in(&self, pose: Option<u8>) -> Option<&[FixedArea]> {
        self.pose(pose)
            .and_then(|pose| pose.art.as_deref())
            .or(self.art.as_deref())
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
    pub art: Option<List<FixedArea>>,
    /// Added to a position that objects give, to keep it steady as the art changes.
    pub offset: Option<Two>,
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
    /// Indexes of entity tables, in the order named.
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
    #[serde(default)]
    pub a_pose: List<Name>,
    #[serde(default)]
    pub b_pose: List<Name>,
    pub shares: Option<Shares>,
    pub a_boxes: Option<Boxes>,
    pub b_boxes: Option<Boxes>,
    /// The positions of `b`, seen from `a`, that are a hit.
    pub region: Option<List<FixedArea>>,
    /// No hit if their positions are further apart than this on an axis.
    pub within: Option<u16>,
    /// Where the game tests it.
    #[serde(default)]
    pub test: List<Address>,
}

/// A value of each of a pair, which must have a bit in common.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table")]
pub(crate) struct Shares {
    pub a: Value,
    pub b: Value,
}

//! The `[[zone]]` and `[maps]` tables: a game's walls, floors and triggers.

use serde::de::Error;
use serde::{Deserialize, Deserializer};

use super::address::Address;
use super::boxes::{Area, FixedArea};
use super::notation::{Forms, Interval, List, Name, Numbers, Two, deserialize_forms};
use super::roster::{Live, Roster};
use super::schema::Selection;
use super::value::{Amount, Tests, Value, passes};
use crate::{Point, Side, ZoneKind};

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table")]
pub(crate) struct ZoneTable {
    pub name: Name,
    pub kind: ZoneKind,
    pub side: Option<Side>,
    #[serde(rename = "for")]
    pub subjects: Option<Selection>,
    #[serde(default)]
    pub when: Tests,
    pub camera: Option<bool>,
    pub shown: Option<bool>,
    /// What the game tests against it, in place of an entity's boxes.
    #[serde(default)]
    pub sensor: List<FixedArea>,
    pub boxes: Option<List<Area>>,
    pub count: Option<u16>,
    pub stride: Option<u16>,
    pub base: Option<Address>,
    pub live: Option<Live>,
    #[serde(default)]
    pub active: Tests,
    pub limit: Option<Limit>,
    pub gap: Option<Gap>,
    pub tiles: Option<Numbers>,
    pub map: Option<String>,
    pub cells: Option<CellTest>,
}

impl ZoneTable {
    pub fn roster(&self) -> Roster {
        Roster {
            count: self.count,
            stride: self.stride,
            base: self.base.clone(),
            live: self.live.clone(),
            ..Roster::default()
        }
    }

    pub fn acts_on(&self, kind: usize) -> bool {
        self.subjects
            .as_ref()
            .is_none_or(|it| it.kinds.contains(&kind))
    }

    /// The one side from which it stops things, if it is one-way.
    pub fn closed_side(&self) -> Option<Side> {
        (self.kind == ZoneKind::OneWay).then(|| self.side.unwrap_or(Side::Top))
    }
}

/// The positions that the game keeps an entity within.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table")]
pub(crate) struct Limit {
    pub min_x: Option<Amount>,
    pub max_x: Option<Amount>,
    pub min_y: Option<Amount>,
    pub max_y: Option<Amount>,
}

impl Limit {
    /// Each limit, with the side of the entity that meets its wall.
    pub fn sides(&self) -> impl Iterator<Item = (Side, &Amount)> {
        let all = [
            (Side::Left, &self.min_x),
            (Side::Right, &self.max_x),
            (Side::Top, &self.min_y),
            (Side::Bottom, &self.max_y),
        ];
        all.into_iter()
            .filter_map(|(side, limit)| Some((side, limit.as_ref()?)))
    }
}

/// The positions along a wall at which its limit does not hold.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table")]
pub(crate) struct Gap {
    pub x: Option<Interval>,
    pub y: Option<Interval>,
}

/// Which cells of a map belong to a zone.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table")]
pub(crate) struct CellTest {
    mask: Option<u8>,
    is: Option<Numbers>,
    not: Option<Numbers>,
}

impl CellTest {
    pub fn accepts(&self, cell: u8) -> bool {
        let kept = cell & self.mask.unwrap_or(u8::MAX);
        passes(kept.into(), self.is.as_ref(), self.not.as_ref())
    }
}

/// A grid of cells in the game's memory.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table")]
pub(crate) struct Map {
    /// Only its address counts.
    pub at: Value,
    pub bank: Option<Amount>,
    #[serde(default)]
    pub cell: CellSize,
    pub columns: Amount,
    pub rows: Amount,
    pub stride: Option<Amount>,
    pub step: Option<Amount>,
    pub bits: Option<u8>,
    #[serde(default)]
    pub high_first: bool,
    #[serde(default)]
    pub origin: Vec<Amount>,
    /// Roughly how far the background has scrolled, for a map that moves with it.
    #[serde(default)]
    pub scroll: Vec<Amount>,
    #[serde(default)]
    pub wrap: bool,
    /// A table that gives each cell's byte its meaning. Only its address and bank count.
    pub flags: Option<Value>,
}

/// A cell's width and height in pixels.
#[derive(Clone, Copy, Debug)]
pub(crate) struct CellSize(pub Point);

impl Default for CellSize {
    fn default() -> Self {
        Self(Point::new(8, 8))
    }
}

impl Forms for CellSize {
    const EXPECTED: &'static str = "a size, or a width and a height";

    fn integer<E: Error>(number: i64) -> Result<Self, E> {
        let size = number.clamp(0, i32::MAX.into()) as i32;
        Ok(Self(Point::new(size, size)))
    }

    fn list<'de, D: Deserializer<'de>>(list: D) -> Result<Self, D::Error> {
        Two::deserialize(list).map(|size| Self(size.into()))
    }
}

deserialize_forms!(CellSize);

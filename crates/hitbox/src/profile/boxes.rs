//! Boxes as a profile writes them, with edges that are numbers or are read from memory.

use std::ops::Range;

use serde::de::Error;
use serde::{Deserialize, Deserializer};

use super::notation::{Forms, deserialize_forms};
use super::value::{Amount, Sample};
use crate::Rect;

/// How far from an entity's position the edge of one of its boxes may be.
pub(crate) const MAX_EDGE: i32 = 1024;

/// A box.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "WrittenArea")]
pub(crate) struct Area {
    pub x: Extent,
    pub y: Extent,
}

/// How far a box goes along one axis.
#[derive(Clone, Debug)]
pub(crate) enum Extent {
    Ends([Amount; 2]),
    Sized { first: Amount, size: Amount },
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a box")]
struct WrittenArea {
    x: Edges,
    y: Edges,
    width: Option<Amount>,
    height: Option<Amount>,
}

enum Edges {
    Both([Amount; 2]),
    First(Amount),
}

impl Area {
    /// None unless all four of its edges are written as numbers.
    pub fn fixed(&self) -> Option<Rect> {
        let (Extent::Ends([x1, x2]), Extent::Ends([y1, y2])) = (&self.x, &self.y) else {
            return None;
        };
        Some(Rect::new(
            x1.constant()?,
            y1.constant()?,
            x2.constant()?,
            y2.constant()?,
        ))
    }

    /// None if it is empty at present.
    pub fn read(&self, sample: &Sample, member: usize) -> Option<Rect> {
        let read = |amount: &Amount| amount.read(sample, member);
        let ends = |extent: &Extent| match extent {
            Extent::Ends([first, last]) => read(first).zip(read(last)),
            Extent::Sized { first, size } => {
                let first = read(first)?;
                Some((first, first + read(size)? - 1))
            }
        };
        let ((x1, x2), (y1, y2)) = (ends(&self.x)?, ends(&self.y)?);
        Rect::new(x1, y1, x2, y2).unless_empty()
    }
}

impl TryFrom<WrittenArea> for Area {
    type Error = String;

    fn try_from(written: WrittenArea) -> Result<Self, String> {
        let extent = |edges, size, [axis, size_key]: [&str; 2]| match (edges, size) {
            (Edges::Both(ends), None) => Ok(Extent::Ends(ends)),
            (Edges::First(first), Some(size)) => Ok(Extent::Sized { first, size }),
            _ => Err(format!(
                "`{axis}` needs either both ends, or the first and `{size_key}`"
            )),
        };
        Ok(Self {
            x: extent(written.x, written.width, ["x", "width"])?,
            y: extent(written.y, written.height, ["y", "height"])?,
        })
    }
}

impl Forms for Edges {
    const EXPECTED: &'static str = "the two ends of a box, or the first";

    fn integer<E: Error>(number: i64) -> Result<Self, E> {
        Amount::integer(number).map(Self::First)
    }

    fn text<E: Error>(text: &str) -> Result<Self, E> {
        Amount::text(text).map(Self::First)
    }

    fn table<'de, D: Deserializer<'de>>(table: D) -> Result<Self, D::Error> {
        Amount::table(table).map(Self::First)
    }

    fn list<'de, D: Deserializer<'de>>(list: D) -> Result<Self, D::Error> {
        match <[Amount; 2]>::try_from(Vec::deserialize(list)?) {
            Ok([Amount::Constant(first), Amount::Constant(last)]) if first > last => Err(
                Error::custom(format!("the start, {first}, is after the end, {last}")),
            ),
            Ok(ends) => Ok(Self::Both(ends)),
            Err(ends) => Err(Error::custom(format!(
                "expected two numbers, found {}",
                ends.len()
            ))),
        }
    }
}

/// A box that reads nothing from memory.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "Area")]
pub(crate) struct FixedArea(pub Rect);

impl TryFrom<Area> for FixedArea {
    type Error = &'static str;

    fn try_from(area: Area) -> Result<Self, Self::Error> {
        area.fixed()
            .map(Self)
            .ok_or("the ends of this box must be numbers")
    }
}

/// Boxes written in place, or the name of some in `[shapes]`.
#[derive(Clone, Debug, Default)]
pub(crate) struct Boxes {
    pub listed: Vec<Area>,
    pub shape: Option<String>,
    /// Where its fixed boxes are among the profile's. `check` fills it in.
    pub ids: Option<Range<usize>>,
}

impl Boxes {
    pub fn ids(&self) -> Range<usize> {
        self.ids.clone().unwrap_or_default()
    }

    /// Those that are not fixed.
    pub fn variable(&self) -> impl Iterator<Item = &Area> {
        self.listed.iter().filter(|area| area.fixed().is_none())
    }

    /// Those that are not fixed, as they are in `sample`.
    pub fn read(&self, sample: &Sample, member: usize) -> impl Iterator<Item = Rect> {
        let allowed = Rect::default().grown(MAX_EDGE);
        self.variable()
            .filter_map(move |area| area.read(sample, member)?.intersection(allowed))
    }

    fn listing(listed: Vec<Area>) -> Self {
        Self {
            listed,
            ..Self::default()
        }
    }
}

impl Forms for Boxes {
    const EXPECTED: &'static str = "a box, a list of boxes, or the name of a shape";

    fn text<E: Error>(name: &str) -> Result<Self, E> {
        let shape = Some(name.to_owned());
        Ok(Self {
            shape,
            ..Self::default()
        })
    }

    fn list<'de, D: Deserializer<'de>>(list: D) -> Result<Self, D::Error> {
        Vec::deserialize(list).map(Self::listing)
    }

    fn table<'de, D: Deserializer<'de>>(table: D) -> Result<Self, D::Error> {
        Area::deserialize(table).map(|only| Self::listing(vec![only]))
    }
}

deserialize_forms!(Edges, Boxes);

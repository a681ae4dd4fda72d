//! The four sides, so that what holds for one need be written only once.

use serde::Deserialize;

use crate::{Point, Rect};

/// One of the four edges of a rectangle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs)]
pub enum Side {
    Left,
    Right,
    Top,
    Bottom,
}

impl Side {
    pub(crate) fn is_upright(self) -> bool {
        matches!(self, Self::Left | Self::Right)
    }

    pub(crate) fn is_low(self) -> bool {
        matches!(self, Self::Left | Self::Top)
    }

    /// That of a move towards it.
    pub(crate) fn sign(self) -> i32 {
        if self.is_low() { -1 } else { 1 }
    }

    pub(crate) fn opposite(self) -> Self {
        match self {
            Self::Left => Self::Right,
            Self::Right => Self::Left,
            Self::Top => Self::Bottom,
            Self::Bottom => Self::Top,
        }
    }

    /// Swaps the axes if need be, so that x goes across this side and y along it, or back.
    pub(crate) fn turn(self, point: Point) -> Point {
        if self.is_upright() {
            point
        } else {
            Point::new(point.y, point.x)
        }
    }

    pub(crate) fn turn_rect(self, rect: Rect) -> Rect {
        if self.is_upright() {
            rect
        } else {
            Rect::new(rect.y1, rect.x1, rect.y2, rect.x2)
        }
    }

    /// `rect` with `more` pixels on this side.
    pub(crate) fn stretch(self, rect: Rect, more: i32) -> Rect {
        rect.union(rect.moved(self.turn(Point::new(self.sign() * more, 0))))
    }

    /// How many pixels this side of `body` is past the facing side of `wall`: 0 if they abut.
    pub(crate) fn depth(self, body: Rect, wall: Rect) -> i32 {
        let (body, wall) = (self.turn_rect(body), self.turn_rect(wall));
        if self.is_low() {
            wall.x2 + 1 - body.x1
        } else {
            body.x2 + 1 - wall.x1
        }
    }
}

//! Points and rectangles in screen pixels.

use std::ops::{Add, Sub};

use serde::{Deserialize, Serialize};

/// A position, or the step between two.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Point {
    /// Rightwards.
    pub x: i32,
    /// Downwards.
    pub y: i32,
}

impl Point {
    /// The point (`x`, `y`).
    pub const fn new(x: i32, y: i32) -> Self {
        Self { x, y }
    }

    /// The length of a step along its longer axis.
    pub fn reach(self) -> i32 {
        self.x.abs().max(self.y.abs())
    }
}

impl Add for Point {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Point {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

/// A rectangle that includes both of its corners.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize)]
pub struct Rect {
    /// The leftmost column.
    pub x1: i32,
    /// The top row.
    pub y1: i32,
    /// The rightmost column.
    pub x2: i32,
    /// The bottom row.
    pub y2: i32,
}

impl Rect {
    /// The whole picture.
    pub const SCREEN: Self = Self::new(0, 0, ppu::WIDTH as i32 - 1, ppu::HEIGHT as i32 - 1);

    /// From (`x1`, `y1`) to (`x2`, `y2`).
    pub const fn new(x1: i32, y1: i32, x2: i32, y2: i32) -> Self {
        Self { x1, y1, x2, y2 }
    }

    /// The cell that a hardware object fills, transparent pixels included.
    pub fn of_object(drawn: &ppu::DrawnObject) -> Self {
        let (x, y) = (drawn.object.left(), drawn.object.top());
        Self::new(x, y, x + 7, y + i32::from(drawn.height) - 1)
    }

    /// The smallest rectangle that holds all of `rects`, if there are any.
    pub fn around(rects: impl IntoIterator<Item = Self>) -> Option<Self> {
        rects.into_iter().reduce(Self::union)
    }

    /// Its top left pixel.
    pub fn corner(self) -> Point {
        Point::new(self.x1, self.y1)
    }

    /// Its middle pixel, rounded up and to the left.
    pub fn centre(self) -> Point {
        Point::new((self.x1 + self.x2) >> 1, (self.y1 + self.y2) >> 1)
    }

    /// How many columns it covers.
    pub fn width(self) -> i32 {
        self.x2 - self.x1 + 1
    }

    /// How many rows it covers.
    pub fn height(self) -> i32 {
        self.y2 - self.y1 + 1
    }

    /// The same rectangle, `step` further on.
    pub fn moved(self, step: Point) -> Self {
        Self::new(
            self.x1 + step.x,
            self.y1 + step.y,
            self.x2 + step.x,
            self.y2 + step.y,
        )
    }

    /// With `margin` more pixels on every side.
    pub fn grown(self, margin: i32) -> Self {
        Self::new(
            self.x1 - margin,
            self.y1 - margin,
            self.x2 + margin,
            self.y2 + margin,
        )
    }

    /// The smallest rectangle that holds both.
    pub fn union(self, other: Self) -> Self {
        Self::new(
            self.x1.min(other.x1),
            self.y1.min(other.y1),
            self.x2.max(other.x2),
            self.y2.max(other.y2),
        )
    }

    /// The pixels that the two share, if any.
    pub fn intersection(self, other: Self) -> Option<Self> {
        self.overlaps(other).then(|| {
            Self::new(
                self.x1.max(other.x1),
                self.y1.max(other.y1),
                self.x2.min(other.x2),
                self.y2.min(other.y2),
            )
        })
    }

    /// Whether `point` is one of its pixels.
    pub fn contains(self, point: Point) -> bool {
        (self.x1..=self.x2).contains(&point.x) && (self.y1..=self.y2).contains(&point.y)
    }

    /// Whether all of `other` is inside it.
    pub(crate) fn holds(self, other: Self) -> bool {
        self.union(other) == self
    }

    /// How far above or below the middle of the screen it is.
    pub fn lines_from_middle(self) -> i32 {
        (self.centre().y - Self::SCREEN.centre().y).abs()
    }

    pub(crate) fn unless_empty(self) -> Option<Self> {
        (self.x1 <= self.x2 && self.y1 <= self.y2).then_some(self)
    }

    /// How far it goes from (0, 0) along either axis.
    pub(crate) fn reach(self) -> i32 {
        self.corner()
            .reach()
            .max(Point::new(self.x2, self.y2).reach())
    }

    /// Its pixel that is nearest to `point`.
    pub(crate) fn nearest_to(self, point: Point) -> Point {
        Point::new(
            point.x.clamp(self.x1, self.x2),
            point.y.clamp(self.y1, self.y2),
        )
    }

    /// Whether the two share a pixel.
    pub fn overlaps(self, other: Self) -> bool {
        self.x1 <= other.x2 && other.x1 <= self.x2 && self.y1 <= other.y2 && other.y1 <= self.y2
    }

    /// Whether it would share a pixel with `other` at any moment of a straight move by `step`.
    pub fn sweeps(self, step: Point, other: Self) -> bool {
        let across = meeting_times(other.x1 - self.x2, other.x2 - self.x1, step.x);
        let down = meeting_times(other.y1 - self.y2, other.y2 - self.y1, step.y);
        across.zip(down).is_some_and(|(across, down)| {
            across.0.max(down.0).max(0.0) <= across.1.min(down.1).min(1.0)
        })
    }
}

/// The first and last fraction of `step` that lie between `near` and `far`.
fn meeting_times(near: i32, far: i32, step: i32) -> Option<(f64, f64)> {
    if step == 0 {
        return (near <= 0 && 0 <= far).then_some((0.0, 1.0));
    }
    let [one, other] = [near, far].map(|edge| f64::from(edge) / f64::from(step));
    Some((one.min(other), one.max(other)))
}

#[cfg(test)]
mod tests {
    use super::*;

    const WALL: Rect = Rect::new(10, 0, 11, 20);

    #[test]
    fn a_shared_edge_pixel_is_an_overlap() {
        assert!(Rect::new(0, 0, 10, 0).overlaps(WALL));
        assert!(!Rect::new(0, 0, 9, 0).overlaps(WALL));
    }

    #[test]
    fn a_sweep_meets_only_what_lies_on_its_path() {
        let ball = Rect::new(0, 5, 3, 8);
        assert!(ball.sweeps(Point::new(20, 0), WALL));
        assert!(ball.sweeps(Point::new(20, 20), WALL));
        assert!(!ball.sweeps(Point::new(6, 0), WALL));
        assert!(!ball.sweeps(Point::new(-20, 0), WALL));
        assert!(!ball.sweeps(Point::new(14, 40), WALL));
    }
}

//! A set of offsets, such as those of one thing from another at which the two collide.

use std::collections::BTreeSet;

use hitbox::{Point, Rect};

/// A region that is open on one side is kept as far as this offset, which is beyond the screen.
const HORIZON: i32 = 168;

/// An edge of a rectangle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Side {
    Left,
    Top,
    Right,
    Bottom,
}

impl Side {
    pub const ALL: [Self; 4] = [Self::Left, Self::Top, Self::Right, Self::Bottom];

    /// How far out this edge is.
    pub fn of(self, rect: Rect) -> i32 {
        [-rect.x1, -rect.y1, rect.x2, rect.y2][self as usize]
    }

    /// The rectangle with this edge further out.
    pub fn pushed(self, mut rect: Rect, pixels: i32) -> Rect {
        match self {
            Self::Left => rect.x1 -= pixels,
            Self::Top => rect.y1 -= pixels,
            Self::Right => rect.x2 += pixels,
            Self::Bottom => rect.y2 += pixels,
        }
        rect
    }
}

/// Equal sets are equal values.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Region {
    /// The y, first x and last x of each run, in order. No two touch.
    runs: Vec<[i32; 3]>,
}

impl Region {
    pub fn from_rects(rects: impl IntoIterator<Item = Rect>) -> Self {
        let rows = |rect: Rect| (rect.y1..=rect.y2).map(move |y| [y, rect.x1, rect.x2]);
        let mut runs: Vec<_> = rects.into_iter().flat_map(rows).collect();
        runs.sort_unstable();
        runs.dedup_by(|next, run| {
            let touches = next[0] == run[0] && next[1] <= run[2] + 1;
            if touches {
                run[2] = run[2].max(next[2]);
            }
            touches
        });
        Self { runs }
    }

    /// The offsets of `b`'s position from `a`'s at which a box of one overlaps a box of the other.
    pub fn between(a: &[Rect], b: &[Rect]) -> Self {
        Self::from_rects(
            a.iter()
                .flat_map(|&a| b.iter().map(move |&b| overlapping(a, b))),
        )
    }

    fn rows(&self) -> impl Iterator<Item = Rect> {
        self.runs.iter().map(|&[y, x1, x2]| Rect::new(x1, y, x2, y))
    }

    pub fn is_empty(&self) -> bool {
        self.runs.is_empty()
    }

    /// With whatever reaches one side of `window` going on to the horizon.
    pub fn continued(&self, side: Side, window: Rect) -> Self {
        Self::from_rects(
            self.rows()
                .map(|row| match side.of(row) == side.of(window) {
                    true => side.pushed(row, HORIZON - side.of(row)),
                    false => row,
                }),
        )
    }

    pub fn is_open(&self) -> bool {
        let reaches_horizon = |bounds| Side::ALL.iter().any(|side| side.of(bounds) >= HORIZON);
        self.bounds().is_some_and(reaches_horizon)
    }

    /// Whether it is `open` with an end on the side that has none.
    pub fn closes(&self, open: &Self) -> bool {
        let is_continued = |bounds| {
            Side::ALL
                .iter()
                .any(|&side| self.continued(side, bounds) == *open)
        };
        open.is_open() && self.bounds().is_some_and(is_continued)
    }

    pub fn bounds(&self) -> Option<Rect> {
        Rect::around(self.rows())
    }

    /// Its least and greatest offset along an axis.
    pub fn span(&self, axis: usize) -> Option<[i32; 2]> {
        let Rect { x1, y1, x2, y2 } = self.bounds()?;
        Some([[x1, x2], [y1, y2]][axis])
    }

    pub fn moved(&self, step: Point) -> Self {
        Self::from_rects(self.rows().map(|row| row.moved(step)))
    }

    /// Moved, but still open on any side that it was.
    pub fn slid(&self, step: Point) -> Self {
        if !self.is_open() {
            return self.moved(step);
        }
        let slide = |edge: i32, by: i32| {
            if edge.abs() == HORIZON {
                edge
            } else {
                edge + by
            }
        };
        Self::from_rects(self.rects().into_iter().map(|Rect { x1, y1, x2, y2 }| {
            Rect::new(
                slide(x1, step.x),
                slide(y1, step.y),
                slide(x2, step.x),
                slide(y2, step.y),
            )
        }))
    }

    /// The same for any region that is this one slid.
    pub fn shape(&self) -> Option<Self> {
        let closed_edge = |[least, most]: [i32; 2]| if least == -HORIZON { most } else { least };
        let [x, y] = [self.span(0)?, self.span(1)?].map(closed_edge);
        Some(self.slid(Point::new(-x, -y)))
    }

    /// The same, seen from the other of the two.
    pub fn reversed(&self) -> Self {
        Self::from_rects(self.rows().map(reversed))
    }

    pub fn includes(&self, other: &Self) -> bool {
        other.rows().all(|row| self.covers(row))
    }

    fn covers(&self, rect: Rect) -> bool {
        (rect.y1..=rect.y2).all(|y| {
            let after = self
                .runs
                .partition_point(|run| (run[0], run[1]) <= (y, rect.x1));
            self.runs[..after]
                .last()
                .is_some_and(|run| run[0] == y && run[2] >= rect.x2)
        })
    }

    /// Few rectangles that make it up, from the top down. Each is as large as fits, so they may overlap.
    pub fn rects(&self) -> Vec<Rect> {
        let mut rects = self.largest_rects();
        rects.sort_by_key(|rect| rect.width() * rect.height());
        for rect in rects.clone() {
            let others: Vec<Rect> = rects
                .iter()
                .copied()
                .filter(|&other| other != rect)
                .collect();
            if Self::from_rects(others.iter().copied()).covers(rect) {
                rects = others;
            }
        }
        rects.sort_by_key(|rect| (rect.y1, rect.x1));
        rects
    }

    /// Every rectangle within it that cannot grow.
    fn largest_rects(&self) -> Vec<Rect> {
        let edges = |side: usize| BTreeSet::from_iter(self.runs.iter().map(|run| run[side]));
        let (rows, lefts, rights) = (edges(0), edges(1), edges(2));
        let mut rects = Vec::new();
        for &x1 in &lefts {
            for &x2 in rights.range(x1..) {
                let fits = |&y: &i32| self.covers(Rect::new(x1, y, x2, y));
                let rows: Vec<i32> = rows.iter().copied().filter(fits).collect();
                let columns = rows.chunk_by(|y, next| y + 1 == *next);
                rects.extend(columns.map(|ys| Rect::new(x1, ys[0], x2, ys[ys.len() - 1])));
            }
        }
        let can_widen = |rect: &Rect| {
            [-1, 1]
                .iter()
                .any(|&x| self.covers(rect.moved(Point::new(x, 0))))
        };
        rects.retain(|rect| !can_widen(rect));
        rects
    }

    /// The boxes of `a` that make this region with the boxes of `b`, if any do.
    pub fn boxes_against(&self, b: &[Rect]) -> Option<Vec<Rect>> {
        let bounds = Rect::around(b.iter().copied())?;
        let shrunk = |rect: Rect| {
            Rect::new(
                rect.x1 + bounds.x2,
                rect.y1 + bounds.y2,
                rect.x2 + bounds.x1,
                rect.y2 + bounds.y1,
            )
        };
        let a: Vec<Rect> = self.rects().into_iter().map(shrunk).collect();
        let are_boxes = a
            .iter()
            .all(|rect| rect.x1 <= rect.x2 && rect.y1 <= rect.y2);
        (are_boxes && Self::between(&a, b) == *self).then_some(a)
    }
}

/// The offsets of `b`'s position from `a`'s at which the two overlap.
pub(crate) fn overlapping(a: Rect, b: Rect) -> Rect {
    Rect::new(a.x1 - b.x2, a.y1 - b.y2, a.x2 - b.x1, a.y2 - b.y1)
}

fn reversed(rect: Rect) -> Rect {
    Rect::new(-rect.x2, -rect.y2, -rect.x1, -rect.y1)
}

/// As in `x -15..15, y -9..10`.
pub(crate) fn describe(rects: &[Rect]) -> String {
    /// More would not be read.
    const MAX_LISTED: usize = 3;
    let one = |rect: &Rect| {
        let edges = [rect.x1, rect.x2, rect.y1, rect.y2];
        let [x1, x2, y1, y2] = edges.map(|edge| match edge.abs() == HORIZON {
            true => String::new(),
            false => edge.to_string(),
        });
        format!("x {x1}..{x2}, y {y1}..{y2}")
    };
    match Rect::around(rects.iter().copied()) {
        None => "no offset".into(),
        Some(bounds) if rects.len() > MAX_LISTED => format!("a shape within {}", one(&bounds)),
        Some(_) => rects.iter().map(one).collect::<Vec<_>>().join(" or "),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn random_boxes(random: &mut fastrand::Rng, most: usize) -> Vec<Rect> {
        let count = random.usize(1..=most);
        let mut one = || {
            let (x, y) = (random.i32(-8..16), random.i32(-8..16));
            Rect::new(x, y, x + random.i32(0..12), y + random.i32(0..12))
        };
        (0..count).map(|_| one()).collect()
    }

    #[test]
    fn its_rectangles_make_it_up() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..300 {
            let region = Region::from_rects(random_boxes(&mut random, 5));
            assert_eq!(Region::from_rects(region.rects()), region);
        }
    }

    #[test]
    fn it_is_the_same_from_either_side() {
        let mut random = fastrand::Rng::with_seed(2);
        for _ in 0..300 {
            let (a, b) = (random_boxes(&mut random, 3), random_boxes(&mut random, 3));
            assert_eq!(Region::between(&a, &b).reversed(), Region::between(&b, &a));
        }
    }

    #[test]
    fn an_open_region_keeps_its_shape_and_its_horizon_as_it_slides() {
        let open = |x1, bottom| Region::from_rects([Rect::new(x1, -HORIZON, x1 + 9, bottom)]);
        assert_eq!(open(-4, 5).slid(Point::new(2, 3)), open(-2, 8));
        assert_eq!(open(-4, 5).shape(), open(1, -7).shape());
    }

    #[test]
    fn one_box_gives_back_the_others() {
        let ball = [Rect::new(0, 0, 15, 15)];
        let car = [
            Rect::new(2, 1, 8, 7),
            Rect::new(5, 4, 11, 11),
            Rect::new(8, 10, 13, 14),
        ];
        assert_eq!(
            Region::between(&car, &ball).boxes_against(&ball),
            Some(car.into())
        );
    }

    #[test]
    fn no_box_makes_a_region_smaller_than_the_other_box() {
        let region = Region::from_rects([Rect::new(0, 0, 3, 3)]);
        assert_eq!(region.boxes_against(&[Rect::new(0, 0, 7, 7)]), None);
    }
}

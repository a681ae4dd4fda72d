//! Which edges of a box the pointer has hold of, and where that takes them.

use egui::{CursorIcon, Pos2, Rangef};
use hitbox::{Point, Rect};

/// How near to an edge the pointer must be, in points.
const REACH: f32 = 5.0;

/// Which end of one axis is held.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum End {
    Low,
    Neither,
    High,
}

/// A hold on a box: by an edge, by a corner, or by neither, which moves it whole.
#[derive(Clone, Copy, Debug)]
pub struct Drag {
    /// Where the pointer took hold.
    pub origin: Pos2,
    ends: [End; 2],
}

impl Drag {
    /// The hold that a press at `origin` has on a box that is at `place` in the window.
    pub fn start(place: egui::Rect, origin: Pos2) -> Option<Self> {
        let end = |range: Rangef, at: f32| {
            // A small box keeps a middle to be moved by.
            let inner = range.shrink(REACH.min(range.span() / 3.0));
            match (at < inner.min, at > inner.max) {
                (true, _) => End::Low,
                (_, true) => End::High,
                _ => End::Neither,
            }
        };
        let ends = [
            end(place.x_range(), origin.x),
            end(place.y_range(), origin.y),
        ];
        place
            .expand(REACH)
            .contains(origin)
            .then_some(Self { origin, ends })
    }

    /// `rect` once the pointer has moved by `step` pixels. An edge stops at the opposite one.
    pub fn apply(self, rect: Rect, step: Point) -> Rect {
        let pull = |end, low: i32, high: i32, step: i32| match end {
            End::Low => ((low + step).min(high), high),
            End::Neither => (low, high),
            End::High => (low, (high + step).max(low)),
        };
        if self.ends == [End::Neither; 2] {
            return rect.moved(step);
        }
        let (x1, x2) = pull(self.ends[0], rect.x1, rect.x2, step.x);
        let (y1, y2) = pull(self.ends[1], rect.y1, rect.y2, step.y);
        Rect { x1, y1, x2, y2 }
    }

    pub fn cursor(self) -> CursorIcon {
        match self.ends {
            [End::Neither, End::Neither] => CursorIcon::Move,
            [_, End::Neither] => CursorIcon::ResizeHorizontal,
            [End::Neither, _] => CursorIcon::ResizeVertical,
            [x, y] if x == y => CursorIcon::ResizeNwSe,
            _ => CursorIcon::ResizeNeSw,
        }
    }
}

#[cfg(test)]
mod tests {
    use egui::pos2;

    use super::*;

    fn dragged(x: f32, y: f32, step: Point) -> Option<Rect> {
        let place = egui::Rect::from_min_max(pos2(40.0, 40.0), pos2(80.0, 80.0));
        Some(Drag::start(place, pos2(x, y))?.apply(Rect::new(10, 10, 19, 19), step))
    }

    #[test]
    fn an_edge_a_corner_and_the_middle_each_move_their_own() {
        let step = Point::new(2, 3);
        assert_eq!(dragged(38.0, 60.0, step), Some(Rect::new(12, 10, 19, 19)));
        assert_eq!(dragged(79.0, 82.0, step), Some(Rect::new(10, 10, 21, 22)));
        assert_eq!(dragged(60.0, 60.0, step), Some(Rect::new(12, 13, 21, 22)));
        assert_eq!(dragged(90.0, 60.0, step), None);
    }

    #[test]
    fn a_box_cannot_be_turned_inside_out() {
        assert_eq!(
            dragged(60.0, 40.0, Point::new(0, 50)),
            Some(Rect::new(10, 19, 19, 19))
        );
    }
}

//! How things move: velocities, trails, and what a hit did.

use hitbox::{Point, Rebound, Rect};

use super::canvas::Ink;
use super::marks::Mark;
use super::painter::{Painter, Subject};
use super::style::{HIT, MUTED, entity_ink};

/// An arrow reaches out of its entity by this many ticks' moves.
const TICKS_AHEAD: i32 = 2;
/// In game pixels. A longer arrow keeps its direction.
const LONGEST_ARROW: i32 = 24;

impl Painter<'_> {
    pub fn trails(&mut self, subject: &Subject<'_>) {
        for (index, entity) in subject.scene.entities.iter().enumerate() {
            if let Some(body) = subject.body_of(index).filter(|_| subject.is_shown(index)) {
                self.trail(
                    body,
                    subject.findings.moves_of(index),
                    entity_ink(entity.kind),
                );
            }
        }
    }

    /// A line back along `moves`, with a dot for each tick, that fades with their age in pictures.
    pub fn trail(&mut self, mut body: Rect, moves: impl Iterator<Item = (u8, Point)>, ink: Ink) {
        for (age, step) in moves.filter(|&(_, step)| step != Point::default()) {
            let earlier = body.moved(Point::default() - step);
            let [from, to] = [earlier, body].map(|rect| self.style.area_of(rect).centre());
            let ink = ink.at(90_u16.saturating_sub(age.into()));
            self.canvas.line(from, to, self.style.line, ink);
            if step.reach() * self.style.scale > 4 * self.style.line {
                self.canvas
                    .fill(Rect::default().moved(from).grown(self.style.line), ink);
            }
            body = earlier;
        }
    }

    pub fn arrows(&mut self, subject: &Subject<'_>) {
        let rebounds = &subject.rebounds;
        let entities = subject.scene.entities.iter().enumerate();
        for (index, entity) in entities.filter(|_| subject.shows(Mark::Arrows)) {
            let is_plain = subject.is_shown(index) && rebounds.iter().all(|it| it.0 != index);
            if let Some(body) = subject.body_of(index).filter(|_| is_plain) {
                self.velocity(body, entity.step, entity_ink(entity.kind));
            }
        }
        for &(entity, Rebound { before, after, .. }) in rebounds {
            if let Some(body) = subject.body_of(entity) {
                self.rebound(body, before, after.unwrap_or_default());
            }
        }
    }

    /// An arrow out of `body`.
    pub fn velocity(&mut self, body: Rect, step: Point, ink: Ink) {
        if let Some([edge, tip]) = self.ray(body, step) {
            self.arrow(edge, tip, ink);
        }
    }

    /// An arrow into `body`, and one out of it.
    pub fn rebound(&mut self, body: Rect, before: Point, after: Point) {
        if let Some([edge, tail]) = self.ray(body, Point::default() - before) {
            self.arrow(tail, edge, MUTED);
        }
        self.velocity(body, after, HIT);
    }

    /// Where a line from the middle of `body` along `step` leaves it, and where it ends.
    fn ray(&self, body: Rect, step: Point) -> Option<[Point; 2]> {
        /// In game pixels, so that even the slowest has room for its head.
        const SHORTEST: i32 = 2;
        let (area, reach) = (self.style.area_of(body), step.reach());
        let length = (SHORTEST + reach * TICKS_AHEAD).min(LONGEST_ARROW) * self.style.scale;
        let [x, y] = [step.x, step.y].map(|part| f64::from(part) / f64::from(reach));
        let inside =
            (f64::from(area.width()) / x.abs()).min(f64::from(area.height()) / y.abs()) / 2.0;
        let at = |distance: f64| {
            area.centre() + Point::new((x * distance) as i32, (y * distance) as i32)
        };
        (reach > 0).then(|| [at(inside), at(inside + f64::from(length))])
    }
}

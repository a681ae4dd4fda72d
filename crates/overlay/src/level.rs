//! The level, drawn more quietly than what moves in it: zones, and where they are touched.

use hitbox::{Point, Rect, Side, Zone, ZoneKind};

use super::canvas::Ink;
use super::marks::Mark;
use super::painter::{Painter, Subject};
use super::style::{DARK, HAZARD, LIGHT, SOLID, TRIGGER};

const SIDES: [Side; 4] = [Side::Left, Side::Right, Side::Top, Side::Bottom];
/// A zone that is off screen is marked at the edge if it is no further away than this.
const NEAR: i32 = 8;
/// So is one of which no more than this shows.
const SLIVER: i32 = 2;

pub(super) fn zone_ink(kind: ZoneKind) -> Ink {
    match kind {
        ZoneKind::Hazard => HAZARD,
        ZoneKind::Trigger => TRIGGER,
        _ => SOLID,
    }
}

/// The outermost `depth` pixels on one side of `rect`.
fn rim(rect: Rect, side: Side, depth: i32) -> Rect {
    match side {
        Side::Left => Rect {
            x2: rect.x2.min(rect.x1 + depth - 1),
            ..rect
        },
        Side::Right => Rect {
            x1: rect.x1.max(rect.x2 - depth + 1),
            ..rect
        },
        Side::Top => Rect {
            y2: rect.y2.min(rect.y1 + depth - 1),
            ..rect
        },
        Side::Bottom => Rect {
            y1: rect.y1.max(rect.y2 - depth + 1),
            ..rect
        },
    }
}

fn outwards(side: Side) -> Point {
    match side {
        Side::Left => Point::new(-1, 0),
        Side::Right => Point::new(1, 0),
        Side::Top => Point::new(0, -1),
        Side::Bottom => Point::new(0, 1),
    }
}

/// Calls `draw` with each part of `strip`, a row or a column, that none of `covers` covers.
fn uncovered(strip: Rect, covers: &[Rect], draw: &mut impl FnMut(Rect)) {
    let Some(at) = covers.iter().position(|cover| cover.overlaps(strip)) else {
        return draw(strip);
    };
    let (cover, rest) = (covers[at], &covers[at + 1..]);
    let beside = [
        Rect {
            x2: cover.x1 - 1,
            ..strip
        },
        Rect {
            x1: cover.x2 + 1,
            ..strip
        },
        Rect {
            y2: cover.y1 - 1,
            ..strip
        },
        Rect {
            y1: cover.y2 + 1,
            ..strip
        },
    ];
    for part in beside
        .into_iter()
        .filter(|part| part.width() > 0 && part.height() > 0)
    {
        uncovered(part, rest, draw);
    }
}

/// The side of the screen that a zone lies just beyond, and the screen's pixels that face it.
pub(super) fn beyond_edge(zone: &Zone) -> Option<(Side, Rect)> {
    if zone.kind.stops() || zone.rect.overlaps(Rect::SCREEN.grown(-SLIVER)) {
        return None;
    }
    SIDES.into_iter().find_map(|side| {
        let Point { x, y } = outwards(side);
        let nearer = zone
            .rect
            .union(zone.rect.moved(Point::new(-x * NEAR, -y * NEAR)));
        Some((side, nearer.intersection(rim(Rect::SCREEN, side, 1))?))
    })
}

impl Painter<'_> {
    pub fn level(&mut self, subject: &Subject<'_>) {
        let (shows_zones, findings) = (subject.shows(Mark::Zones), subject.findings);
        let touches = if subject.shows(Mark::Touches) {
            &findings.touches[..]
        } else {
            &[]
        };
        let mut alike = Vec::new();
        for run in findings.zones.chunk_by(|one, next| one.kind == next.kind) {
            let kind = run[0].kind;
            alike.clear();
            alike.extend(
                findings
                    .zones
                    .iter()
                    .filter(|it| it.kind == kind)
                    .map(|it| it.rect),
            );
            for zone in run {
                let lit = || {
                    touches
                        .iter()
                        .filter(|touch| touch.zone == zone.name)
                        .map(|it| it.area)
                };
                if let Some((side, facing)) = beyond_edge(zone) {
                    let is_lit = lit().any(|area| area.overlaps(zone.rect));
                    if shows_zones || is_lit {
                        self.edge_marker(facing, side, kind, is_lit);
                    }
                    continue;
                }
                if shows_zones {
                    self.zone(zone.rect, kind, zone.closed_side, &alike);
                }
                for area in lit().filter_map(|area| area.intersection(zone.rect)) {
                    self.touch(area, zone.rect, kind);
                }
            }
        }
    }

    /// One rectangle of a zone. It has no outline where one of `alike` goes on from it.
    pub fn zone(&mut self, rect: Rect, kind: ZoneKind, closed_side: Option<Side>, alike: &[Rect]) {
        let (ink, area, style) = (zone_ink(kind), self.style.area_of(rect), self.style);
        match kind {
            ZoneKind::Trigger => self.canvas.fill(area, ink.at(14)),
            ZoneKind::Hazard => self.canvas.hatch(area, 1, 2 * style.rhythm(), ink.at(60)),
            _ => {}
        }
        for side in SIDES
            .into_iter()
            .filter(|&side| closed_side.is_none_or(|it| it == side))
        {
            let step = outwards(side);
            let Some(outside) = rim(rect, side, 1).moved(step).intersection(Rect::SCREEN) else {
                continue;
            };
            uncovered(outside, alike, &mut |part| {
                let edge = style.area_of(part.moved(Point::default() - step));
                let line = rim(edge, side, style.line);
                if kind == ZoneKind::Solid && style.scale > 1 {
                    // A shade on the inner side tells the wall from the room.
                    let depth = Point::new(step.x * style.scale, step.y * style.scale);
                    self.canvas
                        .fill(edge.union(edge.moved(Point::default() - depth)), ink.at(30));
                }
                match kind {
                    ZoneKind::OneWay | ZoneKind::Trigger => self.dashed(line, ink),
                    _ => self.canvas.fill(line, ink),
                }
            });
        }
    }

    /// Lights the part of a zone that is touched: the whole of one that is entered.
    pub fn touch(&mut self, area: Rect, zone: Rect, kind: ZoneKind) {
        if !kind.stops() {
            let whole = self.style.area_of(zone);
            self.canvas.fill(whole, zone_ink(kind).at(35));
            return self.canvas.outline(whole, self.style.bold, zone_ink(kind));
        }
        // Only the wall's face, however deep the entity is in it.
        let faces = SIDES
            .into_iter()
            .filter_map(|side| rim(zone, side, 1).intersection(area));
        if let Some(face) = faces.max_by_key(|face| face.width() + face.height()) {
            let face = self.style.area_of(face);
            if self.style.has_casing() {
                self.canvas.outline(face.grown(1), 1, DARK.at(55));
            }
            self.canvas
                .fill(face, if self.style.has_casing() { LIGHT } else { DARK });
        }
    }

    /// A bar along the screen's pixels that face a zone, with a pointer towards it.
    pub fn edge_marker(&mut self, facing: Rect, side: Side, kind: ZoneKind, is_lit: bool) {
        let (ink, bar, step) = (zone_ink(kind), self.style.area_of(facing), outwards(side));
        let inwards = |distance: i32| Point::new(-step.x * distance, -step.y * distance);
        let size = 2 * self.style.scale + 1;
        if is_lit {
            self.canvas
                .fill(bar.union(bar.moved(inwards(2 * size))), ink.at(60));
        }
        self.canvas.fill(bar, ink);
        let tip = Rect::default().moved(bar.centre() + inwards(self.style.scale + 1));
        for row in 0..size {
            let along = Point::new(step.y.abs() * row, step.x.abs() * row);
            let [one, other] =
                [along, Point::default() - along].map(|end| tip.moved(inwards(row) + end));
            self.canvas.fill(one.union(other), ink);
        }
    }
}

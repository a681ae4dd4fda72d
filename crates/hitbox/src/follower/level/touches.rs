//! Whether an entity is in a zone, was stopped by it, or passed through it.

use super::{Level, WALL};
use crate::follower::survey;
use crate::follower::ticks::{Sighting, Tested, Track};
use crate::profile::level::{Limit, ZoneTable};
use crate::scene::mirror;
use crate::{Findings, Point, Rect, Side, Sweep, Touch, WallTunnel};

const SIDES: [Side; 4] = [Side::Left, Side::Right, Side::Top, Side::Bottom];

impl Level<'_> {
    /// The entities that a zone acts on, each with its member.
    pub(super) fn subjects(&self, zone: &ZoneTable) -> impl Iterator<Item = (usize, usize)> {
        let entities = self.entered.iter().copied().enumerate();
        entities.filter(|&(_, id)| zone.acts_on(self.binding.members[id].kind))
    }

    /// What the game tests against a zone, from a member's position.
    fn sensors(
        &self,
        zone: &ZoneTable,
        id: usize,
        sighting: Sighting,
    ) -> impl Iterator<Item = Rect> {
        let member = &self.binding.members[id];
        let sizes = self.binding.kind_of(member).mirror_sizes(sighting.flipped);
        let own = zone
            .sensor
            .is_empty()
            .then(|| survey::boxes(self.binding, self.sample, member, sighting, None));
        let given = zone.sensor.iter().map(move |area| mirror(area.0, sizes));
        given.chain(own.into_iter().flatten().map(|(_, rect)| rect))
    }

    pub(super) fn bounds(&self, zone: &ZoneTable, id: usize, sighting: Sighting) -> Option<Rect> {
        Rect::around(self.sensors(zone, id, sighting))
    }

    /// Adds the touches and tunnels of a zone that is made of `rects`.
    pub(super) fn meet(&self, zone: &ZoneTable, rects: &[Rect], findings: &mut Findings) {
        for (entity, id) in self.subjects(zone) {
            let Some(way) = Way::of(&self.tracks[id]) else {
                continue;
            };
            let bounds = || self.bounds(zone, id, way.now.sighting);
            let (name, kind) = (zone.name.0, zone.kind);
            let touched = match &zone.limit {
                Some(limit) => self.at_limit(zone, limit, way).map(|side| {
                    let body = bounds().unwrap_or_default().moved(way.position());
                    side.stretch(body, way.last_step().reach() + 1)
                }),
                None => Rect::around(self.sensors(zone, id, way.now.sighting).flat_map(|sensor| {
                    let near = sensor.moved(way.position()).grown(way.leeway());
                    let rects = rects.iter().filter(move |rect| rect.overlaps(near));
                    rects.filter_map(move |&rect| way.touch(sensor, rect, zone))
                })),
            };
            if let Some(area) = touched {
                findings.touches.push(Touch {
                    entity,
                    zone: name,
                    kind,
                    area,
                });
            } else if let Some(last) = way
                .last
                .filter(|_| zone.limit.is_none() && way.step().reach() > 1)
                && let Some(bounds) = bounds()
            {
                let [from, to] =
                    [last.sighting.position, way.position()].map(|at| bounds.moved(at));
                let was_clear = || !rects.iter().any(|rect| rect.overlaps(from));
                if rects
                    .iter()
                    .any(|&rect| passes_through([from, to], rect, zone))
                    && was_clear()
                {
                    let sweep = Sweep { entity, from, to };
                    findings.wall_tunnels.push(WallTunnel {
                        sweep,
                        zone: name,
                        kind,
                    });
                }
            }
        }
    }

    /// The side on which an entity is at a limit, or was turned back by one.
    fn at_limit(&self, zone: &ZoneTable, limit: &Limit, way: Way) -> Option<Side> {
        let mut limits = self.limits(zone, limit);
        let (side, ..) = limits.find(|&(side, at, gap)| {
            let excess = |point: Point| side.sign() * (side.turn(point).x - at);
            let is_open = |point| {
                gap.is_some_and(|[first, last]| (first..=last).contains(&side.turn(point).y))
            };
            // Games look for the gap before the move or after it.
            let open = [way.now.previous, way.position()].map(is_open);
            let is_there = match excess(way.position()) {
                ..0 => false,
                0 => open != [true; 2],
                // What is far past a wall has been put away there.
                past => open == [false; 2] && (past <= WALL || !zone.kind.stops()),
            };
            let was_put_there = way.last.is_some_and(|last| {
                excess(way.now.previous) == 0 && excess(last.sighting.position) != 0
            });
            let bounced = way
                .turned_from(side)
                .is_some_and(|heading| excess(heading) > 0);
            is_there || (!open[0] && (was_put_there || bounced))
        })?;
        Some(side)
    }
}

/// An entity in its last two ticks.
#[derive(Clone, Copy)]
struct Way {
    now: Tested,
    last: Option<Tested>,
}

impl Way {
    fn of(track: &Track) -> Option<Self> {
        Some(Self {
            now: track.this_tick?,
            last: track.last_tick,
        })
    }

    fn position(self) -> Point {
        self.now.sighting.position
    }

    fn step(self) -> Point {
        self.last.map_or_else(Point::default, |last| {
            self.position() - last.sighting.position
        })
    }

    fn last_step(self) -> Point {
        self.last.map_or_else(Point::default, |last| {
            last.sighting.position - last.previous
        })
    }

    /// How far from its boxes something may be that it touched in this tick.
    fn leeway(self) -> i32 {
        1 + self.step().reach() + self.last_step().reach()
    }

    /// Where it would be now, if it was heading for `side` and has turned back.
    fn turned_from(self, side: Side) -> Option<Point> {
        let towards = |step| side.sign() * side.turn(step).x;
        let has_turned = towards(self.last_step()) > 0 && towards(self.step()) < 0;
        has_turned.then_some(self.last?.sighting.position + self.last_step())
    }

    /// The part of `rect` that a box with the offsets `sensor` is in, leans on or bounced off.
    fn touch(self, sensor: Rect, rect: Rect, zone: &ZoneTable) -> Option<Rect> {
        let body = sensor.moved(self.position());
        let closed = zone.closed_side();
        let inside = body.intersection(rect).filter(|_| closed.is_none());
        if inside.is_some() || !zone.kind.stops() {
            return inside;
        }
        let mut sides = SIDES
            .into_iter()
            .filter(|side| closed.is_none_or(|it| it == side.opposite()));
        sides.find_map(|side| {
            // A platform holds what has sunk a pixel into it, but not what is jumping through.
            let depth = side.depth(body, rect);
            let is_leaving = closed.is_some() && side.sign() * side.turn(self.step()).x < 0;
            let leaning = side
                .stretch(body, 1)
                .intersection(rect)
                .filter(|_| depth <= 1 && !is_leaving);
            let bounced = || sensor.moved(self.turned_from(side)?).intersection(rect);
            leaning.or_else(|| bounced().filter(|_| depth <= 0))
        })
    }
}

/// Whether a box went from one side of `rect` to the other. Cutting a corner does not count, as
/// games move along one axis at a time.
fn passes_through([from, to]: [Rect; 2], rect: Rect, zone: &ZoneTable) -> bool {
    let crosses = |side: &Side| {
        zone.closed_side()
            .is_none_or(|closed| closed == side.opposite())
            && side.depth(from, rect) <= 0
            && side.opposite().depth(to, rect) <= 0
    };
    SIDES.iter().any(crosses) && from.sweeps(to.corner() - from.corner(), rect)
}

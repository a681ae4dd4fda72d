//! Lays a profile's zones over a picture, and finds the entities that meet them.

mod grid;
mod touches;
mod view;

use bus::Machine;

use self::grid::{Grid, Merger};
use self::view::View;
use super::binding::Binding;
use super::survey::nearest_to_zero;
use super::ticks::Track;
use crate::profile::document::Document;
use crate::profile::level::{Limit, ZoneTable};
use crate::profile::value::{Sample, Value};
use crate::{Findings, Point, Rect, Side, Zone, ZoneKind};

/// The picture, and as much of the level around it as is listed.
const SURROUNDINGS: Rect = Rect::new(-16, -16, Rect::SCREEN.x2 + 16, Rect::SCREEN.y2 + 16);
/// A limit's wall goes to the edge of the picture, and is at least this thick.
const WALL: i32 = 8;

/// Lays out one picture after another in the same memory.
#[derive(Clone, Debug, Default)]
pub(super) struct Surveyor {
    view: View,
    merger: Merger,
}

/// What the level of one picture is found from.
pub(super) struct Level<'a> {
    pub binding: &'a Binding,
    pub machine: &'a Machine,
    pub sample: &'a Sample,
    pub tracks: &'a [Track],
    /// The member that each of the scene's entities is.
    pub entered: &'a [usize],
}

/// Whether any zone depends on the picture or the game's memory, and not only on a sample.
pub(super) fn follows_picture(document: &Document) -> bool {
    document.zones.iter().any(|zone| is_in_view(zone, document))
}

/// Whether a zone is part of a level that a status bar may cover.
fn is_in_view(zone: &ZoneTable, document: &Document) -> bool {
    let scrolls = document.camera.is_given() && zone.camera != Some(false);
    scrolls || zone.tiles.is_some() || zone.map.is_some()
}

impl Surveyor {
    /// Adds the zones, touches and tunnels through walls to `findings`.
    pub fn describe(&mut self, level: &Level<'_>, findings: &mut Findings) {
        let document = level.binding.document();
        if document.zones.is_empty() || !level.machine.picture().lcd_on() {
            return;
        }
        if follows_picture(document) {
            let camera = level.camera().filter(|_| document.camera.is_given());
            self.view.find(
                level.machine.picture(),
                camera,
                document.camera.view.map(|it| it.0),
            );
        }
        for zone in document
            .zones
            .iter()
            .filter(|zone| zone.when.pass(level.sample, 0))
        {
            let view = if is_in_view(zone, document) {
                self.view.area
            } else {
                Some(SURROUNDINGS)
            };
            let Some(view) = view else { continue };
            self.merger.clear();
            if zone.kind == ZoneKind::OneWay {
                // A game's list of what stops a fall often has its solid tiles too.
                let solid = findings
                    .zones
                    .iter()
                    .filter(|it| it.kind == ZoneKind::Solid);
                self.merger.taken.extend(solid.map(|it| it.rect));
            }
            self.lay_out(level, zone, view);
            level.meet(zone, &self.merger.rects, findings);
            let shown = self
                .merger
                .rects
                .iter()
                .filter(|_| zone.shown != Some(false));
            findings.zones.extend(shown.filter_map(|rect| {
                let (name, kind, closed_side) = (zone.name.0, zone.kind, zone.closed_side());
                Some(Zone {
                    name,
                    kind,
                    closed_side,
                    rect: rect.intersection(view)?,
                })
            }));
        }
    }

    fn lay_out(&mut self, level: &Level<'_>, zone: &ZoneTable, view: Rect) {
        if let Some(tiles) = &zone.tiles {
            for band in self.view.level_bands() {
                self.merger
                    .add_tiles(level.machine, band, |tile| tiles.contains(tile));
            }
        } else if let Some(name) = &zone.map {
            let map = &level.binding.document().maps[name];
            let camera = match &map.scroll[..] {
                [x, y] => (x.read(level.sample, 0).zip(y.read(level.sample, 0)))
                    .and_then(|(x, y)| self.view.scroll_near(Point::new(x, y))),
                _ if zone.camera == Some(false) => Some(Point::default()),
                _ => level.camera(),
            };
            if let Some(grid) = camera.and_then(|camera| Grid::new(map, level.sample, camera)) {
                let test = zone.cells.as_ref();
                let belongs = |cell| test.map_or(cell != 0, |test| test.accepts(cell));
                self.merger.add_cells(level.machine, &grid, view, belongs);
            }
        } else if let Some(limit) = &zone.limit {
            level.walls(zone, limit, &mut self.merger.rects);
        } else {
            let members = 0..usize::from(zone.count.unwrap_or(1));
            for member in members.filter(|&member| zone.active.pass(level.sample, member)) {
                let areas = zone.boxes.as_deref().unwrap_or_default().iter();
                let rects = areas.filter_map(|area| area.read(level.sample, member));
                let on_screen = |rect: Rect| Some(rect.moved(level.scroll(zone, rect.centre())?));
                self.merger.rects.extend(rects.filter_map(on_screen));
            }
        }
    }
}

impl Level<'_> {
    /// The world position of the picture's top left pixel.
    fn camera(&self) -> Option<Point> {
        let along = |camera: &Option<Value>| {
            let Some(camera) = camera else { return Some(0) };
            let (at, period) = (camera.read(self.sample, 0)?, camera.period());
            // A wide camera that has gone a little past the level's start has wrapped around.
            let is_before_start = period > 256 && at > period - ppu::WIDTH as i32;
            Some(if is_before_start { at - period } else { at })
        };
        let camera = &self.binding.document().camera;
        Some(Point::new(along(&camera.x)?, along(&camera.y)?))
    }

    /// The step that takes a point of a zone from the world to the screen, wrapping as entities do.
    fn scroll(&self, zone: &ZoneTable, point: Point) -> Option<Point> {
        let along = |camera: &Option<Value>, world: i32, middle: i32| {
            let Some(camera) = camera.as_ref().filter(|_| zone.camera != Some(false)) else {
                return Some(0);
            };
            let from_middle = world - camera.read(self.sample, 0)? - middle;
            Some(middle + nearest_to_zero(from_middle, camera.period()) - world)
        };
        let (camera, middle) = (&self.binding.document().camera, Rect::SCREEN.centre());
        Some(Point::new(
            along(&camera.x, point.x, middle.x)?,
            along(&camera.y, point.y, middle.y)?,
        ))
    }

    /// Each of a zone's limits on screen, with the positions along it that it leaves open.
    fn limits(
        &self,
        zone: &ZoneTable,
        limit: &Limit,
    ) -> impl Iterator<Item = (Side, i32, Option<[i32; 2]>)> {
        limit.sides().filter_map(move |(side, amount)| {
            let at = amount.read(self.sample, 0)?;
            let gap = zone
                .gap
                .and_then(|gap| if side.is_upright() { gap.y } else { gap.x });
            let point = side.turn(Point::new(at, gap.map_or(0, |gap| gap.first)));
            let step = side.turn(self.scroll(zone, point)?);
            Some((
                side,
                at + step.x,
                gap.map(|gap| [gap.first + step.y, gap.last + step.y]),
            ))
        })
    }

    /// Adds the walls that an entity at each limit would lean on.
    fn walls(&self, zone: &ZoneTable, limit: &Limit, walls: &mut Vec<Rect>) {
        let kinds = self.binding.document().entities.iter().enumerate();
        let fixed = || {
            kinds
                .filter(|&(kind, _)| zone.acts_on(kind))
                .find_map(|(_, it)| it.extent)
        };
        let read = || {
            self.subjects(zone)
                .find_map(|(_, id)| self.bounds(zone, id, self.tracks[id].drawn?))
        };
        let sensor = Rect::around(zone.sensor.iter().map(|area| area.0));
        let body = sensor.or_else(fixed).or_else(read).unwrap_or_default();
        for (side, at, gap) in self.limits(zone, limit) {
            let (body, screen) = (side.turn_rect(body), side.turn_rect(Rect::SCREEN));
            let (x1, x2) = match side.is_low() {
                true => (screen.x1.min(at + body.x1 - WALL), at + body.x1 - 1),
                false => (at + body.x2 + 1, screen.x2.max(at + body.x2 + WALL)),
            };
            let wall = Rect { x1, x2, ..screen };
            let parts = match gap {
                Some([first, last]) => [
                    Some(Rect {
                        y2: first + body.y1 - 1,
                        ..wall
                    }),
                    Some(Rect {
                        y1: last + body.y2 + 1,
                        ..wall
                    }),
                ],
                None => [Some(wall), None],
            };
            let parts = parts.into_iter().flatten().filter_map(Rect::unless_empty);
            walls.extend(parts.map(|part| side.turn_rect(part)));
        }
    }
}

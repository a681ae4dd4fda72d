//! The geometry of a scene, drawn: boxes, contacts, ghosts, tunnels and dropped objects.

use hitbox::{Point, Rect, Scene, Sweep};
use ppu::DrawnObject;

use super::canvas::{Canvas, Ink};
use super::style::{BOX, DARK, FAULT, FILL, HIT, MUTED, PIXEL, Style, entity_ink};
use super::{Image, Overlay};

/// How many shared areas and tunnels are drawn. A heap of entities, such as an array whose profile
/// lacks `active`, has a hundred thousand, which would take seconds and show nothing more.
pub(super) const MOST_PAIR_MARKS: usize = 128;

/// How closely an entity is involved with another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Touch {
    Apart,
    /// Boxes or pixels overlap, but the game counts no hit.
    Contact,
    Hit,
}

/// Each entity's closest involvement. Pairs that the game never tests do not count.
pub(super) fn touches(scene: &Scene) -> Vec<Touch> {
    let mut touches = vec![Touch::Apart; scene.entities.len()];
    for contact in scene.contacts.iter().filter(|contact| contact.collides) {
        let is_hit = contact.game.unwrap_or(contact.hit);
        let touch = if is_hit { Touch::Hit } else { Touch::Contact };
        for entity in [contact.a, contact.b] {
            touches[entity] = touches[entity].max(touch);
        }
    }
    touches
}

/// A box to draw.
struct Shape {
    area: Rect,
    ink: Ink,
    touch: Touch,
}

/// A canvas that takes game coordinates.
pub(super) struct Painter<'a> {
    pub canvas: Canvas<'a>,
    pub style: Style,
}

impl<'a> Painter<'a> {
    pub fn new(image: &'a mut Image) -> Self {
        Self {
            style: Style::new(image.size()),
            canvas: Canvas(image),
        }
    }

    /// Draws from the back to the front, so that no fill dims an outline.
    pub fn geometry(&mut self, scene: &Scene, overlay: Overlay) {
        let shapes = self.shapes(scene, overlay);
        for tunnel in scene.tunnels.iter().take(MOST_PAIR_MARKS) {
            self.swept_path(tunnel.a);
            self.swept_path(tunnel.b);
        }
        shapes.iter().for_each(|shape| self.interior(shape));
        if overlay == Overlay::Game {
            self.shared_areas(scene);
            self.ghosts(scene);
        }
        self.overlapping_pixels(scene);
        shapes.iter().for_each(|shape| self.casing(shape.area));
        shapes.iter().for_each(|shape| self.border(shape));
        // At the game's own resolution, outlines are as wide as the pixels that they would hide.
        if self.style.scale == 1 {
            self.overlapping_pixels(scene);
        }
        for drawn in &scene.objects {
            self.dropped_rows(drawn);
        }
    }

    fn shapes(&self, scene: &Scene, overlay: Overlay) -> Vec<Shape> {
        let touches = touches(scene);
        let shape = |rect, owner: Option<usize>| Shape {
            area: self.style.area_of(rect),
            ink: owner.map_or(MUTED, |index| entity_ink(scene.entities[index].kind)),
            touch: owner.map_or(Touch::Apart, |index| touches[index]),
        };
        let mut shapes = Vec::new();
        if overlay == Overlay::Sprites {
            let owned = scene.objects.iter().zip(&scene.owners);
            let drawn = owned.filter(|(drawn, _)| drawn.drawn_rows != 0);
            shapes.extend(drawn.map(|(drawn, &owner)| shape(Rect::of_object(drawn), owner)));
        } else {
            for (index, entity) in scene.entities.iter().enumerate() {
                let boxes = scene.boxes_of(entity).iter();
                shapes.extend(boxes.map(|hitbox| shape(hitbox.rect, Some(index))));
            }
        }
        shapes
    }

    fn interior(&mut self, &Shape { area, ink, touch }: &Shape) {
        let (line, rhythm) = (self.style.line, self.style.rhythm());
        self.canvas.fill(area, ink.at(FILL));
        if touch == Touch::Hit {
            // Two tones, so that one of them shows on any shade.
            self.canvas.hatch(area, 2 * line, 3 * rhythm, DARK.at(25));
            self.canvas.hatch(area, line, 3 * rhythm, HIT);
        }
    }

    fn casing(&mut self, area: Rect) {
        if self.style.has_casing() {
            self.canvas.outline(area.grown(1), 1, DARK.at(55));
        }
    }

    /// An outline is bold in contact, and yellow too in a hit.
    fn border(&mut self, &Shape { area, ink, touch }: &Shape) {
        let Style { line, bold, .. } = self.style;
        let ink = if touch == Touch::Hit { HIT } else { ink };
        if touch == Touch::Apart {
            self.canvas.outline(area, line, ink);
        } else if bold > line {
            self.canvas.outline(area, bold, ink);
        } else {
            // With no room to grow, it takes turns with a dark line.
            self.canvas.outline(area, line, DARK);
            self.canvas.dashes(area, line, 2 * line, ink);
        }
    }

    /// Tints where the boxes of a colliding pair overlap.
    fn shared_areas(&mut self, scene: &Scene) {
        let touching = scene.contacts.iter().filter(|it| it.boxes && it.collides);
        let pairs = touching.flat_map(|contact| {
            let [a, b] = [contact.a, contact.b].map(|index| scene.boxes_of(&scene.entities[index]));
            a.iter()
                .flat_map(move |a| b.iter().map(|b| (a.rect, b.rect)))
        });
        let areas = pairs.filter_map(|(a, b)| a.intersection(b)?.intersection(Rect::SCREEN));
        for shared in areas.take(MOST_PAIR_MARKS) {
            self.canvas.fill(self.style.area_of(shared), BOX.at(35));
        }
    }

    fn overlapping_pixels(&mut self, scene: &Scene) {
        for &Point { x, y } in &scene.overlap {
            let area = self.style.area_of(Rect::new(x, y, x, y));
            self.canvas.fill(area, PIXEL.at(70));
        }
    }

    /// Dashes the boxes where the game tested an entity, if that is not where it is drawn.
    fn ghosts(&mut self, scene: &Scene) {
        for entity in &scene.entities {
            for rect in scene.ghost_of(entity) {
                self.dashed(self.style.area_of(rect), entity_ink(entity.kind));
            }
        }
    }

    fn dashed(&mut self, area: Rect, ink: Ink) {
        let (line, rhythm) = (self.style.line, self.style.rhythm());
        self.canvas.dashes(area, line, rhythm, ink);
    }

    /// Shades the way that an entity came, with an arrow along it.
    fn swept_path(&mut self, sweep: Sweep) {
        if sweep.from == sweep.to {
            return;
        }
        let [from, to] = [sweep.from, sweep.to].map(|rect| self.style.area_of(rect));
        self.canvas.sweep(from, to, FAULT.at(30));
        self.dashed(from, FAULT);
        let (tail, tip) = (from.centre(), to.centre());
        self.canvas.line(tail, tip, self.style.line, FAULT);
        let back = f64::from(tail.y - tip.y).atan2(f64::from(tail.x - tip.x));
        let barb = f64::from(self.style.rhythm() * 3 / 2);
        for angle in [back - 0.6, back + 0.6] {
            let step = Point::new((barb * angle.cos()) as i32, (barb * angle.sin()) as i32);
            self.canvas.line(tip, tip + step, self.style.line, FAULT);
        }
    }

    /// Crosses out the part of an object that was lost to the limit of ten a line.
    fn dropped_rows(&mut self, drawn: &DrawnObject) {
        let Some(lost) = dropped_part(drawn) else {
            return;
        };
        let area @ Rect { x1, y1, x2, y2 } = self.style.area_of(lost);
        self.canvas.fill(area, FAULT.at(FILL));
        self.dashed(area, FAULT);
        for (left, right) in [(y1, y2), (y2, y1)] {
            let (from, to) = (Point::new(x1, left), Point::new(x2, right));
            self.canvas.line(from, to, self.style.line, FAULT);
        }
    }
}

/// From the first row that an object lost to the last.
pub(super) fn dropped_part(drawn: &DrawnObject) -> Option<Rect> {
    let cell = Rect::of_object(drawn);
    Some(Rect {
        y1: cell.y1 + drawn.dropped_rows.trailing_zeros() as i32,
        y2: cell.y1 + drawn.dropped_rows.checked_ilog2()? as i32,
        ..cell
    })
}

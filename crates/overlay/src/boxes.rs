//! The geometry of a scene, drawn: boxes, contacts, ghosts, tunnels and dropped objects.

use hitbox::{Point, Rect, Scene, Sweep};
use ppu::DrawnObject;

use super::canvas::{Ink, rect_at};
use super::painter::{Closeness, MOST_PAIR_MARKS, Painter, Subject};
use super::style::{BOX, DARK, FAULT, FILL, HIT, MUTED, PIXEL, entity_ink};

/// A box to draw.
pub(super) struct Shape {
    pub area: Rect,
    pub ink: Ink,
    pub closeness: Closeness,
    pub is_guess: bool,
}

impl Subject<'_> {
    /// The ways of those that passed through something. Guesses do that all the time, and show it
    /// only while they are shown themselves.
    pub fn tunnels(&self) -> impl Iterator<Item = [Sweep; 2]> {
        let pairs = self.scene.tunnels.iter().map(|tunnel| [tunnel.a, tunnel.b]);
        let walls = self.findings.wall_tunnels.iter().map(|tunnel| {
            let sweep = tunnel.sweep;
            [
                sweep,
                Sweep {
                    from: sweep.to,
                    ..sweep
                },
            ]
        });
        let is_shown = |ways: &[Sweep; 2]| ways.iter().all(|way| self.is_shown(way.entity));
        pairs.chain(walls).filter(is_shown).take(MOST_PAIR_MARKS)
    }
}

impl Painter<'_> {
    /// Draws from the back to the front, so that no fill dims an outline.
    pub fn boxes(&mut self, subject: &Subject<'_>) {
        let (scene, shapes) = (subject.scene, self.shapes(subject));
        subject
            .tunnels()
            .flatten()
            .for_each(|sweep| self.swept_path(sweep));
        shapes.iter().for_each(|shape| self.interior(shape));
        if !subject.shows_objects {
            self.shared_areas(subject);
            self.ghosts(scene);
        }
        self.overlapping_pixels(scene);
        shapes.iter().for_each(|shape| self.casing(shape));
        shapes.iter().for_each(|shape| self.border(shape));
        // At the game's own resolution, outlines are as wide as the pixels that they would hide.
        if self.style.scale == 1 {
            self.overlapping_pixels(scene);
        }
        for drawn in &scene.objects {
            self.dropped_rows(drawn);
        }
    }

    fn shapes(&self, subject: &Subject<'_>) -> Vec<Shape> {
        let scene = subject.scene;
        let shape = |rect, owner: Option<usize>| Shape {
            area: self.style.area_of(rect),
            ink: owner.map_or(MUTED, |index| entity_ink(scene.entities[index].kind)),
            closeness: owner.map_or(Closeness::Apart, |index| subject.closeness[index]),
            is_guess: !subject.shows_objects && owner.is_some_and(|index| subject.is_guess(index)),
        };
        let mut shapes = Vec::with_capacity(scene.boxes.len());
        if subject.shows_objects {
            let owned = scene.objects.iter().zip(&scene.owners);
            let drawn = owned.filter(|(drawn, _)| drawn.drawn_rows != 0);
            shapes.extend(drawn.map(|(drawn, &owner)| shape(Rect::of_object(drawn), owner)));
        } else {
            for (index, entity) in scene
                .entities
                .iter()
                .enumerate()
                .filter(|it| subject.is_shown(it.0))
            {
                let boxes = scene.boxes_of(entity).iter();
                shapes.extend(boxes.map(|hitbox| shape(hitbox.rect, Some(index))));
            }
        }
        shapes
    }

    pub fn interior(
        &mut self,
        &Shape {
            area,
            ink,
            closeness,
            is_guess,
        }: &Shape,
    ) {
        let (line, rhythm) = (self.style.line, self.style.rhythm());
        if !is_guess {
            self.canvas.fill(area, ink.at(FILL));
        }
        if closeness == Closeness::Hit {
            // Two tones, so that one of them shows on any shade.
            self.canvas.hatch(area, 2 * line, 3 * rhythm, DARK.at(25));
            self.canvas.hatch(area, line, 3 * rhythm, HIT);
        }
    }

    pub fn casing(&mut self, shape: &Shape) {
        match shape.is_guess {
            _ if !self.style.has_casing() => {}
            true => self.corners(shape.area.grown(1), 1, DARK.at(55)),
            false => self.canvas.outline(shape.area.grown(1), 1, DARK.at(55)),
        }
    }

    /// An outline is bold in contact, and yellow too in a hit. A guess has only its corners.
    pub fn border(
        &mut self,
        &Shape {
            area,
            ink,
            closeness,
            is_guess,
        }: &Shape,
    ) {
        let (line, bold) = (self.style.line, self.style.bold);
        let ink = if closeness == Closeness::Hit {
            HIT
        } else {
            ink
        };
        if is_guess {
            self.corners(
                area,
                if closeness == Closeness::Apart {
                    line
                } else {
                    bold
                },
                ink,
            );
        } else if closeness == Closeness::Apart {
            self.canvas.outline(area, line, ink);
        } else if bold > line {
            self.canvas.outline(area, bold, ink);
        } else {
            // With no room to grow, it takes turns with a dark line.
            self.canvas.outline(area, line, DARK);
            self.canvas.dashes(area, line, 2 * line, ink);
        }
    }

    fn corners(&mut self, area: Rect, thickness: i32, ink: Ink) {
        let arm = |side: i32| {
            (side / 4)
                .clamp(1, 4 * self.style.scale)
                .max(thickness + 1)
                .min(side)
        };
        for (width, height) in [
            (arm(area.width()), thickness),
            (thickness, arm(area.height())),
        ] {
            for x in [area.x1, area.x2 + 1 - width] {
                for y in [area.y1, area.y2 + 1 - height] {
                    self.canvas
                        .fill(rect_at(Point::new(x, y), width, height), ink);
                }
            }
        }
    }

    /// Tints where the boxes of a colliding pair overlap.
    fn shared_areas(&mut self, subject: &Subject<'_>) {
        let scene = subject.scene;
        let touching = scene
            .contacts
            .iter()
            .filter(|it| it.boxes && it.collides && !subject.involves_guess([it.a, it.b]));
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

    /// Shades the way that an entity came, with an arrow along it.
    pub fn swept_path(&mut self, sweep: Sweep) {
        if sweep.from == sweep.to {
            return;
        }
        let [from, to] = [sweep.from, sweep.to].map(|rect| self.style.area_of(rect));
        self.canvas.sweep(from, to, FAULT.at(30));
        self.dashed(from, FAULT);
        self.arrow(from.centre(), to.centre(), FAULT);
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

//! The art and boxes of one entity in one pose.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use bus::Machine;
use ppu::DrawnObject;

use super::{PoseReport, without_index};
use crate::pixels::opaque_pixels;
use crate::{Label, Point, Rect, Scene};

/// A pose shows several looks: frames of animation, and pictures that caught it half updated.
const MAX_LOOKS: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct PoseKey {
    kind: usize,
    entity: Label,
    pose: Pose,
    mirrored: [bool; 2],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Pose {
    /// Its place in the profile, which is the order of the report, and its name.
    Named(Option<u8>, Label),
    /// With no pose in the profile, the first object's tile tells the looks apart.
    Tile(u8),
}

impl PoseKey {
    /// None for an entity with no art.
    pub fn of(scene: &Scene, index: usize) -> Option<Self> {
        let entity = &scene.entities[index];
        let first = scene.art_of(index).min_by_key(|drawn| drawn.slot)?;
        Some(Self {
            kind: entity.kind,
            entity: without_index(&entity.label),
            pose: entity.pose.map_or(Pose::Tile(first.object.tile), |name| {
                Pose::Named(entity.pose_index, name)
            }),
            mirrored: entity.mirrored.map(|size| size.is_some()),
        })
    }

    fn pose_name(&self) -> String {
        let mirrored = match self.mirrored {
            [false, false] => "",
            [true, false] => " mirrored",
            [false, true] => " upside down",
            [true, true] => " mirrored upside down",
        };
        match self.pose {
            Pose::Named(_, name) => format!("{name}{mirrored}"),
            Pose::Tile(tile) => format!("tile {tile}{mirrored}"),
        }
    }
}

/// One arrangement of art and boxes, measured from the entity's position.
#[derive(Clone, Debug)]
struct Look {
    hash: u64,
    pictures: u64,
    /// False if rows were lost to the screen's edge or the limit of ten.
    is_whole: bool,
    /// The [`contrast`] of the picture that `art` was taken from.
    contrast: u32,
    art: Vec<(Point, u8)>,
    boxes: Vec<Rect>,
}

/// The looks that one pose was seen with. The commonest whole one stands for it.
#[derive(Clone, Debug, Default)]
pub(super) struct Sightings {
    pictures: u64,
    looks: Vec<Look>,
}

impl Sightings {
    pub fn add(&mut self, scene: &Scene, index: usize, machine: &Machine) {
        self.pictures += 1;
        let entity = &scene.entities[index];
        let back = Point::default() - entity.position;
        let boxes = scene
            .boxes_of(entity)
            .iter()
            .map(|hitbox| hitbox.rect.moved(back));
        let mut hasher = DefaultHasher::new();
        boxes.clone().for_each(|rect| rect.hash(&mut hasher));
        for drawn in scene.art_of(index) {
            (Rect::of_object(drawn).moved(back), drawn.opaque).hash(&mut hasher);
        }
        let hash = hasher.finish();
        let contrast = scene.art_of(index).map(|d| contrast(d, machine)).sum();
        if let Some(look) = self.looks.iter_mut().find(|look| look.hash == hash) {
            look.pictures += 1;
            // A pose first seen during a fade would stay a silhouette.
            if contrast > look.contrast {
                (look.contrast, look.art) = (contrast, shaded_art(scene, index, machine));
            }
            return;
        }

        if self.looks.len() == MAX_LOOKS {
            self.looks
                .sort_by_key(|look| (look.is_whole, look.pictures));
            self.looks.remove(0);
        }
        let has_every_row =
            |drawn: &DrawnObject| drawn.drawn_rows.count_ones() == u32::from(drawn.height);
        self.looks.push(Look {
            hash,
            pictures: 1,
            is_whole: scene.art_of(index).all(has_every_row),
            contrast,
            art: shaded_art(scene, index, machine),
            boxes: boxes.collect(),
        });
    }

    /// None if its art was never more than transparent.
    pub fn report(&self, key: &PoseKey) -> Option<PoseReport> {
        let looks = self.looks.iter().filter(|look| !look.art.is_empty());
        let Look { art, boxes, .. } = looks.max_by_key(|look| (look.is_whole, look.pictures))?;
        let dots = art.iter().map(|&(Point { x, y }, _)| Rect::new(x, y, x, y));
        let inside = art
            .iter()
            .filter(|(point, _)| boxes.iter().any(|b| b.contains(*point)))
            .count();
        let box_pixels = area(boxes);
        let share = |part: usize, whole: usize| part as f64 / whole.max(1) as f64;
        Some(PoseReport {
            entity: key.entity.to_string(),
            pose: key.pose_name(),
            pictures: self.pictures,
            art_pixels: art.len(),
            box_pixels,
            covered: share(inside, art.len()),
            empty: share(box_pixels - inside, box_pixels),
            bounds: Rect::around(dots.chain(boxes.iter().copied()))?,
            boxes: boxes.clone(),
            art: art.clone(),
        })
    }
}

/// How many pixels are in at least one box.
fn area(boxes: &[Rect]) -> usize {
    let mut by_left = boxes.to_vec();
    by_left.sort_by_key(|rect| rect.x1);
    let in_row = |y: i32| {
        let spans = by_left
            .iter()
            .filter(|rect| (rect.y1..=rect.y2).contains(&y));
        let (count, _) = spans.fold((0, i32::MIN), |(count, next), rect| {
            (
                count + (rect.x2 + 1 - rect.x1.max(next)).max(0),
                next.max(rect.x2 + 1),
            )
        });
        count as usize
    };
    Rect::around(boxes.iter().copied()).map_or(0, |all| (all.y1..=all.y2).map(in_row).sum())
}

/// An entity's opaque pixels, row by row and measured from its position, with their shades.
fn shaded_art(scene: &Scene, index: usize, machine: &Machine) -> Vec<(Point, u8)> {
    let mut art = BTreeMap::new();
    for drawn in scene.art_of(index) {
        for point in opaque_pixels(drawn) {
            let Point { x, y } = point - scene.entities[index].position;
            art.entry((y, x))
                .or_insert_with(|| shade(drawn, point, machine));
        }
    }
    let pixels = art.into_iter();
    pixels
        .map(|((y, x), shade)| (Point::new(x, y), shade))
        .collect()
}

fn palette(drawn: &DrawnObject, machine: &Machine) -> u8 {
    const OBP0: u16 = 0xFF48;
    machine.peek(OBP0 + drawn.object.palette() as u16)
}

/// How many different shades an object's palette has.
fn contrast(drawn: &DrawnObject, machine: &Machine) -> u32 {
    let palette = palette(drawn, machine);
    let shades = (1..4).fold(0_u8, |all, colour| all | 1 << (palette >> (2 * colour) & 3));
    shades.count_ones()
}

/// The shade of an object's pixel, whether or not anything covered it.
fn shade(drawn: &DrawnObject, point: Point, machine: &Machine) -> u8 {
    let (object, height) = (drawn.object, i32::from(drawn.height));
    let Point { x, y } = point - Rect::of_object(drawn).corner();
    let bit = if object.flips_x() { x } else { 7 - x };
    let row = if object.flips_y() { height - 1 - y } else { y };
    let tile = if height == 16 {
        object.tile & !1
    } else {
        object.tile
    };
    let planes = &machine.vram()[usize::from(tile) * 16 + row.rem_euclid(16) as usize * 2..];
    let colour = (planes[1] >> bit & 1) << 1 | planes[0] >> bit & 1;
    palette(drawn, machine) >> (2 * colour) & 3
}

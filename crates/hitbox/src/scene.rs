//! The geometry that belongs to one picture.

use std::ops::Range;

use arrayvec::ArrayString;
use ppu::DrawnObject;

use crate::{Point, Rect};

/// The name of an entity, pose or profile. It is stored inline, so scenes need no allocation.
pub type Label = ArrayString<48>;

/// A short prefix and a number.
pub(crate) fn numbered(prefix: &str, number: usize) -> Label {
    let mut label = Label::new();
    label.push_str(prefix);
    label.push_str(itoa::Buffer::new().format(number));
    label
}

/// Everything that is known about one picture, in its screen pixels.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Scene {
    /// The profile that applies. Without one, entities are groups of objects.
    pub profile: Option<Label>,
    /// Counts the game's ticks. Pictures that show the same tick have the same number.
    pub tick: u64,
    /// The hardware objects as the picture drew them, by slot and then from the top down.
    pub objects: Vec<DrawnObject>,
    /// For each of `objects`, the index in `entities` of the one whose art it is.
    pub owners: Vec<Option<usize>>,
    /// The things that can collide.
    pub entities: Vec<Entity>,
    /// The boxes of all entities; see [`boxes_of`](Self::boxes_of).
    pub boxes: Vec<Hitbox>,
    /// The pairs for which at least one verdict is true, by lower index and then by higher.
    pub contacts: Vec<Contact>,
    /// The screen pixels on which two entities are both opaque.
    pub overlap: Vec<Point>,
    /// The pairs that passed through each other in this tick, in the same order.
    pub tunnels: Vec<Tunnel>,
}

/// Something in the game that has a position and boxes.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Entity {
    /// `ball`, `enemy[2]` for one of several, or `obj12` for the group that starts at slot 12.
    pub label: Label,
    /// The same from picture to picture, so it can pick a colour: the entity's place in the
    /// profile, shared by all members of an array, or a group's first slot.
    pub kind: usize,
    /// The point that its boxes are measured from.
    pub position: Point,
    /// How far it moved in this tick.
    pub step: Point,
    /// Where the game tested it, if a rule says that this is not where it is drawn.
    pub ghost: Option<Point>,
    /// The name of the pose that chose its boxes.
    pub pose: Option<Label>,
    /// That pose's place among the entity's poses in the profile.
    pub pose_index: Option<u8>,
    /// The width and height across which its boxes are mirrored at present.
    pub mirrored: [Option<i32>; 2],
    /// The addresses of its x and y: its variables, or its entry in the game's copy of OAM.
    pub addresses: [u16; 2],
    /// Its part of [`Scene::boxes`].
    pub boxes: Range<usize>,
}

impl Entity {
    /// Its label without its number in an array: `enemy` for `enemy[2]`.
    pub fn name(&self) -> &str {
        self.label.split('[').next().unwrap_or_default()
    }

    /// Where a box with these offsets in the profile lies on screen.
    pub fn to_screen(&self, offsets: Rect) -> Rect {
        mirror(offsets, self.mirrored).moved(self.position)
    }

    /// The offsets that a profile needs to put a box at `rect` on screen.
    pub fn to_offsets(&self, rect: Rect) -> Rect {
        mirror(rect.moved(Point::default() - self.position), self.mirrored)
    }
}

/// The addresses of an object's x and y in the game's copy of OAM, or without one, in OAM.
pub(crate) fn position_addresses(oam_copy: Option<u16>, slot: u8) -> [u16; 2] {
    const OAM: u16 = 0xFE00;
    let entry = oam_copy.unwrap_or(OAM) | (u16::from(slot) * 4);
    [entry | 1, entry]
}

pub(crate) fn mirror(mut rect: Rect, [width, height]: [Option<i32>; 2]) -> Rect {
    if let Some(width) = width {
        (rect.x1, rect.x2) = (width - 1 - rect.x2, width - 1 - rect.x1);
    }
    if let Some(height) = height {
        (rect.y1, rect.y2) = (height - 1 - rect.y2, height - 1 - rect.y1);
    }
    rect
}

/// Names a box in a profile's text, for [`Profile::with_box`](crate::Profile::with_box).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BoxId(pub(crate) usize);

/// One box of an entity.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Hitbox {
    /// Where it is.
    pub rect: Rect,
    /// Where the profile defines it. None for a box that is fitted to the art or read from memory.
    pub source: Option<BoxId>,
}

/// The four verdicts on a pair of entities.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Contact {
    /// An index into [`Scene::entities`].
    pub a: usize,
    /// The other one.
    pub b: usize,
    /// Whether the game tests this pair at all. If not, `hit` is false.
    pub collides: bool,
    /// Their boxes overlap as drawn.
    pub boxes: bool,
    /// Opaque pixels of both fall on one screen pixel.
    pub pixel: bool,
    /// The profile's rule says that the game counts a hit in the tick on show.
    pub hit: bool,
    /// What the game's own routine said in that tick. None without a probe.
    pub game: Option<bool>,
}

/// A pair whose boxes passed through each other between two tests, neither of them a hit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tunnel {
    /// The path of one entity.
    pub a: Sweep,
    /// The path of the other.
    pub b: Sweep,
}

/// The straight path of an entity between two tests.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sweep {
    /// An index into [`Scene::entities`].
    pub entity: usize,
    /// The bounds of its boxes at the earlier test.
    pub from: Rect,
    /// The bounds of its boxes at the later test.
    pub to: Rect,
}

impl Scene {
    /// Forgets all but the objects, and keeps the memory.
    pub(crate) fn clear_findings(&mut self) {
        self.profile = None;
        self.owners.clear();
        self.entities.clear();
        self.boxes.clear();
        self.contacts.clear();
        self.overlap.clear();
        self.tunnels.clear();
    }

    /// The boxes of one of this scene's entities.
    pub fn boxes_of(&self, entity: &Entity) -> &[Hitbox] {
        &self.boxes[entity.boxes.clone()]
    }

    /// The boxes of an entity where the game tested it. Empty unless it has a ghost.
    pub fn ghost_of(&self, entity: &Entity) -> impl Iterator<Item = Rect> {
        let step = entity.ghost.map(|ghost| ghost - entity.position);
        let boxes = self.boxes_of(entity).iter();
        boxes.filter_map(move |hitbox| Some(hitbox.rect.moved(step?)))
    }

    /// The objects that draw the entity with this index.
    pub fn art_of(&self, entity: usize) -> impl Iterator<Item = &DrawnObject> + Clone {
        let owned = self.objects.iter().zip(&self.owners);
        owned.filter_map(move |(drawn, &owner)| (owner == Some(entity)).then_some(drawn))
    }

    /// The OAM slots of those objects, in rising order.
    pub fn slots_of(&self, entity: usize) -> impl Iterator<Item = u8> + Clone {
        let mut last = None;
        let slots = self.art_of(entity).map(|drawn| drawn.slot);
        slots.filter(move |&slot| last.replace(slot) != Some(slot))
    }

    /// The smallest rectangle around an entity's boxes.
    pub fn bounds_of(&self, entity: &Entity) -> Option<Rect> {
        Rect::around(self.boxes_of(entity).iter().map(|hitbox| hitbox.rect))
    }

    /// The index of the entity with a box at `point`, or failing that, with an object there.
    pub fn entity_at(&self, point: Point) -> Option<usize> {
        let boxed = |entity| self.boxes_of(entity).iter().any(|b| b.rect.contains(point));
        self.entities.iter().position(boxed).or_else(|| {
            let mut owned = self.objects.iter().zip(&self.owners);
            owned
                .find_map(|(drawn, owner)| owner.filter(|_| Rect::of_object(drawn).contains(point)))
        })
    }

    /// The entity with this label.
    pub fn entity(&self, label: &str) -> Option<&Entity> {
        self.entities
            .iter()
            .find(|entity| entity.label.as_str() == label)
    }

    /// The contact between the entities with these labels, in either order.
    pub fn contact(&self, one: &str, other: &str) -> Option<&Contact> {
        self.contacts.iter().find(|contact| {
            let labels = [contact.a, contact.b].map(|index| self.entities[index].label.as_str());
            labels == [one, other] || labels == [other, one]
        })
    }

    /// Whether any pair's `hit` is true.
    pub fn has_hit(&self) -> bool {
        self.contacts.iter().any(|contact| contact.hit)
    }
}

//! Finds a profile's entities in a picture and its sample of memory.

use arrayvec::ArrayVec;
use ppu::{DrawnObject, Frame, Object};

use super::binding::{Binding, Member, Slots};
use super::drawing::Mark;
use super::ticks::{Sighting, Track};
use crate::profile::boxes::Boxes;
use crate::profile::schema::{Anchor, Kind, Origin, Pose};
use crate::profile::value::{Sample, Tests, Value};
use crate::scene::mirror;
use crate::{BoxId, Point, Rect};

/// Games hide an object at an OAM x of 0, or somewhere past this. One that has only just left
/// the screen, at 168, is still in play.
const PARKED_X: u8 = 200;
/// An object further than this from the rest of its entity is a hidden part.
const LARGEST_ART: i32 = 96;

/// An entity's position, and its first object with that object's slot.
type Spot = (Point, Option<(u8, Object)>);

/// One picture, as a profile sees it.
pub(super) struct Survey<'a> {
    pub binding: &'a Binding,
    pub frame: &'a Frame,
    /// The frame's objects, in the scene's order.
    pub objects: &'a [DrawnObject],
    pub sample: &'a Sample,
    pub marks: &'a [Mark],
}

impl Survey<'_> {
    /// Sets what is `drawn` of each track, and the member that each object is the art of if
    /// the profile names it. True if there may be entities in memory, whose art is still to find.
    pub fn locate(&self, tracks: &mut [Track], owners: &mut Vec<Option<usize>>) -> bool {
        owners.clear();
        owners.resize(self.objects.len(), None);
        let mut has_memory_anchors = false;
        let mut first = 0;
        for members in self
            .binding
            .members
            .chunk_by(|one, next| one.kind == next.kind)
        {
            let kind = self.binding.kind_of(&members[0]);
            let tracks = &mut tracks[first..first + members.len()];
            if !self.frame.lcd_on() || !kind.when.pass(self.sample, 0) {
                tracks.iter_mut().for_each(|track| track.drawn = None);
            } else if kind.objects.is_some() {
                self.locate_crowd(members, first, tracks, owners);
            } else {
                has_memory_anchors |= kind.anchor() == Anchor::Memory;
                for (id, (member, track)) in (first..).zip(members.iter().zip(tracks)) {
                    let place = self.place(member, id, owners);
                    track.drawn = place.map(|place| self.sighting(member, place));
                }
            }
            first += members.len();
        }
        has_memory_anchors
    }

    /// Whether a table wants the member with this number, leaving aside those that pick before it.
    fn wants(&self, kind: &Kind, number: usize) -> bool {
        let is_listed = kind.first_byte.as_ref().is_none_or(|first| {
            let wanted = kind
                .address
                .as_ref()
                .map(|it| it.fixed().map(|place| place.address));
            let address = first.address_in(self.sample, number);
            address.is_some() && wanted.is_none_or(|wanted| wanted == address)
        });
        is_listed && kind.may_have(number) && kind.active.pass(self.sample, number)
    }

    fn place(&self, member: &Member, id: usize, owners: &mut [Option<usize>]) -> Option<Spot> {
        let kind = self.binding.kind_of(member);
        let mut rivals = kind
            .yields_to
            .iter()
            .map(|&it| &self.binding.document().entities[it]);
        if !self.wants(kind, member.index)
            || rivals
                .any(|rival| rival.when.pass(self.sample, 0) && self.wants(rival, member.index))
        {
            return None;
        }
        let (place, art) = match kind.anchor() {
            Anchor::Slots => {
                let first = member
                    .first_slot
                    .filter(|_| kind.anchor != Some(Origin::Corner));
                let place = match kind.parked.zip(first) {
                    Some((parked, slot)) => self.place_unless_parked(kind, slot, parked.into()),
                    None => self.place_of_objects(kind, member.slots, first),
                };
                (place?, member.slots)
            }
            Anchor::Tiles => {
                let slots = self
                    .slots_with_tiles(member)
                    .fold(0, |all, slot| all | slot);
                (self.place_of_objects(kind, slots, None)?, slots)
            }
            Anchor::Memory => {
                let is_named = kind.slots.is_some() && kind.tiles.is_none();
                let art = if is_named {
                    member.slots
                } else {
                    self.slots_filled(member)
                };
                ((self.position_in_memory(member)?, None), art)
            }
        };
        self.claim(art, id, owners);
        Some(place)
    }

    fn mark(&self, member: &Member) -> Option<&Mark> {
        let own = (self.binding.plan.roster_of_kind[member.kind], member.index);
        self.marks.iter().find(|mark| mark.member() == own)
    }

    /// The slots that the game was seen to fill for a member.
    pub fn slots_filled(&self, member: &Member) -> Slots {
        self.mark(member).map_or(0, |mark| mark.slots)
    }

    fn claim(&self, slots: Slots, id: usize, owners: &mut [Option<usize>]) {
        for (drawn, owner) in self.objects.iter().zip(owners) {
            if is_among(drawn, slots) {
                owner.get_or_insert(id);
            }
        }
    }

    /// The slots that show a member's tiles, each as a set of one.
    fn slots_with_tiles(&self, member: &Member) -> impl Iterator<Item = Slots> {
        let kind = self.binding.kind_of(member);
        each_slot(member.slots).filter_map(move |slot| {
            let object = self.frame.oam_entry(slot.into());
            (object.y != 0 && allows_tile(kind, object)).then_some(1 << slot)
        })
    }

    /// The object in a slot as the picture drew it, or if it did not, as OAM had it.
    pub fn object_in(&self, slot: u8) -> Object {
        match self.objects.iter().find(|drawn| drawn.slot == slot) {
            Some(drawn) => drawn.object,
            None => self.frame.oam_entry(slot.into()),
        }
    }

    fn place_unless_parked(&self, kind: &Kind, slot: u8, parked: Point) -> Option<Spot> {
        let object = self.object_in(slot);
        let position = Point::new(object.left(), object.top()) + kind.offset();
        let is_parked = Point::new(object.x.into(), object.y.into()) == parked;
        (!is_parked).then_some((position, Some((slot, object))))
    }

    /// The place of the object in slot `first`, or without that, the corner of them all.
    fn place_of_objects(&self, kind: &Kind, slots: Slots, first: Option<u8>) -> Option<Spot> {
        let is_in_play = |drawn: &&DrawnObject| {
            is_among(drawn, slots) && (1..PARKED_X).contains(&drawn.object.x)
        };
        let seen = self.objects.iter().find(is_in_play)?.object;
        let object_in = |slot| self.object_in(slot);
        // A part that has left by the top or the left has wrapped around to a high coordinate.
        let from_seen = |object: Object| {
            let along = |to: u8, from: u8| i32::from(to.wrapping_sub(from) as i8);
            Point::new(along(object.x, seen.x), along(object.y, seen.y))
        };
        let (slot, step) = match first {
            Some(slot) => (slot, from_seen(object_in(slot))),
            None => each_slot(slots)
                .map(|slot| (slot, object_in(slot)))
                .filter(|(_, object)| object.y != 0 || seen.y <= 2 * self.frame.object_height())
                .map(|(slot, object)| (slot, from_seen(object)))
                .filter(|(_, step)| step.reach() <= LARGEST_ART)
                .reduce(|(slot, a), (_, b)| (slot, Point::new(a.x.min(b.x), a.y.min(b.y))))?,
        };
        let position = Point::new(seen.left(), seen.top()) + step + kind.offset();
        Some((position, Some((slot, object_in(slot)))))
    }

    fn position_in_memory(&self, member: &Member) -> Option<Point> {
        let kind = self.binding.kind_of(member);
        let as_drawn = self.mark(member).map_or([None; 2], |mark| mark.camera);
        let along = |axis: usize,
                     value: &Option<Value>,
                     camera: &Option<Value>,
                     offset: i32,
                     screen: usize| {
            let world = offset
                + value
                    .as_ref()
                    .map_or(Some(0), |v| v.read(self.sample, member.index))?;
            let Some(camera) = camera.as_ref().filter(|_| kind.scrolls()) else {
                return Some(world);
            };
            let period = value
                .iter()
                .map(Value::period)
                .fold(camera.period(), i32::min);
            let middle = screen as i32 / 2;
            let camera = as_drawn[axis].or_else(|| camera.read(self.sample, 0))?;
            Some(middle + nearest_to_zero(world - camera - middle, period))
        };
        let (camera, offset) = (&self.binding.document().camera, kind.offset());
        Some(Point::new(
            along(0, &kind.x, &camera.x, offset.x, ppu::WIDTH)?,
            along(1, &kind.y, &camera.y, offset.y, ppu::HEIGHT)?,
        ))
    }

    /// Entities found by tile have no fixed slots, so each keeps the number of the nearest one
    /// in the picture before.
    fn locate_crowd(
        &self,
        members: &[Member],
        first: usize,
        tracks: &mut [Track],
        owners: &mut [Option<usize>],
    ) {
        let kind = self.binding.kind_of(&members[0]);
        let slots: ArrayVec<Slots, { Object::SLOTS }> =
            self.slots_with_tiles(&members[0]).collect();
        let groups = slots
            .chunks(kind.objects.unwrap_or(1).into())
            .take(members.len());
        let mut groups: ArrayVec<(Slots, Spot), { Object::SLOTS }> = groups
            .filter(|_| kind.active.pass(self.sample, 0))
            .map(|group| group.iter().fold(0, |all, slot| all | slot))
            .filter_map(|slots| Some((slots, self.place_of_objects(kind, slots, None)?)))
            .collect();
        let before: ArrayVec<_, { Object::SLOTS }> =
            tracks.iter_mut().map(|track| track.drawn.take()).collect();

        let close = [0, 2, 8, kind.max_step()].map(|reach| Some(reach.min(kind.max_step())));
        // Last, newcomers take numbers that were free, or else any that is left.
        for reach in close.into_iter().chain([None, Some(i32::MAX)]) {
            groups.retain(|&mut (slots, place)| {
                let distance =
                    |index: usize| before[index].map(|old| (old.position - place.0).reach());
                let fits = |&index: &usize| {
                    tracks[index].drawn.is_none()
                        && distance(index).is_some() == reach.is_some()
                        && distance(index) <= reach
                };
                let Some(index) = (0..tracks.len()).filter(fits).min_by_key(|&i| distance(i))
                else {
                    return true;
                };
                tracks[index].drawn = Some(self.sighting(&members[index], place));
                self.claim(slots, first + index, owners);
                false
            });
        }
    }

    /// Looks again at the entities in memory, whose poses may depend on the art that they now have.
    pub fn take_in_art(&self, tracks: &mut [Track], owners: &[Option<usize>]) {
        for (id, (member, track)) in self.binding.members.iter().zip(tracks).enumerate() {
            let kind = self.binding.kind_of(member);
            let Some(sighting) = track.drawn.filter(|_| kind.anchor() == Anchor::Memory) else {
                continue;
            };
            let art = self
                .objects
                .iter()
                .zip(owners)
                .find(|(_, owner)| **owner == Some(id));
            let named = member.first_slot.filter(|_| kind.tiles.is_none());
            let first = named
                .map(|slot| (slot, self.frame.oam_entry(slot.into())))
                .or(art.map(|(drawn, _)| (drawn.slot, drawn.object)));
            let is_there = art.is_some() || kind.drawn != Some(true);
            track.drawn = is_there.then(|| self.sighting(member, (sighting.position, first)));
            if let Some(drawn) = track.drawn.as_mut().filter(|_| kind.snap == Some(true)) {
                let own = self.objects.iter().zip(owners);
                let own = own.filter(|(_, owner)| **owner == Some(id));
                let objects = Rect::around(own.map(|(object, _)| Rect::of_object(object)));
                drawn.position = snapped(kind, *drawn, objects).unwrap_or(drawn.position);
            }
        }
    }

    pub fn boxes(
        &self,
        member: &Member,
        sighting: Sighting,
    ) -> impl Iterator<Item = (Option<BoxId>, Rect)> {
        boxes(self.binding, self.sample, member, sighting, None)
    }

    pub fn sighting(&self, member: &Member, (position, first): Spot) -> Sighting {
        let kind = self.binding.kind_of(member);
        let object = first.map(|(_, object)| object);
        let flips = object.map_or([false; 2], |object| [object.flips_x(), object.flips_y()]);
        let matches = |pose: &Pose| {
            pose.tiles
                .as_ref()
                .is_none_or(|tiles| object.is_some_and(|o| tiles.contains(o.tile)))
                && pose.flip_x.is_none_or(|wanted| wanted == flips[0])
                && pose.flip_y.is_none_or(|wanted| wanted == flips[1])
                && pose.when.pass(self.sample, member.index)
        };
        let flipped = |tests: Option<&Tests>, flip: bool| {
            let tests = tests.filter(|tests| !tests.is_empty());
            tests.map_or(flip, |tests| tests.pass(self.sample, member.index))
        };
        let pose = kind.poses.iter().position(matches);
        let offset = pose.and_then(|index| kind.poses[index].offset);
        let offset = offset.filter(|_| kind.anchor() != Anchor::Memory);
        Sighting {
            position: position + offset.map(Point::from).unwrap_or_default(),
            pose: pose.map(|index| index as u8),
            flipped: [
                flipped(kind.mirror.as_ref().map(|it| &it.x_when), flips[0]),
                flipped(kind.mirror.as_ref().map(|it| &it.y_when), flips[1]),
            ],
            object: first.map(|(slot, object)| (slot, object.tile)),
        }
    }
}

/// The position that puts a member's art on its objects, if they are of just its size.
fn snapped(kind: &Kind, sighting: Sighting, objects: Option<Rect>) -> Option<Point> {
    let art = Rect::around(kind.art_in(sighting.pose)?.iter().map(|area| area.0))?;
    let art = mirror(art, kind.mirror_sizes(sighting.flipped));
    let position = objects?.corner() - art.corner();
    (Some(art.moved(position)) == objects).then_some(position)
}

/// A member's boxes from its position: `instead`, or else those of its pose.
pub(super) fn boxes<'a>(
    binding: &'a Binding,
    sample: &'a Sample,
    member: &Member,
    sighting: Sighting,
    instead: Option<&'a Boxes>,
) -> impl Iterator<Item = (Option<BoxId>, Rect)> + use<'a> {
    static NONE: Boxes = Boxes {
        listed: Vec::new(),
        shape: None,
        ids: None,
    };
    let kind = binding.kind_of(member);
    let boxes = instead.or(kind.boxes_in(sighting.pose)).unwrap_or(&NONE);
    let fixed = boxes
        .ids()
        .map(|id| (Some(BoxId(id)), binding.profile.boxes[id]));
    let read = boxes.read(sample, member.index).map(|rect| (None, rect));
    let sizes = kind.mirror_sizes(sighting.flipped);
    fixed
        .chain(read)
        .map(move |(id, rect)| (id, mirror(rect, sizes)))
}

/// Of the numbers that equal `number` when wrapped at `period`, the one nearest to 0.
pub(super) fn nearest_to_zero(number: i32, period: i32) -> i32 {
    (number + period / 2).rem_euclid(period) - period / 2
}

pub(super) fn allows_tile(kind: &Kind, object: Object) -> bool {
    kind.tiles
        .as_ref()
        .is_none_or(|tiles| tiles.contains(object.tile))
}

pub(super) fn is_among(drawn: &DrawnObject, slots: Slots) -> bool {
    slots >> drawn.slot & 1 != 0
}

pub(super) fn each_slot(mut slots: Slots) -> impl Iterator<Item = u8> {
    std::iter::from_fn(move || {
        let slot = (slots != 0).then(|| slots.trailing_zeros() as u8)?;
        slots &= slots - 1;
        Some(slot)
    })
}

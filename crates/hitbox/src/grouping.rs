//! Entities with no profile: adjacent objects that move together.
//!
//! Two objects are bonded if they appear side by side on the tile grid, or if they touch and keep
//! moving as one. So things that merely meet stay apart, and have a contact.

use ppu::{DrawnObject, Object};
use serde::{Deserialize, Serialize};

use crate::contacts::{Instant, Referee, Rule, Rulebook, Stance, meeting_region};
use crate::motion::Trace;
use crate::pixels::opaque_bounds;
use crate::profile::schema::Kind;
use crate::scene::{numbered, position_addresses};
use crate::{Basis, Entity, Findings, Hitbox, Point, Rect, Scene, Source, released};

/// Steps taken together that make a bond. Fewer could be one thing pushing another.
const STEPS_TO_BOND: u8 = 6;
/// Pictures for which a bond outlasts its objects' parting, as when OAM is copied half updated.
const GRACE: u8 = 1;
/// Meanwhile they are one entity only if the gap between them is no wider than this.
const WIDEST_TEAR: i32 = 24;
/// A slot that shows a new tile further away than this has been given to something else.
const LONGEST_ANIMATED_STEP: i32 = 7;

/// Two slots that touch, or did so a moment ago.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Link {
    slots: [u8; 2],
    /// The second's position less the first's.
    offset: [i8; 2],
    steps_together: u8,
    pictures_apart: u8,
}

impl Link {
    fn is_bond(&self) -> bool {
        self.steps_together >= STEPS_TO_BOND
    }
}

/// What became of a slot since the picture before.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Seen {
    object: Object,
    /// None if it has just appeared or been given to something else.
    step: Option<[i8; 2]>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Grouping {
    /// By slot. Empty before the first picture.
    seen: Vec<Option<Seen>>,
    /// Sorted by slots.
    links: Vec<Link>,
    /// Whether another picture with the same objects would change nothing.
    is_settled: bool,
    #[serde(skip)]
    old_links: Vec<Link>,
    #[serde(skip)]
    leaders: Vec<usize>,
    /// By leader, the bounds of its group's opaque pixels.
    #[serde(skip)]
    bounds: Vec<Option<Rect>>,
    /// The box of each of the scene's entities, from its position.
    #[serde(skip)]
    offsets: Vec<Rect>,
}

impl From<released::Grouping> for Grouping {
    fn from(saved: released::Grouping) -> Self {
        let seen = |released::Seen {
                        object: [y, x, tile, flags],
                        step,
                    }| Seen {
            object: Object { y, x, tile, flags },
            step,
        };
        let link = |saved: released::Link| Link {
            slots: saved.slots,
            offset: saved.offset,
            steps_together: saved.steps_together,
            pictures_apart: saved.pictures_apart,
        };
        Self {
            seen: saved.seen.into_iter().map(|slot| slot.map(seen)).collect(),
            links: saved.links.into_iter().map(link).collect(),
            is_settled: saved.is_settled,
            ..Self::default()
        }
    }
}

/// With no profile, boxes that overlap are a hit.
impl Rulebook for Grouping {
    fn rule(&self, _: [usize; 2], _: Instant) -> Option<Rule> {
        Some(Rule::PLAIN)
    }

    fn region(&self, [a, b]: [usize; 2], _: Rule, _: Instant, region: &mut Vec<Rect>) {
        region.clear();
        region.push(meeting_region(self.offsets[a], self.offsets[b]));
    }

    fn game(&self, _: [usize; 2]) -> Option<bool> {
        None
    }
}

impl Grouping {
    pub fn is_valid(&self) -> bool {
        self.seen.len() == Object::SLOTS
            && self
                .links
                .iter()
                .flat_map(|link| link.slots)
                .all(|slot| usize::from(slot) < Object::SLOTS)
    }

    pub fn is_settled(&self) -> bool {
        self.is_settled
    }

    pub fn forget(&mut self) {
        self.seen.clear();
        self.links.clear();
        self.is_settled = false;
    }

    /// Learns from the next picture's objects.
    pub fn advance(&mut self, objects: &[DrawnObject]) {
        self.seen.resize(Object::SLOTS, None);
        let mut cells = [None; Object::SLOTS];
        let mut is_still = true;
        for (slot, index) in first_uses(objects).into_iter().enumerate() {
            let (drawn, before) = (index.map(|index| &objects[index]), self.seen[slot]);
            cells[slot] = drawn.map(Rect::of_object);
            self.seen[slot] = drawn.map(|&DrawnObject { object, .. }| Seen {
                object,
                step: before.and_then(|before| step(before.object, object)),
            });
            is_still &= self.seen[slot] == before;
        }

        std::mem::swap(&mut self.links, &mut self.old_links);
        self.links.clear();
        let mut were_linked = [0_u64; Object::SLOTS];
        for &Link { slots: [a, b], .. } in &self.old_links {
            were_linked[usize::from(a)] |= 1 << b;
        }
        let mut old_links = self.old_links.iter().copied().peekable();
        let present = cells
            .iter()
            .zip(0..)
            .filter_map(|(cell, slot)| Some((slot, (*cell)?)));
        let present: arrayvec::ArrayVec<(u8, Rect), { Object::SLOTS }> = present.collect();
        for (at, &(one, a)) in present.iter().enumerate() {
            let (near, was_linked) = (a.grown(1), were_linked[usize::from(one)]);
            for &(other, b) in &present[at + 1..] {
                if near.overlaps(b) || was_linked >> other & 1 != 0 {
                    let slots = [one, other];
                    while old_links.next_if(|link| link.slots < slots).is_some() {}
                    let old = old_links.next_if(|link| link.slots == slots);
                    let steps = slots.map(|slot| self.seen[usize::from(slot)].and_then(|s| s.step));
                    self.links.extend(relink(slots, old, [a, b], steps));
                }
            }
        }
        self.is_settled = is_still && self.links == self.old_links;
    }

    /// Fills in a scene that has only its objects.
    pub fn describe(
        &mut self,
        scene: &mut Scene,
        findings: &mut Findings,
        referee: &mut Referee,
        oam_copy: Option<u16>,
    ) {
        let first_use = first_uses(&scene.objects);
        self.find_leaders(&scene.objects, &first_use);
        self.bounds.clear();
        self.bounds.resize(scene.objects.len(), None);
        for (drawn, &leader) in scene.objects.iter().zip(&self.leaders) {
            let parts = [self.bounds[leader], opaque_bounds(drawn)];
            self.bounds[leader] = Rect::around(parts.into_iter().flatten());
        }

        scene.owners.resize(scene.objects.len(), None);
        for (index, drawn) in scene.objects.iter().enumerate() {
            // Games pile their spare objects beside the screen, where nothing collides.
            if let Some(rect) = self.bounds[index].filter(|rect| rect.overlaps(Rect::SCREEN)) {
                let earlier_uses = index - first_use[usize::from(drawn.slot)].unwrap_or(index);
                scene.owners[index] = Some(scene.entities.len());
                scene.entities.push(Entity {
                    boxes: scene.boxes.len()..scene.boxes.len() + 1,
                    ..self.led_by(drawn, earlier_uses, oam_copy)
                });
                scene.boxes.push(Hitbox { rect, source: None });
                let slot = usize::from(drawn.slot);
                findings.traces.push(Trace {
                    id: (earlier_uses == 0).then_some(slot),
                    has_past: self.seen[slot].is_some_and(|seen| seen.step.is_some()),
                });
                findings.entities.push(Basis {
                    source: Source::Sprites,
                    is_estimated: false,
                });
            }
            // A leader comes before its followers, so its entity is there by the time they are.
            scene.owners[index] = scene.owners[self.leaders[index]];
        }

        self.offsets.clear();
        for (entity, hitbox) in scene.entities.iter().zip(&scene.boxes) {
            let offsets = entity.to_offsets(hitbox.rect);
            let stance = |at| {
                Some(Stance {
                    bounds: Some(offsets),
                    positions: [at; 2],
                })
            };
            referee.enter(
                [entity.position, entity.position - entity.step].map(stance),
                None,
                false,
            );
            self.offsets.push(offsets);
        }
        referee.judge(scene, &mut findings.hits, self);
    }

    /// The entity whose first object this is, after so many other uses of its slot in the picture.
    fn led_by(&self, drawn: &DrawnObject, earlier_uses: usize, oam_copy: Option<u16>) -> Entity {
        let slot = usize::from(drawn.slot);
        let mut label = numbered("obj", slot);
        let mut step = self.seen[slot].and_then(|seen| seen.step);
        if earlier_uses > 0 {
            label.push_str(&numbered(".", earlier_uses + 1));
            step = None;
        }
        let [x, y] = step.unwrap_or_default();
        Entity {
            label,
            kind: slot,
            position: Rect::of_object(drawn).corner(),
            step: Point::new(x.into(), y.into()),
            addresses: position_addresses(oam_copy, drawn.slot),
            ..Entity::default()
        }
    }

    /// Gives each object the index of the first one in its group.
    fn find_leaders(&mut self, objects: &[DrawnObject], first_use: &[Option<usize>]) {
        let leaders = &mut self.leaders;
        leaders.clear();
        leaders.extend(0..objects.len());
        let mut join = |pair: [usize; 2]| {
            let [a, b] = pair.map(|mut index| {
                while leaders[index] != index {
                    index = leaders[index];
                }
                index
            });
            leaders[a.max(b)] = a.min(b);
        };
        for link in self.links.iter().filter(|link| link.is_bond()) {
            let cell = |index: usize| Rect::of_object(&objects[index]);
            if let [Some(a), Some(b)] = link.slots.map(|slot| first_use[usize::from(slot)])
                && (link.pictures_apart == 0 || cell(a).grown(WIDEST_TEAR).overlaps(cell(b)))
            {
                join([a, b]);
            }
        }
        // A slot's later uses in a picture have no past, so only their layout can tell.
        for (index, drawn) in objects.iter().enumerate() {
            if first_use[usize::from(drawn.slot)] != Some(index) {
                let cell = Rect::of_object(drawn);
                let is_aligned =
                    |&other: &usize| are_aligned(cell, Rect::of_object(&objects[other]));
                (0..objects.len())
                    .filter(is_aligned)
                    .for_each(|other| join([index, other]));
            }
        }
        for index in 0..leaders.len() {
            leaders[index] = leaders[leaders[index]];
        }
    }
}

/// For each slot, the index of the first object that it drew.
fn first_uses(objects: &[DrawnObject]) -> [Option<usize>; Object::SLOTS] {
    let mut first = [None; Object::SLOTS];
    for (index, drawn) in objects.iter().enumerate().rev() {
        first[usize::from(drawn.slot)] = Some(index);
    }
    first
}

/// None if the slot no longer seems to hold the same thing.
fn step(from: Object, to: Object) -> Option<[i8; 2]> {
    let step = Point::new(to.left() - from.left(), to.top() - from.top());
    let longest = if from.tile == to.tile {
        Kind::DEFAULT_MAX_STEP
    } else {
        LONGEST_ANIMATED_STEP
    };
    (step.reach() <= longest).then_some([step.x as i8, step.y as i8])
}

/// Whether two objects share a whole side, or are layers at one position.
fn are_aligned(a: Rect, b: Rect) -> bool {
    let (across, down) = ((a.x1 - b.x1).abs(), (a.y1 - b.y1).abs());
    [(0, 0), (a.width(), 0), (0, a.height())].contains(&(across, down))
}

fn relink(
    slots: [u8; 2],
    old: Option<Link>,
    [a, b]: [Rect; 2],
    steps: [Option<[i8; 2]>; 2],
) -> Option<Link> {
    let touches = a.grown(1).overlaps(b);
    let offset = [(b.x1 - a.x1) as i8, (b.y1 - a.y1) as i8];
    let link = |steps_together| Link {
        slots,
        offset,
        steps_together,
        pictures_apart: 0,
    };
    let is_on_tile_grid = offset.iter().all(|along| along % 8 == 0);
    let have_moved = steps[0].is_some_and(|step| step != [0, 0]);
    let are_new = steps == [None, None];
    // A game that is still setting up may show the parts of one thing a picture apart.
    let is_next_part = steps.contains(&None) && slots[1] - slots[0] <= 2;
    match old {
        Some(old) if touches && old.offset == offset => {
            let more = u8::from(have_moved && !old.is_bond());
            Some(link(old.steps_together + more))
        }
        // A flip or a new pose makes the parts change places.
        Some(old) if old.is_bond() && touches && is_on_tile_grid => Some(link(STEPS_TO_BOND)),
        _ if (are_new || is_next_part) && are_aligned(a, b) => Some(link(STEPS_TO_BOND)),
        Some(old) if old.is_bond() && old.pictures_apart < GRACE && !are_new => Some(Link {
            pictures_apart: old.pictures_apart + 1,
            ..old
        }),
        _ => touches.then(|| link(0)),
    }
}

//! The last contacts and tunnels, for a list to look back through and for pausing on one.

use std::collections::{HashMap, VecDeque};

use crate::{Contact, Findings, Impact, Label, Point, Scene, Tunnel, ZoneKind};

const KEPT: usize = 200;
/// For how many frames before and after a hit its moves are kept.
const AROUND: u64 = 30;

/// A run of pictures in which a pair had the same verdicts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ContactEvent {
    /// The first frame of the run.
    pub frame: u64,
    /// The last one so far.
    pub last_frame: u64,
    /// One entity.
    pub a: Label,
    /// The other.
    pub b: Label,
    /// See [`Contact::boxes`](crate::Contact::boxes).
    pub boxes: bool,
    /// See [`Contact::pixel`](crate::Contact::pixel).
    pub pixel: bool,
    /// See [`Contact::hit`](crate::Contact::hit).
    pub hit: bool,
    /// See [`Contact::game`](crate::Contact::game).
    pub game: Option<bool>,
    /// Whether they passed through each other.
    pub tunnel: bool,
}

impl ContactEvent {
    fn verdicts(&self) -> ([bool; 4], Option<bool>) {
        ([self.boxes, self.pixel, self.hit, self.tunnel], self.game)
    }
}

/// What began in a picture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Onsets {
    /// A pair hit that did not in the picture before.
    pub hit: bool,
    /// A pair tunnelled that did not in the picture before.
    pub tunnel: bool,
}

/// What began in a picture, between an entity and a zone.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ZoneOnsets {
    /// An entity entered a trigger.
    pub trigger: bool,
    /// An entity entered a hazard.
    pub hazard: bool,
}

/// An event, and all else that is known about it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ContactRecord {
    /// Who met, when and how. With a zone, `b` is its name, and `boxes` says that `a` touched it.
    pub event: ContactEvent,
    /// What `b` does, if it is a zone.
    pub zone: Option<ZoneKind>,
    /// For a hit, the moves of the two before and after it.
    pub impact: Option<Impact>,
    /// For a hit, the move of `a` and of `b` in each tick from half a second before it to half a
    /// second after, oldest first, each with the frame that first showed it.
    pub moves: [Vec<(u64, Point)>; 2],
    /// For a hit, the [`kind`](crate::Entity::kind) of `a` and of `b`.
    pub kinds: [usize; 2],
}

/// The last few hundred events between pairs that collide, and between entities and zones.
#[derive(Clone, Debug, Default)]
pub struct RecentContacts {
    /// Newest first.
    records: VecDeque<ContactRecord>,
    /// The events of the last picture, even those that a crowd has pushed off the list.
    ongoing: HashMap<(Label, Label, Option<ZoneKind>), ContactEvent>,
    frame: Option<u64>,
}

impl RecentContacts {
    /// Takes in the scene of `frame`. Going back to an earlier frame forgets all after it.
    pub fn observe(&mut self, frame: u64, scene: &Scene) -> Onsets {
        self.observe_with(frame, scene, &Findings::default()).0
    }

    /// The same, with what `findings` say of zones and motion. A tunnel through a zone counts as
    /// any other.
    pub fn observe_with(
        &mut self,
        frame: u64,
        scene: &Scene,
        findings: &Findings,
    ) -> (Onsets, ZoneOnsets) {
        if self.frame.replace(frame).is_some_and(|last| frame <= last) {
            self.forget_after(frame);
        }
        let before = std::mem::take(&mut self.ongoing);
        let (mut onsets, mut in_zones) = (Onsets::default(), ZoneOnsets::default());
        let pairs = events_in(frame, scene).map(|event| (event, None));
        for (mut event, zone) in zone_events(frame, scene, findings).chain(pairs) {
            let key = (event.a, event.b, zone);
            if zone.is_some() && self.ongoing.contains_key(&key) {
                continue;
            }
            let old = before.get(&key);
            onsets.hit |= event.hit && !old.is_some_and(|old| old.hit);
            onsets.tunnel |= event.tunnel && !old.is_some_and(|old| old.tunnel);
            let has_entered = event.boxes && !old.is_some_and(|old| old.boxes);
            in_zones.trigger |= has_entered && zone == Some(ZoneKind::Trigger);
            in_zones.hazard |= has_entered && zone == Some(ZoneKind::Hazard);
            if let Some(old) = old.filter(|old| old.verdicts() == event.verdicts()) {
                event.frame = old.frame;
                if let Some(listed) = self
                    .records
                    .iter_mut()
                    .find(|it| (&it.event, it.zone) == (old, zone))
                {
                    listed.event = event;
                }
            } else {
                self.records.truncate(KEPT - 1);
                self.records.push_front(ContactRecord {
                    event,
                    zone,
                    ..ContactRecord::default()
                });
            }
            self.ongoing.insert(key, event);
        }
        let young = self
            .records
            .iter_mut()
            .take_while(|it| frame - it.event.frame <= AROUND);
        young
            .filter(|it| it.event.hit)
            .for_each(|record| record.add_motion(frame, scene, findings));
        (onsets, in_zones)
    }

    fn forget_after(&mut self, frame: u64) {
        self.records.retain(|record| record.event.frame <= frame);
        self.ongoing.clear();
        for ContactRecord { event, zone, .. } in &mut self.records {
            if event.last_frame >= frame {
                event.last_frame = frame;
                self.ongoing.insert((event.a, event.b, *zone), *event);
            }
        }
    }

    /// The events between two entities, newest first.
    pub fn iter(&self) -> impl Iterator<Item = &ContactEvent> {
        self.records()
            .filter(|record| record.zone.is_none())
            .map(|record| &record.event)
    }

    /// Those and the events with zones, newest first.
    pub fn records(&self) -> impl Iterator<Item = &ContactRecord> {
        self.records.iter()
    }

    /// Forgets everything.
    pub fn clear(&mut self) {
        *self = Self::default();
    }
}

impl ContactRecord {
    fn add_motion(&mut self, frame: u64, scene: &Scene, findings: &Findings) {
        let (event, labels) = (self.event, [self.event.a, self.event.b]);
        let is_its_own = |impact: &&Impact| {
            impact.parties.map(|party| party.entity) == labels
                && u64::from(impact.age) >= frame - event.frame
        };
        self.impact = findings
            .impacts()
            .iter()
            .rfind(is_its_own)
            .copied()
            .or(self.impact);
        for (side, moves) in self.moves.iter_mut().enumerate() {
            let by_label = || {
                scene
                    .entities
                    .iter()
                    .position(|it| it.label == labels[side])
            };
            let by_impact = |impact: Impact| findings.entity_of(&impact.parties[side]);
            let entity = self.impact.map_or_else(by_label, by_impact);
            if let Some(entity) = entity {
                self.kinds[side] = scene.entities[entity].kind;
            }
            let known = entity
                .into_iter()
                .flat_map(|entity| findings.moves_of(entity));
            let dated =
                known.filter_map(|(age, step)| Some((frame.checked_sub(age.into())?, step)));
            // What it did before it was last away is no longer known, but still true.
            let oldest = dated.clone().last().map_or(u64::MAX, |(shown, _)| shown);
            moves.retain(|&(shown, _)| shown < oldest);
            moves.extend(dated.filter(|&(shown, _)| shown >= event.frame.saturating_sub(AROUND)));
            moves.sort_by_key(|&(shown, _)| shown);
        }
    }
}

/// One event for each touch of a zone, and each tunnel through one.
fn zone_events(
    frame: u64,
    scene: &Scene,
    findings: &Findings,
) -> impl Iterator<Item = (ContactEvent, Option<ZoneKind>)> {
    let event = move |entity: usize, b, kind, tunnel: bool| {
        let (a, boxes) = (scene.entities[entity].label, !tunnel);
        (
            ContactEvent {
                frame,
                last_frame: frame,
                a,
                b,
                boxes,
                tunnel,
                ..ContactEvent::default()
            },
            Some(kind),
        )
    };
    let touches = findings
        .touches
        .iter()
        .map(move |it| event(it.entity, it.zone, it.kind, false));
    touches.chain(
        findings
            .wall_tunnels
            .iter()
            .map(move |it| event(it.sweep.entity, it.zone, it.kind, true)),
    )
}

/// One event for each pair that collides and has a contact, a tunnel or both.
pub(crate) fn events_in(frame: u64, scene: &Scene) -> impl Iterator<Item = ContactEvent> {
    // A heap of entities has too many pairs to search one by one.
    let order = |a: usize, b: usize| (a.min(b), a.max(b));
    let has_tunnel = move |a, b| {
        let key = |tunnel: &Tunnel| order(tunnel.a.entity, tunnel.b.entity);
        scene
            .tunnels
            .binary_search_by_key(&order(a, b), key)
            .is_ok()
    };
    let has_contact = move |a, b| {
        let key = |contact: &Contact| order(contact.a, contact.b);
        scene
            .contacts
            .binary_search_by_key(&order(a, b), key)
            .is_ok()
    };
    let event = move |a: usize, b: usize| ContactEvent {
        frame,
        last_frame: frame,
        a: scene.entities[a].label,
        b: scene.entities[b].label,
        tunnel: has_tunnel(a, b),
        ..ContactEvent::default()
    };
    let contacts = scene.contacts.iter();
    let contacts = contacts.filter(|c| c.collides || c.game == Some(true));
    let tunnels = scene.tunnels.iter().map(|it| (it.a.entity, it.b.entity));
    let only_tunnels = tunnels.filter(move |&(a, b)| !has_contact(a, b));
    contacts
        .map(move |c| ContactEvent {
            boxes: c.boxes,
            pixel: c.pixel,
            hit: c.hit,
            game: c.game,
            ..event(c.a, c.b)
        })
        .chain(only_tunnels.map(move |(a, b)| event(a, b)))
}

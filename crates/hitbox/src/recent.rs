//! The last contacts and tunnels, for a list to look back through and for pausing on one.

use std::collections::{HashMap, VecDeque};

use crate::{Contact, Label, Scene, Tunnel};

const KEPT: usize = 200;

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

/// The last few hundred events between pairs that collide.
#[derive(Clone, Debug, Default)]
pub struct RecentContacts {
    /// Newest first.
    events: VecDeque<ContactEvent>,
    /// The events of the last picture, even those that a crowd has pushed off the list.
    ongoing: HashMap<(Label, Label), ContactEvent>,
    frame: Option<u64>,
}

impl RecentContacts {
    /// Takes in the scene of `frame`. Going back to an earlier frame forgets all after it.
    pub fn observe(&mut self, frame: u64, scene: &Scene) -> Onsets {
        if self.frame.replace(frame).is_some_and(|last| frame <= last) {
            self.forget_after(frame);
        }
        let before = std::mem::take(&mut self.ongoing);
        let mut onsets = Onsets::default();
        for mut event in events_in(frame, scene) {
            let old = before.get(&(event.a, event.b));
            onsets.hit |= event.hit && !old.is_some_and(|old| old.hit);
            onsets.tunnel |= event.tunnel && !old.is_some_and(|old| old.tunnel);
            if let Some(old) = old.filter(|old| old.verdicts() == event.verdicts()) {
                event.frame = old.frame;
                if let Some(listed) = self.events.iter_mut().find(|listed| *listed == old) {
                    *listed = event;
                }
            } else {
                self.events.truncate(KEPT - 1);
                self.events.push_front(event);
            }
            self.ongoing.insert((event.a, event.b), event);
        }
        onsets
    }

    fn forget_after(&mut self, frame: u64) {
        self.events.retain(|event| event.frame <= frame);
        self.ongoing.clear();
        for event in self.events.iter_mut().filter(|it| it.last_frame >= frame) {
            event.last_frame = frame;
            self.ongoing.insert((event.a, event.b), *event);
        }
    }

    /// Newest first.
    pub fn iter(&self) -> impl Iterator<Item = &ContactEvent> {
        self.events.iter()
    }

    /// Forgets everything.
    pub fn clear(&mut self) {
        *self = Self::default();
    }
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

//! The last contacts and tunnels, for a list to look back through and for pausing on one.

use std::collections::VecDeque;

use crate::{Label, Scene};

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
    ongoing: Vec<ContactEvent>,
    frame: Option<u64>,
}

impl RecentContacts {
    /// Takes in the scene of `frame`. Going back to an earlier frame forgets all after it.
    pub fn observe(&mut self, frame: u64, scene: &Scene) -> Onsets {
        if self.frame.replace(frame).is_some_and(|last| frame <= last) {
            self.events.retain(|event| event.frame <= frame);
            self.events
                .iter_mut()
                .for_each(|event| event.last_frame = event.last_frame.min(frame));
            self.ongoing = self
                .events
                .iter()
                .filter(|e| e.last_frame == frame)
                .copied()
                .collect();
        }
        let before = std::mem::take(&mut self.ongoing);
        let mut onsets = Onsets::default();
        for mut event in events_in(frame, scene) {
            let old = before
                .iter()
                .find(|old| (old.a, old.b) == (event.a, event.b));
            onsets.hit |= event.hit && !old.is_some_and(|old| old.hit);
            onsets.tunnel |= event.tunnel && !old.is_some_and(|old| old.tunnel);
            match old {
                Some(old)
                    if *old
                        == ContactEvent {
                            frame: old.frame,
                            last_frame: old.last_frame,
                            ..event
                        } =>
                {
                    event.frame = old.frame;
                    if let Some(listed) = self.events.iter_mut().find(|listed| *listed == old) {
                        *listed = event;
                    }
                }
                _ => {
                    self.events.truncate(KEPT - 1);
                    self.events.push_front(event);
                }
            }
            self.ongoing.push(event);
        }
        onsets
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
    let tunnels = || {
        scene
            .tunnels
            .iter()
            .map(|tunnel| (tunnel.a.entity, tunnel.b.entity))
    };
    let event = move |(a, b): (usize, usize)| ContactEvent {
        frame,
        last_frame: frame,
        a: scene.entities[a].label,
        b: scene.entities[b].label,
        tunnel: tunnels().any(|pair| pair == (a, b)),
        ..ContactEvent::default()
    };
    let contacts = scene
        .contacts
        .iter()
        .filter(|c| c.collides || c.game == Some(true));
    let only_tunnels = tunnels().filter(|&pair| scene.contacts.iter().all(|c| (c.a, c.b) != pair));
    contacts
        .map(move |c| ContactEvent {
            boxes: c.boxes,
            pixel: c.pixel,
            hit: c.hit,
            game: c.game,
            ..event((c.a, c.b))
        })
        .chain(only_tunnels.map(event))
}

//! Short walks and jumps from one moment, with the bytes that the game looks up on the way.

use std::collections::BTreeSet;

use bus::{AddressSet, Buttons};
use foldhash::HashSet;
use hitbox::Point;
use symbols::Place;

use super::grid::Anchor;
use super::heading::Heading;
use super::probes::{Listener, Read};
use super::starts::Start;

const FRAMES: usize = 54;

/// One frame of a walk.
pub(super) struct Pace {
    /// The player in the latest picture, which is a frame or two behind the reads.
    pub at: Point,
    pub reads: Vec<Read>,
    /// Those that were not made earlier, nor when the player was left alone.
    pub new_reads: Vec<Read>,
}

pub(super) struct Walk {
    pub buttons: Buttons,
    pub paces: Vec<Pace>,
}

/// What is held in a frame of a walk. Some games take one step for each press.
pub(super) fn held(buttons: Buttons, frame: usize) -> Buttons {
    match frame % 18 {
        ..15 => buttons,
        _ if buttons.contains(Buttons::A) => Buttons::A,
        _ if buttons.contains(Buttons::B) => Buttons::B,
        _ => Buttons::NONE,
    }
}

pub(super) struct Outing<'a> {
    pub start: &'a Start<'a>,
    pub walks: Vec<Walk>,
}

impl<'a> Outing<'a> {
    /// Only the instructions at `watched` are listened to.
    pub fn new(start: &'a Start<'a>, watched: &AddressSet) -> Self {
        let mut listener = Listener::new(watched.clone());
        let idle = Walk::new(start, Buttons::NONE, &mut listener, HashSet::default());
        let usual: HashSet<_> = idle.paces.into_iter().flat_map(|it| it.reads).collect();
        let walks = [
            Buttons::RIGHT,
            Buttons::LEFT,
            Buttons::DOWN,
            Buttons::UP,
            Buttons::A,
            Buttons::B,
            Buttons::A | Buttons::RIGHT,
            Buttons::A | Buttons::LEFT,
        ];
        let walks = walks.map(|buttons| Walk::new(start, buttons, &mut listener, usual.clone()));
        Self {
            start,
            walks: walks.into(),
        }
    }

    pub fn paces(&self) -> impl Iterator<Item = &Pace> {
        self.walks.iter().flat_map(|walk| &walk.paces)
    }

    /// Each with where the player was.
    pub fn new_reads(&self) -> impl Iterator<Item = (Read, Point)> {
        self.paces()
            .flat_map(|pace| pace.new_reads.iter().map(|&read| (read, pace.at)))
    }

    /// Those that these loads made.
    pub fn anchors(&self, loads: &BTreeSet<Place>) -> Vec<Anchor> {
        self.walks.iter().flat_map(|it| it.anchors(loads)).collect()
    }

    /// The one with only that button.
    pub fn walk(&self, heading: Heading) -> Option<&Walk> {
        self.walks.iter().find(|it| it.buttons == heading.buttons)
    }
}

impl Walk {
    /// The new reads that these loads made.
    pub fn anchors(&self, loads: &BTreeSet<Place>) -> impl Iterator<Item = Anchor> {
        self.paces.iter().flat_map(
            |&Pace {
                 at, ref new_reads, ..
             }| {
                let reads = new_reads.iter().filter(|it| loads.contains(&it.load));
                reads.map(move |&Read { cell, .. }| Anchor { cell, at })
            },
        )
    }

    fn new(
        start: &Start,
        buttons: Buttons,
        listener: &mut Listener,
        mut seen: HashSet<Read>,
    ) -> Self {
        let Start {
            mut machine,
            mut player,
            meter,
            ..
        } = start.clone();
        let pace = |frame| {
            machine.set_buttons(held(buttons, frame));
            let reads = listener.run_frame(&mut machine, meter);
            player.follow(&machine);
            let new_reads = reads.iter().copied().filter(|&read| seen.insert(read));
            Pace {
                at: player.at,
                new_reads: new_reads.collect(),
                reads,
            }
        };
        let paces = (0..FRAMES).map(pace).collect();
        Self { buttons, paces }
    }
}

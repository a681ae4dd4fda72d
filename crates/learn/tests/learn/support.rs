//! Making plays, learning from them, and asking a profile what it makes of a picture.

use std::collections::BTreeSet;

use bus::{Buttons, Cartridge, Machine};
use hitbox::{Profile, Rect, Symbols, Tracker};
use learn::{Effort, Learned, Play};
use not_run::Trial;

/// The offsets of one object from another at which there is a hit.
pub type Offsets = BTreeSet<(i32, i32)>;

pub fn offsets(rects: impl IntoIterator<Item = Rect>) -> Offsets {
    let points = |rect: Rect| {
        (rect.x1..=rect.x2).flat_map(move |x| (rect.y1..=rect.y2).map(move |y| (x, y)))
    };
    rects.into_iter().flat_map(points).collect()
}

/// A case that needs nothing.
pub fn always(name: &str, test: impl FnOnce() + Send + 'static) -> Trial {
    not_run::case(name, || Ok(()), |()| test())
}

/// The buttons of each frame, from an input file.
pub fn script(text: &str, frames: usize) -> Vec<Buttons> {
    const NAMES: [(&str, Buttons); 8] = [
        ("up", Buttons::UP),
        ("down", Buttons::DOWN),
        ("left", Buttons::LEFT),
        ("right", Buttons::RIGHT),
        ("a", Buttons::A),
        ("b", Buttons::B),
        ("select", Buttons::SELECT),
        ("start", Buttons::START),
    ];
    let mut buttons = vec![Buttons::default(); frames];
    for line in text.lines().filter(|line| !line.starts_with('#')) {
        let [frame, held, ..] = line.split_whitespace().collect::<Vec<_>>()[..] else {
            continue;
        };
        let named = NAMES
            .iter()
            .filter(|(name, _)| held.split('+').any(|part| part == *name));
        let held = named.fold(Buttons::default(), |all, &(_, button)| all | button);
        buttons[frame.parse::<usize>().unwrap().min(frames)..].fill(held);
    }
    buttons
}

/// Holds random buttons, never Start or Select, for a few frames each from `first` on.
pub fn mash(buttons: &mut [Buttons], first: usize, seed: u64) {
    const CHOICES: [Buttons; 6] = [
        Buttons::LEFT,
        Buttons::RIGHT,
        Buttons::UP,
        Buttons::DOWN,
        Buttons::A,
        Buttons::B,
    ];
    let mut random = fastrand::Rng::with_seed(seed);
    for frames in buttons[first..].chunks_mut(18) {
        frames.fill(CHOICES[random.usize(..4)] | CHOICES[random.usize(..6)]);
    }
}

#[derive(Clone)]
pub struct Game {
    pub machine: Machine,
    pub symbols: Symbols,
}

impl Game {
    pub fn new(rom: Vec<u8>) -> Self {
        let machine = Machine::new(Cartridge::new(rom).unwrap());
        Self {
            machine,
            symbols: Symbols::default(),
        }
    }

    pub fn play(&self, buttons: &[Buttons]) -> Play {
        Play::new(self.machine.clone(), buttons.to_vec())
    }

    pub fn learn(&self, buttons: &[Buttons]) -> Learned {
        learn::learn(
            &self.play(buttons),
            "game",
            &self.symbols,
            Effort::Full,
            &(),
        )
        .unwrap()
    }

    pub fn profile(&self, buttons: &[Buttons]) -> Profile {
        let learned = self.learn(buttons);
        learned
            .profile
            .unwrap_or_else(|| panic!("{:?}", learned.findings))
    }

    /// What `look` makes of each frame's picture.
    pub fn watch<T>(
        &self,
        profile: &Profile,
        buttons: &[Buttons],
        mut look: impl FnMut(&Tracker) -> T,
    ) -> Vec<T> {
        let mut seen = Vec::new();
        self.track(profile, buttons, |tracker| seen.push(look(tracker)));
        seen
    }

    /// The tracker at the last picture.
    pub fn after(&self, profile: &Profile, buttons: &[Buttons]) -> Tracker {
        self.track(profile, buttons, |_| {})
    }

    fn track(
        &self,
        profile: &Profile,
        buttons: &[Buttons],
        mut look: impl FnMut(&Tracker),
    ) -> Tracker {
        let mut machine = self.machine.clone();
        let mut tracker = Tracker::new(vec![profile.clone()], &self.symbols, &machine);
        for &held in buttons {
            machine.set_buttons(held);
            machine.run_frame(&mut tracker);
            look(&tracker);
        }
        tracker
    }

    /// Of the pictures in which `truth` covers a pair of slots, the percentage in which `learned`
    /// gives just the same region.
    pub fn agreement(
        &self,
        [truth, learned]: [&Profile; 2],
        buttons: &[Buttons],
        pairs: &[[u8; 2]],
    ) -> usize {
        let regions = |tracker: &Tracker| {
            Vec::from_iter(
                pairs
                    .iter()
                    .map(|&pair| tracker.profile().and(region(tracker, pair))),
            )
        };
        let [truth, learned] =
            [truth, learned].map(|profile| self.watch(profile, buttons, regions).concat());
        let covered: Vec<_> = truth
            .iter()
            .zip(&learned)
            .filter(|(truth, _)| truth.is_some())
            .collect();
        assert!(
            covered.len() > buttons.len() / 2,
            "the pairs were seldom on screen"
        );
        100 * covered
            .iter()
            .filter(|(truth, learned)| truth == learned)
            .count()
            / covered.len()
    }
}

/// The region of the object in the second slot against that in the first, if a rule covers them.
pub fn region(tracker: &Tracker, slots: [u8; 2]) -> Option<Offsets> {
    let objects = &tracker.scene().objects;
    let [a, b] = slots.map(|slot| {
        objects
            .iter()
            .find(|drawn| drawn.slot == slot)
            .map(Rect::of_object)
    });
    let apart = b?.corner() - a?.corner();
    tracker.reach().into_iter().find_map(|reach| {
        let has = |[a, b]: [u8; 2]| reach.a_slots.contains(&a) && reach.b_slots.contains(&b);
        let sign = [(slots, 1), ([slots[1], slots[0]], -1)]
            .into_iter()
            .find(|&(slots, _)| has(slots))?
            .1;
        let moves = offsets(reach.moves).into_iter();
        Some(
            moves
                .map(|(x, y)| (apart.x + sign * x, apart.y + sign * y))
                .collect(),
        )
    })
}

//! From a contact on screen to the moment at which the game tested for it.

use std::collections::{BTreeMap, BTreeSet};

use bus::{Access, AddressSet, CONTINUE, DOTS_PER_FRAME, Flow, Machine, Probe};
use hitbox::ContactEvent;
use symbols::Place;

use super::Session;
use crate::timeline::EVERY_ADDRESS;

/// A picture shows a tick that was worked out within this many frames before it.
const FRAMES_OF_LAG: u64 = 4;
/// How long the test is watched before that, to learn what it does when nothing happens.
const FRAMES_OF_CALM: u64 = 24;
/// How many instructions after a test count as what came of it.
const AFTERMATH: usize = 300;

const ONLY_LIKELY: &str = "The game runs this test for several pairs or in several ticks. \
    This is the likeliest run of it; a [[probe]] in the profile would tell for sure.";

impl Session {
    /// The moment at which the test began. A probe knows it; else it is judged from the runs of the
    /// pair's `test`.
    pub(super) fn test_of(
        &self,
        contact: &ContactEvent,
        caution: &mut Option<&'static str>,
    ) -> Result<u64, String> {
        if contact.frame >= self.machine().frame_number() {
            return Err(format!("Frame {} is yet to be played", contact.frame));
        }
        let too_old = || format!("Frame {} is too long ago to go back to", contact.frame);
        let start_of = |frames_before| contact.frame.saturating_sub(frames_before) * DOTS_PER_FRAME;
        let (start, end) = (
            start_of(FRAMES_OF_LAG + FRAMES_OF_CALM),
            (contact.frame + 1) * DOTS_PER_FRAME,
        );
        let tracker = self
            .play_again(start..end, &mut ())
            .ok_or_else(too_old)?
            .tracker;
        let entities = &tracker.scene().entities;
        let [a, b] =
            [contact.a, contact.b].map(|label| entities.iter().position(|it| it.label == label));
        let (a, b) = a.zip(b).ok_or_else(too_old)?;
        if let Some(moment) = tracker.tested_at(a, b) {
            return Ok(moment);
        }

        let tests = tracker.tests_of(a, b);
        let pair = format!("{} against {}", contact.a, contact.b);
        if tests.is_empty() {
            return Err(format!(
                "The profile does not say where the game tests {pair}. Learn a profile (L in the window), or add a [[probe]]."
            ));
        }
        let mut runs = Runs {
            tests,
            positions: entities.iter().map(|entity| entity.addresses).collect(),
            pair: [a, b],
            ..Runs::default()
        };
        self.play_again(start..end, &mut runs);
        let since = start_of(FRAMES_OF_LAG);
        *caution = (runs.since(since).count() > 1).then_some(ONLY_LIKELY);
        runs.likeliest(since, contact.hit)
            .ok_or(format!("The profile's test of {pair} did not run just then. If the code has moved, learn the profile again."))
    }
}

/// One run of a test.
struct Run {
    moment: u64,
    /// How many of the pair were among the last two entities whose positions had been read.
    pair_read: usize,
    /// The instructions that came next.
    aftermath: BTreeSet<Place>,
}

/// Watches the runs of a pair's tests.
#[derive(Default)]
struct Runs {
    tests: Vec<Place>,
    /// The addresses of each entity's x and y.
    positions: Vec<[u16; 2]>,
    pair: [usize; 2],
    last_read: [Option<usize>; 2],
    aftermath_left: usize,
    seen: Vec<Run>,
}

impl Runs {
    fn since(&self, moment: u64) -> impl Iterator<Item = &Run> + Clone {
        self.seen.iter().filter(move |run| run.moment >= moment)
    }

    /// A hit takes the code where few runs do, and the first such run began the contact. With no
    /// hit, the latest run stands for them all.
    fn likeliest(&self, since: u64, is_hit: bool) -> Option<u64> {
        let mut visits = BTreeMap::<Place, usize>::new();
        for &place in self.seen.iter().flat_map(|run| &run.aftermath) {
            *visits.entry(place).or_default() += 1;
        }
        let rarity = |run: &Run| -> usize {
            run.aftermath
                .iter()
                .map(|it| self.seen.len() / visits[it] - 1)
                .sum()
        };
        let best_read = self.since(since).map(|run| run.pair_read).max()?;
        let mut theirs = self.since(since).filter(|run| run.pair_read == best_read);
        let rarest = theirs.clone().map(rarity).max()?;
        let likeliest = match is_hit {
            true => theirs.find(|run| 2 * rarity(run) >= rarest),
            false => theirs.last(),
        };
        Some(likeliest?.moment)
    }
}

impl Probe for Runs {
    fn watched(&self) -> Option<&AddressSet> {
        Some(&EVERY_ADDRESS)
    }

    fn instruction(&mut self, machine: &Machine) -> Flow {
        let pc = Place::of_pc(machine);
        if self.tests.iter().any(|test| test.matches(pc)) {
            let was_read = |entity: &&usize| self.last_read.contains(&Some(**entity));
            self.seen.push(Run {
                moment: machine.dots(),
                pair_read: self.pair.iter().filter(was_read).count(),
                aftermath: BTreeSet::new(),
            });
            self.aftermath_left = AFTERMATH;
        }
        if let (Some(left), Some(run)) = (self.aftermath_left.checked_sub(1), self.seen.last_mut())
        {
            self.aftermath_left = left;
            run.aftermath.insert(pc);
        }
        CONTINUE
    }

    fn access(&mut self, access: Access) {
        let entity = self
            .positions
            .iter()
            .position(|it| it.contains(&access.address));
        if !access.is_write && entity.is_some() && entity != self.last_read[0] {
            self.last_read = [entity, self.last_read[0]];
        }
    }

    fn interrupt(&mut self, _: &Machine) {
        self.aftermath_left = 0;
    }
}

//! From a contact on screen to the moment at which the game tested for it.

use std::collections::BTreeSet;

use bus::{Access, AddressSet, CONTINUE, DOTS_PER_FRAME, Flow, Machine, Probe};
use hitbox::ContactEvent;
use symbols::Place;

use super::Session;
use crate::timeline::EVERY_ADDRESS;

/// A picture shows a tick that was worked out within this many frames before it.
const FRAMES_OF_LAG: u64 = 5;
/// How long the test is watched before that, to learn what it does when nothing happens.
const FRAMES_OF_CALM: u64 = 12;
/// How many instructions after a test count as what came of it.
const AFTERMATH: usize = 48;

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
                "The profile does not say where the game tests {pair}. Learn a profile, or add a [[probe]]."
            ));
        }
        let mut runs = Runs {
            tests,
            positions: entities.iter().map(|entity| entity.addresses).collect(),
            pair: [a, b],
            calm_until: start_of(FRAMES_OF_LAG),
            ..Runs::default()
        };
        self.play_again(start..end, &mut runs);
        *caution = (runs.seen.len() > 1).then_some(ONLY_LIKELY);
        runs.likeliest(contact.hit)
            .ok_or(format!("The game did not test {pair} just then"))
    }
}

/// One run of a test.
struct Run {
    moment: u64,
    /// How many of the pair were among the last two entities whose positions had been read.
    pair_read: usize,
    /// How many instructions it led to that no run had before.
    news: usize,
}

/// Watches the runs of a pair's tests.
#[derive(Default)]
struct Runs {
    tests: Vec<Place>,
    /// The addresses of each entity's x and y.
    positions: Vec<[u16; 2]>,
    pair: [usize; 2],
    calm_until: u64,
    last_read: [Option<usize>; 2],
    /// The instructions that have followed a test.
    known: BTreeSet<Place>,
    aftermath_left: usize,
    seen: Vec<Run>,
}

impl Runs {
    /// A hit takes the code somewhere new. Otherwise the latest run is the one on show.
    fn likeliest(&self, is_hit: bool) -> Option<u64> {
        let weight = |run: &&Run| (run.pair_read, if is_hit { run.news } else { 0 });
        Some(self.seen.iter().max_by_key(weight)?.moment)
    }
}

impl Probe for Runs {
    fn watched(&self) -> Option<&AddressSet> {
        Some(&EVERY_ADDRESS)
    }

    fn instruction(&mut self, machine: &Machine) -> Flow {
        let pc = Place::of_pc(machine);
        if self.tests.iter().any(|test| test.matches(pc)) {
            self.aftermath_left = AFTERMATH;
            if machine.dots() >= self.calm_until {
                let was_read = |entity: &&usize| self.last_read.contains(&Some(**entity));
                self.seen.push(Run {
                    moment: machine.dots(),
                    pair_read: self.pair.iter().filter(was_read).count(),
                    news: 0,
                });
            }
        }
        if self.aftermath_left > 0 {
            self.aftermath_left -= 1;
            if let (true, Some(run)) = (self.known.insert(pc), self.seen.last_mut()) {
                run.news += 1;
            }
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

//! Telling the versions of a game apart by measuring, where two built-in profiles recognise it.

use bus::Buttons;
use hitbox::{Profile, Tracker};
use learn::{Effort, Play, Progress};
use symbols::Symbols;

use super::Game;
use crate::disk::profile;

/// A copy of the game plays on for this long with no buttons, to be measured.
const FRAMES_AHEAD: u64 = 300;
const MOST_TRIALS: u32 = 4;

/// How far the question has got.
#[derive(Default)]
pub(super) struct Doubt {
    is_settled: bool,
    trials: u32,
    /// A trial that could not tell is worth another only with other play.
    next_frame: u64,
}

/// A measurement that is ready to be made, on any thread.
pub struct Trial {
    play: Play,
    /// The one that applies, and then those that look like it.
    profiles: Vec<Profile>,
    symbols: Symbols,
}

/// What came of a trial.
pub struct Verdict {
    assumed: Profile,
    /// The profile that the game agrees with, if any does.
    right: Option<Profile>,
    /// How the game differs from the assumed one, if it does.
    difference: Option<String>,
}

impl Trial {
    /// None if it was cancelled.
    pub fn run(mut self, progress: &dyn Progress) -> Option<Verdict> {
        let found = learn::verify(
            &self.play,
            &self.profiles,
            &self.symbols,
            Effort::Quick,
            progress,
        );
        let found = found.ok()?;
        let holds = |it: &learn::Verification| it.confirmed > 0 && it.differences.is_empty();
        Some(Verdict {
            right: found
                .iter()
                .position(holds)
                .map(|index| self.profiles[index].clone()),
            difference: found[0].differences.first().map(ToString::to_string),
            assumed: self.profiles.swap_remove(0),
        })
    }
}

impl Game {
    /// The trial to make, if a built-in profile applies that nobody chose and another looks like it.
    pub fn version_trial(&mut self) -> Option<Trial> {
        let (session, doubt) = (&self.session, &mut self.doubt);
        let machine = session.machine();
        if doubt.is_settled || machine.frame_number() < doubt.next_frame {
            return None;
        }
        let index = session.applied_profile()?;
        let applied = &session.profiles()[index];
        let is_chosen =
            self.files.sources.profile.is_some() || self.files.profiles[index].is_some();
        let applies = |other: &Profile| {
            let tracker = Tracker::new(vec![other.clone()], session.symbols(), machine);
            tracker.profile().is_some()
        };
        let mut profiles = vec![applied.current().clone()];
        if !is_chosen && !applied.is_edited() {
            profiles.extend(profile::look_alikes().into_iter().filter(applies));
        }
        doubt.is_settled = profiles.len() == 1;
        doubt.trials += 1;
        doubt.next_frame = machine.frame_number() + FRAMES_AHEAD;
        (!doubt.is_settled).then(|| {
            let mut start = machine.clone();
            start.apu_mut().set_sample_rate(None);
            Trial {
                play: Play::new(start, vec![Buttons::NONE; FRAMES_AHEAD as usize]),
                profiles,
                symbols: session.symbols().clone(),
            }
        })
    }

    /// Takes up the profile that the game agrees with, and gives what the user should know.
    pub fn accept_verdict(&mut self, verdict: Verdict) -> Option<String> {
        let Verdict {
            assumed,
            right,
            difference,
        } = verdict;
        let (rom, name) = (self.files.sources.rom_name(), assumed.name());
        let has_told = right.is_some() || difference.is_some();
        self.doubt.is_settled = has_told || self.doubt.trials >= MOST_TRIALS;
        match (right, difference) {
            (Some(right), _) if right.text() == assumed.text() => None,
            (Some(right), _) => {
                let mut profiles = self.session.profiles().iter();
                let index = profiles.position(|it| it.current().text() == assumed.text())?;
                let own = right.name().to_owned();
                self.splice_profile(index..index + 1, right.into(), None);
                Some(format!(
                    "{rom}: measured, and its boxes are those of {own}, not {name}; using those"
                ))
            }
            (None, Some(difference)) => Some(format!(
                "{rom}: this build differs from the profile {name}: {difference}"
            )),
            (None, None) => self.doubt.is_settled.then(|| {
                format!(
                    "{rom}: its version could not be measured, so the profile {name} may be wrong"
                )
            }),
        }
    }
}

//! Compares a profile with what the game does.

use std::collections::BTreeSet;
use std::fmt;

use bus::DOTS_PER_FRAME;
use hitbox::{Entity, Profile, Reach, Rect, Symbols, Tracker};
use serde::Serialize;

use crate::budget::Budget;
use crate::engine::Description;
use crate::job::Job;
use crate::region::{Region, describe};
use crate::rehearsal::{Comparison, compare, compare_moves, rehearse, slots_of};
use crate::rules::Rule;
use crate::study::Study;
use crate::tally::grouped;
use crate::{Cancelled, Effort, Play, Progress, engine};

/// How a profile stands up to the game.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Verification {
    /// How many of its pairs, counting each pose, were measured and are right.
    pub confirmed: usize,
    /// Those that were measured and are wrong.
    pub differences: Vec<Difference>,
    /// The names of the pairs that were on screen but could not be measured.
    pub unmeasured: Vec<[String; 2]>,
}

/// A pair that the game and the profile judge differently. It displays as one line.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Difference {
    /// The profile's names for the two, each with its pose if it has one.
    pub pair: [String; 2],
    /// The first frame that shows it.
    pub frame: u64,
    /// The offsets of the second from the first at which the profile counts a hit.
    pub profile: Vec<Rect>,
    /// Those at which the game does.
    pub game: Vec<Rect>,
}

impl fmt::Display for Difference {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let [a, b] = &self.pair;
        let (game, profile) = (describe(&self.game), describe(&self.profile));
        write!(
            out,
            "{b} hits {a} at {game}, but the profile says {profile}"
        )
    }
}

/// Measures the game over `play`, and says where each of `profiles` differs from it.
pub fn verify(
    play: &Play,
    profiles: &[Profile],
    symbols: &Symbols,
    effort: Effort,
    progress: &dyn Progress,
) -> Result<Vec<Verification>, Cancelled> {
    let job = Job::new(play, symbols, effort, progress);
    let described = engine::describe(&job.part(0.0..0.1))?;
    if let Description::Whole(draft) = described
        && let Some(Ok(truth)) = draft.profile("engine")
    {
        return judge_each(&job.part(0.1..1.0), profiles, |job, profile| {
            against_engine(job, &truth, profile)
        });
    }
    let study = Study::new(&job.part(0.1..0.9))?;
    let rules = study.rules();
    judge_each(&job.part(0.9..1.0), profiles, |job, profile| {
        against_sweeps(job, &study, &rules, profile)
    })
}

fn judge_each(
    job: &Job,
    profiles: &[Profile],
    signs: impl Fn(&Job, &Profile) -> Result<Vec<Sign>, Cancelled>,
) -> Result<Vec<Verification>, Cancelled> {
    let verify = |(number, profile)| signs(&job.step(number, profiles.len()), profile).map(judge);
    profiles.iter().enumerate().map(verify).collect()
}

/// What one picture showed of one pair.
enum Sign {
    /// The profile covers it.
    Covered([String; 2]),
    /// It was measured. The two regions may be the same.
    Measured([String; 2], Difference),
}

impl Sign {
    fn measured(comparison: Comparison, tracker: &Tracker, frame: u64) -> Self {
        let pair = comparison
            .entities
            .map(|index| &tracker.scene().entities[index]);
        let difference = Difference {
            pair: pair.map(name_and_pose),
            frame,
            profile: comparison.profile.rects(),
            game: comparison.game.rects(),
        };
        Self::Measured(sorted_names(pair), difference)
    }
}

fn against_sweeps(
    job: &Job,
    study: &Study,
    rules: &[Rule],
    profile: &Profile,
) -> Result<Vec<Sign>, Cancelled> {
    let trials = study.trials_by_picture(rules);
    rehearse(job, &study.record, profile, |picture, tracker| {
        let Some(trials) = trials.get(&picture).filter(|_| tracker.profile().is_some()) else {
            return covered_pairs(tracker, picture);
        };
        let frame = study.record.pictures[picture].shown_at / DOTS_PER_FRAME;
        let comparisons = trials
            .iter()
            .filter_map(|trial| compare(&study.cast, trial, tracker));
        comparisons
            .map(|it| Sign::measured(it, tracker, frame))
            .collect()
    })
}

/// `truth` reads each box from where the engine keeps it, so it stands for the game.
fn against_engine(job: &Job, truth: &Profile, profile: &Profile) -> Result<Vec<Sign>, Cancelled> {
    const FRAMES_A_LOOK: usize = 8;
    let (mut signs, mut machine) = (Vec::new(), job.play.start().clone());
    for stretch in Budget::of(job.effort).stretches(job.play.frames()) {
        job.advance(&mut machine, stretch.start)?;
        let [mut ours, mut theirs] =
            [truth, profile].map(|it| Tracker::new(vec![it.clone()], job.symbols, &machine));
        let mut twin = machine.clone();
        for frame in stretch {
            job.report(frame, job.play.frames())?;
            job.play.run_frame(&mut machine, &mut ours);
            job.play.run_frame(&mut twin, &mut theirs);
            if frame % FRAMES_A_LOOK != 0 || theirs.profile().is_none() {
                continue;
            }
            signs.extend(covered_pairs(&theirs, frame));
            for reach in ours.reach() {
                let slots = reach.entities.map(|index| slots_of(ours.scene(), index));
                let comparison = compare_moves(slots, &Region::from_rects(reach.moves), &theirs);
                signs.extend(
                    comparison.map(|it| Sign::measured(it, &theirs, machine.frame_number())),
                );
            }
        }
    }
    Ok(signs)
}

fn judge(signs: Vec<Sign>) -> Verification {
    let (mut unmeasured, mut measured) = (BTreeSet::new(), Vec::new());
    for sign in signs {
        match sign {
            Sign::Covered(names) => _ = unmeasured.insert(names),
            Sign::Measured(names, difference) => measured.push((names, difference)),
        }
    }
    unmeasured.retain(|names| measured.iter().all(|(other, _)| other != names));
    let mut verification = Verification {
        unmeasured: unmeasured.into_iter().collect(),
        ..Verification::default()
    };
    for runs in grouped(measured.into_iter().map(|(_, run)| (run.pair.clone(), run))).into_values()
    {
        let (right, wrong): (Vec<_>, Vec<_>) =
            runs.into_iter().partition(|run| run.profile == run.game);
        // One run may have caught a change of pose between the test and the picture.
        if wrong.len() > right.len().max(1) {
            verification.differences.extend(wrong.into_iter().next());
        } else if right.len() > wrong.len() {
            verification.confirmed += 1;
        }
    }
    verification
}

fn covered_pairs(tracker: &Tracker, picture: usize) -> Vec<Sign> {
    /// A pair that is on screen for fewer pictures than this is not worth a mention.
    const GLANCE: usize = 16;
    if !picture.is_multiple_of(GLANCE) || tracker.profile().is_none() {
        return Vec::new();
    }
    let names =
        |reach: Reach| sorted_names(reach.entities.map(|index| &tracker.scene().entities[index]));
    tracker
        .reach()
        .into_iter()
        .map(names)
        .map(Sign::Covered)
        .collect()
}

fn sorted_names(pair: [&Entity; 2]) -> [String; 2] {
    let mut names = pair.map(|entity| entity.name().to_owned());
    names.sort();
    names
}

fn name_and_pose(entity: &Entity) -> String {
    match entity.pose {
        Some(pose) => format!("{} (pose {pose})", entity.name()),
        None => entity.name().into(),
    }
}

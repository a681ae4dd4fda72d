//! Measuring the game's boxes in the background: to learn them, to check a profile against a new
//! build, and to tell a game's versions apart.

use std::path::Path;

use anyhow::{Context, Result};
use learn::{Certainty, Effort, Learned, Verification};

use super::Play;
use super::background::Background;
use crate::disk::profile;
use crate::game::Verdict;
use crate::window::notices::{Notices, PRINTED};
use crate::window::outputs;

/// A minute.
const RECENT_FRAMES: u64 = 3600;
/// More would not fit on the picture. The terminal gets them all.
const MOST_LINES: usize = 4;

/// The jobs under way. They end with the game that they are about.
#[derive(Default)]
pub struct Measurements {
    learning: Option<Background<Learned>>,
    /// With the name of the profile.
    checking: Option<Background<(String, Verification)>>,
    telling_version: Option<Background<Verdict>>,
}

impl Play {
    /// How far the learning has got in percent, if it is under way.
    pub fn learning_progress(&self) -> Option<u32> {
        self.measurements.learning.as_ref().map(Background::percent)
    }

    /// Whether any job is under way.
    #[cfg(test)]
    pub fn is_measuring(&self) -> bool {
        self.measurements.learning.is_some() || self.measurements.checking.is_some()
    }

    /// Starts learning the boxes from the recent play, or gives that up.
    pub fn toggle_learning(&mut self, notices: &mut Notices) -> Result<()> {
        if self.measurements.learning.take().is_some() {
            notices.tell("Learning: stopped");
            return Ok(());
        }
        let play = self.recent_play().context("no past is kept")?;
        let (name, symbols) = (
            self.game.files.name.clone(),
            self.game.session.symbols().clone(),
        );
        notices.tell(format!(
            "Learning: from the last {} seconds",
            play.frames() / 60
        ));
        self.measurements.learning = Some(Background::start(move |progress| {
            learn::learn(&play, &name, &symbols, Effort::Full, progress).ok()
        }));
        Ok(())
    }

    /// Starts checking the profile that applies against the recent play.
    pub(super) fn check_profile(&mut self) {
        let session = &self.game.session;
        let (Some(play), Some(profile)) = (self.recent_play(), session.tracker().profile()) else {
            return;
        };
        let (profiles, symbols) = ([profile.clone()], session.symbols().clone());
        self.measurements.checking = Some(Background::start(move |progress| {
            let found = learn::verify(&play, &profiles, &symbols, Effort::Full, progress);
            Some((profiles[0].name().to_owned(), found.ok()?.pop()?))
        }));
    }

    /// Takes in the jobs that have ended, and says whether boxes were learned. Call it often.
    /// `save_key` is what the notice calls the key that saves them.
    pub fn tend_measurements(&mut self, save_key: &str, notices: &mut Notices) -> bool {
        let jobs = &mut self.measurements;
        let verdict = Background::take_ended(&mut jobs.telling_version).flatten();
        if let Some(warning) = verdict.and_then(|verdict| self.game.accept_verdict(verdict)) {
            notices.warn(warning);
        }
        if jobs.telling_version.is_none()
            && let Some(trial) = self.game.version_trial()
        {
            jobs.telling_version = Some(Background::start(|progress| trial.run(progress)));
        }
        if let Some((name, found)) = Background::take_ended(&mut jobs.checking).flatten()
            && !found.differences.is_empty()
        {
            let differences = first_lines(&found.differences);
            notices.warn(format!(
                "The profile {name} no longer matches the game.{differences}"
            ));
        }
        match Background::take_ended(&mut jobs.learning) {
            Some(Some(learned)) => return self.adopt(learned, save_key, notices),
            Some(None) => notices.warn("Learning: it failed"),
            None => {}
        }
        false
    }

    fn adopt(&mut self, learned: Learned, save_key: &str, notices: &mut Notices) -> bool {
        for finding in &learned.findings {
            log::info!(target: PRINTED, "{finding}");
        }
        let Some(profile) = learned.profile else {
            notices.warn(format!(
                "Learning: nothing was found.{}",
                first_lines(&learned.findings)
            ));
            return false;
        };
        self.game.adopt_learned(profile);
        let count = |certainty| {
            learned
                .findings
                .iter()
                .filter(|it| it.certainty == certainty)
                .count()
        };
        let [measured, estimated, missing] = [
            Certainty::Measured,
            Certainty::Estimated,
            Certainty::NotFound,
        ]
        .map(count);
        notices.explain(format!(
            "Learning: done, with {measured} measured, {estimated} estimated, {missing} not found\n\
             {save_key} saves these boxes as a profile."
        ));
        true
    }

    /// Writes the learned profile where it is found again, or if one is there, to a new file.
    pub fn save_learned(&mut self, notices: &mut Notices) -> Result<()> {
        let index = self
            .game
            .learned_profile()
            .context("No learned boxes are waiting to be saved")?;
        let learned = self.game.session.profiles()[index].current().clone();
        let write =
            |path: &Path| profile::write_new(path, learned.text()).map(|()| path.to_owned());
        let own = self.sources().place_for_new_profile();
        let (path, remark) = match own.exists() {
            false => (write(&own)?, String::new()),
            true => {
                let places = outputs::unused_places(&self.home, profile::EXTENSION);
                let remark = format!(
                    "\nGive it with --profile, or put it in place of {}.",
                    own.display()
                );
                (outputs::try_each(&places, notices, write)?, remark)
            }
        };
        notices.explain(format!("Profile saved: {}{remark}", path.display()));
        self.game
            .splice_profile(index..index + 1, learned.into(), Some(path));
        Ok(())
    }

    fn recent_play(&self) -> Option<learn::Play> {
        let (start, buttons) = self.game.session.recent_play(RECENT_FRAMES)?;
        Some(learn::Play::new(start, buttons))
    }
}

/// The first few of `items`, each on a new line.
fn first_lines(items: &[impl std::fmt::Display]) -> String {
    items
        .iter()
        .take(MOST_LINES)
        .map(|item| format!("\n{item}"))
        .collect()
}

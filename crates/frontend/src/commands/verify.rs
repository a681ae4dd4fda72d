//! `pocketbox audit --verify`: where the profile differs from the game.

use std::fmt;

use anyhow::{Context, Result};
use learn::{Effort, Play, Verification};
use serde::Serialize;
use session::Session;

use super::measuring::measure;

/// It displays as a section of the audit, and serialises as its key `verify`.
#[derive(Serialize)]
pub struct Verified(Verification);

impl Verified {
    /// Checks the profile of this name, which is the one that the audit went by.
    pub fn new(play: &Play, session: &Session, name: Option<&str>) -> Result<Self> {
        let mut profiles = session.profiles().iter().map(|it| it.current());
        let profile = profiles.find(|profile| Some(profile.name()) == name);
        let profile = profile
            .context("--verify needs a profile, and none applied; `pocketbox learn` writes one")?;
        let (profiles, symbols) = (std::slice::from_ref(profile), session.symbols());
        let mut results =
            measure(|progress| learn::verify(play, profiles, symbols, Effort::Full, progress))?;
        let result = results.remove(0);
        if result.confirmed == 0 && result.differences.is_empty() {
            log::warn!(
                "--verify checked nothing, as no pair was measured; give it play in which things that can hit are on screen together"
            );
        }
        Ok(Self(result))
    }

    /// What it fails on. The differences themselves are in the audit.
    pub fn fault(&self) -> Option<String> {
        let count = self.0.differences.len();
        (count > 0).then(|| format!("the profile differs from the game in {count} case(s)"))
    }
}

impl fmt::Display for Verified {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let (right, wrong) = (self.0.confirmed, self.0.differences.len());
        writeln!(
            out,
            "\nMeasured against the game, pose by pose: {right} right, {wrong} wrong"
        )?;
        for difference in &self.0.differences {
            writeln!(out, "  frame {}: {difference}", difference.frame)?;
        }
        for [a, b] in &self.0.unmeasured {
            writeln!(out, "  not measured: {a} and {b}")?;
        }
        Ok(())
    }
}

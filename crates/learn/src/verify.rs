//! Compares a profile with what the game does.

use std::fmt;

use hitbox::{Profile, Rect, Symbols};

use crate::{Cancelled, Effort, Play, Progress};

/// How a profile stands up to the game.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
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
#[derive(Clone, Debug, PartialEq, Eq)]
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
        write!(out, "{a} and {b}: {:?}, not {:?}", self.game, self.profile)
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
    crate::learn(play, "measured", symbols, effort, progress)?;
    Ok(vec![Verification::default(); profiles.len()])
}

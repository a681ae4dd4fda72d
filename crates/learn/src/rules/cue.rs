//! What picks among the regions of a pair that has several.

use std::collections::BTreeSet;

use crate::cast::{Body, Cast, Look, start_of};
use crate::experiment::Measurement;
use crate::tally::Tally;

/// How far from a position the other fields of its array are looked for.
const FARTHEST_FIELD: u16 = 512;

/// Something about one of a pair that its boxes may depend on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Cue {
    Look,
    /// The byte at this address.
    Shared(u16),
    /// The byte this far from the start of its position.
    Field(i16),
}

/// What a cue said.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum State {
    Look(Look),
    Byte(u8),
}

impl Cue {
    pub fn address(self, body: Body) -> Option<u16> {
        match self {
            Self::Look => None,
            Self::Shared(address) => Some(address),
            Self::Field(offset) => Some(start_of(body).wrapping_add_signed(offset)),
        }
    }

    /// None if the test did not consult that byte.
    pub fn state(self, cast: &Cast, trial: &Measurement, side: usize) -> Option<State> {
        let sighting = cast.pair(&cast.encounters[trial.encounter])[side];
        let Some(address) = self.address(sighting.body) else {
            return Some(State::Look(sighting.look));
        };
        let index = trial
            .inputs
            .binary_search_by_key(&address, |input| input.0)
            .ok()?;
        Some(State::Byte(trial.inputs[index].1))
    }

    /// The look of one side, and each byte that the test mostly consulted and that may be that side's.
    pub fn candidates(cast: &Cast, trials: &[&Measurement], side: usize) -> BTreeSet<Self> {
        let mut cues = Tally::default();
        for trial in trials {
            let encounter = &cast.encounters[trial.encounter];
            let starts = cast.pair(encounter).map(|sighting| start_of(sighting.body));
            let is_alone = cast.kinds[cast.kinds_in(encounter)[side]].family.len() == 1;
            for &(address, _) in &trial.inputs {
                let distances = starts.map(|start| start.abs_diff(address));
                if is_alone && distances[side] <= distances[1 - side] {
                    cues.add(Self::Shared(address));
                } else if !is_alone && distances[side] <= FARTHEST_FIELD {
                    cues.add(Self::Field(
                        address.wrapping_sub(starts[side]).cast_signed(),
                    ));
                }
            }
        }
        // A profile reads the byte in every picture, so it must tell the other runs apart too.
        let usual = cues
            .ranking()
            .into_iter()
            .filter(|&(_, times)| 4 * times > 3 * trials.len());
        usual.map(|(cue, _)| cue).chain([Self::Look]).collect()
    }
}

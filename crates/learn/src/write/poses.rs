//! Sorts the states of a kind into as few poses as tell them apart.

use std::collections::{BTreeMap, BTreeSet};

use hitbox::Rect;

use crate::boxes::Boxes;
use crate::region::Region;
use crate::rules::{Rule, State};

/// The name of the pose of every state that is in no other.
pub(super) const USUAL: &str = "usual";

/// What collides as a kind does, state by state.
#[derive(Default)]
pub(super) struct Poses {
    pub usual: Vec<Rect>,
    pub others: Vec<Pose>,
}

pub(super) struct Pose {
    pub name: String,
    pub states: BTreeSet<State>,
    pub boxes: Vec<Rect>,
}

impl Poses {
    /// `regions` are the rules that will be written as regions, and so name poses themselves.
    pub fn new(kind: usize, boxes: &Boxes, regions: &[&Rule]) -> Self {
        type Cases<'a> = Vec<(usize, Option<State>, &'a Region)>;
        let mut states = BTreeMap::<State, Cases>::new();
        for &state in boxes.of_kind[&kind].by_state.keys().flatten() {
            states.entry(state).or_default();
        }
        for (number, rule) in regions.iter().enumerate() {
            for (case, region) in &rule.account.cases {
                for side in (0..2).filter(|&side| rule.kinds[side] == kind) {
                    if let Some(state) = case[side] {
                        states
                            .entry(state)
                            .or_default()
                            .push((number, case[1 - side], region));
                    }
                }
            }
        }

        let usual = boxes.get(kind, None).to_vec();
        let mut others = Vec::<(Pose, Cases)>::new();
        for (state, cases) in states {
            let boxes = boxes.get(kind, Some(state));
            if let Some((pose, _)) = others
                .iter_mut()
                .find(|(pose, theirs)| pose.boxes == boxes && *theirs == cases)
            {
                pose.states.insert(state);
            } else if boxes != usual || !cases.is_empty() {
                let name = format!("pose{}", others.len() + 1);
                others.push((
                    Pose {
                        name,
                        states: [state].into(),
                        boxes: boxes.to_vec(),
                    },
                    cases,
                ));
            }
        }
        Self {
            usual,
            others: others.into_iter().map(|(pose, _)| pose).collect(),
        }
    }

    /// None for the usual pose.
    pub fn index_of(&self, state: State) -> Option<usize> {
        self.others
            .iter()
            .position(|pose| pose.states.contains(&state))
    }

    pub fn name_of(&self, state: State) -> &str {
        self.index_of(state)
            .map_or(USUAL, |index| &self.others[index].name)
    }
}

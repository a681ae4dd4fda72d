//! A profile's rule for a pair of entities, and the region in which they hit.

use symbols::Place;

use super::binding::Member;
use super::ticks::Sighting;
use super::verdicts::routines_for;
use super::{Follower, survey};
use crate::Rect;
use crate::contacts::{Instant, Rule, Rulebook, meeting_region};
use crate::profile::address::Address;
use crate::profile::notation::Name;
use crate::profile::schema::{Pair, Selection};

impl Follower {
    /// The pairs that are in force, each with its index.
    pub(super) fn pairs(&self) -> impl Iterator<Item = (usize, &Pair)> {
        let sample = self.history.samples.shown();
        let pairs = self.binding.document().pairs.iter().enumerate();
        pairs.filter(move |(_, pair)| pair.when.pass(sample, 0))
    }

    /// The member that is this entity of the scene, and how it was at `instant`.
    fn seen(&self, entity: usize, instant: Instant) -> (&Member, Sighting) {
        let id = self.entered[entity];
        let track = &self.history.tracks[id];
        let tested = match instant {
            Instant::Drawn => None,
            Instant::ThisTick => track.this_tick,
            Instant::LastTick => track.last_tick,
        };
        let sighting = tested.map(|tested| tested.sighting).or(track.drawn);
        (&self.binding.members[id], sighting.unwrap_or_default())
    }

    fn covers(&self, pair: &Pair, [a, b]: [(&Member, Sighting); 2]) -> bool {
        let is_among = |(member, sighting): (&Member, Sighting),
                        side: &Selection,
                        poses: &[Name]| {
            let pose = || self.binding.kind_of(member).pose(sighting.pose);
            side.kinds.contains(&member.kind)
                && (poses.is_empty() || pose().is_some_and(|it| poses.contains(&Name(it.label))))
        };
        let sample = self.history.samples.shown();
        is_among(a, &pair.a, &pair.a_pose)
            && is_among(b, &pair.b, &pair.b_pose)
            && pair.shares.as_ref().is_none_or(|shares| {
                let bits = shares
                    .a
                    .read(sample, a.0.index)
                    .zip(shares.b.read(sample, b.0.index));
                bits.is_some_and(|(ours, theirs)| ours & theirs != 0)
            })
    }

    /// Where the game tests two of the scene's entities: as their pair says, or in their probes.
    pub fn tests_of(&self, entities: [usize; 2]) -> Vec<Place> {
        let pair = self
            .rule(entities, Instant::ThisTick)
            .and_then(|rule| self.table_of(rule));
        let named = pair
            .iter()
            .flat_map(|pair| pair.test.iter().filter_map(Address::fixed));
        let (ids, sample) = (
            entities.map(|it| self.entered[it]),
            self.history.samples.shown(),
        );
        named
            .chain(routines_for(&self.binding, sample, ids))
            .collect()
    }

    /// When a probe's routine began to test two of the scene's entities.
    pub fn tested_at(&self, entities: [usize; 2]) -> Option<u64> {
        let (history, ids) = (&self.history, entities.map(|it| self.entered[it]));
        (history.verdicts).moment_of(&self.binding, history.samples.shown(), &history.tracks, ids)
    }

    /// The `[[pair]]` that gave a rule.
    fn table_of(&self, rule: Rule) -> Option<&Pair> {
        self.binding.document().pairs.get(rule.table?)
    }
}

impl Rulebook for Follower {
    fn rule(&self, entities: [usize; 2], instant: Instant) -> Option<Rule> {
        if self.binding.document().pairs.is_empty() {
            return Some(Rule::PLAIN);
        }
        let [one, other] = entities.map(|entity| self.seen(entity, instant));
        self.pairs().find_map(|(index, pair)| {
            let is_reversed = !self.covers(pair, [one, other]);
            let is_early = |member| pair.previous == Some(self.binding.kind_of(member).name);
            (!is_reversed || self.covers(pair, [other, one])).then(|| Rule {
                table: Some(index),
                is_reversed,
                previous: [one.0, other.0].map(is_early),
            })
        })
    }

    fn region(&self, entities: [usize; 2], rule: Rule, instant: Instant, region: &mut Vec<Rect>) {
        let pair = self.table_of(rule);
        let [a, b] = rule
            .in_order(entities)
            .map(|entity| self.seen(entity, instant));
        let sample = self.history.samples.shown();
        let boxes = |(member, sighting), own| {
            survey::boxes(&self.binding, sample, member, sighting, own).map(|(_, rect)| rect)
        };
        region.clear();
        if let Some(given) = pair.and_then(|pair| pair.region.as_ref()) {
            region.extend(given.iter().map(|area| area.0));
        } else {
            let margin = -i32::from(pair.is_some_and(|pair| pair.edges_count == Some(false)));
            for ours in boxes(a, pair.and_then(|pair| pair.a_boxes.as_ref())) {
                let theirs = boxes(b, pair.and_then(|pair| pair.b_boxes.as_ref()));
                let sums = theirs.map(|theirs| meeting_region(ours, theirs).grown(margin));
                region.extend(sums.filter_map(Rect::unless_empty));
            }
        }
        if let Some(within) = pair.and_then(|pair| pair.within) {
            let near = Rect::default().grown(within.into());
            region.retain(|rect| rect.overlaps(near));
            region
                .iter_mut()
                .for_each(|rect| *rect = rect.intersection(near).unwrap_or(near));
        }
    }

    fn game(&self, entities: [usize; 2]) -> Option<bool> {
        let ids = entities.map(|entity| self.entered[entity]);
        self.history
            .verdicts
            .between(&self.binding, self.history.samples.shown(), ids)
    }
}

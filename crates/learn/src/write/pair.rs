//! The `[[pair]]` tables of one rule.

use std::collections::BTreeSet;

use super::entity::Entity;
use super::notation::{one_or_list, quoted, rects};
use super::poses::USUAL;
use crate::region::Region;
use crate::rules::Rule;
use crate::tally::grouped;

/// The names of the poses that each side must be in; none for any.
type InPoses<'a> = [BTreeSet<&'a str>; 2];

/// The boxes add up to the rule.
pub(super) fn by_boxes(rule: &Rule, pair: [&Entity; 2]) -> String {
    table(rule, pair, Default::default(), None)
}

/// No boxes do. The first pair that matches wins, so the usual region comes last.
pub(super) fn by_regions(rule: &Rule, pair: [&Entity; 2]) -> Vec<String> {
    let cases = rule.account.cases.iter().map(|(states, region)| {
        let [a, b] = [0, 1].map(|side| states[side].map(|state| pair[side].poses.name_of(state)));
        ((region, b), a)
    });
    let special = grouped(cases).into_iter().map(|((region, b), a)| {
        table(
            rule,
            pair,
            [a.into_iter().flatten().collect(), b.into_iter().collect()],
            Some(region),
        )
    });
    let known_poses = pair.map(|entity| {
        let others = entity.poses.others.iter().map(|pose| pose.name.as_str());
        others
            .chain([USUAL])
            .filter(|_| entity.is_guarded())
            .collect()
    });
    let usual = table(rule, pair, known_poses, Some(&rule.account.usual));
    let mut tables: Vec<String> = special.chain([usual]).collect();
    tables[0].insert_str(
        0,
        "# The entities' boxes do not add up to this test, so they are only drawn.\n",
    );
    tables
}

fn table(rule: &Rule, pair: [&Entity; 2], poses: InPoses, region: Option<&Region>) -> String {
    let mut table = format!(
        "[[pair]]\na = {}\nb = {}\n",
        quoted(pair[0].name),
        quoted(pair[1].name)
    );
    for (key, names) in ["a_pose", "b_pose"].into_iter().zip(poses) {
        if !names.is_empty() {
            table += &format!("{key} = {}\n", one_or_list(names.into_iter().map(quoted)));
        }
    }
    if let Some(region) = region {
        table += &format!("region = {}\n", rects(&region.rects()));
    }
    if let Some(side) = rule.previous {
        table += &format!("previous = {}\n", quoted(pair[side].name));
    }
    /// An unrolled loop has a test for each turn, and the first few show what it does.
    const MAX_TESTS: usize = 4;
    table
        + &format!(
            "test = {}\n",
            one_or_list(
                rule.tests
                    .iter()
                    .take(MAX_TESTS)
                    .map(|test| pair[0].addresses.code(test))
            )
        )
}

//! The games of `survey/truth.json`, scored as a whole. This gives the figures in the docs.

use std::collections::BTreeMap;
use std::path::PathBuf;

use hitbox::{Tracker, ZoneKind};
use not_run::Trial;

use crate::support::{Game, Offsets};
use crate::truth::{Pair, Truth};

/// Offsets beyond this are left out, since a label must end a region that is open.
const WINDOW: i32 = 48;
/// A region is near if this much of it and its label together is in both.
const NEAR_PERCENT: usize = 70;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Mark {
    Exact,
    Near,
    Far,
    Missing,
    LevelRight,
    LevelWrong,
}

pub fn cases() -> Vec<Trial> {
    let hub = || not_run::folder_from_env("HOMEBREW_HUB", "a checkout of gbdev/database");
    vec![not_run::case("survey", hub, survey)]
}

fn survey(hub: PathBuf) {
    let mut counts = BTreeMap::<Mark, usize>::new();
    for truth in Truth::all_in("survey") {
        let game = Game::new(std::fs::read(hub.join(&truth.rom)).unwrap());
        let tracker = truth.learn(&game).map(|it| it.1);
        let marks = marks(&truth, tracker.as_ref());
        println!("{}: {marks:?}", truth.slug);
        marks
            .into_iter()
            .for_each(|mark| *counts.entry(mark).or_default() += 1);
    }
    println!("{counts:?}");
    let count = |mark| counts.get(&mark).copied().unwrap_or(0);
    let pairs: usize = [Mark::Exact, Mark::Near, Mark::Far, Mark::Missing]
        .map(count)
        .iter()
        .sum();
    assert!(4 * count(Mark::Exact) >= 3 * pairs && 10 * count(Mark::Far) <= pairs);
    assert!(count(Mark::LevelRight) >= 3 * count(Mark::LevelWrong));
}

fn marks(truth: &Truth, tracker: Option<&Tracker>) -> Vec<Mark> {
    let pairs = truth
        .pairs
        .iter()
        .map(|pair| mark(pair, tracker.and_then(|it| pair.learned(it))));
    let level = truth.terrain.as_ref().map(|points| {
        // The labels say only what stops the player, so a free point may be a hazard or a trigger.
        match tracker.is_some_and(|it| points.wrong(it, ZoneKind::stops).is_empty()) {
            true => Mark::LevelRight,
            false => Mark::LevelWrong,
        }
    });
    pairs.chain(level).collect()
}

fn mark(pair: &Pair, learned: Option<Offsets>) -> Mark {
    let Some(learned) = learned else {
        return Mark::Missing;
    };
    let [labelled, learned] = [pair.labelled(), learned].map(|mut region| {
        region.retain(|(x, y)| x.abs().max(y.abs()) <= WINDOW);
        region
    });
    match 100 * labelled.intersection(&learned).count() / labelled.union(&learned).count() {
        100 => Mark::Exact,
        NEAR_PERCENT.. => Mark::Near,
        _ => Mark::Far,
    }
}

//! The games of `hub/truth.json`, in each of which everything must be right.

use not_run::Trial;

use crate::support::Game;
use crate::truth::Truth;

pub fn cases() -> Vec<Trial> {
    let case = |truth: Truth| {
        let path = truth.rom.clone();
        not_run::case(
            format!("hub::{}", truth.slug),
            move || suites::game(&path),
            move |rom| judge(&Game::new(rom), &truth),
        )
    };
    Truth::all_in("hub").into_iter().map(case).collect()
}

fn judge(game: &Game, truth: &Truth) {
    let verdict = truth.judge(game, |tracker| {
        if let Some(points) = &truth.terrain {
            points.assert_right(tracker);
        }
        let wrong = truth
            .pairs
            .iter()
            .filter(|it| it.learned(tracker) != Some(it.labelled()));
        Vec::from_iter(wrong.map(|pair| [&pair.a, &pair.b]))
    });
    let (profile, wrong) = verdict.expect("a profile");
    assert!(wrong.is_empty(), "{wrong:?} in\n{}", profile.text());
}

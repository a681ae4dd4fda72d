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
    let (profile, tracker) = truth.learn(game).expect("a profile");
    if let Some(points) = &truth.terrain {
        points.assert_right(&tracker);
    }
    let pairs = truth.pairs.iter();
    let wrong = pairs.filter(|it| it.learned(&tracker) != Some(it.labelled()));
    let wrong = Vec::from_iter(wrong.map(|pair| [&pair.a, &pair.b]));
    assert!(wrong.is_empty(), "{wrong:?} in\n{}", profile.text());
}

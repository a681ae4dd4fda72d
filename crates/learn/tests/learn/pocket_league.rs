//! Pocket League with no symbols, from the builds in `POCKET_LEAGUE_ROMS`.

use std::path::PathBuf;

use bus::Buttons;
use hitbox::{Profile, Tracker};
use learn::Effort;
use not_run::{Missing, Trial};

use crate::playroom::built_in;
use crate::support::{Game, mash, script};

const MATCH: &str = include_str!("../../../hitbox/tests/fixtures/pocket-league/match.input");
const KICK_OFF: usize = 400;
/// Each version, and the profile of its rule.
const VERSIONS: [(&str, &str); 2] = [("0.0.1", "pocket-league-0.0.1"), ("0.1.2", "pocket-league")];

pub fn cases() -> Vec<Trial> {
    let cases = VERSIONS.into_iter().flat_map(|(version, rule)| {
        let case = |name, test: fn(Game, &str)| {
            let game = |path| Game::new(std::fs::read(path).unwrap());
            not_run::case(
                format!("pocket_league::{version}::{name}"),
                move || rom(version),
                move |path| test(game(path), rule),
            )
        };
        [
            case("holds_in_another_match", holds_in_another_match),
            case(
                "has_its_hits_in_their_pictures",
                has_its_hits_in_their_pictures,
            ),
            case("has_one_ball_in_a_short_play", has_one_ball_in_a_short_play),
            case("has_its_arena", has_its_arena),
            case("is_told_apart_quickly", is_told_apart_quickly),
        ]
    });
    cases.collect()
}

fn rom(version: &str) -> Result<PathBuf, Missing> {
    let folder = not_run::folder_from_env("POCKET_LEAGUE_ROMS", "builds of Pocket League")?;
    let files = std::fs::read_dir(&folder)
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let ending = format!("{version}.gb");
    let rom = files
        .filter(|path| path.to_string_lossy().ends_with(&ending))
        .min();
    rom.ok_or_else(|| {
        Missing::new(
            format!("{folder:?} has no build of {version}"),
            format!("end its name in {ending}"),
        )
    })
}

fn profile(name: &str) -> Profile {
    Profile::parse(built_in(name).as_bytes()).unwrap()
}

fn holds_in_another_match(game: Game, rule: &str) {
    let learned = game.profile(&script(MATCH, 6000));
    let mut other = script(MATCH, 4000);
    mash(&mut other, KICK_OFF, 1);
    let percent = game.agreement([&profile(rule), &learned], &other, &[[0, 10], [5, 10]]);
    println!("{rule}: exact in {percent}% of pictures");
    assert!(percent >= 98, "{percent}%\n{}", learned.text());
}

/// Its ticks take three or four pictures, and the ball is often drawn a picture after the cars.
fn has_its_hits_in_their_pictures(game: Game, rule: &str) {
    let buttons = script(MATCH, 3000);
    let learned = game.profile(&buttons);
    let count_hits = |tracker: &Tracker| {
        let contacts = tracker.scene().contacts.iter();
        contacts.filter(|contact| contact.hit).count()
    };
    let [truth, ours] = [&profile(rule), &learned].map(|it| game.watch(it, &buttons, count_hits));
    let with_hits = truth.iter().filter(|&&hits| hits > 0).count();
    let wrong = truth.iter().zip(&ours).filter(|(a, b)| a != b).count();
    println!("{rule}: {wrong} pictures differ, and {with_hits} have hits");
    assert!(
        wrong * 10 < with_hits,
        "{wrong} of {with_hits}\n{}",
        learned.text()
    );
}

/// The ball has then lain still for longer than it has moved.
fn has_one_ball_in_a_short_play(game: Game, _rule: &str) {
    let learned = game.profile(&script(MATCH, KICK_OFF + 200));
    let text = learned.text();
    assert_eq!(text.matches("[[entity]]").count(), 3, "{text}");
    assert!(text.contains("slots = \"10-13\""), "{text}");
}

fn has_its_arena(game: Game, _rule: &str) {
    const CARS: &str = "max_x = 136, min_x = 8, max_y = 124, min_y = 8 }";
    const GOALS: &str = "max_x = 136, min_x = 8 }\ngap = { y = [38, 66] }";
    let learned = game.profile(&script(MATCH, 3000));
    let text = learned.text();
    assert_eq!(text.matches(CARS).count(), 2, "{text}");
    assert!(text.contains("max_y = 120, min_y = 8 }"), "{text}");
    assert!(text.contains(GOALS), "{text}");
}

/// In a match, and as the frontend asks: with no buttons, from when a profile first applies.
fn is_told_apart_quickly(game: Game, rule: &str) {
    let profiles = VERSIONS.map(|(_, rule)| profile(rule));
    let buttons = script(MATCH, KICK_OFF + 300);
    let applies = game.watch(&profiles[0], &buttons, |it| it.profile().is_some());
    let mut begun = game.clone();
    for &held in &buttons[..=applies.iter().position(|&it| it).unwrap()] {
        begun.machine.set_buttons(held);
        begun.machine.run_frame(&mut ());
    }
    for play in [game.play(&buttons), begun.play(&[Buttons::NONE; 300])] {
        let results = learn::verify(&play, &profiles, &game.symbols, Effort::Quick, &()).unwrap();
        for (profile, result) in profiles.iter().zip(results) {
            let is_confirmed = result.confirmed > 0 && result.differences.is_empty();
            assert_eq!(is_confirmed, profile.name() == rule, "{result:?}");
        }
    }
}

//! The bundled cartridge: what is learned of each scene must agree with its hand-written profile.

use bus::Buttons;
use hitbox::{Profile, Symbols};
use learn::{Effort, Verification};
use not_run::Trial;

use crate::support::{Game, always, mash, script};

const FIRST_FRAME_OF_PLAY: usize = 130;

const ARENA: &str = "100 start\n104 -";
const LAB: &str = "80 down\n84 -\n100 start\n104 -";
const PONG: &str = "80 up\n84 -\n100 start\n104 -";

pub fn cases() -> Vec<Trial> {
    vec![
        always("playroom::arena", || agrees(ARENA, 3000, &[[0, 4], [2, 4]])),
        always("playroom::lab", || agrees(LAB, 600, &[[0, 8]])),
        always("playroom::pong", || agrees(PONG, 2000, &[[0, 4], [2, 4]])),
        always(
            "playroom::verify_confirms_a_true_profile_and_faults_a_stale_one",
            verifies,
        ),
    ]
}

pub fn playroom() -> Game {
    Game::new(assets::CARTRIDGE.into())
}

pub fn arena(frames: usize) -> Vec<Buttons> {
    play(ARENA, frames, 1)
}

fn play(choice: &str, frames: usize, seed: u64) -> Vec<Buttons> {
    let mut buttons = script(choice, frames);
    mash(&mut buttons, FIRST_FRAME_OF_PLAY, seed);
    buttons
}

pub fn built_in(name: &str) -> &'static str {
    assets::PROFILES
        .iter()
        .find(|profile| profile.name == name)
        .unwrap()
        .text
}

fn symbols() -> Symbols {
    Symbols::parse(assets::CARTRIDGE_SYMBOLS.as_bytes()).unwrap()
}

fn agrees(choice: &str, frames: usize, pairs: &[[u8; 2]]) {
    let learned = playroom().profile(&play(choice, frames, 1));
    let truth = Profile::parse(built_in("playroom").as_bytes()).unwrap();
    let game = Game {
        symbols: symbols(),
        ..playroom()
    };
    let percent = game.agreement([&truth, &learned], &play(choice, 1500, 2), pairs);
    assert!(percent >= 98, "{percent}%\n{}", learned.text());
}

fn verifies() {
    let right = built_in("playroom");
    let stale = right.replace(
        "{ x = [1, 14], y = [1, 14] }",
        "{ x = [1, 15], y = [1, 14] }",
    );
    let profiles = [right, &stale].map(|text| Profile::parse(text.as_bytes()).unwrap());
    let play = playroom().play(&arena(500));
    let results = learn::verify(&play, &profiles, &symbols(), Effort::Quick, &()).unwrap();
    let [right, stale]: &[Verification; 2] = results.as_array().unwrap();
    assert!(
        right.confirmed > 0 && right.differences.is_empty(),
        "{right:?}"
    );
    assert_eq!(stale.confirmed, 0);
    let line = "player (pose 0) hits ball at x -14..14, y -10..10, but the profile says x -14..15, y -10..10";
    assert!(
        stale
            .differences
            .iter()
            .any(|difference| difference.to_string() == line),
        "{stale:?}"
    );
}

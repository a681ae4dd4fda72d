//! `pocketbox learn` and `audit --verify`.

use serde_json::Value;

use crate::support::{Desk, assert_mentions};

/// Chooses the Playroom's Lab, and moves a shape a little.
const LAB: &str = "80 down\n84 -\n100 start\n104 -\n130 up\n150 -\n";
const PLAY: &str = "game.gb --frames 240 --input lab.input";

fn lab() -> Desk {
    let desk = Desk::with_game(assets::CARTRIDGE);
    desk.write("lab.input", LAB);
    desk
}

#[test]
fn it_writes_a_profile_that_is_found_and_never_overwrites_it() {
    let desk = lab();
    let printed = desk.run(&format!("learn {PLAY}"));
    assert_mentions(
        &printed,
        &[
            "measured: ",
            "x -31..31, y -31..31",
            "estimated: ",
            "wrote game.toml",
        ],
    );
    let log = desk.log(PLAY);
    assert_eq!(log.last().unwrap()["entities"][0]["source"], "learned");

    desk.refuses(&format!("learn {PLAY}"), &["game.toml", "already exists"]);
    let (profile, findings) = desk.expect(0, &format!("learn {PLAY} --output -"));
    assert_eq!(profile.as_bytes(), desk.read("game.toml"));
    assert_mentions(&findings, &["measured: "]);
}

#[test]
fn with_nothing_found_it_says_why_and_writes_nothing() {
    let desk = lab();
    let (_, complaint) = desk.expect(3, "learn game.gb --frames 20");
    assert_mentions(&complaint, &["game.gb", "not found: "]);
    assert!(!desk.path("game.toml").exists());
}

#[test]
fn endless_play_is_refused() {
    lab().refuses(
        "learn game.gb --frames 99999999999",
        &["--frames", "432000"],
    );
}

#[test]
fn verify_fails_on_a_box_that_the_game_does_not_have() {
    let desk = lab();
    let with_right_edge = |edge| {
        let shape = |name, slots| {
            format!(
                "[[entity]]\nname = '{name}'\nslots = '{slots}'\nanchor = 'corner'\nboxes = {{ x = [0, {edge}], y = [0, 31] }}\n"
            )
        };
        format!(
            "version = 1\nname = 'lab'\n{}{}",
            shape("left", "0-7"),
            shape("right", "8-15")
        )
    };
    desk.write("game.toml", with_right_edge(31));
    assert_mentions(
        &desk.run(&format!("audit {PLAY} --verify")),
        &["1 right, 0 wrong"],
    );

    desk.write("game.toml", with_right_edge(29));
    let (_, errors) = desk.expect(0, "audit game.gb --frames 20 --verify");
    assert_mentions(&errors, &["checked nothing"]);
    let (audit, _) = desk.expect(3, &format!("audit {PLAY} --verify"));
    assert_mentions(
        &audit,
        &["right hits left at x -31..31", "the profile says x -29..29"],
    );
    let (json, _) = desk.expect(3, &format!("audit {PLAY} --verify --json"));
    let json: Value = serde_json::from_str(&json).unwrap();
    assert_eq!(json["verify"]["differences"][0]["game"][0]["x2"], 31);
}
